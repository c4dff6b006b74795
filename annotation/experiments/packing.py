"""A ranking as it is stored: columns of small numbers, in MessagePack, deflated.

A phrase nearly always reads as the document does at its first span, so its text is left out. This
takes a sixth of the room of JSON. Databases hold this format, so a change needs a migration.
"""

import zlib
from collections.abc import Buffer, Iterator, Sequence
from itertools import accumulate, islice

import msgspec

from extraction.methods.base import Keyphrase

_BILLION = 10**9
_NO_HEADER = -15


class _Columns(msgspec.Struct, array_like=True):
    texts: list[str | None]  # None where the first span gives it
    # An uploaded run has only texts, and nothing in these.
    scores: list[int | float] = []  # an integer counts billionths
    span_counts: list[int] = []
    starts: list[int] = []  # of the spans of all phrases, one phrase after the other
    lengths: list[int] = []
    filled: list[int] = []  # the ranks that have this flag
    seen: list[int] = []


_DECODER = msgspec.msgpack.Decoder(_Columns)


def pack(keyphrases: Sequence[Keyphrase], text: str) -> bytes:
    spans = [(int(start), int(end)) for phrase in keyphrases for start, end in phrase.spans]
    columns = _Columns(
        texts=[None if _is_as_written(phrase, text) else phrase.text for phrase in keyphrases],
        scores=[_shortened(float(phrase.score)) for phrase in keyphrases],
        span_counts=[len(phrase.spans) for phrase in keyphrases],
        starts=[start for start, _ in spans],
        lengths=[end - start for start, end in spans],
        filled=[rank for rank, phrase in enumerate(keyphrases) if phrase.filled],
        seen=[rank for rank, phrase in enumerate(keyphrases) if phrase.seen],
    )
    return _deflated(columns)


def pack_texts(phrases: Sequence[str]) -> bytes:
    return _deflated(_Columns([*phrases]))


class Unpacked:
    """A stored ranking. Each form takes `top`, since a book has hundreds of thousands of phrases."""

    def __init__(self, packed: Buffer, text: str) -> None:
        self._columns, self._text = _DECODER.decode(zlib.decompress(packed, _NO_HEADER)), text

    def texts(self, top: int | None = None) -> list[str]:
        starts, lengths = self._columns.starts, self._columns.lengths
        return [
            _written(self._text, starts[first], starts[first] + lengths[first])
            if given is None
            else given
            for given, first in zip(self._columns.texts[:top], self._first_spans(), strict=False)
        ]

    def keyphrases(self, top: int | None = None) -> list[Keyphrase]:
        """An uploaded run's have no score and no spans."""
        columns = self._columns
        if not columns.scores:
            return [Keyphrase(text, 0, []) for text in self.texts(top)]
        ends = map(int.__add__, columns.starts, columns.lengths, strict=True)
        spans = zip(columns.starts, ends, strict=True)
        filled, seen = set(columns.filled), set(columns.seen)
        rows = zip(self.texts(top), columns.scores, columns.span_counts, strict=False)
        return [
            Keyphrase(text, _restored(score), [*islice(spans, count)], rank in filled, rank in seen)
            for rank, (text, score, count) in enumerate(rows)
        ]

    def records(self) -> Sequence[object]:
        """As in run JSONL."""
        if self._columns.scores:
            return self.keyphrases()
        return [{"text": text} for text in self.texts()]

    def _first_spans(self) -> Iterator[int]:
        """For each phrase, the place of its first span in `starts`."""
        return accumulate(self._columns.span_counts or [0] * len(self._columns.texts), initial=0)


def _deflated(columns: _Columns) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(columns), wbits=_NO_HEADER)


def _written(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())


def _is_as_written(phrase: Keyphrase, text: str) -> bool:
    return bool(phrase.spans) and phrase.text == _written(text, *phrase.spans[0])


def _shortened(score: float) -> int | float:
    """Methods round to nine places, and such a score takes half the bytes as an integer."""
    if abs(score) < _BILLION and _restored(billionths := round(score * _BILLION)) == score:
        return billionths
    return score


def _restored(stored: int | float) -> float:
    return stored / _BILLION if isinstance(stored, int) else stored
