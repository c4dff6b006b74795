"""Which worker processes live. huey delivers a message once, so a dead one's chunk must be freed."""

import os
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from secrets import token_hex

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from annotation.jobs import progress
from annotation.jobs.models import Worker

INTERVAL = timedelta(seconds=2)
MISSED_BEATS = 5
SILENCE = MISSED_BEATS * INTERVAL
# A consumer's processes are forked from it, so they share this.
_CONSUMER = token_hex(8)


def worker_name(process_id: int | None = None) -> str:
    return f"{_CONSUMER}-{process_id or os.getpid()}"


class Heartbeat:
    """A consumer beats for its own processes, and watches those of all others.

    It counts its own beats and compares no times, so neither a clock that is set nor an outage that
    holds everyone up changes who is taken for dead.
    """

    def __init__(self) -> None:
        self._unchanged: Counter[tuple[str, datetime]] = Counter()

    @transaction.atomic
    def beat(self, process_ids: Iterable[int]) -> None:
        living = [worker_name(process_id) for process_id in process_ids]
        Worker.objects.bulk_create((Worker(name=name) for name in living), ignore_conflicts=True)
        Worker.objects.filter(name__in=living).update(seen=Now())

        rows = Worker.objects.exclude(name__in=living).values_list("name", "seen")
        self._unchanged = Counter({row: self._unchanged[row] + 1 for row in rows})
        silent = [name for (name, _), beats in self._unchanged.items() if beats > MISSED_BEATS]
        gone = Q(name__in=silent) | Q(name__startswith=_CONSUMER)
        Worker.objects.filter(gone).exclude(name__in=living).delete()


def retire() -> None:
    """Give back the chunks of this consumer's processes, on an orderly stop."""
    ours = Worker.objects.filter(name__startswith=_CONSUMER)
    for worker in ours:
        progress.give_back(worker.name)
    ours.delete()
