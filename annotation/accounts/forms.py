from django.contrib.auth.forms import UserCreationForm

from annotation.accounts.models import User


class SetupForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": ""}  # noqa: RUF012
