"""SingleRank: X. Wan and J. Xiao, CollabRank (2008). PositionRank: C. Florescu and C. Caragea (2017).

Both rank words on a graph weighted by co-occurrence, and score a phrase by the sum of its words.
"""

from functools import partial
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from extraction.methods.base import Candidates, Method, Ranking, ranked, word_sum
from extraction.methods.centrality import pagerank
from extraction.methods.wordgraph import MaxWords, Window, WordGraph
from extraction.tables import Array
from extraction.text.analysis import Analysis
from extraction.text.candidates import MAX_TOKENS, select

Longest = Annotated[int, Meta(ge=1, le=MAX_TOKENS, description="The most words in a phrase.")]


class SingleRank(Method, frozen=True, kw_only=True):
    name: ClassVar[str] = "singlerank"
    title: ClassVar[str] = "SingleRank"
    draws: ClassVar = True
    summary: ClassVar[str] = (
        "PageRank over words that stand near each other; a phrase sums its words."
    )

    candidates: Candidates = "adjective-noun"
    window: Window = 10
    longest: Longest = MAX_TOKENS
    max_words: MaxWords = 2000

    def rank(self, document: Analysis) -> Ranking:
        settings = (self.window, self.max_words, True)
        graph = document.shared(("words", *settings), partial(WordGraph, document, *settings))
        if not graph.words:
            return Ranking([])
        words = pagerank(graph.weights, preference=self.preference(graph)).tolist()
        worth = [*words, 0]  # a token that is no node has the number -1
        phrases = [c for c in select(document, self.candidates) if len(c.places[0]) <= self.longest]
        scores = [sum([worth[graph.nodes[token]] for token in c.places[0]]) for c in phrases]
        explain = partial(
            word_sum, "Its words' PageRank", document, lambda t: worth[graph.nodes[t]], phrases
        )
        return Ranking(ranked(phrases, scores), partial(graph.describe, words), explain)

    def preference(self, graph: WordGraph) -> Array | None:
        return None


class PositionRank(SingleRank, frozen=True, kw_only=True):
    name: ClassVar[str] = "positionrank"
    title: ClassVar[str] = "PositionRank"
    summary: ClassVar[str] = "SingleRank whose walk prefers early and repeated words."

    longest: Longest = 3

    def preference(self, graph: WordGraph) -> Array:
        """The sum of the inverses of a word's positions."""
        nodes = np.array(graph.nodes)
        places = np.flatnonzero(nodes >= 0)
        weights = np.bincount(nodes[places], 1 / (places + 1))
        shares: Array = weights / weights.sum()
        return shares
