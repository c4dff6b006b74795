"""For a write that rests on a read, where there is no row to lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

from django.db import connection, transaction


@contextmanager
def in_turn(subject: str) -> Iterator[None]:
    """A transaction that waits for any other on this subject. SQLite's wait for all others."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [crc32(subject.encode())])
        yield
