"""Removes for good what has had its time. Workers do it every hour."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.campaigns.models import Campaign
from annotation.corpora.models import KEPT_DELETED, Corpus
from annotation.gold.models import GoldSet
from annotation.jobs.models import Job
from annotation.transfer.models import Upload

UNFINISHED = timedelta(days=1)


def tidy() -> None:
    empty_bin()
    before = timezone.now() - UNFINISHED
    Upload.objects.filter(created__lt=before).exclude(job__state=Job.State.ACTIVE).delete()
    for draft in GoldSet.with_drafts.filter(version=0, created__lt=before):
        _in_steps(draft.entries.all())
        draft.delete()


def empty_bin() -> None:
    before = timezone.now() - KEPT_DELETED
    for campaign in Campaign.with_deleted.filter(deleted__lt=before):
        _in_steps(campaign.tasks.all())
        campaign.delete()
    for corpus in Corpus.with_deleted.filter(deleted__lt=before):
        _in_steps(corpus.documents.all())
        corpus.delete()


def _in_steps(rows: QuerySet[Any]) -> None:
    """One large transaction would make annotators wait."""
    while keys := [*rows.values_list("pk", flat=True)[:200]]:
        with transaction.atomic():
            rows.filter(pk__in=keys).delete()
