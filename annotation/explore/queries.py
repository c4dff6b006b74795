"""A corpus and a run in memory. They are kept, so that a change of filter reads nothing again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import batched

import msgspec
import numpy as np

from annotation.bulk import BATCH, raw
from annotation.corpora.models import Corpus, Document
from annotation.experiments.models import Run
from extraction.exploration.collection import KINDS, Facts, Phrases, values_of
from extraction.exploration.formulas import topics
from extraction.exploration.search import Query, WordIndex
from extraction.methods.base import Keyphrase
from extraction.tables import Array

# A document's phrases that count. More would be mere nouns, and fewer would miss its lesser topics.
TOP = 30
_KEPT = 3


class _Stored(msgspec.Struct):
    text: str
    spans: list[tuple[int, int]] = []


class Texts:
    """A corpus as it is now. Its documents are numbered in the order of their keys."""

    def __init__(self, corpus_id: int, *stamp: object) -> None:
        self.documents = Document.objects.filter(corpus=corpus_id)
        rows = [*self.documents.values_list("pk", raw("meta"))]
        self.keys, self.metas = (
            [key for key, _ in rows],
            [msgspec.json.decode(meta) for _, meta in rows],
        )
        self.facts = lru_cache(_KEPT)(self._facts)
        self.phrases = lru_cache(_KEPT)(self._phrases)
        self.matching = lru_cache(64)(self._matching)

    def read(self, numbers: Sequence[int]) -> Iterator[str]:
        for batch in batched((self.keys[n] for n in numbers), BATCH):
            texts = dict(self.documents.filter(pk__in=batch).values_list("pk", "text"))
            yield from map(texts.__getitem__, batch)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.read(range(len(self.keys))))

    def _matching(self, terms: str) -> Array:
        return self._index.find(Query(terms), self.read)

    def _facts(self, merges: tuple[tuple[str, str, str], ...]) -> Facts:
        merged: dict[str, dict[str, str]] = {kind: {} for kind in KINDS.values()}
        # The latest first, so a spelling finds where its own target has gone since.
        for kind, spelling, into in merges:
            merged[kind][spelling] = merged[kind].get(into, into)
        return Facts(self.metas, merged)

    def _phrases(self, run: Run) -> tuple[Phrases, Array]:
        """And for each document, whether the run has read it."""
        are_letters = sum("recipients" in meta for meta in self.metas) > len(self.metas) / 5
        covered, decode = (
            np.zeros(len(self.keys), bool),
            msgspec.json.Decoder(list[msgspec.Raw]).decode,
        )

        def each() -> Iterator[list[str]]:
            for numbers in batched(range(len(self.keys)), BATCH):
                rankings = run.rankings.filter(
                    document__in=[self.keys[n] for n in numbers], refusal=""
                )
                stored = dict(rankings.values_list("document", raw("keyphrases")))
                for n, text in zip(numbers, self.read(numbers), strict=True):
                    covered[n] = self.keys[n] in stored
                    first = (
                        msgspec.json.decode(own, type=_Stored)
                        for own in decode(stored.get(self.keys[n], "[]"))[: 2 * TOP]
                    )
                    people = [
                        name
                        for fact in ("authors", "recipients")
                        for name in values_of(self.metas[n].get(fact))
                    ]
                    ranking = [Keyphrase(own.text, 0, own.spans) for own in first]
                    yield [
                        own.text
                        for own in topics(ranking, text, people if are_letters else None)[:TOP]
                    ]

        return Phrases(each()), covered


_texts = lru_cache(_KEPT)(Texts)


def texts_of(corpus: Corpus) -> Texts:
    return _texts(corpus.pk, corpus.created, corpus.size)


def facts_of(corpus: Corpus) -> Facts:
    return texts_of(corpus).facts(tuple(corpus.merges.values_list("kind", "spelling", "into")))


def spellings(corpus: Corpus, kind: str) -> Counter[str]:
    """How often each is named, after the merges so far."""
    facts, counts = facts_of(corpus), Counter[str]()
    for facet in (facts.facets[name] for name, own in KINDS.items() if own == kind):
        counts.update(
            dict(zip(facet.names, facet.counts(np.ones(facts.size, bool)).tolist(), strict=True))
        )
    return counts
