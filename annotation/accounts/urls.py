from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from annotation.accounts import services, views

login = LoginView.as_view(
    template_name="accounts/login.html",
    extra_context={"needs_administrator": services.needs_administrator},
)

urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("login/", login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", views.ChangePassword.as_view(), name="password"),
    path("password/<uidb64>/<token>/", views.SetPassword.as_view(), name="set-password"),
    path("tokens/", views.tokens, name="tokens"),
    path("accounts/", views.accounts, name="accounts"),
]
