from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from annotation.corpora.models import Corpus
from annotation.gold.models import GoldEntry, GoldSet
from annotation.gold.sheets import Sheet
from extraction.errors import InputError
from extraction.evaluation.voting import Rule

IMPORTED = "Imported gold"


class Labels(NamedTuple):
    keyphrases: list[str]
    votes: dict[str, int]
    variants: dict[str, list[str]]


def freeze_imported(
    corpus: Corpus, labels: Mapping[str, Labels], files: Sequence[str]
) -> GoldSet | None:
    """The next version of a corpus's imported gold, or None if `labels`, by document id, change nothing."""
    last = corpus.gold_sets.filter(rule__kind="imported").first()
    rows = last.entries.values_list("document__name", *Labels._fields) if last else ()
    before = {name: Labels(*own) for name, *own in rows}
    merged = {**before, **labels}
    if merged == before:
        return None
    rule = {"kind": "imported", "files": [*(last.rule["files"] if last else ()), *files]}
    keys = dict(corpus.documents.values_list("name", "pk"))
    return _freeze(corpus, IMPORTED, rule, {keys[name]: own for name, own in merged.items()})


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


@transaction.atomic
def _freeze(
    corpus: Corpus, name: str, rule: Mapping[str, object], labels: Mapping[int, Labels]
) -> GoldSet:
    last = corpus.gold_sets.filter(name=name).first()
    gold = corpus.gold_sets.create(name=name, version=last.version + 1 if last else 1, rule=rule)
    entries = (
        GoldEntry(gold_set=gold, document_id=key, **own._asdict()) for key, own in labels.items()
    )
    GoldEntry.objects.bulk_create(entries, batch_size=500)
    return gold
