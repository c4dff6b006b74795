"""A job's life: started, done chunk by chunk, and ended. The database alone holds its state."""

import logging
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from annotation.accounts.models import User
from annotation.jobs import queue
from annotation.jobs.handlers import CancelledError, Handler
from annotation.jobs.models import Chunk, Job, Worker
from annotation.outages import outage
from extraction.errors import InputError, KpwebError, ResourceError
from extraction.version import __version__

logger = logging.getLogger(__name__)

HEARTBEAT = timedelta(seconds=2)
SILENCE = timedelta(seconds=10)
# A chunk that takes its worker down, by exhausting memory for one, must not do so for ever.
MAX_ATTEMPTS = 3


@transaction.atomic
def start(
    handler: type[Handler],
    title: str,
    owner: User | None,
    parameters: Mapping[str, object],
    payloads: Iterable[object] = (None,),
) -> Job:
    path = f"{handler.__module__}.{handler.__name__}"
    job = Job.objects.create(
        handler=path, title=title, owner=owner, parameters=parameters, version=__version__
    )
    chunks = Chunk.objects.bulk_create(Chunk(job=job, payload=payload) for payload in payloads)
    workers = min(len(chunks), Worker.objects.count())
    transaction.on_commit(lambda: queue.wake(workers))
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    if (own := _locked(job)) and own.committed:
        raise InputError("The job is storing its result, and can no longer be cancelled.")
    _end(job, Job.State.CANCELLED)


def beat(worker: str) -> None:
    """Say that this worker lives, and free the chunks of any that has fallen silent.

    Silence is measured up to our last beat, so that an outage that held everyone up kills nobody.
    """
    own = Worker.objects.get_or_create(name=worker)[0]
    Worker.objects.filter(name=worker).update(seen=Now())
    Worker.objects.filter(seen__lt=own.seen - SILENCE).delete()


def retire(worker: str) -> None:
    """Give this worker's chunks back. An orderly stop does not count against them."""
    Chunk.objects.filter(worker=worker).update(attempts=F("attempts") - 1)
    Worker.objects.filter(name=worker).delete()


def claim(worker: str, avoiding: Collection[int] = ()) -> Chunk | None:
    """Jobs take turns, so that a short one does not wait for a long one."""
    jobs = Job.objects.filter(state=Job.State.ACTIVE).exclude(pk__in=avoiding)
    for job in jobs.order_by(F("served").asc(nulls_first=True), "pk"):
        waiting = job.chunks.filter(done=False, worker=None)
        while chunk := waiting.order_by("pk").first():
            with transaction.atomic():
                Worker.objects.get_or_create(name=worker)
                Job.objects.filter(pk=job.pk).update(served=Now())
                if waiting.filter(pk=chunk.pk).update(worker=worker, attempts=F("attempts") + 1):
                    chunk.refresh_from_db()
                    return chunk
    return None


def give_back(chunk: Chunk, obstacle: str = "") -> None:
    """With an obstacle, the attempt does not count."""
    if chunk.while_held().update(worker=None, attempts=F("attempts") - int(bool(obstacle))):
        Job.objects.filter(pk=chunk.job_id, state=Job.State.ACTIVE).update(obstacle=obstacle)


def do(chunk: Chunk, at_the_server: bool = True) -> str:
    """Do a claimed chunk, or fail its job, or else return why it must wait."""
    try:
        if chunk.attempts > MAX_ATTEMPTS:
            raise KpwebError(
                f"The worker died {MAX_ATTEMPTS} times on this job; it may be out of memory."
            )
        if not at_the_server:
            _check_fit(chunk.job)
        _handler(chunk.job).work(chunk)
        _complete(chunk)
    except CancelledError:
        pass
    except KpwebError as error:
        # The job was made with the server's resources, so only there is their loss final.
        if isinstance(error, ResourceError) and not at_the_server:
            return f"A worker on another machine refuses this job. {error}"
        _fail(chunk, str(error))
    except Exception as error:
        if cause := outage(error):
            return f"{cause} The job will go on by itself."
        logger.exception("Job %s failed", chunk.job_id)
        _fail(chunk, f"An unexpected {type(error).__name__}; the worker's log has the details.")
    return ""


def _check_fit(job: Job) -> None:
    if job.version != __version__:
        raise ResourceError(f"It needs kpweb {job.version}, and that machine has {__version__}.")
    if _handler(job).needs_the_server:
        raise ResourceError("It needs the disk of the server, whose own worker will do it.")


@transaction.atomic
def _complete(chunk: Chunk) -> None:
    # Without the lock, each of the last two chunks could leave the ending to the other.
    if (job := _locked(chunk.job)) and job.obstacle:
        Job.objects.filter(pk=job.pk).update(obstacle="")
    Chunk.objects.filter(pk=chunk.pk).update(done=True, share=1, worker=None)
    if not chunk.job.chunks.filter(done=False).exists():
        _end(chunk.job, Job.State.DONE)


def _fail(chunk: Chunk, error: str) -> None:
    if chunk.while_held().exists():
        _end(chunk.job, Job.State.FAILED, error)


@transaction.atomic
def _end(job: Job, state: Job.State, error: str = "") -> None:
    active = Job.objects.filter(pk=job.pk, state=Job.State.ACTIVE)
    if active.update(state=state, error=error, obstacle=""):
        handler = _handler(job)
        (handler.finish if state == Job.State.DONE else handler.discard)()


def _locked(job: Job) -> Job | None:
    return (
        Job.objects.select_for_update(no_key=True).filter(pk=job.pk, state=Job.State.ACTIVE).first()
    )


def _handler(job: Job) -> Handler:
    handler: Handler = import_string(job.handler)(job)
    return handler
