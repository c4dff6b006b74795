"""The four rules for when a prediction matches gold."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex
import Stemmer

from extraction.errors import ParameterError
from extraction.text.keys import singular

Words = tuple[str, ...]
Variants = Mapping[str, Sequence[str]]
# For each prediction, the number of the gold phrase that it matches, or None.
Matches = list[int | None]

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_stem = lru_cache(1 << 17)(Stemmer.Stemmer("porter", 0).stemWord)


def words(text: str) -> Words:
    """As in the literature, words are runs of letters and digits, so a hyphen separates them."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def stems(text: str) -> Words:
    return tuple(map(_stem, words(text)))


def _spaced(phrase: Words) -> str:
    """A form in which `in` tests for whole words."""
    return f" {' '.join(phrase)} "


def _match_equal(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    numbers = {phrase: number for number, phrase in reversed(list(enumerate(gold)))}
    return [numbers.get(prediction) for prediction in predictions]


def _match_approximately(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    matches = _match_equal(predictions, gold)
    free = {
        n: (_spaced(phrase), [*map(singular, phrase)])
        for n, phrase in enumerate(gold)
        if n not in matches
    }
    for rank, prediction in enumerate(predictions):
        if matches[rank] is None:
            text, singulars = _spaced(prediction), [*map(singular, prediction)]
            for number, (gold_text, gold_singulars) in free.items():
                if gold_text in text or gold_singulars == singulars:
                    matches[rank] = number
                    del free[number]
                    break
    return matches


def _match_by_word(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    holder = {word: number for number, phrase in reversed(list(enumerate(gold))) for word in phrase}
    return [holder[p[0]] if all(word in holder for word in p) else None for p in predictions]


@dataclass(frozen=True)
class Protocol:
    name: str
    description: str
    normalise: Callable[[str], Words]
    match: Callable[[Sequence[Words], Sequence[Words]], Matches]
    # Micro: all matches over all gold phrases, which count as listed. Macro: a mean over documents.
    micro: bool = False
    precision_only: bool = False

    def distinct(
        self, phrases: Iterable[str], limit: int | None = None, variants: Variants | None = None
    ) -> dict[Words, str]:
        """The first `limit` different phrases, each under its normal form, or that of the gold
        phrase whose accepted variant it is."""
        aliases = {
            self.normalise(variant): self.normalise(phrase)
            for phrase, own in (variants or {}).items()
            for variant in own
        }
        found: dict[Words, str] = {}
        for phrase in phrases:
            if len(found) == limit:
                break
            if form := self.normalise(phrase):
                found.setdefault(aliases.get(form, form), phrase)
        return found

    def gold(
        self,
        phrases: Iterable[str],
        present_in: str | None = None,
        variants: Variants | None = None,
    ) -> list[Words]:
        """The gold that counts; given a text, only the phrases that occur in it in some variant."""
        if present_in is not None:
            text, others = _spaced(self.normalise(present_in)), variants or {}
            phrases = [
                phrase
                for phrase in phrases
                if any(
                    _spaced(self.normalise(p)) in text for p in (phrase, *others.get(phrase, ()))
                )
            ]
        forms = [*filter(None, map(self.normalise, phrases))]
        return forms if self.micro else [*dict.fromkeys(forms)]


PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol("stemmed", "Porter stems are equal; mean over documents", stems, _match_equal),
        Protocol(
            "exact", "Lower-cased words are equal; micro average", words, _match_equal, micro=True
        ),
        Protocol(
            "approximate",
            "Equal, or contains a gold phrase, or differs by a plural; micro average",
            words,
            _match_approximately,
            micro=True,
        ),
        Protocol(
            "word",
            "Every stem occurs in some gold phrase; mean over documents, precision only",
            stems,
            _match_by_word,
            precision_only=True,
        ),
    )
}
DEFAULT_PROTOCOL = "stemmed"


def get_protocol(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise ParameterError(f'Unknown protocol "{name}". Choose from: {", ".join(PROTOCOLS)}.')
    return PROTOCOLS[name]
