"""Personal tokens for the REST API. Only a hash is stored, so a token is shown once."""

import secrets
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotation.accounts.models import Token, User


def hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def create_token(user: User, name: str, read_only: bool = False) -> str:
    secret = f"kp_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, read_only=read_only, secret_hash=hashed(secret))
    return secret


def revoke_token(user: User, token_id: int) -> None:
    user.tokens.filter(pk=token_id).delete()


class Bearer(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in {"bearer", "token"}:
            return None
        if not (found := self.holder(secret.strip())):
            raise AuthenticationFailed("The token is unknown, revoked, or not for this route.")
        return found

    def holder(self, secret: str) -> tuple[Any, Any] | None:
        tokens = Token.objects.filter(secret_hash=hashed(secret), user__is_active=True)
        if not (token := tokens.select_related("user").first()):
            return None
        if not token.used or timezone.now() - token.used > timedelta(hours=1):
            Token.objects.filter(pk=token.pk).update(used=timezone.now())
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class, name = Bearer, "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {
            "type": "http",
            "scheme": "bearer",
            "description": "From your account's page, or `kpweb token USER`.",
        }
