"""MultipartiteRank: F. Boudin, Unsupervised Keyphrase Extraction with Multipartite Graphs (2018)."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta
from scipy.cluster.hierarchy import linkage

from extraction.methods.base import Candidates, Method, Ranking, filled, inflow, ranked
from extraction.methods.centrality import pagerank
from extraction.methods.wordgraph import describe
from extraction.tables import Array
from extraction.text.analysis import Analysis
from extraction.text.candidates import Candidate, select
from extraction.text.stems import stems

# In a long text, occurrences with more than this many others between them add next to nothing.
_REACH = 512


class MultipartiteRank(Method, frozen=True, kw_only=True):
    name: ClassVar = "multipartiterank"
    title: ClassVar = "MultipartiteRank"
    draws: ClassVar = True
    summary: ClassVar = (
        "PageRank over phrases of different topics, which favours each topic's first."
    )

    candidates: Candidates = "adjective-noun"
    overlap: Annotated[
        float,
        Meta(ge=0.01, le=1, description="Phrases are one topic above this mean share of stems."),
    ] = 0.25
    alpha: Annotated[
        float, Meta(ge=0, le=10, description="How much a topic's first phrase is promoted.")
    ] = 1.1
    max_phrases: Annotated[
        int,
        Meta(
            ge=10,
            le=2000,
            description="The graph holds at most this many phrases, the most frequent.",
        ),
    ] = 1000

    def rank(self, document: Analysis) -> Ranking:
        every = sorted(select(document, self.candidates), key=lambda c: -len(c.spans))
        if not (phrases := sorted(every[: self.max_phrases], key=lambda c: c.first)):
            return Ranking([])
        topics = self._topics(phrases)
        near = _nearness(phrases) * (topics != topics[:, None])
        # Equation 2: the edges into a topic's first phrase take a share of those into its others.
        weights, later = near.copy(), np.flatnonzero(topics != np.arange(len(topics)))
        boost = self.alpha * np.exp(1 / (1 + np.array([phrase.first for phrase in phrases])))
        np.add.at(weights, topics[later], boost[topics[later], None] * near[later])
        scores = pagerank(weights).tolist()
        graph = partial(describe, "topics", [phrase.text for phrase in phrases], scores, near)
        return Ranking(
            ranked(phrases, scores) + filled(every[self.max_phrases :]),
            graph,
            partial(inflow, weights, 0.85, scores, phrases),
        )

    def _topics(self, phrases: Sequence[Candidate]) -> Array:
        """For each phrase, the first phrase of its topic: average linkage on the Jaccard index of stems."""
        topics, numbers = np.arange(len(phrases)), dict[str, int]()
        cells = [
            (n, numbers.setdefault(s, len(numbers)))
            for n, c in enumerate(phrases)
            for s in stems(c.text)
        ]
        has = np.zeros((len(phrases), len(numbers)), np.float32)
        has[*zip(*cells, strict=True)] = 1
        sizes, has = has.sum(axis=1), has[:, has.sum(axis=0) > 1]
        if len(sharing := np.flatnonzero(has.any(axis=1))) < 2:
            return topics
        shared, sizes = has[sharing] @ has[sharing].T, sizes[sharing]
        distances = (1 - shared / (sizes + sizes[:, None] - np.minimum(shared, sizes)))[
            sharing[:, None] < sharing
        ]
        members = [[n] for n in sharing.tolist()]
        for a, b, distance, _ in linkage(distances, "average").tolist():
            if distance >= 1 - self.overlap - 1e-6:
                break
            members.append(members[int(a)] + members[int(b)])
            topics[members[-1]] = min(members[-1])
        return topics


def _nearness(phrases: Sequence[Candidate]) -> Array:
    """Equation 1: the sum of 1 / distance over all pairs of two phrases' occurrences."""
    found = sorted((own.start, own.stop - 1, n) for n, c in enumerate(phrases) for own in c.places)
    starts, lasts, owners = np.array(found).T
    size, total = len(phrases), np.zeros(len(phrases) ** 2)
    for low in range(0, len(found), _REACH):
        a, b = slice(low, low + _REACH), slice(low, low + 2 * _REACH)
        gaps = starts[b] - lasts[a, None]
        inverse = (gaps > 0) / np.maximum(gaps, 1)
        total += np.bincount(
            (owners[a, None] * size + owners[b]).ravel(), inverse.ravel(), size * size
        )
    return total.reshape(size, size) + total.reshape(size, size).T
