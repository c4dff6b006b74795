"""Strict input, filters and pages."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from rest_framework import (
    serializers,
    viewsets,
)
from rest_framework.response import Response

from annotation.accounts.models import User

MAX_KEY = 2**31 - 1
FILE = {(200, "*/*"): OpenApiTypes.BINARY, (200, "application/json"): OpenApiTypes.ANY}
# The JSON types that each kind of field takes. DRF alone would read 1 as "1" and "yes" as true.
_TYPES: list[tuple[Any, tuple[type, ...]]] = [
    (serializers.BooleanField, (bool,)),
    ((serializers.IntegerField, serializers.PrimaryKeyRelatedField), (int,)),
    (serializers.FloatField, (int, float)),
    ((serializers.CharField, serializers.ChoiceField), (str,)),
    ((serializers.ListField, serializers.ListSerializer, serializers.ManyRelatedField), (list,)),
    ((serializers.DictField, serializers.Serializer), (dict,)),
]


class Strict(serializers.Serializer[Any]):
    """A misspelt name or a wrong type is an error, and not a default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            wrong = {name: ["There is no such field."] for name in data if name not in self.fields}
            if type(data) is dict:
                wrong |= {
                    name: ["It has the wrong type."]
                    for name, field in self.fields.items()
                    if not _fits(field, data.get(name))
                }
            elif hasattr(data, "getlist"):
                single = (
                    name
                    for name, own in self.fields.items()
                    if not isinstance(own, serializers.ListField)
                )
                wrong |= {name: ["Give it once."] for name in single if len(data.getlist(name)) > 1}
                # In a form, DRF takes an empty value for a missing one.
                needed = (
                    name
                    for name, own in self.fields.items()
                    if not getattr(own, "allow_blank", False)
                )
                wrong |= {name: ["It is empty."] for name in needed if data.get(name) == ""}
            if wrong:
                raise serializers.ValidationError(wrong)
        return super().to_internal_value(data)


def _fits(field: Any, value: Any) -> bool:
    if value is None or field.read_only:
        return True
    if type(value) not in next(
        (own for kind, own in _TYPES if isinstance(field, kind)), (type(value),)
    ):
        return False
    child = getattr(field, "child", None) or getattr(field, "child_relation", None)
    return not child or all(
        _fits(child, own) for own in (value.values() if isinstance(value, dict) else value)
    )


def key(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_KEY, **options)


def text(length: int = 255, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=length, allow_blank=True, required=False, **options)


def valid(kind: type[Strict], data: Any, **options: Any) -> dict[str, Any]:
    (given := kind(data=data, **options)).is_valid(raise_exception=True)
    return dict(given.validated_data)


class Page(Strict):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_KEY, default=0)


class OfCorpus(Page):
    corpus = key(required=False)


class Resource(viewsets.GenericViewSet[Any]):
    """`filters` are its list's query parameters, each named after a field."""

    filters: ClassVar[type[Page]] = Page
    lookup_value_regex = r"[0-9]{1,10}"

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def given(self, kind: type[Strict]) -> dict[str, Any]:
        return valid(kind, self.request.data)

    def asked(self, kind: type[Strict]) -> dict[str, Any]:
        return valid(kind, self.request.query_params)

    def conditions(self, kind: type[Page]) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.asked(kind).items()
            if name not in {"limit", "offset"}
        }

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return (
            queryset.filter(**self.conditions(self.filters)) if self.action == "list" else queryset
        )

    def known_count(self) -> int | None:
        """Of the list's items, where counting them would be slow."""
        return None

    def page(self, items: Any, kind: type[serializers.BaseSerializer[Any]]) -> Response:
        return self.get_paginated_response(
            kind(
                self.paginate_queryset(items), many=True, context=self.get_serializer_context()
            ).data
        )

    def made(self, instance: Any, kind: Any = None, status: int = 201) -> Response:
        return Response(
            (kind or self.get_serializer_class())(
                instance, context=self.get_serializer_context()
            ).data,
            status,
        )
