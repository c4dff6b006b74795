from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from annotation.bulk import insert
from annotation.corpora.models import Corpus
from annotation.corpora.services import lock
from annotation.gold.models import GoldEntry, GoldSet
from annotation.gold.queries import vote_sheets
from annotation.gold.sheets import Sheet
from extraction.errors import InputError
from extraction.evaluation.voting import Rule


class Labels(NamedTuple):
    keyphrases: list[str]
    votes: dict[str, int]
    variants: dict[str, list[str]]


def revote(gold: GoldSet, rule: Rule) -> GoldSet:
    record = {"source": str(gold), "campaign_id": gold.rule.get("campaign_id")}
    return freeze_votes(gold.corpus, gold.name, vote_sheets(gold), rule, record)


def freeze_votes(
    corpus: Corpus, name: str, sheets: Sequence[Sheet], rule: Rule, record: Mapping[str, object]
) -> GoldSet:
    """`record` says where the votes came from. Those of dropped phrases are kept too."""
    if not sheets:
        raise InputError("No document has enough answers yet, so there is nothing to freeze.")

    def labels(sheet: Sheet) -> Labels:
        kept = sheet.kept(rule)
        return Labels(
            keyphrases=[option.text for option in kept],
            votes={option.text: option.votes for option in sheet.ballot.options},
            variants={option.text: list(option.variants) for option in kept if option.variants},
        )

    made = {"kind": rule.kind, "threshold": rule.threshold, **record}
    return _freeze(corpus, name, made, {sheet.document_id: labels(sheet) for sheet in sheets})


def _freeze(
    corpus: Corpus, name: str, rule: Mapping[str, object], labels: Mapping[int, Labels]
) -> GoldSet:
    """It is filled as a draft, in short transactions, so that annotators go on saving."""
    gold = GoldSet.with_drafts.create(
        corpus=corpus,
        name=uuid4().hex,
        version=0,
        rule=rule,
        size=len(labels),
        has_votes=any(own.votes for own in labels.values()),
    )
    rows = ((key, *own) for key, own in labels.items())
    insert(GoldEntry, "document keyphrases votes variants", rows, gold_set=gold)
    with transaction.atomic():
        lock(corpus)
        last = corpus.gold_sets.filter(name=name).order_by("version").last()
        gold.name, gold.version = name, last.version + 1 if last else 1
        gold.created = timezone.now()
        gold.save()
    return gold
