"""A corpus and a run in memory. They are kept, so that a change of filter reads nothing again."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import Any

import msgspec
import numpy as np

from annotation.bulk import BATCH, raw
from annotation.caching import cached, key_of
from annotation.corpora.models import Corpus
from annotation.experiments.models import Run
from annotation.experiments.packing import Unpacked
from extraction.exploration.collection import KINDS, Facts, Phrases, values_of
from extraction.exploration.formulas import topics
from extraction.exploration.search import Query, WordIndex
from extraction.tables import Array

# A document's phrases that count. More would be mere nouns, and fewer would miss its lesser topics.
TOP = 30


class Texts:
    """A corpus as it is now. Its documents are numbered in the order of their keys."""

    def __init__(self, corpus: Corpus) -> None:
        self.documents = corpus.documents.all()
        self._version = key_of(corpus, corpus.size)
        self.keys, self.metas = self._cached(self._keys_and_metas, "metas")

    def facts(self, merges: Sequence[tuple[str, str, str]]) -> Facts:
        return self._cached(lambda: self._facts(merges), "facts", merges)

    def phrases(self, run: Run) -> tuple[Phrases, Array]:
        """And for each document, whether the run has read it."""
        return self._cached(lambda: self._phrases(run), "phrases", run)

    def matching(self, terms: str) -> Array:
        def find() -> Array:
            index = self._cached(lambda: WordIndex(self.read(range(len(self.keys)))), "words")
            return index.find(Query(terms), self.read)

        return self._cached(find, "matching", terms)

    def read(self, numbers: Sequence[int]) -> Iterator[str]:
        for batch in batched((self.keys[n] for n in numbers), BATCH):
            texts = dict(self.documents.filter(pk__in=batch).values_list("pk", "text"))
            yield from map(texts.__getitem__, batch)

    def _cached[T](self, make: Callable[[], T], *depends_on: object) -> T:
        return cached(make, self._version, *depends_on)

    def _keys_and_metas(self) -> tuple[list[int], list[dict[str, Any]]]:
        rows = [*self.documents.values_list("pk", raw("meta"))]
        return [key for key, _ in rows], [msgspec.json.decode(meta) for _, meta in rows]

    def _facts(self, merges: Sequence[tuple[str, str, str]]) -> Facts:
        merged: dict[str, dict[str, str]] = {kind: {} for kind in KINDS.values()}
        # The latest first, so a spelling finds where its own target has gone since.
        for kind, spelling, into in merges:
            merged[kind][spelling] = merged[kind].get(into, into)
        return Facts(self.metas, merged)

    def _phrases(self, run: Run) -> tuple[Phrases, Array]:
        are_letters = sum("recipients" in meta for meta in self.metas) > len(self.metas) / 5
        covered = np.zeros(len(self.keys), bool)

        def each() -> Iterator[list[str]]:
            for numbers in batched(range(len(self.keys)), BATCH):
                rankings = run.rankings.filter(
                    document__in=[self.keys[n] for n in numbers], refusal=""
                )
                stored = dict(rankings.values_list("document", "packed"))
                for n, text in zip(numbers, self.read(numbers), strict=True):
                    covered[n] = bool(packed := stored.get(self.keys[n]))
                    ranking = Unpacked(packed, text).keyphrases(2 * TOP) if packed else []
                    people = [
                        name
                        for fact in ("authors", "recipients")
                        for name in values_of(self.metas[n].get(fact))
                    ]
                    yield [
                        own.text
                        for own in topics(ranking, text, people if are_letters else None)[:TOP]
                    ]

        return Phrases(each()), covered


def facts_of(corpus: Corpus) -> Facts:
    return Texts(corpus).facts(list(corpus.merges.values_list("kind", "spelling", "into")))


def spellings(corpus: Corpus, kind: str) -> Counter[str]:
    """How often each is named, after the merges so far."""
    facts, counts = facts_of(corpus), Counter[str]()
    for facet in (facts.facets[name] for name, own in KINDS.items() if own == kind):
        counts.update(
            dict(zip(facet.names, facet.counts(np.ones(facts.size, bool)).tolist(), strict=True))
        )
    return counts
