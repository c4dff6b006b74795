"""What every method is: typed parameters, and a function from an analysed text to a ranking."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from msgspec import Meta, Struct

from extraction.text.analysis import Analysis, Span
from extraction.text.candidates import Candidate, Selection

# More phrases than this cannot be read in a picture.
DRAWN = 60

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


class Ranking(NamedTuple):
    keyphrases: list[Keyphrase]
    # Drawn on request, since describing a graph costs more than ranking it.
    graph: Callable[[], Graph | None] = lambda: None


class Method(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Fields are the parameters. Their types drive the form, `--param` and what a run records."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    draws: ClassVar[bool] = False  # whether its rankings have a graph

    def rank(self, document: Analysis) -> Ranking:
        raise NotImplementedError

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
