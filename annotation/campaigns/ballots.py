"""A campaign's answers and its adjudicators' decisions, as voting sheets."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.campaigns.models import Campaign, Decision
from annotation.campaigns.results import Results
from annotation.gold.sheets import Sheet
from extraction.evaluation.quality import Standing
from extraction.evaluation.voting import Ballot, Rule
from extraction.text.keys import phrase_key


@dataclass
class TaskSheet(Sheet):
    task_id: int = 0


def chosen_rule(campaign: Campaign) -> dict[str, Any]:
    """Until one is chosen: two people, or a fifth of a large crowd, on documents with all their answers."""
    wanted = campaign.answers_per_document
    votes = min(wanted, max(2, math.ceil(wanted / 5)))
    chosen: dict[str, Any] = campaign.rule or {
        "kind": "votes",
        "threshold": votes,
        "min_answers": wanted,
    }
    return chosen


def sheets(
    results: Results,
    rule: Rule,
    min_answers: int,
    known: Mapping[int, Standing] | None = None,
) -> list[TaskSheet]:
    """`known` are the whole campaign's standings, for results that hold only a part of it."""
    standings = {**results.standings, **(known or {})} if rule.kind == "weighted" else {}
    weights = {person: standing.weight for person, standing in standings.items()}
    decisions = defaultdict(list)
    for decision in Decision.objects.filter(task__in=results.tasks).order_by("pk"):
        decisions[decision.task_id].append(decision)
    documents = dict(results.tasks.values_list("pk", "document"))

    def sheet(task: int) -> TaskSheet:
        merged = {phrase_key(d.phrase): d.into for d in decisions[task] if d.into}
        verdicts = {
            d.phrase: d.verdict == Decision.Verdict.ACCEPT for d in decisions[task] if not d.into
        }
        return TaskSheet(
            documents[task],
            Ballot.of_answers(results.answers[task], weights, merged),
            verdicts,
            merged,
            task,
        )

    return [sheet(task) for task, own in results.answers.items() if len(own) >= min_answers]
