"""The candidates of many documents as arrays, so that features cost a few sums for a whole batch."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from extraction.knowledge.frequencies import rarity
from extraction.methods.base import Keyphrase
from extraction.tables import Array
from extraction.text.analysis import Analysis, is_content
from extraction.text.keys import word_key
from extraction.text.stopwords import VAGUE_WORDS

# A word's kind is one letter. Words with content: noun, name, adjective, participle, gerund, verb,
# adverb, other. Without: article, conjunction, digits, "of", possessive, empty modifier, other, mark.
_CONTENT = {
    "NOUN": "n",
    "NAME": "N",
    "ADJ": "a",
    "PARTICIPLE": "p",
    "GERUND": "g",
    "VERB": "v",
    "ADV": "r",
}
_EMPTY = {
    "DET": "t",
    "CONJ": "c",
    "NUM": "d",
    "LINK": "o",
    "POSSESSIVE": "q",
    "ADJ": "m",
    "PARTICIPLE": "m",
}
_WORD = np.dtype(
    [
        ("hash", "u8"),
        ("shift", "u8"),
        ("idf", "f4"),
        ("kind", "u1"),
        ("parts", "u1"),
        ("characters", "u1"),
        ("capitals", "u1"),
        ("vague", "u1"),
    ]
)
MIXER = 0x9E3779B97F4A7C15


class Shape(NamedTuple):
    """The kinds of word that a candidate can begin with, hold and end with, and its most tokens."""

    first: str
    inner: str
    last: str
    longest: int


def among(kinds: Array, letters: str) -> Array:
    wanted = np.zeros(256, bool)
    wanted[[*letters.encode()]] = True
    return wanted[kinds]


class PhraseTable:
    """Tokens are numbered through all documents. An occurrence runs from `start` to `last`, inclusive.

    No value of a document depends on the others, down to the last bit.
    """

    def __init__(self, documents: Sequence[Analysis], shape: Shape) -> None:
        self.documents, self.longest = documents, shape.longest
        self._read_tokens()
        self.start, self.last, hashes = self._occurrences(shape)
        _, firsts, numbers = np.unique(hashes, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        # Phrases are numbered in the order of the text. `first` is each one's first occurrence.
        self.first, self.phrase, self.size = firsts[order], np.argsort(order)[numbers], len(firsts)
        self.front, self.back = self.start[self.first], self.last[self.first]
        self.document = self.owner[self.front]
        self.bounds = np.searchsorted(self.document, np.arange(len(documents) + 1)).tolist()
        self.count = np.bincount(self.phrase, minlength=self.size)
        self.before = np.where(self.opens[self.start], ord("^"), self.kind[self.start - 1])
        self.after = np.where(self.opens[self.last + 1], ord("$"), self.kind[self.last + 1])

    def _read_tokens(self) -> None:
        """A mark is added at the end, so that every token has neighbours."""
        rows = (
            map(_describer(d.language), d.tokens.words, d.tags, strict=True) for d in self.documents
        )
        self.words = np.frombuffer(b"".join(chain(*rows, [_describe("en", ".", "PUNCT")])), _WORD)
        self.kind = self.words["kind"].copy()
        self.lengths = np.array([len(document.tokens.words) for document in self.documents])
        self.offsets = self.lengths.cumsum() - self.lengths
        self.owner = np.append(
            np.arange(len(self.lengths)).repeat(self.lengths), len(self.lengths) - 1
        )
        self.position = np.arange(len(self.words)) - self.offsets[self.owner]
        self.opens = np.zeros(len(self.words), bool)
        placed = [*zip(self.offsets.tolist(), self.documents, strict=True)]
        self.opens[[-1, *(offset + own.start for offset, d in placed for own in d.sentences)]] = (
            True
        )
        self.kind[[offset + token for offset, d in placed for token in d.barred]] = ord(".")

    def _occurrences(self, shape: Shape) -> tuple[Array, Array, Array]:
        start = np.flatnonzero(among(self.kind, shape.first))
        hashes, found = self.owner[start].astype("u8") + 1, []
        can_end, can_go_on = (
            among(self.kind, shape.last),
            among(self.kind, shape.inner + shape.last) & ~self.opens,
        )
        for length in range(shape.longest):
            last = start + length
            hashes = hashes * self.words["shift"][last] + self.words["hash"][last]
            found.append((start[can_end[last]], last[can_end[last]], hashes[can_end[last]]))
            start, hashes = start[can_go_on[last + 1]], hashes[can_go_on[last + 1]]
        start, last, hashes = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(start, kind="stable")
        return start[order], last[order], hashes[order]

    def times(self, values: Array) -> Array:
        """For each phrase, the sum of a value of its occurrences."""
        return np.bincount(self.phrase, values, self.size)

    def share(self, values: Array) -> Array:
        means: Array = self.times(values) / self.count
        return means

    def within(self, values: Array, start: Array, last: Array) -> Array:
        """Sums of a value of tokens. A running sum would be faster, but rounds by what came before."""
        sums = values[start].astype(float)
        for step in range(1, self.longest):
            longer = np.flatnonzero(start + step <= last)
            sums[longer] += values[start[longer] + step]
        return sums

    def hashed(self, values: Array, start: Array, last: Array) -> Array:
        """Of the sequence of the tokens' values."""
        hashes = np.zeros(len(start), "u8")
        for step in range(self.longest):
            own = start + step <= last
            hashes[own] = hashes[own] * np.uint64(MIXER) + values[start[own] + step]
        return hashes

    def total(self, values: Array) -> Array:
        """For each phrase, the sum of a value of its tokens."""
        return self.within(values, self.front, self.back)

    def mean(self, values: Array) -> Array:
        means: Array = self.total(values) / self.tokens
        return means

    @cached_property
    def tokens(self) -> Array:
        tokens: Array = self.back - self.front + 1
        return tokens

    @cached_property
    def parts(self) -> Array:
        """A phrase's words, where a hyphen separates two."""
        return self.total(self.words["parts"])

    @cached_property
    def whole(self) -> Array:
        """Whether an occurrence is a whole noun phrase, and not cut out of a longer one."""
        return ~(among(self.before, "nNa") | among(self.after, "nN"))

    @cached_property
    def repeats(self) -> tuple[Array, Array]:
        """For each token: how often its word is in its document, and the first token that has it."""
        keys = self.owner.astype("u8") * np.uint64(MIXER) + self.words["hash"]
        _, firsts, numbers, counts = np.unique(keys, True, True, True)
        return counts[numbers], firsts[numbers]

    @cached_property
    def long(self) -> Array:
        """For each phrase: from 0 in a text of 150 tokens to 1 in one of 6,000, by the logarithm."""
        scale: Array = np.clip(np.log(self.lengths[self.document] / 150) / np.log(40), 0, 1)
        return scale

    @cached_property
    def late_topic(self) -> Array:
        """Among a text's most frequent rare phrases, though its first half lacks it. It counts as early."""
        times = self.times(self.whole)
        order, ranks = self.ranks(times * self.total(self.words["idf"]))
        is_late = self.position[self.front] > self.lengths[self.document] / 2
        topic: Array = (ranks[np.argsort(order)] < 8) & (times >= 5) & is_late
        return topic

    def ranks(self, scores: Array) -> tuple[Array, Array]:
        """The phrases by document and score, and each one's rank in that order. A tie goes to the earlier."""
        order = np.lexsort((-scores.round(9), self.document))
        return order, np.arange(self.size) - np.array(self.bounds)[self.document]

    def rankings(
        self, scores: Array, top: int | None
    ) -> Iterator[tuple[list[Keyphrase], list[int]]]:
        """For each document: its best phrases, and their numbers here."""
        order, ranks = self.ranks(scores)
        order = order if top is None else order[ranks < top]
        place = np.full(self.size, self.size)
        place[order] = np.arange(len(order))
        shown = np.argsort(place[self.phrase], kind="stable")[: self.count[order].sum()]
        starts = [*chain(*(document.tokens.starts for document in self.documents))]
        ends = [*chain(*(document.tokens.ends for document in self.documents))]
        spans = [
            *zip(
                map(starts.__getitem__, self.start[shown].tolist()),
                map(ends.__getitem__, self.last[shown].tolist()),
                strict=True,
            )
        ]
        by_phrase = [
            spans[low:high] for low, high in pairwise([0, *self.count[order].cumsum().tolist()])
        ]
        values, numbers = scores[order].round(9).tolist(), order.tolist()
        bounds = np.searchsorted(self.document[order], np.arange(len(self.documents) + 1)).tolist()
        for document, (low, high) in zip(self.documents, pairwise(bounds), strict=True):
            text, own = document.text, by_phrase[low:high]
            written = [" ".join(text[start:end].split()) for (start, end), *_ in own]
            yield [*map(Keyphrase, written, values[low:high], own, strict=True)], numbers[low:high]


