"""What an app writes to have work done in the background."""

import time
from typing import Any

from annotation.jobs.models import Chunk, Job


class CancelledError(Exception):
    """The job has ended while one of its chunks was at work."""


class Handler:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.parameters: dict[str, Any] = job.parameters
        self._reported = 0.0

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
            self.ensure_active()
            Job.objects.filter(pk=self.job.pk).update(stage=stage)
            Chunk.objects.filter(pk=chunk.pk).update(share=share)
            self._reported = time.monotonic()

    def ensure_active(self) -> None:
        """Call it inside the transaction that stores a result, so that a cancel cannot slip between."""
        if not Job.objects.filter(pk=self.job.pk, state=Job.State.ACTIVE).exists():
            raise CancelledError

    def commit(self) -> None:
        """From here on the job runs to its end."""
        if not Job.objects.filter(pk=self.job.pk, state=Job.State.ACTIVE).update(committed=True):
            raise CancelledError

    def set_result(self, **result: object) -> None:
        Job.objects.filter(pk=self.job.pk).update(result=result)
