"""What the OpenAPI schema says of every operation."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import (
    serializers,
)

from annotation.rest.resources import MAX_KEY, Strict


class Problem(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    by_field = serializers.DictField(help_text="For code invalid: what is wrong with each field.")


class Error(serializers.Serializer[Any]):
    error = Problem()


_ERRORS = {
    "400": "The request does not fit the schema.",
    "401": "The token is missing, unknown or revoked.",
    "403": "The token may not do this.",
    "404": "It does not exist, or is not yours.",
    "413": "The request is too large.",
    "415": "The body has another content type.",
    "409": "The request is well formed, but cannot be carried out; the message says why.",
    "429": "Too many requests; wait for Retry-After seconds.",
    "503": "The disk is full or the database is away; try again.",
}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return (
            [getattr(self.view, "filters", None)]
            if getattr(self.view, "action", "") == "list"
            else []
        )

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if not (operation := super().get_operation(*args, **kwargs)):
            return None
        content = {"application/json": {"schema": self.resolve_serializer(Error, "response").ref}}
        operation["responses"] = {
            code: {"description": own, "content": content} for code, own in _ERRORS.items()
        } | operation["responses"]
        for parameter in operation.get("parameters", ()):
            if parameter["in"] == "path":
                parameter["schema"] = {"type": "integer", "minimum": 1, "maximum": MAX_KEY}
        if "requestBody" in operation and self.method != "PATCH":
            operation["requestBody"]["required"] = True
        return operation

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | (
            {"additionalProperties": False}
            if isinstance(serializer, Strict) and direction == "request"
            else {}
        )
