from collections.abc import Iterable, Mapping

from django.db import transaction

from annotation.accounts.models import User
from annotation.jobs import progress, tasks
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.errors import InputError
from extraction.version import __version__


@transaction.atomic
def start(
    handler: type[Handler],
    title: str,
    owner: User | None,
    parameters: Mapping[str, object],
    payloads: Iterable[object] = (None,),
) -> Job:
    """A job with a chunk for each payload."""
    job = Job.objects.create(
        handler=handler.path(), title=title, owner=owner, parameters=parameters, version=__version__
    )
    chunks = Chunk.objects.bulk_create(Chunk(job=job, payload=payload) for payload in payloads)
    transaction.on_commit(lambda: tasks.enqueue(chunk.pk for chunk in chunks))
    return job


def adopt_waiting() -> None:
    """After an upgrade, or else workers on other machines would refuse the older version's jobs."""
    older = Job.objects.filter(state=Job.State.ACTIVE).exclude(version=__version__)
    if older.exists():
        older.update(version=__version__)


@transaction.atomic
def cancel(job: Job) -> None:
    if (active := progress.lock_if_active(job)) and active.committed:
        raise InputError("The job is storing its result, and can no longer be cancelled.")
    progress.end(job, Job.State.CANCELLED)
