import time

from django.db.models import Avg, QuerySet
from django.db.models.functions import Now

from annotation.accounts.models import User
from annotation.jobs.access import jobs_for
from annotation.jobs.models import Job, Worker
from annotation.jobs.services import HEARTBEAT, SILENCE


def with_progress(user: User) -> QuerySet[Job]:
    """The user's jobs, the newest first, each with its `progress` from 0 to 1."""
    return jobs_for(user).annotate(progress=Avg("chunks__share")).order_by("-pk")


def worker_is_running() -> bool:
    return Worker.objects.filter(seen__gte=Now() - SILENCE).exists()


def hears_a_worker() -> bool:
    """It waits for a beat, since one that was just killed still counts as running."""
    if not worker_is_running():
        return False
    before = {*Worker.objects.values_list("seen")}
    time.sleep(2 * HEARTBEAT.total_seconds())
    return bool({*Worker.objects.values_list("seen")} - before)
