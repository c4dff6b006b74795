from django.db.models import Avg, QuerySet
from django.db.models.functions import Now

from annotation.accounts.models import User
from annotation.jobs.access import jobs_for
from annotation.jobs.heartbeat import SILENCE
from annotation.jobs.models import Job, Worker


def with_progress(user: User) -> QuerySet[Job]:
    """The user's jobs, the newest first, each with its `progress` from 0 to 1."""
    return jobs_for(user).annotate(progress=Avg("chunks__share")).order_by("-pk")


def worker_is_running() -> bool:
    # A beat from the future was made before the clock was set back.
    return Worker.objects.filter(seen__range=(Now() - SILENCE, Now() + SILENCE)).exists()
