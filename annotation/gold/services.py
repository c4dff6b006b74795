from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.corpora.models import Corpus
from annotation.gold.models import GoldEntry, GoldSet

IMPORTED = "Imported gold"


class Labels(NamedTuple):
    keyphrases: list[str]
    votes: dict[str, int]


def freeze_imported(
    corpus: Corpus, labels: Mapping[str, Labels], files: Sequence[str]
) -> GoldSet | None:
    """The next version of a corpus's imported gold, or None if `labels`, by document id, change nothing."""
    last = corpus.gold_sets.filter(name=IMPORTED).first()
    rows = last.entries.values_list("document__name", "keyphrases", "votes") if last else ()
    before = {name: Labels(keyphrases, votes) for name, keyphrases, votes in rows}
    merged = {**before, **labels}
    if merged == before:
        return None
    rule = {"kind": "imported", "files": [*(last.rule["files"] if last else ()), *files]}
    gold = corpus.gold_sets.create(
        name=IMPORTED, version=last.version + 1 if last else 1, rule=rule
    )
    keys = dict(corpus.documents.values_list("name", "pk"))
    entries = (
        GoldEntry(gold_set=gold, document_id=keys[name], **own._asdict())
        for name, own in merged.items()
    )
    GoldEntry.objects.bulk_create(entries, batch_size=500)
    return gold
