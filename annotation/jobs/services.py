"""A job's life: started, done chunk by chunk, and ended. The database holds the truth; huey only
wakes a worker, so a message that is lost or repeated does no harm."""

import logging
from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import partial
from uuid import uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from huey.contrib.djhuey import db_task

from annotation.accounts.models import User
from annotation.jobs.handlers import CancelledError, Handler
from annotation.jobs.models import Chunk, Job, Worker
from extraction.errors import InputError, KpwebError

logger = logging.getLogger(__name__)

HEARTBEAT = timedelta(seconds=3)
SILENCE = timedelta(seconds=30)
# A chunk that takes its worker down, by exhausting memory for one, must not do so for ever.
MAX_ATTEMPTS = 3

_THIS_WORKER = uuid4().hex


@transaction.atomic
def start(
    handler: type[Handler],
    title: str,
    owner: User | None,
    parameters: Mapping[str, object],
    payloads: Iterable[object] = (None,),
) -> Job:
    path = f"{handler.__module__}.{handler.__name__}"
    job = Job.objects.create(handler=path, title=title, owner=owner, parameters=parameters)
    Chunk.objects.bulk_create(Chunk(job=job, payload=payload) for payload in payloads)
    transaction.on_commit(partial(_announce, job.chunks.all()))
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    if Job.objects.select_for_update().filter(pk=job.pk, committed=True, state=Job.State.ACTIVE):
        raise InputError("The job is storing its result, and can no longer be cancelled.")
    _end(job, Job.State.CANCELLED)


def beat() -> None:
    """Say that this worker lives, and take over from any that has fallen silent."""
    now = timezone.now()
    Worker.objects.update_or_create(name=_THIS_WORKER, defaults={"seen": now})
    if Worker.objects.filter(seen__lt=now - SILENCE).delete()[0]:
        announce_waiting()


def retire() -> None:
    """Give this worker's chunks back. An orderly stop does not count against them."""
    Chunk.objects.filter(worker=_THIS_WORKER, done=False).update(attempts=F("attempts") - 1)
    Worker.objects.filter(name=_THIS_WORKER).delete()
    announce_waiting()


def announce_waiting() -> None:
    _announce(_waiting())


def _waiting() -> QuerySet[Chunk]:
    return Chunk.objects.filter(job__state=Job.State.ACTIVE, done=False, worker=None)


def _announce(chunks: QuerySet[Chunk]) -> None:
    for chunk_id in list(chunks.order_by("pk").values_list("pk", flat=True)):
        do_chunk(chunk_id)


@db_task()  # type: ignore[untyped-decorator]
def do_chunk(chunk_id: int) -> None:
    with transaction.atomic():
        Worker.objects.get_or_create(name=_THIS_WORKER, defaults={"seen": timezone.now()})
        if (
            not _waiting()
            .filter(pk=chunk_id)
            .update(worker=_THIS_WORKER, attempts=F("attempts") + 1)
        ):
            return
    chunk = Chunk.objects.select_related("job").get(pk=chunk_id)
    try:
        if chunk.attempts > MAX_ATTEMPTS:
            raise KpwebError(
                f"The worker died {MAX_ATTEMPTS} times on this job; it may be out of memory."
            )
        _handler(chunk.job).work(chunk)
        _complete(chunk)
    except CancelledError:
        pass
    except KpwebError as error:
        _end(chunk.job, Job.State.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s failed", chunk.job_id)
        _end(
            chunk.job,
            Job.State.FAILED,
            f"An unexpected {type(error).__name__}; the server's log has the details.",
        )


@transaction.atomic
def _complete(chunk: Chunk) -> None:
    Chunk.objects.filter(pk=chunk.pk).update(done=True, share=1, worker=None)
    if not chunk.job.chunks.filter(done=False).exists():
        _end(chunk.job, Job.State.DONE)


@transaction.atomic
def _end(job: Job, state: Job.State, error: str = "") -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.ACTIVE).update(state=state, error=error):
        handler = _handler(job)
        (handler.finish if state == Job.State.DONE else handler.discard)()


def _handler(job: Job) -> Handler:
    handler: Handler = import_string(job.handler)(job)
    return handler
