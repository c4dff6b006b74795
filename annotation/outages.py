"""Trouble with the machine, which is nobody's mistake and passes."""

import errno
import sqlite3

import psycopg
from django.db import Error, InterfaceError, OperationalError

FULL = "The disk is full or cannot be written, so the last change was not stored. Free some space."
AWAY = "The database is busy or cannot be reached, so the last change may not be stored."
# The job queue raises the drivers' own errors, and not Django's.
_CONNECTION_ERRORS = (
    OperationalError,
    InterfaceError,
    psycopg.OperationalError,
    sqlite3.OperationalError,
)


def outage(error: BaseException | None) -> str | None:
    """What to tell the user, or None if the error is of another kind."""
    cause = (isinstance(error, Error) and error.__cause__) or error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")) or (
        isinstance(cause, OSError) and cause.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
    ):
        return FULL
    # PostgreSQL's classes: connection, deadlock, resources, shutdown. A lost connection has no code.
    is_away = not code or code.startswith(("SQLITE_BUSY", "08", "40", "53", "57"))
    return AWAY if is_away and isinstance(error, _CONNECTION_ERRORS) else None
