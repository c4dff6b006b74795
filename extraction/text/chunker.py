"""Noun and adjective phrases by a conditional random field over IOB labels (thesis 2.4.2)."""

from collections.abc import Sequence
from functools import cache

from extraction.text import DATA
from extraction.text.crf import Columns, Crf, neighbours
from extraction.text.tagger import plain, word_classes

CHUNK_TYPES = ("NP", "ADJP")


def chunk(words: Sequence[str], tags: Sequence[str], lengths: Sequence[int]) -> list[str]:
    """A label such as B-NP, I-NP or O for each word of sentences of the given lengths."""
    return _model().label(columns(words, tags, lengths), lengths)


@cache
def _model() -> Crf:
    return Crf(DATA / "chunker.npz", FEATURES)


def columns(words: Sequence[str], tags: Sequence[str], lengths: Sequence[int]) -> Columns:
    before, after = neighbours(tags, lengths)
    return [list(zip(words, tags, strict=True)), list(zip(before, tags, after, strict=True))]


def _word_features(symbol: tuple[str, str]) -> list[str]:
    word, tag = plain(symbol[0]), symbol[1]
    return [f"word {word}", f"end2 {tag} {word[-2:]}", f"classes {tag} {word_classes(word)[:2]}"]


def _tag_features(tags: tuple[str, str, str]) -> list[str]:
    before, tag, after = tags
    return [
        f"tag {tag}",
        f"before {before} {tag}",
        f"after {tag} {after}",
        f"around {before} {tag} {after}",
    ]


FEATURES = (_word_features, _tag_features)
