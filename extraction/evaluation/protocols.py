"""The four rules for when a prediction matches gold."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.errors import ParameterError
from extraction.text.keys import singular
from extraction.text.stems import Words, stems, words

Variants = Mapping[str, Sequence[str]]
# For each prediction, the number of the gold phrase that it matches, or None.
Matches = list[int | None]
Matcher = Callable[[Sequence[Words], Sequence[Words]], Matches]
# A prediction's rank, the gold that it equals, and all the gold that it could match.
_Choice = tuple[int, int | None, list[int]]

# Runs of one corpus share most of their phrases.
_remembered = lru_cache(1 << 18)


@lru_cache(maxsize=1 << 17)
def singulars(phrase: Words) -> Words:
    return tuple(map(singular, phrase))


def _spaced(phrase: Words) -> str:
    """A form in which `in` tests for whole words."""
    return f" {' '.join(phrase)} "


def _match_equal(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    numbers = dict(zip(reversed(gold), reversed(range(len(gold))), strict=True))
    return [*map(numbers.get, predictions)]


def _match_approximately(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    assigned = _assign(_choices(predictions, gold))
    return [*map(assigned.get, range(len(predictions)))]


def _credit_approximately(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    """An exact match takes its gold from a looser one above it, so each cut-off is matched anew."""
    choices = _choices(predictions, gold)
    credits: Matches = [None] * len(predictions)
    found: set[int] = set()
    for count, (rank, exact, _) in enumerate(choices, 1):
        if exact is not None and exact not in found:
            gained = {exact}
        else:
            gained = {*_assign(choices[:count]).values()} - found
        credits[rank] = min(gained, default=None)
        found |= gained
    return credits


def _choices(predictions: Sequence[Words], gold: Sequence[Words]) -> list[_Choice]:
    forms = [(number, _spaced(phrase), singulars(phrase)) for number, phrase in enumerate(gold)]
    heads, choices = {own[-1] for _, _, own in forms}, []
    for rank, (prediction, exact) in enumerate(
        zip(predictions, _match_equal(predictions, gold), strict=True)
    ):
        if not heads.isdisjoint(plain := singulars(prediction)):
            text = _spaced(prediction)
            if loose := [n for n, spaced, own in forms if spaced in text or own == plain]:
                choices.append((rank, exact, loose))
    return choices


def _assign(choices: Sequence[_Choice]) -> dict[int, int]:
    """By rank. Exact matches go first, and then each takes the first gold that is left."""
    assigned = {rank: exact for rank, exact, _ in choices if exact is not None}
    taken = {*assigned.values()}
    for rank, exact, loose in choices:
        if exact is None and (left := [number for number in loose if number not in taken]):
            assigned[rank] = left[0]
            taken.add(left[0])
    return assigned


def _match_by_word(predictions: Sequence[Words], gold: Sequence[Words]) -> Matches:
    holder = {word: number for number, phrase in reversed(list(enumerate(gold))) for word in phrase}
    known = set(holder)
    return [holder[p[0]] if known.issuperset(p) else None for p in predictions]


@dataclass(frozen=True)
class Protocol:
    name: str
    description: str
    normalise: Callable[[str], Words]
    match: Matcher
    # The gold that each rank adds to what the ranks above it match.
    credit: Matcher
    # Micro: all matches over all gold phrases, which count as listed. Macro: a mean over documents.
    micro: bool = False
    precision_only: bool = False

    def forms(self, phrases: Iterable[str], variants: Variants) -> list[Words]:
        """The different normal forms of the phrases, in order."""
        found = dict.fromkeys(self._each_form(phrases, variants))
        found.pop((), None)
        return [*found]

    def spellings(self, phrases: Collection[str], variants: Variants) -> dict[Words, str]:
        """The first phrase that has each of those forms."""
        found: dict[Words, str] = {}
        for form, phrase in zip(self._each_form(phrases, variants), phrases, strict=True):
            found.setdefault(form, phrase)
        found.pop((), None)
        return found

    def _each_form(self, phrases: Iterable[str], variants: Variants) -> Iterable[Words]:
        """An accepted variant takes the form of its gold phrase."""
        forms = map(self.normalise, phrases)
        aliases = {
            self.normalise(v): self.normalise(phrase)
            for phrase, own in variants.items()
            for v in own
        }
        return [aliases.get(form, form) for form in forms] if aliases else forms

    def gold(
        self,
        phrases: Iterable[str],
        present_in: str | None = None,
        variants: Variants | None = None,
    ) -> list[Words]:
        """The gold that counts; given a text, only the phrases that occur in it in some variant."""
        if present_in is not None:
            # Unwrapped, so that whole texts are not remembered as phrases are.
            text, others = _spaced(inspect.unwrap(self.normalise)(present_in)), variants or {}
            phrases = [
                phrase
                for phrase in phrases
                if any(
                    _spaced(self.normalise(p)) in text for p in (phrase, *others.get(phrase, ()))
                )
            ]
        forms = [*filter(None, map(self.normalise, phrases))]
        return forms if self.micro else [*dict.fromkeys(forms)]


_phrase_words, _phrase_stems = _remembered(words), _remembered(stems)

PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol(
            "stemmed",
            "Porter stems are equal; mean over documents",
            _phrase_stems,
            _match_equal,
            _match_equal,
        ),
        Protocol(
            "exact",
            "Lower-cased words are equal; micro average",
            _phrase_words,
            _match_equal,
            _match_equal,
            micro=True,
        ),
        Protocol(
            "approximate",
            "Equal, or contains a gold phrase, or differs by a plural; micro average",
            _phrase_words,
            _match_approximately,
            _credit_approximately,
            micro=True,
        ),
        Protocol(
            "word",
            "Every stem occurs in some gold phrase; mean over documents, precision only",
            _phrase_stems,
            _match_by_word,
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
