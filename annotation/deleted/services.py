from itertools import count

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.models import User
from annotation.campaigns.models import Campaign
from annotation.corpora.models import KEPT_DELETED, MAX_NAME_LENGTH, Corpus
from annotation.deleted.tidying import empty_bin
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk


@transaction.atomic
def delete(item: Corpus | Campaign) -> None:
    """A corpus's campaigns get its very time, which tells them from those deleted by themselves."""
    item.deleted = timezone.now()
    item.save(update_fields=["deleted"])
    if isinstance(item, Corpus):
        item.campaigns.update(deleted=item.deleted)


@transaction.atomic
def restore(item: Corpus | Campaign) -> None:
    if isinstance(item, Corpus):
        Campaign.with_deleted.filter(corpus=item, deleted=item.deleted).update(deleted=None)
        item.name = _unused(item.name)
    item.deleted = None
    item.save(update_fields=["deleted", "name"])


@transaction.atomic
def erase(item: Corpus | Campaign, owner: User) -> None:
    """Its time is up at once, and a job removes it."""
    item.deleted = timezone.now() - KEPT_DELETED
    item.save(update_fields=["deleted"])
    jobs.start(ErasingHandler, "Erase what was deleted for good", owner, {})


class ErasingHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        self.commit()
        empty_bin()
        self.set_result(url=reverse("deleted"), summary="Erased.")


def _unused(name: str) -> str:
    names = (f"{name[: MAX_NAME_LENGTH - 10]} ({n})" if n > 1 else name for n in count(1))
    return next(own for own in names if not Corpus.objects.filter(name__iexact=own).exists())
