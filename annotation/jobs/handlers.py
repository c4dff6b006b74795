"""What an app writes to have work done in the background."""

import time
from typing import Any

from django.db.models import QuerySet

from annotation.jobs.models import Chunk, Job


class CancelledError(Exception):
    """The job has ended, or the chunk has gone to another worker."""


class Handler:
    needs_the_server = False  # it reads or writes the server's own disk

    def __init__(self, job: Job) -> None:
        self.job = job
        self.parameters: dict[str, Any] = job.parameters
        self._reported = 0.0

    @classmethod
    def path(cls) -> str:
        """What a job stores to name its handler."""
        return f"{cls.__module__}.{cls.__name__}"

    def work(self, chunk: Chunk) -> None:
        """Do one chunk. It is done again if its worker dies, so a repeat must do no harm."""
        raise NotImplementedError

    def finish(self) -> None:
        """Called once after the last chunk, in the transaction that marks the job done."""

    def discard(self) -> None:
        """Remove what the job has made, after a failure or a cancel."""

    def report(self, chunk: Chunk, stage: str, share: float = 0) -> None:
        """Show progress, and stop if the job was cancelled. It can be called in a tight loop."""
        if time.monotonic() - self._reported > 0.5:
            if not (self._active().update(stage=stage) and chunk.while_held().update(share=share)):
                raise CancelledError
            self._reported = time.monotonic()

    def ensure_active(self) -> None:
        """Call it in the transaction that stores a result, so that a cancel cannot slip between."""
        if not self._active().select_for_update(no_key=True).exists():
            raise CancelledError

    def commit(self) -> None:
        """From here on the job runs to its end."""
        if not self._active().update(committed=True):
            raise CancelledError

    def set_result(self, **result: object) -> None:
        Job.objects.filter(pk=self.job.pk).update(result=result)

    def _active(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.ACTIVE)
