"""TextRank: R. Mihalcea and P. Tarau, TextRank: Bringing Order into Texts (2004), as in thesis 4.1."""

import math
import re
from collections import Counter
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from extraction.methods.base import (
    DRAWN,
    Edge,
    Graph,
    Keyphrase,
    Method,
    Node,
    Ranking,
    best_first,
    filled,
    scored,
)
from extraction.methods.centrality import pagerank
from extraction.tables import Array
from extraction.text.analysis import Analysis
from extraction.text.candidates import Candidate, group, letters, matches

_RUN = re.compile("[na]+")


class TextRank(Method, frozen=True, kw_only=True):
    name: ClassVar = "textrank"
    title: ClassVar = "TextRank"
    summary: ClassVar = "PageRank over neighbouring nouns and adjectives; the thesis's baseline."

    window: Annotated[
        int, Meta(ge=2, le=20, description="Words this close in a sentence are linked.")
    ] = 2
    keep: Annotated[
        float,
        Meta(
            ge=0.01,
            le=1,
            description="How many top words make phrases, as a share of the text's length.",
        ),
    ] = 0.33
    max_words: Annotated[
        int,
        Meta(
            ge=10,
            le=5000,
            description="The graph holds at most this many words, the most frequent.",
        ),
    ] = 2000

    def rank(self, document: Analysis) -> Ranking:
        kinds, keys = letters(document), document.keys
        counts = Counter(key for key, kind in zip(keys, kinds, strict=True) if kind in "na")
        if not counts:
            return Ranking([])
        words = [key for key, _ in counts.most_common(self.max_words)]
        number = {key: node for node, key in enumerate(words)}
        nodes = [
            number.get(key, -1) if kind in "na" else -1
            for key, kind in zip(keys, kinds, strict=True)
        ]
        adjacent = self._link(np.array(nodes), document.sentences, len(words))
        word_scores = pagerank(adjacent).tolist()
        order = best_first(word_scores)

        # Top words that stand together in the text merge into a phrase.
        top = set(order[: math.ceil(self.keep * (len(kinds) - kinds.count(".")))])
        marked = "".join(["n" if node in top else "." for node in nodes])
        runs = list(matches(_RUN, marked, document.sentences))
        totals = {run.start: sum(word_scores[nodes[token]] for token in run) for run in runs}
        phrases = group(document, runs)
        scores = [totals[phrase.first] for phrase in phrases]
        keyphrases = scored(phrases, scores, best_first(scores)) + _rest(document, kinds, phrases)
        return Ranking(keyphrases, partial(_describe, words, word_scores, order, adjacent))

    def _link(self, nodes: Array, sentences: list[range], size: int) -> Array:
        sentence = np.repeat(np.arange(len(sentences)), [len(tokens) for tokens in sentences])
        adjacent = np.zeros((size, size))
        for gap in range(1, self.window):
            a, b = nodes[:-gap], nodes[gap:]
            linked = (a >= 0) & (b >= 0) & (a != b) & (sentence[:-gap] == sentence[gap:])
            adjacent[a[linked], b[linked]] = adjacent[b[linked], a[linked]] = 1
        return adjacent


def _rest(document: Analysis, kinds: str, phrases: list[Candidate]) -> list[Keyphrase]:
    taken = {phrase.key for phrase in phrases}
    rest = [
        c for c in group(document, matches(_RUN, kinds, document.sentences)) if c.key not in taken
    ]
    return filled(sorted(rest, key=lambda candidate: -len(candidate.spans)))


def _describe(words: list[str], scores: list[float], order: list[int], adjacent: Array) -> Graph:
    drawn = order[:DRAWN]
    nodes = [Node(words[node], rank, round(scores[node], 9)) for rank, node in enumerate(drawn)]
    pairs = np.argwhere(np.triu(adjacent[np.ix_(drawn, drawn)])).tolist()
    return Graph("words", nodes, [Edge(a, b) for a, b in pairs], {"total": len(words)})
