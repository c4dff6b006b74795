"""Finds given phrases in a text: whole words, in any spelling that has the same key."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from extraction.text.analysis import Span
from extraction.text.keys import word_key
from extraction.text.tokens import ELISION, tokenize

# A "joined" word follows a hyphen, and a "clitic" is the end of "Ada's". Both hang on the word before.
Kind = Literal["word", "joined", "clitic", "mark"]

# Scripts with no spaces are taken a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_PART = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[^-‐‑/_{_UNSPACED}]+")
_CLITIC = regex.compile(r"(?i)['’]\p{L}+|n['’]t")
_BLANK_LINE = regex.compile(r"\n[ \t\r]*\n")
_IGNORED = frozenset([*"\"'“”‘’„«»-‐‑/_\u200b\ufeff", "``", "''"])


class Piece(NamedTuple):
    """A word, or a mark. Marks have keys too, so a phrase crosses one only if it holds it."""

    start: int
    end: int
    key: str
    kind: Kind


def pieces(text: str) -> list[Piece]:
    found = [Piece(gap.start(), gap.end(), "¶", "mark") for gap in _BLANK_LINE.finditer(text)]
    for token, start in zip(*tokenize(text)[:2], strict=True):
        for offset, end, key, kind in _pieces_of(token):
            found.append(Piece(start + offset, start + end, key, kind))
    return sorted(found)


@lru_cache(maxsize=1 << 16)
def _pieces_of(token: str) -> list[Piece]:
    if token in _IGNORED:
        return []
    if _CLITIC.fullmatch(token):
        return [Piece(0, len(token), word_key(token), "clitic")]
    if elided := ELISION.match(token):
        cut = elided.end()
        rest = [
            own._replace(start=cut + own.start, end=cut + own.end)
            for own in _pieces_of(token[cut:])
        ]
        return [Piece(0, cut, word_key(elided[0]), "word"), *rest]
    if not token[0].isalnum():
        return [Piece(0, len(token), token, "mark")]
    return [
        Piece(
            part.start(), part.end(), word_key(part[0]), "joined" if _after_hyphen(part) else "word"
        )
        for part in _PART.finditer(token)
    ]


def _after_hyphen(part: regex.Match[str]) -> bool:
    return bool(part.string.endswith(("-", "‐", "‑"), 0, part.start()))


def pattern(phrase: str) -> list[str]:
    """The keys of the pieces that an occurrence of the phrase has."""
    own = pieces(phrase)
    words = [place for place, piece in enumerate(own) if piece.kind != "mark"]
    return [piece.key for piece in own[words[0] : words[-1] + 1]] if words else []


def locate(text: str, phrases: Iterable[str]) -> dict[str, list[Span]]:
    """Every occurrence of each phrase."""
    own = pieces(text)
    keys = [piece.key for piece in own]
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)

    def spans(wanted: list[str]) -> list[Span]:
        return [
            (own[first].start, own[first + len(wanted) - 1].end)
            for first in (places[wanted[0]] if wanted else ())
            if keys[first : first + len(wanted)] == wanted
        ]

    return {phrase: spans(pattern(phrase)) for phrase in phrases}
