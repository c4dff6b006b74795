from django.contrib.auth.models import AbstractUser
from django.db import models

ROLES = ("researcher", "administrator", "no access")


class User(AbstractUser):
    """A researcher or, if a superuser, an administrator. Annotators have no account."""

    @property
    def role(self) -> str:
        return ROLES[self.is_superuser] if self.is_active else "no access"


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    used = models.DateTimeField(null=True)
