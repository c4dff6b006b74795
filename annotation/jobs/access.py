from django.db.models import QuerySet

from annotation.accounts.models import User
from annotation.jobs.models import Job


def jobs_for(user: User) -> QuerySet[Job]:
    return Job.objects.all() if user.is_superuser else Job.objects.filter(owner=user)
