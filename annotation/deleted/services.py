from itertools import count

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.models import User
from annotation.campaigns.models import Campaign
from annotation.corpora.models import KEPT_DELETED, MAX_NAME_LENGTH, Corpus
from annotation.corpora.services import NAMES, lock
from annotation.deleted.tidying import empty_bin
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from annotation.turns import in_turn
from extraction.errors import InputError


@in_turn(NAMES)
def delete(item: Corpus | Campaign) -> None:
    """A corpus's campaigns get its very time, which tells them from those deleted by themselves."""
    if _read_again(item).deleted:
        return
    item.deleted = timezone.now()
    item.save(update_fields=["deleted"])
    if isinstance(item, Corpus):
        item.campaigns.update(deleted=item.deleted)


@in_turn(NAMES)
def restore(item: Corpus | Campaign) -> None:
    if not _read_again(item).deleted:
        return
    if isinstance(item, Corpus):
        Campaign.with_deleted.filter(corpus=item, deleted=item.deleted).update(deleted=None)
        item.name = _unused(item.name)
    else:
        lock(item.corpus)
    item.deleted = None
    item.save(update_fields=["deleted", "name"])


@in_turn(NAMES)
def erase(item: Corpus | Campaign, owner: User) -> None:
    """Its time is up at once, and a job removes it."""
    if not _read_again(item).deleted:
        raise InputError(f"Someone has just restored “{item}”, so it is kept.")
    item.deleted = timezone.now() - KEPT_DELETED
    item.save(update_fields=["deleted"])
    if isinstance(item, Corpus):
        own = Q(pk__in=item.runs.values("job")) | Q(pk__in=item.sweeps.values("job"))
        for job in Job.objects.filter(own, state=Job.State.ACTIVE):
            jobs.cancel(job)
    jobs.start(ErasingHandler, "Erase what was deleted for good", owner, {})


class ErasingHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        self.commit()
        empty_bin()
        self.set_result(url=reverse("deleted"), summary="Erased.")


def _unused(name: str) -> str:
    names = (f"{name[: MAX_NAME_LENGTH - 10]} ({n})" if n > 1 else name for n in count(1))
    return next(own for own in names if not Corpus.objects.filter(name__iexact=own).exists())


def _read_again(item: Corpus | Campaign) -> Corpus | Campaign:
    """A second click, or someone else, may have been there since the caller read it."""
    now = type(item).with_deleted.filter(pk=item.pk).first()
    if not now or (now.kept_until and now.kept_until <= timezone.now()):
        raise InputError(f"“{item}” is already deleted for good.")
    item.name, item.deleted = now.name, now.deleted
    return item
