"""A long document is shown a part at a time."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from extraction.text.analysis import Span
from extraction.text.locate import locate

LONG_CHARACTERS = 100_000
PART_CHARACTERS = 20_000
# A part ends at the first space within this many characters, so that no word is cut.
_SLACK = 200
_SPACE = re.compile(r"\s")


class Part(NamedTuple):
    number: int  # from 1
    total: int
    start: int
    text: str
    absent: str = ""  # a phrase that was looked for in every part

    @property
    def is_whole(self) -> bool:
        return self.total == 1

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        """Spans of the document, as far as they are in this part, and counted from its start."""
        first, size = self.start, len(self.text)
        return [
            (max(start - first, 0), min(end - first, size))
            for start, end in spans
            if end > first and start < first + size
        ]


def part_for(text: str, query: Mapping[str, Any]) -> Part:
    """The first part with the phrase to `find`, or else the `part` that the query names."""
    named = part_of(text, query.get("part"))
    if named.is_whole or not (phrase := query.get("find")):
        return named
    every = (part_of(text, number + 1) for number in range(named.total))
    having = (part for part in every if locate(part.text, [phrase])[phrase])
    return next(having, named._replace(absent=phrase))


def part_of(text: str, asked: object = None) -> Part:
    """The part with this number, or the nearest one."""
    if len(text) <= LONG_CHARACTERS:
        return Part(1, 1, 0, text)
    total = len(text) // PART_CHARACTERS  # the last takes the rest
    digits = str(asked)[:9]
    number = min(max(int(digits), 1), total) if digits.isdecimal() else 1
    start = _boundary(text, number - 1)
    end = _boundary(text, number) if number < total else len(text)
    return Part(number, total, start, text[start:end])


def number_at(text: str, offset: int) -> int:
    """Of the part that holds this character."""
    part = part_of(text, offset // PART_CHARACTERS + 1)
    return part.number if offset >= part.start else part.number - 1


def _boundary(text: str, parts_before: int) -> int:
    place = parts_before * PART_CHARACTERS
    space = _SPACE.search(text, place, place + _SLACK)
    return space.end() if space and parts_before else place
