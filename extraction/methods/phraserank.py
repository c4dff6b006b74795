"""PhraseRank: B. Dandala, Graph-Based Keyphrase Extraction Using Wikipedia (2010), chapters 3 and 4."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from extraction.errors import ParameterError
from extraction.knowledge.frequencies import Background, frequencies
from extraction.knowledge.measures import MEASURES, USUAL, Measure, MeasureName
from extraction.knowledge.terms import split_terms
from extraction.knowledge.wikipedia.index import index_path
from extraction.methods.base import Candidates, Method, Ranking, best_first, inflow, scored
from extraction.methods.centrality import pagerank
from extraction.methods.phrasegraph import PhraseGraph
from extraction.tables import Array
from extraction.text.analysis import Analysis
from extraction.text.candidates import Candidate, select
from extraction.text.keys import phrase_key

Terms = Sequence[Sequence[str]]

# The length bias is set for an abstract of up to this many phrases. In a longer text it shrinks,
# or hundreds of long phrases that occur once would drown the frequent ones.
ABSTRACT_PHRASES = 30

Damping = Annotated[
    float,
    Meta(ge=0, le=0.99, description="The graph's share of a score; 0 ranks by preference alone."),
]


class PhraseGraphMethod(Method, frozen=True, kw_only=True):
    """Select candidates, weight them, relate them, and walk the graph."""

    draws: ClassVar = True

    damping: Damping = 0.85
    candidates: Candidates = "chunks"
    knowledge: Annotated[
        Literal["auto", "wikipedia", "wordnet", "encoder"],
        Meta(description="Where relatedness comes from; auto is Wikipedia if there is an index."),
    ] = "auto"
    relatedness: Annotated[
        Literal["auto", MeasureName],
        Meta(description="Between terms; auto is links over Wikipedia, or wu-palmer over WordNet."),
    ] = "auto"
    background: Annotated[Background, Meta(description="The corpus behind IDF.")] = "packaged"
    senses: Annotated[
        int, Meta(ge=1, le=10, description="How many of a term's commonest senses compete.")
    ] = 3
    context_weight: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            description="In choosing a sense, the weight of relatedness against commonness.",
        ),
    ] = 0.8
    max_phrases: Annotated[
        int,
        Meta(
            ge=10,
            le=2000,
            description="The graph holds at most this many phrases, the most preferred.",
        ),
    ] = 1000

    def preference(
        self, candidates: Sequence[Candidate], terms: Terms, counts: Counter[str]
    ) -> Array:
        """A positive weight for each candidate. `counts` are the terms' frequencies."""
        raise NotImplementedError

    def edges(self, relatedness: Array, preference: Array) -> Array:
        return relatedness

    def is_strong(self) -> bool:
        """Whether the walk leaves a phrase with no edge by preference, or at random."""
        return True

    def rank(self, document: Analysis) -> Ranking:
        """All but the preference and the walk is shared with other variants on the same document."""
        measure = self.measure()
        selected = (measure.resource, self.candidates)
        candidates, terms, counts = document.shared(
            ("terms", *selected), partial(self._select, document)
        )
        if not candidates:
            return Ranking([])
        preference = self.preference(candidates, terms, counts)
        kept: tuple[int, ...] = ()
        if sum(map(len, terms)) > self.max_phrases:
            kept = tuple(self._most_preferred(candidates, terms, preference).tolist())
            candidates, terms = [candidates[i] for i in kept], [terms[i] for i in kept]
            preference = preference[list(kept)]
        related = (measure, self.senses, self.context_weight)
        graph = document.shared(
            ("graph", *selected, kept, *related), partial(PhraseGraph, terms, *related)
        )
        preference = preference / preference.sum()
        edges = self.edges(graph.weights, preference)
        scores = pagerank(
            edges, self.damping, preference, preference if self.is_strong() else None
        ).tolist()
        order = best_first(scores)
        keyphrases = scored(candidates, scores, order)
        return Ranking(
            keyphrases,
            partial(graph.describe, order, keyphrases),
            partial(inflow, edges, self.damping, scores, candidates),
        )

    def relate(self, a: str, b: str) -> dict[str, Any]:
        """Two phrases with no other context."""
        if not (phrase_key(a) and phrase_key(b)):
            raise ParameterError("Each phrase needs a word.")
        measure = self.measure()
        terms = [split_terms(phrase, measure.knowledge()) for phrase in (a, b)]
        return PhraseGraph(terms, measure, self.senses, self.context_weight).pair()

    def _select(self, document: Analysis) -> tuple[list[Candidate], Terms, Counter[str]]:
        knowledge, candidates = self.measure().knowledge(), select(document, self.candidates)
        terms = [split_terms(candidate.text, knowledge) for candidate in candidates]
        return candidates, terms, _term_frequencies(candidates, terms)

    def _most_preferred(
        self, candidates: Sequence[Candidate], terms: Terms, preference: Array
    ) -> Array:
        """Terms are related pair by pair as phrases are, so their number is bounded too."""
        # Where preferences tie, as all do in PG, repetition decides before position.
        counts = np.array([len(candidate.spans) for candidate in candidates])
        best = np.lexsort((-counts, -preference))[: self.max_phrases]
        return np.sort(
            best[np.cumsum([len(terms[i]) for i in best.tolist()]) <= 4 * self.max_phrases]
        )

    def pinned(self) -> Self:
        if self.relatedness == "auto":
            found = "wikipedia" if index_path().exists() else "wordnet"
            knowledge = found if self.knowledge == "auto" else self.knowledge
            return replace(self, knowledge=knowledge, relatedness=USUAL[knowledge])
        resource = MEASURES[self.relatedness].resource
        if self.knowledge not in {"auto", resource}:
            raise ParameterError(f"relatedness={self.relatedness} needs knowledge={resource}.")
        return replace(self, knowledge=resource)

    def measure(self) -> Measure:
        return MEASURES[self.pinned().relatedness]

    def implied(self) -> dict[str, object]:
        knowledge = self.pinned().knowledge
        return {"knowledge": knowledge, "relatedness": USUAL[knowledge]}

    def label(self) -> str:
        return self.title + {"wordnet": " (WordNet)", "encoder": " (encoder)"}.get(
            self.pinned().knowledge, ""
        )

    def versions(self) -> dict[str, str]:
        knowledge = self.measure().knowledge()
        return {
            knowledge.name: knowledge.version,
            "frequencies": frequencies(self.background).version,
        }


