from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from annotation.accounts import services
from annotation.accounts.forms import SetupForm
from annotation.http import errors_on, posted


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not services.is_setup_token(token):
        return render(request, "accounts/setup.html", status=404)
    form = SetupForm(*posted(request))
    if form.is_valid():
        with errors_on(form):
            user = services.create_first_administrator(
                form.cleaned_data["username"], form.cleaned_data["password1"]
            )
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("corpora")
    return render(request, "accounts/setup.html", {"form": form})


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    success_url = reverse_lazy("corpora")
    success_message = "Your password is changed."
