"""A campaign's submitted answers, and how far they agree."""

import time
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, QuerySet, Sum

from annotation.campaigns.models import Answer, Campaign, Task
from extraction.evaluation.agreement import Agreement, Score
from extraction.evaluation.quality import Standing, standings
from extraction.text.keys import phrase_key

# While people label, figures are worked out anew only so often that it takes this share of the time.
_BUSY_SHARE = 0.03


class Results:
    """People and tasks go by their keys. The excluded have flags, but their answers do not count."""

    def __init__(self, campaign: Campaign, task: Task | None = None) -> None:
        self.answers: dict[int, dict[int, list[str]]] = defaultdict(dict)
        self.guidelines_versions: set[int] = set()
        self.accepted_suggestions = 0
        self._flags: dict[int, list[list[str]]] = defaultdict(list)
        rows = (
            submitted_work(campaign)
            .filter(**{"task": task} if task else {})
            .order_by("task", "annotator")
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


def figures(campaign: Campaign) -> Figures:
    """They may lag a few seconds behind new answers, but never behind an exclusion or an erasure."""
    people = hash(tuple(campaign.annotators.values_list("pk", "excluded")))
    name = f"figures:{campaign.pk}:{campaign.created.timestamp()}:{people}"
    stamp, fresh_until, kept = cache.get(name, (None, 0, None))
    if time.time() < fresh_until:
        return Figures(*kept)
    now = submitted_work(campaign).aggregate(Count("pk"), Sum("revision"))
    if now != stamp:
        started, results = time.time(), Results(campaign)
        agreement = results.agreement
        kept = (
            agreement.overall(),
            agreement.by_person(),
            agreement.by_document(),
            results.standings,
        )
        spent = time.time() - started
        cache.set(
            name, (now, started + spent / _BUSY_SHARE if spent > 0.1 else 0, kept), timeout=3600
        )
    return Figures(*kept)
