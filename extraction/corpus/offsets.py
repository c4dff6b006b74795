"""Other tools' offsets, which count in code points, in UTF-16 units, or with a line end as one."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from extraction.corpus.document import Label
from extraction.errors import InputError

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
Span = tuple[int, int]


# Start, end, and what the tool says that it marked, if it does.
Marked = tuple[int, int, str | None]


def labels(text: str, marks: Sequence[Marked]) -> list[Label]:
    """One label for each spelling, with all its spans."""
    readings = [[(shift(start), shift(end)) for start, end, _ in marks] for shift in _shifts(text)]
    if len(readings) > 1:
        readings.sort(
            key=lambda spans: -sum(_fit(text, *pair) for pair in zip(spans, marks, strict=True))
        )
    found: dict[str, list[Span]] = {}
    for (start, end), (_, _, quoted) in zip(readings[0], marks, strict=True):
        if (
            quoted
            and (own := text[start:end]) != quoted
            and own.split() != quoted.replace("\\n", "\n").split()
        ):
            start, end = _nearest(text, quoted, start) or (start, end)
        if not 0 <= start <= end <= len(text):
            raise InputError(
                f"the span [{start}, {end}) is outside the text, which has {len(text):,} characters"
            )
        if start < end:
            found.setdefault(text[start:end], []).append((start, end))
    return [Label(phrase, spans) for phrase, spans in found.items()]


def in_utf16(text: str, spans: Iterable[Span]) -> list[Span]:
    wide = [found.start() for found in _ASTRAL.finditer(text)]
    return [
        (start + bisect_left(wide, start), end + bisect_left(wide, end)) for start, end in spans
    ]


def _shifts(text: str) -> list[Callable[[int], int]]:
    """The ways to read an offset that differ in this text. Browsers count in UTF-16, so that wins a tie."""
    wide = (
        []
        if text.isascii()
        else [found.start() + n for n, found in enumerate(_ASTRAL.finditer(text))]
    )
    breaks = [found.start() - n for n, found in enumerate(re.finditer("\r\n", text))]
    shifts: list[Callable[[int], int]] = [lambda offset: offset - bisect_left(wide, offset)] * bool(
        wide
    )
    return [*shifts, int] + [lambda offset: offset + bisect_left(breaks, offset)] * bool(breaks)


def _fit(text: str, span: Span, mark: Marked) -> int:
    (start, end), quoted = span, mark[2]
    if not 0 <= start < end <= len(text):
        return -9
    if quoted:
        return 4 * (text[start:end] == quoted)
    edges = (
        text[start].isalnum(),
        text[end - 1].isalnum(),
        not text[start - 1 : start].isalnum(),
        not text[end : end + 1].isalnum(),
    )
    return sum(edges)


def _nearest(text: str, quoted: str, start: int) -> Span | None:
    spans = (found.span() for found in re.finditer(re.escape(quoted), text))
    return min(spans, key=lambda span: abs(span[0] - start), default=None)
