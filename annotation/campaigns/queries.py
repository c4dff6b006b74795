"""What a campaign's organisers see."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from statistics import fmean, median
from typing import Any

from django.db.models import Count, F, Min, Q, QuerySet, Sum
from django.utils import timezone

from annotation.campaigns.models import Annotator, Answer, Campaign, Task
from annotation.campaigns.results import Figures, submitted_work
from annotation.corpora.models import Corpus
from annotation.corpora.queries import heading
from extraction.evaluation.agreement import Score
from extraction.evaluation.quality import FLAGS, MIN_FLAGGED

State, Kind = Answer.State, Task.Kind
PACE_WINDOW = timedelta(hours=1)
# Flagged below this share of the campaign's median time.
HURRIED = 0.25


def campaigns_of(corpus: Corpus) -> QuerySet[Campaign]:
    """Each with the `answered` that count, and the `slots` that it has for them."""
    work = F("annotators__done") - F("annotators__checked")
    return corpus.campaigns.order_by("-pk").annotate(
        answered=Sum(work, filter=Q(annotators__excluded=False), default=0),
        slots=F("size") * F("answers_per_document"),
    )


def work_tasks(campaign: Campaign) -> QuerySet[Task, Any]:
    counted = Q(answers__state=State.SUBMITTED, answers__annotator__excluded=False)
    tasks = campaign.work.values("pk").order_by("pk")
    return tasks.annotate(answered=Count("answers", filter=counted))


def coverage(campaign: Campaign) -> dict[str, Any]:
    wanted = campaign.answers_per_document
    sizes = Counter(task["answered"] for task in work_tasks(campaign))
    filled = sum(min(size, wanted) * count for size, count in sizes.items())
    complete = sum(count for size, count in sizes.items() if size >= wanted)
    return {
        "documents": sizes.total(),
        "complete": complete,
        "begun": sizes.total() - complete - sizes[0],
        "untouched": sizes[0],
        "filled": filled,
        "slots": wanted * sizes.total(),
        "surplus": sum(size * count for size, count in sizes.items()) - filled,
    }


def pace(campaign: Campaign, lacking: int) -> dict[str, Any]:
    now = timezone.now()
    recent = submitted_work(campaign).filter(
        submitted__gt=now - PACE_WINDOW, annotator__excluded=False
    )
    found = recent.aggregate(count=Count("pk"), since=Min("started"))
    # A campaign that began ten minutes ago has ten minutes to go by.
    window = min(now - found["since"], PACE_WINDOW) if found["count"] else PACE_WINDOW
    return {
        "last_hour": found["count"],
        "end": now + window * lacking / found["count"] if found["count"] and lacking else None,
        "at_work": Answer.objects.filter(expires__gt=now, task__campaign=campaign).count(),
    }


@dataclass
class Person:
    annotator: Annotator
    agreement: Score | None
    weight: float | None
    flags: list[str]
    submitted: int = 0  # work and checks
    skipped: int = 0
    seconds: float = 0  # on everything, practice and skips included
    times: list[float] = field(default_factory=list)
    practice: list[float] = field(default_factory=list)
    checks: list[float] = field(default_factory=list)

    @property
    def minutes(self) -> float:
        return round(self.seconds / 60, 1)

    @property
    def usual_seconds(self) -> int | None:
        return round(median(self.times)) if self.times else None

    @property
    def practice_percent(self) -> int | None:
        return round(100 * fmean(self.practice)) if self.practice else None

    @property
    def check_percent(self) -> int | None:
        return round(100 * fmean(self.checks)) if self.checks else None


def people(campaign: Campaign, figures: Figures) -> list[Person]:
    found = {}
    for annotator in campaign.annotators.all():
        weight, flags = figures.standings.get(annotator.pk, (None, []))
        weight = None if annotator.excluded else weight
        found[annotator.pk] = Person(
            annotator, figures.by_person.get(annotator.pk), weight, [FLAGS[f] for f in flags]
        )
    answers = Answer.objects.filter(annotator__in=list(found))
    for key, state, kind, seconds, credit in answers.values_list(
        "annotator", "state", "task__kind", "seconds", "credit"
    ):
        person = found[key]
        person.seconds += seconds or 0
        person.skipped += state == State.SKIPPED
        if credit is not None:
            (person.practice if kind == Kind.PRACTICE else person.checks).append(credit)
        if state == State.SUBMITTED and kind != Kind.PRACTICE:
            person.submitted += 1
            person.times += [] if seconds is None else [seconds]
    usual = median([median(person.times) for person in found.values() if person.times] or [0])
    for person in found.values():
        if len(person.times) >= MIN_FLAGGED and median(person.times) < HURRIED * usual:
            person.flags.append("far faster than the others")
        if person.checks and 100 * fmean(person.checks) < campaign.pass_mark:
            person.flags.append("fails the checks")
    return list(found.values())


def payment_rows(found: Sequence[Person]) -> Iterator[Sequence[object]]:
    yield (
        "pseudonym name participant_id joined finished excluded "
        "submitted practised skipped minutes check_percent dice flags"
    ).split()
    for person in found:
        who = person.annotator
        times = [time and time.isoformat(timespec="seconds") for time in (who.joined, who.finished)]
        work = [
            person.submitted,
            len(person.practice),
            person.skipped,
            person.minutes,
            person.check_percent,
        ]
        quality = [person.agreement and round(person.agreement.dice, 3), "; ".join(person.flags)]
        yield [who.pseudonym, who.name, who.platform_id, *times, who.excluded, *work, *quality]


def task_rows(campaign: Campaign, keys: Sequence[int], figures: Figures) -> list[dict[str, Any]]:
    tasks = work_tasks(campaign).filter(pk__in=keys)
    rows = {row["pk"]: row | {"agreement": figures.by_task.get(row["pk"])} for row in tasks}
    facts = campaign.tasks.filter(pk__in=keys).annotate(decided=Count("decisions"))
    for row in facts.values("pk", "decided", "document__name", heading=heading("document__")):
        rows[row["pk"]] |= row
    return [rows[key] for key in keys if key in rows]
