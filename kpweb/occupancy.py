"""Keeps `restore` apart from everything else that uses the data.

Each command shares a lock on the home folder. On PostgreSQL each connection also shares one in the
database, which other machines see. `restore` needs both to itself.
"""

import fcntl
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from django.db import Error, close_old_connections, connection
from django.db.backends.signals import connection_created

from extraction.errors import InputError
from extraction.home import make_home

_IN_USE = 0x6B71  # any number that other programs in the database do not lock
# The processes of a server that was just stopped take a moment to end.
_GRACE_SECONDS = 3


def share() -> None:
    """Until this process ends."""
    if not _lock_home(fcntl.LOCK_SH):
        raise InputError("A backup is being restored. Try again when that has ended.")
    connection_created.connect(_share_database)


def take_alone() -> None:
    """Until this process ends."""
    if not (_soon(lambda: _lock_home(fcntl.LOCK_EX)) and _soon(_lock_database)):
        raise InputError(
            "The data is in use. Stop the server, the workers and other kpweb commands first."
        )


def stay_connected() -> None:
    """For a thread of the server, which would else hold no lock in PostgreSQL while it is idle."""
    while connection.vendor == "postgresql":
        with suppress(Error):
            close_old_connections()
            connection.cursor().close()
        time.sleep(1)


@cache
def _lock_file() -> int:
    return os.open(make_home() / "in-use.lock", os.O_RDWR | os.O_CREAT, 0o600)


def _lock_home(kind: int) -> bool:
    try:
        fcntl.flock(_lock_file(), kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _share_database(connection: Any, **signal: object) -> None:
    if connection.vendor == "postgresql":
        connection.connection.execute(f"SELECT pg_advisory_lock_shared({_IN_USE})")


def _lock_database() -> bool:
    if connection.vendor != "postgresql":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [_IN_USE])
        return bool(cursor.fetchone()[0])


def _soon(attempt: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _GRACE_SECONDS
    while not (succeeded := attempt()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return succeeded
