"""Cuts a text into pieces for showing marks that may nest and overlap."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from extraction.text.analysis import Span
from extraction.text.keys import phrase_key

# Where marks overlap, a piece looks like the first of these that covers it.
_OUTCOMES = ("hit", "near", "miss")


def mark_id(phrase: str) -> str:
    """The same for a phrase in the text, in every list and in every graph."""
    return blake2b(phrase_key(phrase).encode(), digest_size=5).hexdigest()


class Mark(NamedTuple):
    id: str
    kind: str  # "gold", or an outcome
    spans: Sequence[Span]


class Piece(NamedTuple):
    text: str
    classes: str
    ids: str


def pieces(text: str, marks: Sequence[Mark]) -> Iterator[Piece]:
    changes: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, mark in enumerate(marks):
        for start, end in mark.spans:
            changes[start].append((number, 1))
            changes[end].append((number, -1))
    depth: dict[int, int] = {}
    for start, end in pairwise(sorted({0, len(text), *changes})):
        for number, step in changes[start]:
            depth[number] = depth.get(number, 0) + step
        depth = {number: level for number, level in depth.items() if level}
        kinds = {marks[number].kind for number in depth}
        classes = [kind for kind in _OUTCOMES if kind in kinds][:1] + sorted(
            kinds.difference(_OUTCOMES)
        )
        # A click on the text selects the first: one that is seen, if there is one.
        covering = sorted(
            (marks[number] for number in depth), key=lambda mark: mark.kind == "unmarked"
        )
        yield Piece(
            text[start:end], " ".join(classes), " ".join(dict.fromkeys(m.id for m in covering))
        )
