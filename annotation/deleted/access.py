from django.db.models import QuerySet
from django.utils import timezone

from annotation.accounts.models import User
from annotation.campaigns.models import Campaign
from annotation.corpora.access import corpora_for, of_member
from annotation.corpora.models import KEPT_DELETED, Corpus


def deleted_corpora(user: User) -> QuerySet[Corpus]:
    kept = Corpus.with_deleted.filter(deleted__gt=timezone.now() - KEPT_DELETED)
    return of_member(kept, user).order_by("-deleted")


def deleted_campaigns(user: User) -> QuerySet[Campaign]:
    """Those of a deleted corpus come back with it."""
    kept = Campaign.with_deleted.filter(deleted__gt=timezone.now() - KEPT_DELETED)
    return kept.filter(corpus__in=corpora_for(user)).select_related("corpus").order_by("-deleted")
