"""Brings Django and the database up for a command."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from extraction.home import make_home
from kpweb import occupancy, scratch
from kpweb.backups import set_aside
from kpweb.databases import schema_of

_MIGRATING = 0x6B70  # any number that other programs in the database do not lock


def start(say: Callable[[str], None] = lambda line: None) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kpweb.settings"
    django.setup()
    from annotation.jobs.queue import HUEY

    occupancy.share()
    scratch.remove_abandoned()
    with _alone():
        applied, lacking = schema_of(connection, "The database")
        if applied and lacking:
            kept = set_aside("upgrade", resources=())
            say(f"Upgrading the database. It is kept as it was in {kept}.")
        if lacking:
            call_command("migrate", interactive=False, verbosity=0)
        HUEY.storage.initialize_schema()


@contextmanager
def _alone() -> Iterator[None]:
    """Several commands may start at once, and with PostgreSQL on several machines."""
    with FileLock(make_home() / "migrate.lock"):
        try:
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATING])
            yield
        finally:
            connection.close()
