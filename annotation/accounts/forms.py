from django import forms
from django.contrib.auth.forms import UserCreationForm

from annotation.accounts.models import User


class SetupForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": ""}  # noqa: RUF012


class AccountForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": "They start as a researcher, and choose a password by a link."}  # noqa: RUF012

    clean_username = UserCreationForm.clean_username
