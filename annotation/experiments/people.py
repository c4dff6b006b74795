"""What people add to a report: their own scores against each other, and their judgement of the runs."""

from collections import defaultdict
from collections.abc import Container, Sequence

from django.db.models import Count, Sum
from django.template.defaultfilters import pluralize

from annotation.caching import remembered
from annotation.campaigns.models import Campaign
from annotation.campaigns.results import submitted_work
from annotation.campaigns.services.imports import NAME
from annotation.experiments.models import Run
from annotation.experiments.queries import phrases_of
from annotation.gold.models import GoldSet
from annotation.transfer.exporting import Source
from extraction.errors import InputError
from extraction.evaluation.humans import held_out
from extraction.evaluation.judging import judged_precision
from extraction.evaluation.metrics import Evaluation, Measured, Scorer
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.voting import Rule


def human_scores(gold: GoldSet, split: str, present_only: bool) -> dict[str, Evaluation]:
    """Empty unless the gold's documents have several answers each."""
    imported, campaigns = gold.rule["kind"] == "imported", gold.corpus.campaigns
    # Gold that came in a file knows its campaign by name alone.
    own = campaigns.filter(imported=True, name=NAME if imported else gold.rule.get("campaign", ""))
    own |= campaigns.filter(pk=gold.rule.get("campaign_id") or 0)
    if not (campaign := own.filter(judged=None).first()):
        return {}
    rule = Rule("union") if imported else Rule(gold.rule["kind"], gold.rule["threshold"])

    def make() -> dict[str, Evaluation]:
        names = set(gold.entries.values_list("document__name", flat=True))
        documents = (
            d
            for d in Source(gold.corpus, campaigns=[campaign]).documents()
            if d.id in names and split in {"", d.split}
        )
        pairs = [*held_out(documents, rule)]
        answers = {document.id: phrases for document, phrases in pairs}
        try:
            return {
                name: Scorer((d for d, _ in pairs), protocol, present_only).score(answers)
                for name, protocol in PROTOCOLS.items()
            }
        except InputError:
            return {}

    return remembered(make, "humans", gold, split, present_only, _state(campaign))


def judgements(
    campaign: Campaign, runs: Sequence[Run], ids: Container[str] | None, seen: Container[str]
) -> tuple[list[Measured], str]:
    """Each run's judged precision and what it rests on, or nothing before the first answer."""
    answers = submitted_work(campaign).filter(annotator__excluded=False).order_by("task_id")
    accepted = defaultdict(list)
    for name, labels in answers.values_list("task__document__name", "keyphrases"):
        if (ids is None or name in ids) and name not in seen:
            accepted[name].append([label["text"] for label in labels])
    if not accepted:
        return [], ""
    documents, state = campaign.tasks.values("document"), _state(campaign)
    scores = [
        remembered(
            lambda run=run: judged_precision(
                phrases_of(run, documents), accepted, campaign.judged_top
            ),  # type: ignore[misc]
            "judged",
            run,
            state,
            [*accepted],
        )
        for run in runs
    ]
    answered, size = sum(map(len, accepted.values())), len(accepted)
    return scores, f"{answered:,} answer{pluralize(answered)} on {size:,} document{pluralize(size)}"


def _state(campaign: Campaign) -> tuple[object, ...]:
    counted = submitted_work(campaign).filter(annotator__excluded=False)
    totals = counted.aggregate(
        Count("pk"), Sum("revision"), Sum("annotator"), drafts=Count("draft")
    )
    return campaign.pk, campaign.created, totals
