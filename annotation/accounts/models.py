from django.contrib.auth.models import AbstractUser

ROLES = ("researcher", "administrator", "no access")


class User(AbstractUser):
    """A researcher or, if a superuser, an administrator. Annotators have no account."""

    @property
    def role(self) -> str:
        return ROLES[self.is_superuser] if self.is_active else "no access"
