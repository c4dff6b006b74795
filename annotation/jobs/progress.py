"""The record of who holds which chunk, which are done, and how a job ended."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.module_loading import import_string

from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job, Worker


def waiting_chunks() -> QuerySet[Chunk]:
    return Chunk.objects.filter(job__state=Job.State.ACTIVE, done=False, worker=None)


def claim(chunk_id: int, worker: str) -> Chunk | None:
    """None if it is done or held, or its job has ended. So a message may come twice."""
    if not waiting_chunks().filter(pk=chunk_id).exists():
        return None
    with transaction.atomic():
        Worker.objects.get_or_create(name=worker)
        free = Chunk.objects.filter(pk=chunk_id, done=False, worker=None)
        if not free.update(worker=worker, attempts=F("attempts") + 1):
            return None
        return Chunk.objects.select_related("job").get(pk=chunk_id)


@transaction.atomic
def give_back(worker: str, obstacle: str = "") -> None:
    """Free the worker's chunk. The attempt does not count, since the chunk was not at fault."""
    held = Chunk.objects.filter(worker=worker)
    Job.objects.filter(chunks__in=held, state=Job.State.ACTIVE).update(obstacle=obstacle)
    held.update(worker=None, attempts=F("attempts") - 1)


@transaction.atomic
def complete(chunk: Chunk) -> None:
    # Without the lock, each of the last two chunks could leave the ending to the other.
    if (job := lock_if_active(chunk.job)) and job.obstacle:
        Job.objects.filter(pk=job.pk).update(obstacle="")
    Chunk.objects.filter(pk=chunk.pk).update(done=True, share=1, worker=None)
    if not chunk.job.chunks.filter(done=False).exists():
        end(chunk.job, Job.State.DONE)


def fail(chunk: Chunk, error: str) -> None:
    if chunk.while_held().exists():
        end(chunk.job, Job.State.FAILED, error)


@transaction.atomic
def end(job: Job, state: Job.State, error: str = "") -> None:
    """A job that stops stays stopped, even if discarding its work fails. Tidying does that later."""
    active = Job.objects.filter(pk=job.pk, state=Job.State.ACTIVE)
    if not active.update(state=state, error=error, obstacle=""):
        return
    if state == Job.State.DONE:
        handler_of(job).finish()
    else:
        transaction.on_commit(lambda: handler_of(job).discard(), robust=True)


def lock_if_active(job: Job) -> Job | None:
    active = Job.objects.filter(pk=job.pk, state=Job.State.ACTIVE)
    return active.select_for_update(no_key=True).first()


def handler_of(job: Job) -> Handler:
    handler: Handler = import_string(job.handler)(job)
    return handler
