from django.core.exceptions import PermissionDenied

from annotation.accounts.models import User


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only an administrator can do this.")
