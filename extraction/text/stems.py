"""Words and Porter stems as the literature cuts them, for scoring and for the baselines that use them."""

import unicodedata
from functools import lru_cache
from itertools import chain

import regex
import Stemmer

Words = tuple[str, ...]

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_stem = Stemmer.Stemmer("porter", 0).stemWord


def words(text: str) -> Words:
    """As in the literature, words are runs of letters and digits, so a hyphen separates them."""
    return tuple(chain.from_iterable(map(_words_of, text.split())))


def stems(text: str) -> Words:
    return tuple(chain.from_iterable(map(_stems_of, text.split())))


@lru_cache(maxsize=1 << 15)
def _words_of(run: str) -> list[str]:
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", run).lower())
    return found


@lru_cache(maxsize=1 << 15)
def _stems_of(run: str) -> list[str]:
    return [*map(_stem, _words_of(run))]
