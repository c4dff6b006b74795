"""One shape for every error."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, JsonResponse
from rest_framework import (
    exceptions,
    views,
)
from rest_framework.response import Response

from extraction.errors import KpwebError

# Faults that a schema cannot state, such as a name of spaces alone.
_BEYOND_THE_SCHEMA = {
    "blank",
    "empty",
    "null_characters_not_allowed",
    "surrogate_characters_not_allowed",
}


def error(code: str, message: str, by_field: object = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "by_field": by_field or {}}}


def handle(raised: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(raised, KpwebError):
        return Response(error("refused", str(raised)), 409)
    if isinstance(raised, RequestDataTooBig | TooManyFilesSent):
        return Response(
            error("too_large", "The request is too large. Send less at once, or import a file."),
            413,
        )
    if isinstance(raised, RecursionError):
        raised = exceptions.ParseError("The JSON is nested too deeply.")
    if response := views.exception_handler(raised, context):
        if isinstance(raised, exceptions.ValidationError):
            if _BEYOND_THE_SCHEMA.issuperset(own.code for _, own in _flat(response.data)):
                response.status_code = 409
            response.data = error(
                "invalid",
                " ".join(place + own for place, own in _flat(response.data)),
                response.data if isinstance(response.data, dict) else None,
            )
        else:
            response.data = error(response.data["detail"].code, response.data["detail"])
    return response


def _flat(detail: Any, place: str = "") -> Iterable[tuple[str, Any]]:
    if isinstance(detail, dict):
        return (line for name, own in detail.items() for line in _flat(own, f"{place}{name}: "))
    return (
        (line for own in detail for line in _flat(own, place))
        if isinstance(detail, list)
        else [(place, detail)]
    )


def not_found(request: HttpRequest) -> JsonResponse:
    return JsonResponse(
        error("not_found", "There is no such route. Routes end with a slash; see /api/v1/docs/."),
        status=404,
    )
