"""The graph of TextRank and its successors: nouns and adjectives, linked where they stand close."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from extraction.methods.base import DRAWN, Edge, Graph, Node, best_first
from extraction.tables import Array
from extraction.text.analysis import Analysis
from extraction.text.candidates import letters

Window = Annotated[int, Meta(ge=2, le=20, description="Words within this many tokens are linked.")]
MaxWords = Annotated[
    int,
    Meta(ge=10, le=5000, description="The graph holds at most this many words, the most frequent."),
]


class WordGraph:
    def __init__(
        self, document: Analysis, window: int, max_words: int, across_sentences: bool = False
    ) -> None:
        keys = [
            key if kind in "na" else ""
            for key, kind in zip(document.keys, letters(document), strict=True)
        ]
        self.words = [key for key, _ in Counter(filter(None, keys)).most_common(max_words)]
        number = {key: node for node, key in enumerate(self.words)}
        self.nodes = [number.get(key, -1) for key in keys]  # of each token

        nodes, size = np.array(self.nodes, int), len(self.words)
        places = np.flatnonzero(nodes >= 0)
        nodes = nodes[places]
        if not across_sentences:
            places += window * np.searchsorted(
                [own.stop for own in document.sentences], places, "right"
            )
        first = np.arange(len(places))[:, None].repeat(window - 1, axis=1)
        second = np.minimum(first + np.arange(1, window), len(places))
        close = np.append(places, np.iinfo(int).max)[second] - places[first] < window
        counts = np.bincount(
            nodes[first[close]] * size + nodes[second[close]], minlength=size * size
        )
        self.weights = counts.reshape(size, size) + counts.reshape(size, size).T
        np.fill_diagonal(self.weights, 0)

    def describe(self, scores: Sequence[float]) -> Graph:
        return describe("words", self.words, scores, self.weights)


def describe(kind: str, labels: Sequence[str], scores: Sequence[float], weights: Array) -> Graph:
    """The best nodes. Where all are linked to all, only each one's heaviest edges can be read."""
    drawn = best_first(scores)[:DRAWN]
    nodes = [Node(labels[node], rank, round(scores[node], 9)) for rank, node in enumerate(drawn)]
    among = weights[np.ix_(drawn, drawn)]
    heaviest = np.argsort(-among, axis=1, kind="stable")[:, :4].tolist()
    pairs = {
        (min(a, b), max(a, b)) for a, own in enumerate(heaviest) for b in own if among[a, b] > 0
    }
    return Graph(kind, nodes, [Edge(a, b) for a, b in sorted(pairs)], {"total": len(labels)})
