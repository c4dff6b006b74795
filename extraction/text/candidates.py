"""Candidate phrases: stretches of tokens that could be keyphrases, grouped by key."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from extraction.text.analysis import Analysis, Span
from extraction.text.keys import phrase_key

Selection = Literal["chunks", "adjective-noun"]

# A longer stretch is a list with no commas, and is cut into pieces.
MAX_TOKENS = 8

# Patterns run over one letter a token: noun, adjective, participle, other word, stop word, mark.
_LETTERS = {"NOUN": "n", "NAME": "n", "ADJ": "a", "PARTICIPLE": "p", "GERUND": "p"}
_ADJECTIVE_NOUN = re.compile("[na]*n")
_NOUN_OR_ADJECTIVE = re.compile("[na]")
_TRIMMED = re.compile("[nap](?:[napws]*[nap])?")
_CHUNK = re.compile("[BI]I*")


@dataclass(slots=True)
class Candidate:
    key: str
    text: str  # as first written, on one line
    spans: list[Span]
    places: list[range]  # the same, in tokens

    @property
    def first(self) -> int:
        return self.places[0].start


def select(document: Analysis, selection: Selection) -> list[Candidate]:
    """The list is shared between methods, so it must not be changed."""
    stretches = chunks if selection == "chunks" else adjective_noun
    return document.shared(selection, lambda: group(document, stretches(document)))


def group(document: Analysis, stretches: Iterable[range]) -> list[Candidate]:
    """One candidate a key, in the order of the text."""
    found: dict[str, Candidate] = {}
    for tokens in stretches:
        start, end = span = document.span(tokens)
        written = document.text[start:end]
        if candidate := found.get(key := phrase_key(written)):
            candidate.spans.append(span)
            candidate.places.append(tokens)
        else:
            found[key] = Candidate(key, " ".join(written.split()), [span], [tokens])
    return list(found.values())


def letters(document: Analysis) -> str:
    return document.shared("letters", lambda: _letters(document))


def _letters(document: Analysis) -> str:
    kinds = [
        _LETTERS.get(tag, "w") if content else "s" if word[-1].isalnum() else "."
        for word, tag, content in zip(
            document.tokens.words, document.tags, document.content, strict=True
        )
    ]
    for token in document.barred:
        kinds[token] = "."
    return "".join(kinds)


def adjective_noun(document: Analysis) -> Iterator[range]:
    """Runs of adjectives and nouns that end in a noun."""
    return matches(_ADJECTIVE_NOUN, letters(document), document.sentences)


def chunks(document: Analysis) -> Iterator[range]:
    """Thesis 4.2.1: noun and adjective phrases without the stop words at their ends, and the
    nouns and adjectives outside them."""
    kinds, labels = letters(document), "".join([label[0] for label in document.chunks])
    for sentence in document.sentences:
        outside = sentence.start
        for chunk in _CHUNK.finditer(labels, sentence.start, sentence.stop):
            yield from matches(_NOUN_OR_ADJECTIVE, kinds, [range(outside, chunk.start())])
            yield from matches(_TRIMMED, kinds, [range(*chunk.span())])
            outside = chunk.end()
        yield from matches(_NOUN_OR_ADJECTIVE, kinds, [range(outside, sentence.stop)])


def matches(pattern: re.Pattern[str], kinds: str, within: Iterable[range]) -> Iterator[range]:
    for limits in within:
        for match in pattern.finditer(kinds, limits.start, limits.stop):
            start, stop = match.span()
            if stop - start <= MAX_TOKENS:
                yield range(start, stop)
            else:
                pieces = range(start, stop, MAX_TOKENS // 2)
                yield from matches(
                    pattern, kinds, [range(p, min(p + pieces.step, stop)) for p in pieces]
                )
