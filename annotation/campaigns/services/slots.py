"""Hands out documents so that each gets exactly N answers: first come, first served."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random
from threading import RLock

from django.db import connection, transaction
from django.db.models import Count, DateTimeField, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.campaigns.models import Annotator, Answer, Campaign, Task
from annotation.prepared import Parameter, Prepared, save_fields

State, Kind = Answer.State, Task.Kind

# SQLite makes a waiting writer sleep and try again, in no order. Our own threads queue here instead.
_TURN = RLock()

_BEGUN = Prepared(
    Answer.objects.filter(annotator=Parameter("annotator"), state__in=[State.CLAIMED, State.LAPSED])
    .select_related("task__document")
    .order_by("state", "pk")
)
# Asked for one campaign's, SQLite would read all its answers instead of the index of claims.
_EXPIRED = Prepared(
    Answer.objects.filter(expires__lt=Parameter("now", DateTimeField())).values_list(
        "pk", "task__campaign"
    )
)
_UNSEEN = Task.objects.select_related("document").filter(
    ~Exists(Answer.objects.filter(task=OuterRef("pk"), annotator=Parameter("annotator"))),
    campaign=Parameter("campaign"),
)
_NEXT_WORK = Prepared(_UNSEEN.filter(free__gt=0, pk__gte=Parameter("place"))[:1])
_NEXT_PRACTICE = Prepared(_UNSEEN.filter(kind=Kind.PRACTICE)[:1])
_NEXT_CHECK = Prepared(_UNSEEN.filter(kind=Kind.CHECK)[:1])


@contextmanager
def exclusive(campaign_id: int) -> Iterator[None]:
    """A transaction in which nobody else changes the campaign. SQLite's are all like that."""
    with _TURN, transaction.atomic():
        if connection.features.has_select_for_update:
            list(
                Campaign.objects.select_for_update(no_key=True).filter(pk=campaign_id).values("pk")
            )
        yield


def claim(annotator: Annotator) -> Answer | None:
    """The answer to work on now: one that they have begun, or else a new one."""
    campaign = annotator.campaign
    if annotator.excluded or campaign.state == Campaign.State.CLOSED or annotator.at_cap:
        return None
    release_expired(annotator)
    for answer in _BEGUN.all(annotator=annotator.pk):
        answer.annotator = annotator
        if hold(answer):
            answer.save(update_fields=["state", "expires"])
            return answer
    if campaign.state == Campaign.State.PAUSED or not (task := _next_task(annotator)):
        return None
    answer = Answer(task=task, annotator=annotator, state=State.LAPSED)
    hold(answer)
    answer.save()
    annotator.begun += 1
    save_fields(annotator, ["begun", "place"])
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


def release_expired(annotator: Annotator) -> None:
    """The lapsed claims in their campaign, which may move their own place back."""
    expired = _EXPIRED.all(now=timezone.now())
    if own := [key for key, of in expired if of == annotator.campaign_id]:
        release(annotator.campaign, Answer.objects.filter(pk__in=own))
        annotator.refresh_from_db(fields=["place"])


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
    if first := tasks.filter(free__gt=0).values_list("pk", flat=True).first():
        campaign.annotators.filter(place__gt=first).update(place=first)


def _next_task(annotator: Annotator) -> Task | None:
    campaign = annotator.campaign
    who = {"annotator": annotator.pk, "campaign": campaign.pk}
    if not (work := _NEXT_WORK.first(**who, place=annotator.place)):
        return None
    annotator.place = work.pk
    if annotator.practised < campaign.practice_count:
        return _NEXT_PRACTICE.first(**who) or work
    if annotator.checked < min(_checks_due(annotator), campaign.check_count):
        return _NEXT_CHECK.first(**who) or work
    return work


def _checks_due(annotator: Annotator) -> int:
    """One in every block of documents, at a place that differs from person to person."""
    campaign = annotator.campaign
    # A person whose cap is less than a block is checked all the same.
    every = min(campaign.check_every, max(campaign.cap or campaign.check_every, 2))
    block, place = divmod(annotator.done, every)
    return block + (place >= Random(f"{annotator.pk} {annotator.joined} {block}").randrange(every))
