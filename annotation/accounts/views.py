from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from annotation.accounts import services
from annotation.accounts.access import require_administrator
from annotation.accounts.forms import AccountForm, SetupForm, TokenForm
from annotation.accounts.models import ROLES, User
from annotation.accounts.tokens import create_token, revoke_token
from annotation.http import Request, errors_as_messages, errors_on, number_in, posted

BACKEND = "django.contrib.auth.backends.ModelBackend"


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
            login(request, user, backend=BACKEND)
            return redirect("corpora")
    return render(request, "accounts/setup.html", {"form": form})


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    success_url = reverse_lazy("corpora")
    success_message = "Your password is changed."


class SetPassword(PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    success_url = reverse_lazy("corpora")
    post_reset_login = True
    post_reset_login_backend = BACKEND


def accounts(request: Request) -> HttpResponse:
    require_administrator(request.user)
    chosen = User.objects.filter(pk=number_in(request.POST, "user")).first()
    if chosen and "role" in request.POST:
        with errors_as_messages(request):
            services.set_role(chosen, request.POST["role"], by=request.user)
        return redirect("accounts")
    form = AccountForm() if chosen else AccountForm(*posted(request))
    if form.is_valid():
        with errors_on(form):
            chosen, form = services.create_researcher(form.cleaned_data["username"]), AccountForm()
    context = {
        "form": form,
        "users": User.objects.order_by("username"),
        "roles": ROLES,
        "chosen": chosen,
        "link": chosen and services.password_path(chosen),
    }
    return render(request, "accounts/list.html", context)


@never_cache
def tokens(request: Request) -> HttpResponse:
    if "revoke" in request.POST:
        revoke_token(request.user, number_in(request.POST, "revoke"))
        return redirect("tokens")
    form, secret = TokenForm(*posted(request)), None
    if form.is_valid():
        secret, form = create_token(request.user, **form.cleaned_data), TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("pk")}
    return render(request, "accounts/tokens.html", context)
