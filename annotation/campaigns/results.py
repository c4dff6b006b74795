"""A campaign's submitted answers, and how far they agree."""

import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.caching import cached, key_of
from annotation.campaigns.models import Answer, Campaign, Task
from extraction.evaluation.agreement import Agreement, Score
from extraction.evaluation.quality import Standing, standings
from extraction.text.keys import phrase_key

# While people label, figures are worked out anew only so often that it takes this share of the time.
_BUSY_SHARE = 0.03


class Results:
    """People and tasks go by their keys. The excluded have flags, but their answers do not count."""

    def __init__(self, campaign: Campaign, task: Task | None = None) -> None:
        self.tasks = campaign.tasks.filter(pk=task.pk) if task else campaign.tasks.all()
        self.answers: dict[int, dict[int, list[str]]] = defaultdict(dict)
        self.guidelines_versions: set[int] = set()
        self.accepted_suggestions = 0
        self._flags: dict[int, list[list[str]]] = defaultdict(list)
        rows = (
            submitted_work(campaign)
            .filter(**{"task": task} if task else {})
            .order_by("task_id", "annotator_id")
        )
        fields = (
            "task",
            "annotator",
            "annotator__excluded",
            "keyphrases",
            "flags",
            "guidelines_version",
        )
        for key, person, excluded, labels, flags, version in rows.values_list(*fields).iterator():
            self._flags[person].append(flags)
            if not excluded:
                self.answers[key][person] = [label["text"] for label in labels]
                self.guidelines_versions |= {version} if version else set()
                self.accepted_suggestions += sum("suggested" in label for label in labels)

    @cached_property
    def agreement(self) -> Agreement[int, int]:
        return Agreement(
            {
                task: {
                    person: frozenset(map(phrase_key, phrases)) for person, phrases in own.items()
                }
                for task, own in self.answers.items()
            }
        )

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return standings(self.agreement, self._flags)


def submitted_work(campaign: Campaign) -> QuerySet[Answer]:
    return Answer.objects.filter(
        task__campaign=campaign, task__kind=Task.Kind.WORK, state=Answer.State.SUBMITTED
    )


class Figures(NamedTuple):
    overall: Score | None
    by_person: dict[int, Score]
    by_task: dict[int, Score]
    standings: dict[int, Standing]
    order: list[int]  # all tasks of work, those with the least agreement first
    places: dict[int, int]  # in that order


@dataclass
class _Edition:
    """Which of a campaign's figures are shown, and until when."""

    submissions: int = 0
    fresh_until: float = 0


@lru_cache(maxsize=1000)
def _edition(campaign: str) -> _Edition:
    return _Edition()


def figures(campaign: Campaign) -> Figures:
    """They may lag behind new answers, but never behind an exclusion or an erasure."""
    people = [*campaign.annotators.values_list("pk", "excluded", "submissions")]
    counted = [(key, excluded) for key, excluded, submissions in people if submissions]
    edition = _edition(subject := key_of(campaign, campaign.size, counted))
    if time.monotonic() >= edition.fresh_until:
        edition.submissions = sum(submissions for _, _, submissions in people)

    def make() -> Figures:
        started, made = time.monotonic(), _figures(campaign)
        spent = time.monotonic() - started
        edition.fresh_until = started + spent / _BUSY_SHARE if spent > 0.1 else 0
        return made

    return cached(make, "figures", subject, edition.submissions)


def _figures(campaign: Campaign) -> Figures:
    results = Results(campaign)
    agreement, by_task = results.agreement, results.agreement.by_document()
    work = campaign.work.values_list("pk", flat=True)
    order = sorted(work, key=lambda task: by_task[task].dice if task in by_task else 2)
    places = {task: place for place, task in enumerate(order)}
    return Figures(
        agreement.overall(), agreement.by_person(), by_task, results.standings, order, places
    )
