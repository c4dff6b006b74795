"""Many rows at once. Django's bulk_create spends ten times as long on each as the database does."""

from collections.abc import Iterable, Sequence
from itertools import batched, chain
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

from annotation.fields import JsonField, as_json

BATCH = 500


def insert(
    model: type[models.Model], names: str, rows: Iterable[Sequence[Any]], **shared: Any
) -> int:
    """`rows` have the fields in `names`; the others are as in `shared`, or their defaults.

    A row that is there already is left as it is, and is not in the count returned.
    """
    own: list[Any] = [model._meta.get_field(name) for name in names.split()]
    others = [
        field for field in model._meta.concrete_fields if field not in own and not field.primary_key
    ]
    example = model(**shared)
    fixed = [field.get_db_prep_save(field.pre_save(example, True), connection) for field in others]
    is_json = [isinstance(field, JsonField) for field in own]
    values = [
        [
            as_json(value) if encoded and value is not None else value
            for value, encoded in zip(row, is_json, strict=True)
        ]
        + fixed
        for row in rows
    ]
    # Many rows to a statement. With one, a thread would wait for the interpreter after each row,
    # and hold up every other writer meanwhile.
    count = 0
    with connection.cursor() as cursor:
        for batch in batched(values, BATCH):
            statement = f"{insertion(model, own + others, len(batch))} ON CONFLICT DO NOTHING"
            cursor.execute(statement, [*chain.from_iterable(batch)])
            count += cursor.rowcount
    return count


def insertion(model: type[models.Model], fields: Sequence[Any], rows: int = 1) -> str:
    """The statement for that many rows. SQLite and PostgreSQL quote names alike."""
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    row = f"({', '.join(['%s'] * len(fields))})"
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {', '.join([row] * rows)}"


def delete_in_steps(rows: models.QuerySet[Any], step: int = BATCH) -> None:
    """One large transaction would make annotators wait."""
    while keys := [*rows.values_list("pk", flat=True)[:step]]:
        rows.filter(pk__in=keys).delete()


def last_key(model: Any) -> int:
    """Rows that are added from now on have higher keys."""
    return int(model.objects.aggregate(last=models.Max("pk", default=0))["last"])


def raw(name: str) -> models.Func:
    """A JSON field as its text, for msgspec to decode."""
    return Cast(name, models.TextField())
