from django.db.models import Avg, QuerySet
from django.utils import timezone

from annotation.accounts.models import User
from annotation.jobs.access import jobs_for
from annotation.jobs.models import Job, Worker
from annotation.jobs.services import SILENCE


def with_progress(user: User) -> QuerySet[Job]:
    """The user's jobs, the newest first, each with its `progress` from 0 to 1."""
    return jobs_for(user).annotate(progress=Avg("chunks__share")).order_by("-pk")


def worker_is_running() -> bool:
    return Worker.objects.filter(seen__gte=timezone.now() - SILENCE).exists()
