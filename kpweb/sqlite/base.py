"""SQLite makes a waiting writer sleep and try again, so one that writes often can starve the rest.

Here a writer holds a lock on a file while it waits. The one that is writing must then queue behind
it, and so an annotator's save gets in between two batches of an import.
"""

import fcntl
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._wait_for_turn)

    def _wait_for_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(_WRITES):
            return execute(sql, *rest)
        with Path(f"{self.settings_dict['NAME']}.lock").open("ab", buffering=0) as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            return execute(sql, *rest)
