"""What every method is: typed parameters, and a function from an analysed text to a ranking."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from msgspec import Meta, Struct

from extraction.tables import Array
from extraction.text.analysis import Analysis, Span
from extraction.text.candidates import Candidate, Selection
from extraction.text.languages import ENGLISH

# More phrases than this cannot be read in a picture.
DRAWN = 60
# Marks a parameter that names a file or a download. The site's users cannot set it.
ON_THE_SERVER = {"on_the_server": True}

Candidates = Annotated[
    Selection,
    Meta(description="Noun and adjective chunks, as in the thesis, or adjective-noun runs."),
]


class Keyphrase(Struct, frozen=True, omit_defaults=True):
    text: str
    score: float
    spans: list[Span]
    # Not the method's own choice: added below those, so that long cut-offs have phrases to score.
    filled: bool = False
    # From a model that was trained on this very document, so it must not be scored.
    seen: bool = False


class Node(Struct, omit_defaults=True):
    label: str
    rank: int | None = None  # its place in the ranking, from 0; None if it is no phrase
    score: float = 0
    data: dict[str, Any] = {}


class Edge(Struct, omit_defaults=True):
    source: int
    target: int
    weight: float = 1
    data: dict[str, Any] = {}


class Graph(Struct):
    kind: str
    nodes: list[Node]
    edges: list[Edge]
    data: dict[str, Any] = {}


class Reasons(NamedTuple):
    """Where a phrase's score comes from."""

    heading: str
    terms: Sequence[tuple[str, float]] = ()


class Ranking(NamedTuple):
    keyphrases: list[Keyphrase]
    # Drawn on request, since describing a graph costs more than ranking it.
    graph: Callable[[], Graph | None] = lambda: None
    explain: Callable[[Keyphrase], Reasons] = lambda phrase: Reasons("The method gives no reasons")
    refusal: str = ""


class Method(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Fields are the parameters. Their types drive the form, `--param` and what a run records."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    draws: ClassVar[bool] = False  # whether its rankings have a graph
    needs_model: ClassVar[bool] = False

    stop_words: Annotated[
        str, Meta(description="Words that no phrase may hold; phrases are cut at them.")
    ] = ""
    stop_phrases: Annotated[
        str, Meta(description="Phrases to leave out; longer ones that hold them stay.")
    ] = ""
    variety: Annotated[bool, Meta(description="Move near-duplicates out of the top ten.")] = True

    def rank(self, document: Analysis) -> Ranking:
        raise NotImplementedError

    def rank_many(self, documents: Sequence[Analysis], top: int | None) -> Iterator[Ranking]:
        """In place of `rank`, for a method that is faster on a batch. It may stop at `top` phrases."""
        return map(self.rank, documents)

    def reads(self, language: str) -> bool:
        return language == ENGLISH

    def pinned(self) -> Self:
        """The same method with every choice of resource made, so that none changes unnoticed."""
        return self

    def label(self) -> str:
        """The name to show wherever its results appear."""
        return self.title

    def implied(self) -> dict[str, object]:
        """Values of parameters that its label stands for already, besides the defaults."""
        return {}

    def versions(self) -> dict[str, str]:
        """The versions of the resources that it uses. Raises ResourceError if one is missing."""
        return {}


def best_first(scores: Sequence[float]) -> list[int]:
    """Scores that differ only by rounding error tie, and a tie goes to the earlier one."""
    return sorted(range(len(scores)), key=[-round(score, 9) for score in scores].__getitem__)


def scored(
    candidates: Sequence[Candidate], scores: Sequence[float], order: Iterable[int]
) -> list[Keyphrase]:
    return [Keyphrase(candidates[i].text, round(scores[i], 9), candidates[i].spans) for i in order]


def ranked(candidates: Sequence[Candidate], scores: Sequence[float]) -> list[Keyphrase]:
    return scored(candidates, scores, best_first(scores))


def filled(candidates: Iterable[Candidate]) -> list[Keyphrase]:
    return [
        Keyphrase(candidate.text, 0.0, candidate.spans, filled=True) for candidate in candidates
    ]


def place_of(phrase: Keyphrase, candidates: Sequence[Candidate]) -> int:
    return [candidate.text for candidate in candidates].index(phrase.text)


def word_sum(
    heading: str,
    document: Analysis,
    worth: Callable[[int], float],
    candidates: Sequence[Candidate],
    phrase: Keyphrase,
) -> Reasons:
    """For a method in which a phrase scores the sum of its tokens."""
    tokens = candidates[place_of(phrase, candidates)].places[0]
    return Reasons(heading, [(document.tokens.words[token], worth(token)) for token in tokens])


def inflow(
    weights: Array,
    damping: float,
    scores: Sequence[float],
    candidates: Sequence[Candidate],
    phrase: Keyphrase,
) -> Reasons:
    """For PageRank over phrases: what its best neighbours pass on, and what the walk's restarts give."""
    own = place_of(phrase, candidates)
    passed = damping * weights[own] * scores / np.maximum(weights.sum(axis=0), 1e-300)
    best = [n for n in np.argsort(-passed)[:4].tolist() if passed[n] > 0]
    terms = [
        ("Its own preference", scores[own] - passed.sum()),
        *((f"From “{candidates[n].text}”", passed[n]) for n in best),
        ("From all other phrases", passed.sum() - passed[best].sum()),
    ]
    return Reasons("The parts of its PageRank", [(name, float(value)) for name, value in terms])
