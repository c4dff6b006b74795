"""DRF's policies: who may call, how often, and in what form."""

import time
from threading import Lock
from typing import Any

import msgspec
from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import RequestDataTooBig
from rest_framework import (
    negotiation,
    pagination,
    parsers,
    permissions,
    throttling,
)
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from annotation.accounts.models import User


class Pagination(pagination.LimitOffsetPagination):
    default_limit, max_limit = 100, 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        self._known = view.known_count()
        return super().paginate_queryset(queryset, request, view)

    def get_count(self, queryset: Any) -> int:
        return super().get_count(queryset) if self._known is None else self._known

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []  # they are among each view's filters


class MayUse(permissions.BasePermission):
    """A read-only token can still extract, since that stores nothing."""

    message = "This token is read-only."

    def has_permission(self, request: Request, view: Any) -> bool:
        stores = request.method not in permissions.SAFE_METHODS and not getattr(
            view, "stores_nothing", False
        )
        return isinstance(request.user, User) and not (
            stores and getattr(request.auth, "read_only", False)
        )


class JsonOnly(negotiation.DefaultContentNegotiation):
    """A file has its own type whatever is accepted, and all else is JSON."""

    def select_renderer(
        self, request: Request, renderers: Any, format_suffix: str | None = None
    ) -> Any:
        return renderers[0], renderers[0].media_type


class RateLimit(throttling.SimpleRateThrottle):
    """Counts in this process, which is right since one process serves all of a caller's routes."""

    scope = "requests"
    # Past its number of entries, the cache would forget some callers' counts.
    cache = LocMemCache("rates", {"OPTIONS": {"MAX_ENTRIES": 100_000}})
    timer = time.monotonic
    _counting = Lock()

    def allow_request(self, request: Request, view: Any) -> bool:
        with self._counting:
            return super().allow_request(request, view)

    def get_cache_key(self, request: Request, view: Any) -> str:
        who = request.user if request.user and request.user.pk else request.auth
        return f"{type(who).__name__}:{who.pk}" if who else self.get_ident(request)


class BoundedJson(parsers.JSONParser):
    """DRF reads the stream itself, past Django's limit on a body."""

    shape: Any = Any

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        if (
            int(parser_context["request"].META.get("CONTENT_LENGTH") or 0)
            > settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        ):
            raise RequestDataTooBig
        try:
            return msgspec.json.decode(stream.read().decode(), type=self.shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ParseError(f"The body is not the JSON that this route takes: {error}") from error
