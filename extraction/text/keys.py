"""A phrase's key: the one answer to whether two spellings are the same phrase.

It evens out Unicode form, case, spacing and plurals, and nothing more, so "universe" stays apart
from "university" and "news" from "new". Porter stems are for scoring only.
"""

import unicodedata
from functools import cache, lru_cache

import regex

from extraction.text import DATA

_MARKS = str.maketrans({"’": "'", "‘": "'", "\u00ad": None, "\u200b": None, "\ufeff": None})
_SPACING = regex.compile(r"[\s\p{Pd}_]+")
_CORE = regex.compile(r"[\p{L}\p{N}\p{Sc}](?:.*[\p{L}\p{N}\p{M}])?[+#%]*")


def phrase_key(phrase: str) -> str:
    return " ".join(filter(None, map(word_key, phrase.split())))


@lru_cache(maxsize=1 << 15)
def word_key(word: str) -> str:
    """The key of one run of non-spaces. A hyphen counts as a space, so it may hold several words."""
    if word.isascii() and word.isalpha():
        return singular(word.lower())
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", word).casefold())
    parts = filter(None, _SPACING.split(folded.translate(_MARKS)))
    return " ".join(singular(core[0] if (core := _CORE.search(part)) else part) for part in parts)


def singular(word: str) -> str:
    return _irregular().get(word) or regular_singular(word)


def regular_singular(word: str) -> str:
    if word[-1] != "s" or len(word) < 4 or word.endswith(("ss", "us", "is")) or not word.isalpha():
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


@cache
def _irregular() -> dict[str, str]:
    """The words on which `regular_singular` is wrong, each with its right singular."""
    words = (DATA / "singulars.txt").read_text(encoding="utf-8").split()
    return dict(zip(words[::2], words[1::2], strict=True))
