"""Hands out documents so that each gets exactly N answers: first come, first served."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random
from threading import RLock
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.campaigns.models import Annotator, Answer, Campaign, Task

State, Kind = Answer.State, Task.Kind

# SQLite makes a waiting writer sleep and try again, in no order. Our own threads queue here instead.
_TURN = RLock()


@contextmanager
def exclusive(campaign_id: int) -> Iterator[None]:
    """A transaction in which nobody else changes the campaign. SQLite's are all like that."""
    with _TURN, transaction.atomic():
        if connection.features.has_select_for_update:
            list(Campaign.objects.select_for_update().filter(pk=campaign_id).values("pk"))
        yield


class Progress(NamedTuple):
    practised: int
    done: int  # checks count as any other document, or they could be told apart
    checked: int
    unfinished: bool

    def at_cap(self, campaign: Campaign) -> bool:
        return campaign.cap is not None and self.done >= campaign.cap


def progress(annotator: Annotator) -> Progress:
    rows = annotator.answers.values_list("state", "task__kind").annotate(Count("pk"))
    count = Counter({(state, kind): number for state, kind, number in rows})
    return Progress(
        practised=count[State.SUBMITTED, Kind.PRACTICE] + count[State.SKIPPED, Kind.PRACTICE],
        done=count[State.SUBMITTED, Kind.WORK] + count[State.SUBMITTED, Kind.CHECK],
        checked=count[State.SUBMITTED, Kind.CHECK],
        unfinished=any(state in {State.CLAIMED, State.LAPSED} for state, _ in count),
    )


def claim(annotator: Annotator, so_far: Progress) -> Answer | None:
    """The answer to work on now: one that they have begun, or else a new one."""
    campaign = annotator.campaign
    if annotator.excluded or campaign.state == Campaign.State.CLOSED or so_far.at_cap(campaign):
        return None
    release_expired(campaign)
    if so_far.unfinished:
        begun = annotator.answers.filter(state__in=[State.CLAIMED, State.LAPSED])
        for answer in begun.select_related("task__document").order_by("state", "pk"):
            if hold(answer):
                answer.save(update_fields=["state", "expires"])
                return answer
    if campaign.state == Campaign.State.PAUSED or not (task := _next_task(annotator, so_far)):
        return None
    answer = Answer(task=task, annotator=annotator, state=State.LAPSED)
    hold(answer)
    answer.save()
    return answer


def hold(answer: Answer) -> bool:
    """Renew its claim, or take a slot for it if there is one. The caller saves the answer."""
    campaign = answer.annotator.campaign
    if answer.state == State.SUBMITTED:
        return True
    if answer.state != State.CLAIMED and answer.task.kind == Kind.WORK:
        slot = Task.objects.filter(pk=answer.task_id, free__gt=0)
        if not slot.update(free=F("free") - 1):
            return False
    answer.state, answer.expires = (
        State.CLAIMED,
        timezone.now() + timedelta(minutes=campaign.claim_minutes),
    )
    return True


def release_expired(campaign: Campaign) -> None:
    # Asked for one campaign's, SQLite would read all its answers instead of the index of claims.
    expired = Answer.objects.filter(expires__lt=timezone.now()).values_list("pk", "task__campaign")
    if own := [key for key, of in expired if of == campaign.pk]:
        release(campaign, Answer.objects.filter(pk__in=own))


def release(campaign: Campaign, claims: QuerySet[Answer]) -> None:
    """Give their slots back. Drafts stay."""
    if tasks := list(claims.values_list("task", flat=True)):
        claims.update(state=State.LAPSED, expires=None)
        recount(campaign, campaign.tasks.filter(pk__in=tasks))


def recount(campaign: Campaign, tasks: QuerySet[Task]) -> None:
    holders = Answer.objects.filter(
        task=OuterRef("pk"), state__in=[State.CLAIMED, State.SUBMITTED], annotator__excluded=False
    )
    taken = Subquery(holders.values("task").annotate(count=Count("pk")).values("count"))
    tasks.filter(kind=Kind.WORK).update(free=campaign.answers_per_document - Coalesce(taken, 0))


def _next_task(annotator: Annotator, so_far: Progress) -> Task | None:
    campaign = annotator.campaign
    seen = Exists(Answer.objects.filter(task=OuterRef("pk"), annotator=annotator))
    unseen = Task.objects.filter(~seen, campaign=campaign).select_related("document")
    if not (work := unseen.filter(free__gt=0).first()):
        return None
    if so_far.practised < campaign.practice_count:
        return unseen.filter(kind=Kind.PRACTICE).first() or work
    if so_far.checked < min(_checks_due(annotator, so_far), campaign.check_count):
        return unseen.filter(kind=Kind.CHECK).first() or work
    return work


def _checks_due(annotator: Annotator, so_far: Progress) -> int:
    """One in every block of documents, at a place that differs from person to person."""
    campaign = annotator.campaign
    # A person whose cap is less than a block is checked all the same.
    every = min(campaign.check_every, max(campaign.cap or campaign.check_every, 2))
    block, place = divmod(so_far.done, every)
    return block + (place >= Random(f"{annotator.pk} {annotator.joined} {block}").randrange(every))