def stable_hash(text: str) -> int:
    """The same in every process, as a model's features must be."""
    data = text.encode(errors="replace")
    return crc32(data) << 32 | crc32(data[::-1], 1)


@lru_cache(maxsize=64)
def _describer(language: str) -> partial[bytes]:
    return lru_cache(1 << 15)(partial(_describe, language))  # type: ignore[return-value]


def _describe(language: str, word: str, tag: str) -> bytes:
    key, hashed, shift = word_key(word), 0, 1
    # A polynomial over a key's words, so that "heat-pump" and "heat pump" come out alike.
    for part in (parts := key.split()):
        hashed, shift = (hashed * MIXER + stable_hash(part)) % 2**64, shift * MIXER % 2**64
    if is_content(word, tag, language):
        kind = _CONTENT.get(tag, "w")
    elif tag == "PUNCT" or not key or len(word) > 60:
        kind = "."
    else:
        kind = "o" if key == "of" else _EMPTY.get(tag, "s" if word[0].isalnum() else ".")
    capitals = 2 if word[1:] != word[1:].lower() else word[0].isupper()
    idf = rarity(key, language) if kind not in ".tcoq" else 0
    return struct.pack(
        "=QQfBBBBB",
        hashed,
        shift,
        idf,
        ord(kind),
        min(len(parts), 255),
        min(len(word), 255),
        capitals,
        language == "en" and key in VAGUE_WORDS,
    )
