from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.corpora.highlights import Mark, mark_id
from annotation.corpora.models import Corpus, Document
from annotation.gold.models import GoldSet
from annotation.gold.sheets import Sheet
from extraction.corpus import document as plain
from extraction.evaluation.voting import Ballot
from extraction.text.keys import phrase_key
from extraction.text.locate import locate


class GoldPhrase(NamedTuple):
    text: str
    votes: int | None
    variants: list[str]
    mark: Mark


def latest_gold(corpus: Corpus) -> GoldSet | None:
    return corpus.gold_sets.first()


def gold_phrases(gold: GoldSet | None, document: Document, shown: str) -> list[GoldPhrase]:
    """A document's gold, with its places in the part of the text that is `shown`."""
    entry = gold.entries.filter(document=document).first() if gold else None
    if entry is None:
        return []
    votes = {phrase_key(phrase): count for phrase, count in entry.votes.items()}
    forms = {phrase: [phrase, *entry.variants.get(phrase, ())] for phrase in entry.keyphrases}
    spans = locate(shown, chain(*forms.values()))
    return [
        GoldPhrase(
            phrase,
            votes.get(phrase_key(phrase)),
            own[1:],
            Mark(mark_id(phrase), "gold", [span for form in own for span in spans[form]]),
        )
        for phrase, own in forms.items()
    ]


def labelled(gold: GoldSet, documents: QuerySet[Document]) -> Iterator[plain.Document]:
    """The documents as the evaluator takes them."""
    fields = ("keyphrases", "votes", "variants")
    entries = gold.entries.filter(document__in=documents).values("document", *fields)
    labels = {row.pop("document"): row for row in entries}
    return (document.plain(**labels.get(document.pk, {})) for document in documents.iterator())


def vote_sheets(gold: GoldSet) -> list[Sheet]:
    rows = gold.entries.exclude(votes={}).order_by("document_id").values_list("document", "votes")
    return [Sheet(key, Ballot.of_counts(votes)) for key, votes in rows]
