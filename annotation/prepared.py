"""Queries that Django compiles once, for the few that run on every save of an annotator.

Building a query with joins takes ten times as long as running it.

    BY_NAME = Prepared(Corpus.objects.filter(name=Parameter("name", TextField())))
    BY_NAME.first(name="Inspec")
"""

from threading import local
from typing import Any

from django.db import connection, connections, models

_LARGEST_INTEGER = 2**63 - 1


class Parameter(models.Expression):
    """Stands for a value that is given when the query runs: by default, a row's key."""

    def __init__(self, name: str, field: models.Field[Any, Any] | None = None) -> None:
        super().__init__(output_field=field or models.BigIntegerField())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class Prepared[Row]:
    def __init__(self, queryset: models.QuerySet[Any, Row]) -> None:
        self._queryset = queryset
        self._thread = local()  # a compiler holds one call's values

    def all(self, **values: object) -> list[Row]:
        # A URL can hold any number, and no row has this one.
        if any(isinstance(value, int) and value > _LARGEST_INTEGER for value in values.values()):
            return []
        queryset, compiler, sql, parameters = self._compiled()
        bound = [
            given.output_field.get_db_prep_value(values[given.name], connection)
            if isinstance(given, Parameter)
            else given
            for given in parameters
        ]
        compiler.connection = connections[queryset.db]  # a thread can get another one
        compiler.as_sql = lambda: (sql, bound)
        return list(queryset._iterable_class(queryset))

    def first(self, **values: object) -> Row | None:
        return next(iter(self.all(**values)), None)

    def _compiled(self) -> tuple[Any, Any, str, list[object]]:
        """A copy of the queryset that always uses one compiler, so Django still builds the rows."""
        if not hasattr(self._thread, "compiled"):
            queryset: Any = self._queryset.all()
            compiler = queryset.query.get_compiler(using=queryset.db)
            queryset.query.get_compiler = lambda *arguments, **options: compiler
            self._thread.compiled = queryset, compiler, *compiler.as_sql()
        compiled: tuple[Any, Any, str, list[object]] = self._thread.compiled
        return compiled


def save_fields(row: models.Model, names: list[str]) -> None:
    """As `row.save(update_fields=names)` does, without building a query."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(field.column)} = %s" for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    with connection.cursor() as cursor:
        statement = f"UPDATE {quote(row._meta.db_table)} SET {assignments} WHERE id = %s"
        cursor.execute(statement, [*values, row.pk])
