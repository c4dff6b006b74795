"""Finds given phrases in a text: whole words, in any spelling that has the same key."""

from collections import defaultdict
from collections.abc import Iterable

import regex

from extraction.text.analysis import Span
from extraction.text.keys import word_key

# Words, and the marks that end a sentence or paragraph, which a phrase does not cross by chance.
_PIECE = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*(?:\+\+|#)?|[.!?;](?=\s)|\n[ \t\r]*\n")


def locate(text: str, phrases: Iterable[str]) -> dict[str, list[Span]]:
    """Every occurrence of each phrase."""
    pieces = list(_PIECE.finditer(text))
    keys = [word_key(piece[0]) for piece in pieces]
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)

    def spans(phrase: str) -> list[Span]:
        wanted = list(map(word_key, _PIECE.findall(phrase.strip())))
        return [
            (pieces[first].start(), pieces[first + len(wanted) - 1].end())
            for first in (places[wanted[0]] if wanted else ())
            if keys[first : first + len(wanted)] == wanted
        ]

    return {phrase: spans(phrase) for phrase in phrases}