def _term_frequencies(candidates: Sequence[Candidate], terms: Terms) -> Counter[str]:
    counts: Counter[str] = Counter()
    for candidate, own in zip(candidates, terms, strict=True):
        for term in own:
            counts[term] += len(candidate.spans)
    return counts


def _word_count(terms: Sequence[str]) -> int:
    return " ".join(terms).count(" ") + 1


class PhraseRank(PhraseGraphMethod, frozen=True, kw_only=True):
    name: ClassVar = "phraserank"
    title: ClassVar = "PhraseRank"
    summary: ClassVar = "PageRank over a graph of related phrases, as in Dandala's thesis."

    variant: Annotated[
        Literal["TFPGS", "TFPGW", "TFIDFS", "TFIDFW", "PPGS", "PPGW", "PG"],
        Meta(
            description="Preference by term frequency, TF-IDF, phrase frequency or none; strong or weak."
        ),
    ] = "TFPGS"
    two_word_bias: Annotated[
        float,
        Meta(
            ge=0,
            le=1000,
            description="The length bias beta(n) of a two-word phrase; one word has none.",
        ),
    ] = 10
    longer_bias: Annotated[
        float, Meta(ge=0, le=1000, description="The length bias of three words or more.")
    ] = 100

    def preference(
        self, candidates: Sequence[Candidate], terms: Terms, counts: Counter[str]
    ) -> Array:
        if self.variant == "PG":
            return np.ones(len(candidates))
        if self.variant.startswith("PPG"):
            return np.array([len(candidate.spans) for candidate in candidates], float)
        weight: Mapping[str, float] = counts
        if self.variant.startswith("TFIDF"):
            idf = frequencies(self.background).idf
            weight = {term: count * idf(term) for term, count in weight.items()}
        # Equations 21 and 22.
        scale = min(1, ABSTRACT_PHRASES / len(candidates))
        bias = {1: 0, 2: self.two_word_bias}
        return np.array(
            [
                scale * bias.get(_word_count(own), self.longer_bias)
                + sum(map(weight.__getitem__, own)) / len(own)
                for own in terms
            ]
        )

    def is_strong(self) -> bool:
        return self.variant.endswith("S")
