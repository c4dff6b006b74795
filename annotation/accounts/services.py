from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from annotation.accounts.models import User
from extraction.errors import InputError


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_path() -> str | None:
    """The link that creates the first administrator. It works only while there is none."""
    return reverse("setup", args=[_setup_token()]) if needs_administrator() else None


def is_setup_token(token: str) -> bool:
    return needs_administrator() and constant_time_compare(token, _setup_token())


def _setup_token() -> str:
    return salted_hmac("kpweb.setup", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_administrator(username: str, password: str) -> User:
    if not needs_administrator():
        raise InputError("This link has been used. Log in instead.")
    return User.objects.create_superuser(username, password=password)
