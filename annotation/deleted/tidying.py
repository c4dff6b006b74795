"""Removes for good what has had its time. Workers do it every hour."""

from datetime import timedelta

from django.utils import timezone

from annotation.bulk import delete_in_steps
from annotation.campaigns.models import Campaign
from annotation.corpora.models import KEPT_DELETED, Corpus
from annotation.erasure import empty_log
from annotation.experiments.models import Run, StoredResult
from annotation.experiments.saving import delete_runs
from annotation.gold.models import GoldSet
from annotation.jobs.models import Job
from annotation.transfer.models import Upload

UNFINISHED = timedelta(days=1)
KEPT_RESULTS = timedelta(days=30)
_STEP = 100  # rows that are large, or that take others with them


def tidy() -> None:
    empty_bin()
    before = timezone.now() - UNFINISHED
    Upload.objects.filter(created__lt=before).exclude(job__state=Job.State.ACTIVE).delete()
    for draft in GoldSet.with_drafts.filter(version=0, created__lt=before):
        delete_in_steps(draft.entries.all())
        draft.delete()
    abandoned = Run.objects.filter(finished=None, created__lt=before)
    delete_runs(abandoned.exclude(job__state=Job.State.ACTIVE))
    stale = StoredResult.objects.filter(created__lt=timezone.now() - KEPT_RESULTS)
    delete_in_steps(stale, _STEP)
    empty_log()


def empty_bin() -> None:
    before = timezone.now() - KEPT_DELETED
    for campaign in Campaign.with_deleted.filter(deleted__lt=before):
        delete_in_steps(campaign.tasks.all(), _STEP)
        campaign.delete()
    for corpus in Corpus.with_deleted.filter(deleted__lt=before):
        delete_in_steps(corpus.documents.all(), _STEP)
        delete_in_steps(StoredResult.objects.filter(corpus=corpus), _STEP)
        corpus.delete()
