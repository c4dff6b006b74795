"""Whole databases: their version, and copying one into another of either kind."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import batched
from pathlib import Path
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from annotation.bulk import insertion
from extraction.errors import InputError
from extraction.version import __version__

Progress = Callable[[str], None]
_ROWS = 50  # a row may be a book


def schema_of(database: Any, name: str) -> tuple[int, int]:
    """How many migrations it has, and how many it lacks."""
    executor = MigrationExecutor(database)
    applied, known = executor.loader.applied_migrations.keys(), executor.loader.disk_migrations
    if applied - known.keys():
        raise InputError(
            f"{name} is from a newer kpweb than this one ({__version__}), or from another program. "
            "Upgrade kpweb to use it."
        )
    return len(applied), len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def dump(path: Path, progress: Progress) -> None:
    """Our database as it is at one moment, into a new SQLite file. Nobody has to wait for it."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
        return
    # As it is, and not as this version would have it, since this may precede an upgrade.
    loader = MigrationLoader(connection)
    applied = [*loader.applied_migrations]
    with _opened(path) as target, transaction.atomic():
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        executor = MigrationExecutor(target)
        everything = executor.migration_plan(loader.graph.leaf_nodes())
        plan = [
            (migration, backwards)
            for migration, backwards in everything
            if (migration.app_label, migration.name) in applied
        ]
        _copy(executor.migrate(None, plan).apps, connection, target, progress)


def load(path: Path, progress: Progress) -> None:
    """Replace all rows of our database with those of a dump, or else change nothing."""
    with _opened(path) as source:
        schema_of(source, "The backup")
        call_command("migrate", database=source.alias, interactive=False, verbosity=0)
        _copy(apps, source, connection, progress)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    """A connection to an SQLite file."""
    given = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}}
    connections.settings["dump"] = connections.configure_settings(given)["default"]
    try:
        yield connections["dump"]
    finally:
        connections["dump"].close()
        del connections["dump"], connections.settings["dump"]


def _copy(schema: Apps, source: Any, target: Any, progress: Progress) -> None:
    """Foreign keys are checked at the end of the transaction, so the order of tables is free."""
    models = schema.get_models(include_auto_created=True)
    with transaction.atomic(target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [own._meta.db_table for own in models]):
            cursor.execute(statement)
        for model in models:
            fields, table = model._meta.concrete_fields, model._meta.db_table
            rows = model._base_manager.using(source.alias).order_by("pk")
            statement = insertion(model, fields)
            values = (
                [
                    own.get_db_prep_save(value, target)
                    for own, value in zip(fields, row, strict=True)
                ]
                for row in rows.values_list(*(own.attname for own in fields)).iterator(_ROWS)
            )
            for number, batch in enumerate(batched(values, _ROWS)):
                progress(f"Copied {number * _ROWS:,} rows of {table}")
                cursor.executemany(statement, batch)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
