"""Keeps the log readable while a fault lasts."""

import logging
from threading import Lock

from cachetools import TTLCache

from annotation.outages import outage


class NameOutages(logging.Filter):
    """An outage gets one line with its cause, and no traceback."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and (cause := outage(record.exc_info[1])):
            record.msg, record.args, record.exc_info = cause, (), None
        return True


class OnceAMinute(logging.Filter):
    """Drops a line that was just written. Tracebacks all pass."""

    def __init__(self) -> None:
        super().__init__()
        self._written: TTLCache[str, bool] = TTLCache(100, ttl=60)
        self._lock = Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        line = record.getMessage()
        with self._lock:
            if line in self._written and not record.exc_info:
                return False
            self._written[line] = True
        return True
