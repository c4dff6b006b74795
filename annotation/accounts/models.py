from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """An administrator is a superuser."""
