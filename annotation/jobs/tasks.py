"""Each chunk is a huey task. The database says what is left to do, so the queue may lose messages."""

import logging
import time
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import Error, close_old_connections
from huey.api import Task
from huey.exceptions import RetryTask
from huey.utils import utcnow

from annotation.jobs import progress, queue
from annotation.jobs.handlers import CancelledError
from annotation.jobs.heartbeat import worker_name
from annotation.jobs.models import Chunk, Job
from annotation.jobs.queue import HUEY
from annotation.outages import outage
from extraction.errors import KpwebError, ResourceError
from extraction.version import __version__

logger = logging.getLogger(__name__)

# A chunk that takes its worker down, by exhausting memory for one, must not do so for ever.
MAX_ATTEMPTS = 3
RETRY_DELAY = timedelta(seconds=2)
# A worker that refuses a job would else put off all its chunks before the others got any.
PAUSE_SECONDS = 0.25
LOWEST_PRIORITY = -(10**9)


class PostponedError(Exception):
    """The chunk cannot be done here and now. The text says why."""


def enqueue(chunk_ids: Iterable[int]) -> None:
    """Each job's first chunks go before any job's later ones, so a short job never waits long."""
    try:
        for place, chunk_id in enumerate(chunk_ids):
            do_chunk(chunk_id, priority=-place)
    except queue.ERRORS as error:
        logger.warning("The job queue cannot be written, so a worker will fill it. (%s)", error)


def requeue_lost() -> None:
    """Enqueue the waiting chunks that have no message: a dead worker's, or a restored backup's."""
    waiting = [*progress.waiting_chunks().order_by("pk").values_list("job", "pk")]
    if not waiting:
        return
    # A retry that is due later than this was scheduled before the clock was set back.
    latest = utcnow() + RETRY_DELAY
    messages = HUEY.pending() + [task for task in HUEY.scheduled() if task.eta <= latest]
    queued = {task.args[0] for task in messages if isinstance(task, do_chunk.task_class)}
    for job_id in dict.fromkeys(job for job, _ in waiting):
        enqueue(key for job, key in waiting if job == job_id and key not in queued)


@HUEY.task(name="do_chunk", context=True)  # type: ignore[untyped-decorator]
def do_chunk(chunk_id: int, task: Task) -> None:
    try:
        close_old_connections()
        if chunk := progress.claim(chunk_id, worker_name()):
            _work(chunk)
        return
    except PostponedError as error:
        obstacle = str(error)
    except Error as error:
        obstacle = outage(error) or str(error)
    logger.warning(obstacle)
    _give_back(obstacle)
    task.priority = LOWEST_PRIORITY
    raise RetryTask(delay=RETRY_DELAY)


def _work(chunk: Chunk) -> None:
    """Do a claimed chunk, or fail its job, or else raise PostponedError."""
    try:
        if chunk.attempts > MAX_ATTEMPTS:
            raise KpwebError(
                f"The worker died {MAX_ATTEMPTS} times on this job; it may be out of memory."
            )
        if settings.IS_REMOTE_WORKER:
            _check_fit(chunk.job)
        progress.handler_of(chunk.job).work(chunk)
        progress.complete(chunk)
    except CancelledError:
        pass
    except KpwebError as error:
        # The job was made with the server's resources, so only there is their loss final.
        if isinstance(error, ResourceError) and settings.IS_REMOTE_WORKER:
            raise PostponedError(
                f"A worker on another machine refuses this job. {error}"
            ) from error
        progress.fail(chunk, str(error))
    except Exception as error:
        if cause := outage(error):
            raise PostponedError(f"{cause} The job will go on by itself.") from error
        logger.exception("Job %s failed", chunk.job_id)
        progress.fail(
            chunk, f"An unexpected {type(error).__name__}; the worker's log has the details."
        )


def _check_fit(job: Job) -> None:
    if job.version != __version__:
        raise ResourceError(f"It needs kpweb {job.version}, and that machine has {__version__}.")
    if progress.handler_of(job).needs_the_server:
        raise ResourceError("It needs the disk of the server, whose own worker will do it.")


def _give_back(obstacle: str) -> None:
    """It waits out an outage, since nobody else frees the chunk of a worker that lives."""
    while True:
        time.sleep(PAUSE_SECONDS)
        try:
            close_old_connections()
            progress.give_back(worker_name(), obstacle)
        except Error:
            continue
        return
