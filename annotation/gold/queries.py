from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.corpora.highlights import Mark
from annotation.corpora.models import Corpus, Document
from annotation.gold.models import GoldSet
from extraction.corpus import document as plain
from extraction.text.keys import phrase_key
from extraction.text.locate import locate


class GoldPhrase(NamedTuple):
    text: str
    votes: int | None
    mark: Mark


def latest_gold(corpus: Corpus) -> GoldSet | None:
    return corpus.gold_sets.first()


def gold_phrases(gold: GoldSet | None, document: Document) -> list[GoldPhrase]:
    """A document's gold, with its places in the text."""
    entry = gold.entries.filter(document=document).first() if gold else None
    if entry is None:
        return []
    votes = {phrase_key(phrase): count for phrase, count in entry.votes.items()}
    return [
        GoldPhrase(phrase, votes.get(phrase_key(phrase)), Mark(f"g{number}", "gold", spans))
        for number, (phrase, spans) in enumerate(locate(document.text, entry.keyphrases).items())
    ]


def labelled(gold: GoldSet, documents: QuerySet[Document]) -> Iterator[plain.Document]:
    """The documents as the evaluator takes them."""
    keyphrases = dict(gold.entries.values_list("document_id", "keyphrases"))
    for key, name, text in documents.values_list("pk", "name", "text").iterator():
        yield plain.Document(name, text, keyphrases=keyphrases.get(key))
