"""huey wakes a worker at once. Workers also look for themselves, so a lost message costs a second."""

import logging
import sqlite3
import time

from huey.contrib.djhuey import HUEY
from redis import RedisError

logger = logging.getLogger(__name__)

PATIENCE = 1.0
_TROUBLE = (RedisError, sqlite3.Error, OSError)
AWAY = "The job queue cannot be reached. Jobs go on, and may take a second to start."


@HUEY.task()  # type: ignore[untyped-decorator]
def _wake() -> None:
    """It names no chunk, since not every worker can do every one."""


def wake(workers: int) -> None:
    try:
        for _ in range(workers):
            _wake()
    except _TROUBLE as error:
        logger.warning("%s (%s)", AWAY, error)


def wait() -> bool:
    """Until a message comes or patience ends. False if the queue cannot be reached."""
    until = time.monotonic() + PATIENCE
    try:
        while not HUEY.dequeue() and time.monotonic() < until:
            time.sleep(0.03)
    except _TROUBLE:
        time.sleep(PATIENCE)
        return False
    return True


def problem() -> str:
    try:
        HUEY.pending_count()
    except _TROUBLE:
        return AWAY
    return ""
