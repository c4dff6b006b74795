"""Lexical chains: A. Aggarwal, C. Sharma, M. Jain and A. Jain, Semi Supervised Graph Based Keyword
Extraction Using Lexical Chains and Centrality Measures, sections 4 and 5."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from extraction.knowledge.wordnet import wordnet
from extraction.methods.base import (
    Keyphrase,
    Method,
    Ranking,
    Reasons,
    best_first,
    filled,
    place_of,
    scored,
)
from extraction.methods.centrality import CENTRALITIES
from extraction.methods.chaingraph import ChainGraph
from extraction.methods.chaining import Paragraph, Scoring, Spread
from extraction.methods.chainpicture import describe
from extraction.text.analysis import Analysis
from extraction.text.candidates import Candidate, group, letters, matches

_NOUN_RUN = re.compile("[na]*n")
_INITIAL = re.compile(r".\.")
_LONGEST_COMPOUND = 3


class LexicalChains(Method, frozen=True, kw_only=True):
    name: ClassVar = "chains"
    title: ClassVar = "Lexical chains"
    draws: ClassVar = True
    summary: ClassVar = "The most central nouns of each paragraph's strongest WordNet chains."

    scoring: Annotated[
        Scoring, Meta(description="Chain scores: I by frequency, II by WordNet relations.")
    ] = "II"
    centrality: Annotated[
        Literal["pagerank", "degree", "betweenness", "closeness", "hits"],
        Meta(description="How the words of the WordNet graph are ranked."),
    ] = "pagerank"
    keep: Annotated[
        Literal["members", "representative"],
        Meta(description="What a strong chain gives to the graph."),
    ] = "members"
    similarity: Annotated[
        float, Meta(ge=0, le=1, description="A word joins a chain above this Wu-Palmer similarity.")
    ] = 0.85
    senses: Annotated[
        int, Meta(ge=1, le=10, description="How many of a word's commonest senses are tried.")
    ] = 1
    depth: Annotated[
        int, Meta(ge=1, le=8, description="The longest WordNet path between two words.")
    ] = 5
    spread: Annotated[
        Spread,
        Meta(
            description="Method I's cut-off: the mean times the deviation, as printed, or plus it."
        ),
    ] = "times"
    fill: Annotated[
        bool, Meta(description="Fill the lower ranks from the weaker chains, by frequency.")
    ] = True
    max_words: Annotated[
        int,
        Meta(
            ge=10,
            le=1000,
            description="The graph holds at most this many words, the most frequent.",
        ),
    ] = 300

    def rank(self, document: Analysis) -> Ranking:
        nouns = group(document, _nouns(document))
        paragraphs = [self._chain(counts) for counts in _by_paragraph(document, nouns)]
        senses = self._strong_senses(paragraphs)
        # Frequency settles ties in centrality, which are many in a sparse graph.
        nouns.sort(key=lambda noun: -len(noun.spans))
        words = [noun for noun in nouns if noun.key in senses][: self.max_words]
        chosen = {word.key for word in words}
        rest = [noun for noun in nouns if noun.key not in chosen] if self.fill else []
        if not words and not rest:
            return Ranking([])
        graph = ChainGraph([senses[word.key] for word in words], wordnet(), self.depth)
        scores = (
            CENTRALITIES[self.centrality](graph.adjacent)[graph.node_of].tolist() if words else []
        )
        order = best_first(scores)
        ranked = [(words[i], graph.node_of[i]) for i in order]
        picture = partial(describe, graph, ranked, rest, paragraphs, self.centrality)

        def explain(phrase: Keyphrase) -> Reasons:
            own = place_of(phrase, words)
            terms = [
                (f"Centrality ({self.centrality})", scores[own]),
                (
                    "Neighbours in the WordNet graph",
                    float(graph.adjacent[graph.node_of[own]].sum()),
                ),
                ("Occurrences, which settle ties", len(phrase.spans)),
            ]
            return Reasons("It is in a strong chain", terms)

        return Ranking(scored(words, scores, order) + filled(rest), picture, explain)

    def versions(self) -> dict[str, str]:
        return {"wordnet": wordnet().version}

    def _chain(self, counts: Counter[str]) -> Paragraph:
        paragraph = Paragraph(counts, wordnet(), self.similarity, self.senses)
        if counts:
            paragraph.score(self.scoring, self.spread)
        return paragraph

    def _strong_senses(self, paragraphs: Sequence[Paragraph]) -> dict[str, int | None]:
        """The words for the graph, each in the sense of its first strong chain."""
        senses: dict[str, int | None] = {}
        for chain in (
            chain for paragraph in paragraphs for chain in paragraph.chains if chain.strong
        ):
            for member in (
                chain.members if self.keep == "members" else [chain.members[chain.representative]]
            ):
                senses.setdefault(member.key, member.synset)
        return senses


def _nouns(document: Analysis) -> Iterator[range]:
    """Single nouns, and the compounds that WordNet knows: "heat pump", "New York"."""
    kinds, keys, senses = letters(document), document.keys, wordnet().senses
    for run in matches(_NOUN_RUN, kinds, document.sentences):
        start = run.start
        while start < run.stop:
            ends = range(min(start + _LONGEST_COMPOUND, run.stop), start + 1, -1)
            stop = next((end for end in ends if senses(" ".join(keys[start:end]))), start + 1)
            if kinds[stop - 1] == "n" and not _INITIAL.fullmatch(document.tokens.words[stop - 1]):
                yield range(start, stop)
            start = stop


def _by_paragraph(document: Analysis, nouns: Sequence[Candidate]) -> list[Counter[str]]:
    starts = [document.span(paragraph)[0] for paragraph in document.paragraphs]
    counts: list[Counter[str]] = [Counter() for _ in starts]
    for start, key in sorted((start, noun.key) for noun in nouns for start, _ in noun.spans):
        counts[bisect_right(starts, start) - 1][key] += 1
    return counts
