"""What people add to a report: their own scores against each other, and their judgement of the runs."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import partial
from typing import Any

from django.db.models import Count, F, QuerySet, Sum
from django.template.defaultfilters import pluralize

from annotation.caching import cached, key_of
from annotation.campaigns.models import Answer, Campaign
from annotation.campaigns.results import submitted_work
from annotation.campaigns.services.imports import NAME
from annotation.experiments.blocks import BLOCK_KEYS, Block
from annotation.experiments.models import Run
from annotation.experiments.queries import phrases_of
from annotation.experiments.scores import Scoring
from annotation.experiments.store import Need, result_key
from annotation.transfer.exporting import Source
from extraction.errors import InputError
from extraction.evaluation.humans import held_out
from extraction.evaluation.judging import judged_precision
from extraction.evaluation.metrics import Evaluation, Measured, Scorer
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.voting import Rule

# One of these changes whenever the answers that count do.
_STATE: dict[str, Any] = {
    "answers": Count("pk"),
    "revisions": Sum("revision"),
    "people": Sum("annotator"),
    "drafts": Count("draft"),
}


def human_scores(scoring: Scoring) -> dict[str, Evaluation]:
    """Empty unless the gold's documents have several answers each."""
    gold, store = scoring.gold, scoring.store
    imported, campaigns = gold.rule["kind"] == "imported", gold.corpus.campaigns
    # Gold that came in a file knows its campaign by name alone.
    own = campaigns.filter(imported=True, name=NAME if imported else gold.rule.get("campaign", ""))
    own |= campaigns.filter(pk=gold.rule.get("campaign_id") or 0)
    if not (campaign := own.filter(judged=None).first()):
        return {}
    rule = Rule("union") if imported else Rule(gold.rule["kind"], gold.rule["threshold"])

    def of_block(block: Block) -> dict[str, Evaluation]:
        rows = block.within(scoring.documents)
        names = set(gold.entries.filter(document__in=rows).values_list("document__name", flat=True))
        source = Source(gold.corpus, campaigns=[campaign], keys=(block.first, block.last))
        pairs = [*held_out((d for d in source.documents() if d.id in names), rule)]
        documents, answers = [d for d, _ in pairs], {d.id: phrases for d, phrases in pairs}
        return {
            name: Scorer(documents, protocol, scoring.present_only, is_part=True).score(answers)
            for name, protocol in PROTOCOLS.items()
        }

    by_block = _counted(campaign).values(block=F("task__document") / BLOCK_KEYS)
    states = {row["block"]: row for row in by_block.annotate(**_STATE)}
    needs = []
    for block in (block for block in scoring.blocks if block.number in states):
        key = result_key("humans", gold, scoring.split, scoring.present_only, block)
        stamp = key_of(campaign, states[block.number])
        needs.append(Need(key, partial(of_block, block), stamp, partial(scoring.cost, block)))
    store.fill(needs)
    try:
        return cached(
            lambda: scoring.join(store.read(needs, dict[str, Evaluation])) if needs else {},
            [(need.key, need.stamp) for need in needs],
        )
    except InputError:
        return {}


def judgements(
    campaign: Campaign, runs: Sequence[Run], ids: Container[str] | None, seen: Container[str]
) -> tuple[list[Measured], str]:
    """Each run's judged precision and what it rests on, or nothing before the first answer."""
    answers = _counted(campaign).order_by("task_id")
    accepted = defaultdict(list)
    for name, labels in answers.values_list("task__document__name", "keyphrases"):
        if (ids is None or name in ids) and name not in seen:
            accepted[name].append([label["text"] for label in labels])
    if not accepted:
        return [], ""
    documents, state = campaign.tasks.values("document"), _counted(campaign).aggregate(**_STATE)
    scores = [
        cached(
            lambda run=run: judged_precision(
                phrases_of(run, documents), accepted, campaign.judged_top
            ),  # type: ignore[misc]
            "judged",
            run,
            campaign,
            state,
            [*accepted],
        )
        for run in runs
    ]
    answered, size = sum(map(len, accepted.values())), len(accepted)
    return scores, f"{answered:,} answer{pluralize(answered)} on {size:,} document{pluralize(size)}"


def _counted(campaign: Campaign) -> QuerySet[Answer]:
    return submitted_work(campaign).filter(annotator__excluded=False)
