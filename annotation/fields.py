from typing import Any

import msgspec
from django.db import models


class JsonField(models.JSONField):
    """JSON as text. PostgreSQL's own type would reorder keys, and order matters in votes and metadata."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return as_json(value)

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return value and msgspec.json.decode(value)


def as_json(value: object) -> str:
    return _ENCODER.encode(value).decode()


_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # numpy's
