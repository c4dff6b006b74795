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


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="To tell it from your others.")
    read_only = forms.BooleanField(
        label="Read-only", required=False, help_text="It can read, export and extract."
    )
