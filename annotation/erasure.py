"""Deleted rows are overwritten in an SQLite database, but would linger in its log."""

import time

from django.db import connection

_TRIES = 3
_WAIT_MILLISECONDS = 50


def empty_log() -> None:
    """It holds up all writers while it waits for readers, so it only waits in short tries.

    If a long read outlasts them, the hourly tidying empties the log.
    """
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={_WAIT_MILLISECONDS}")
        try:
            for _ in range(_TRIES):
                was_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not was_busy:
                    break
                time.sleep(0.1)
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
