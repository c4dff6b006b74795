"""Adjudicating, and freezing a campaign's answers as a gold set."""

from collections.abc import Sequence

from annotation.campaigns.ballots import sheets
from annotation.campaigns.models import Campaign, Decision, Task, pseudonym
from annotation.campaigns.results import Results
from annotation.campaigns.services.slots import exclusive
from annotation.gold import services as gold_sets
from annotation.gold.models import GoldSet
from extraction.errors import InputError
from extraction.evaluation.voting import Rule
from extraction.text.keys import phrase_key


def choose_rule(campaign: Campaign, rule: Rule, min_answers: int) -> None:
    campaign.rule = {"kind": rule.kind, "threshold": rule.threshold, "min_answers": min_answers}
    campaign.save(update_fields=["rule"])


def decide(task: Task, phrase: str, verdict: str, into: str = "") -> None:
    """A verdict that is none of `Decision.Verdict` leaves the phrase to the rule again."""
    if not (key := phrase_key(phrase := " ".join(phrase.replace("\0", "").split()))):
        raise InputError("Type a phrase first.")
    with exclusive(task.campaign_id):
        # Keys are not stored, so that a better key function needs no migration.
        for decision in task.decisions.all():
            if phrase_key(decision.phrase) == key:
                decision.delete()
            elif into and phrase_key(decision.into) == key:
                task.decisions.filter(pk=decision.pk).update(into=into)
        if verdict in Decision.Verdict.values:
            task.decisions.create(phrase=phrase, verdict=verdict, into=into)


def merge(task: Task, phrases: Sequence[str]) -> None:
    """The others become variants of the first, which takes their voters."""
    into = phrases[0] if phrases else ""
    variants = [phrase for phrase in phrases if phrase_key(phrase) != phrase_key(into)]
    if not variants or not phrase_key(into):
        raise InputError("Tick two or more phrases to merge.")
    with exclusive(task.campaign_id):
        for decision in task.decisions.filter(verdict=Decision.Verdict.MERGE):
            if phrase_key(decision.phrase) == phrase_key(into):
                decision.delete()
        for phrase in variants:
            decide(task, phrase, Decision.Verdict.MERGE, into)


def freeze(campaign: Campaign, rule: Rule, min_answers: int) -> GoldSet:
    results = Results(campaign)
    voted = sheets(results, rule, min_answers)
    people = sorted({person for sheet in voted for person in results.answers[sheet.task_id]})
    record = {
        "campaign": campaign.name,
        "campaign_id": campaign.pk,
        "min_answers": min_answers,
        "answers": sum(sheet.ballot.people or 0 for sheet in voted),
        "annotators": [pseudonym(person) for person in people],
        "excluded": [person.pseudonym for person in campaign.annotators.filter(excluded=True)],
        "guidelines_versions": sorted(results.guidelines_versions),
        "accepted_suggestions": results.accepted_suggestions,
        "decisions": sum(len(sheet.verdicts) + len(sheet.merged) for sheet in voted),
    }
    if rule.kind == "weighted":
        record["weights"] = {pseudonym(p): round(results.standings[p].weight, 4) for p in people}
    return gold_sets.freeze_votes(campaign.corpus, campaign.name, voted, rule, record)
