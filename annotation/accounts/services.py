from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from annotation.accounts.forms import AccountForm
from annotation.accounts.models import ROLES, User
from annotation.turns import in_turn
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


@in_turn("accounts")
def create_first_administrator(username: str, password: str) -> User:
    if not needs_administrator():
        raise InputError("This link has been used. Log in instead.")
    return User.objects.create_superuser(username, password=password)


@in_turn("accounts")
def create_researcher(username: str) -> User:
    return User.objects.create_user(_new_name(username))


def _new_name(username: str) -> str:
    if not (form := AccountForm({"username": username})).is_valid():
        raise InputError(str(form.errors["username"][0]))
    return str(form.cleaned_data["username"])


def password_path(user: User) -> str:
    """A link that sets their password, once and for a few days. It needs no e-mail."""
    name = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[name, default_token_generator.make_token(user)])


@in_turn("accounts")
def set_role(user: User, role: str, by: User) -> None:
    if user == by:
        raise InputError(
            "Ask another administrator to change your own role, so that one is always left."
        )
    if not User.objects.filter(pk=by.pk, is_superuser=True).exists():
        raise InputError("You are no longer an administrator.")
    if role not in ROLES:
        raise InputError(f"Choose a role from: {', '.join(ROLES)}.")
    user.is_active, user.is_superuser = role != "no access", role == "administrator"
    user.save(update_fields=["is_active", "is_superuser"])


@in_turn("accounts")
def account_for_token(username: str, create: bool) -> tuple[User, str | None]:
    """With the link that sets its password, if it is new."""
    if user := User.objects.filter(username__iexact=username).first():
        if not user.is_active:
            raise InputError(f"The account {user.username} has no access.")
        return user, None
    if not create and User.objects.exists():
        raise InputError(f"There is no account named “{username}”. Add --create to make it.")
    make = User.objects.create_user if User.objects.exists() else User.objects.create_superuser
    return (user := make(_new_name(username))), password_path(user)
