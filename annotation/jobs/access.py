from django.db.models import Q, QuerySet

from annotation.accounts.models import User
from annotation.jobs.models import Job


def jobs_for(user: User) -> QuerySet[Job]:
    if user.is_superuser:
        return Job.objects.all()
    return Job.objects.filter(Q(owner=user) | Q(pk__in=user.watched_jobs.values("pk")))
