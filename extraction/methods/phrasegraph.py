"""The phrase graph of thesis 4.1: phrases as nodes, and their relatedness as edges."""

from collections.abc import Sequence
from itertools import chain, combinations
from typing import Any

import numpy as np

from extraction.knowledge.measures import Measure
from extraction.knowledge.phrases import matching, phrase_relatedness
from extraction.knowledge.terms import resolve
from extraction.methods.base import DRAWN, Edge, Graph, Keyphrase, Node


class PhraseGraph:
    def __init__(
        self,
        phrases: Sequence[Sequence[str]],
        measure: Measure,
        senses: int,
        context_weight: float,
    ) -> None:
        """Each phrase is given as its terms."""
        self._knowledge = measure.knowledge()
        self._terms = list(dict.fromkeys(chain.from_iterable(phrases)))
        number = {term: row for row, term in enumerate(self._terms)}
        self._phrases = [[number[term] for term in terms] for terms in phrases]
        self._concepts, self._related = resolve(self._terms, measure, senses, context_weight)
        self.weights = phrase_relatedness(self._phrases, self._related)
        np.fill_diagonal(self.weights, 0)

    def describe(self, order: Sequence[int], keyphrases: Sequence[Keyphrase]) -> Graph:
        """The best phrases, each with its terms and concepts, and each edge with its matching."""
        drawn = order[:DRAWN]
        nodes = [
            Node(
                phrase.text, rank, phrase.score, {"terms": [*map(self._term, self._phrases[node])]}
            )
            for rank, (node, phrase) in enumerate(zip(drawn, keyphrases, strict=False))
        ]
        edges = [
            Edge(
                source,
                target,
                round(float(self.weights[a, b]), 4),
                {"matches": self._matches(a, b)},
            )
            for (source, a), (target, b) in combinations(enumerate(drawn), 2)
            if self.weights[a, b] > 0
        ]
        return Graph(
            "phrases", nodes, edges, {"total": len(order), "knowledge": self._knowledge.name}
        )

    def pair(self) -> dict[str, Any]:
        """The first two phrases as in Figure 3.1: their terms, all weights between them, and the matching."""
        a, b = self._phrases[:2]
        return {
            "terms": [[*map(self._term, terms)] for terms in (a, b)],
            "weights": self._related[np.ix_(a, b)].tolist(),
            "matches": self._matches(0, 1),
            "relatedness": float(self.weights[0, 1]),
        }

    def _term(self, term: int) -> dict[str, str | None]:
        concept = self._concepts[term]
        return {
            "term": self._terms[term],
            "concept": None if concept is None else self._knowledge.title(concept),
        }

    def _matches(self, a: int, b: int) -> list[tuple[int, int, float]]:
        weights = self._related[np.ix_(self._phrases[a], self._phrases[b])]
        pairs = zip(*(side.tolist() for side in matching(weights)), strict=True)
        return [(i, j, round(float(weights[i, j]), 4)) for i, j in pairs if weights[i, j] > 0]
