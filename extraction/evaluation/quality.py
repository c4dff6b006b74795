"""Signs of careless work, partial credit against known gold, and each annotator's reliability."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from extraction.corpus.document import Document
from extraction.evaluation.agreement import Agreement, agreement_of
from extraction.text.keys import phrase_key
from extraction.text.stems import words
from extraction.text.stopwords import FUNCTION_WORDS

FLAGS = {
    "first-words": "marks only the first words",
    "stop-words": "marks stop words",
    "sentences": "marks whole sentences",
    "disagrees": "agrees with nobody",
}
OPENING_WORDS = 40
LONGEST_PHRASE = 7
# One odd answer is no pattern: a good title may well hold all of a document's keyphrases.
MIN_FLAGGED = 2
# An estimate starts as this many typical answers, so that one document cannot silence a person.
_PRIOR_ANSWERS = 2
# Both are shares of a typical person's agreement. Careful people differ too, and keep a full vote.
_DISAGREES_BELOW = 0.4
_WEIGHT_RISES = (0.25, 0.75)


class Standing(NamedTuple):
    weight: float  # from 0 to 1, where a typical annotator has 1
    flags: list[str]


def answer_flags(text: str, phrases: Sequence[str]) -> list[str]:
    """The signs that one answer shows."""
    own = [*map(words, phrases)]
    stops = sum(
        FUNCTION_WORDS.issuperset(each) and not phrase.isupper()
        for phrase, each in zip(phrases, own, strict=True)
    )
    long = sum(len(phrase.split()) > LONGEST_PHRASE for phrase in phrases)
    # In a short text the opening is its first quarter.
    first = text.split(maxsplit=4 * OPENING_WORDS)
    opening = set(words(" ".join(first[: len(first) // 4])))
    signs = {
        "first-words": len(own) > 2 and all(map(opening.issuperset, own)),
        "stop-words": 3 * stops >= len(own) > 0,
        "sentences": 2 * long >= len(own) > 0,
    }
    return [name for name, shown in signs.items() if shown]


def habits(flags_of_answers: Sequence[Collection[str]]) -> list[str]:
    """The signs that at least half of a person's answers show."""
    every = [flag for own in flags_of_answers for flag in own]
    needed = max(MIN_FLAGGED, len(flags_of_answers) / 2)
    return [flag for flag in dict.fromkeys(every) if every.count(flag) >= needed]


def standings[D: Hashable, P: Hashable](
    agreement: Agreement[D, P], flags: Mapping[P, Sequence[Collection[str]]]
) -> dict[P, Standing]:
    """Each person's weight and flags; `flags` has the signs of each of their answers.

    Careless people agree with each other, since they all take the first words. So an answer is held
    against its median colleague, whom a minority cannot move, and against a typical person's figure.
    """
    found = {person: habits(own) for person, own in flags.items()}
    medians = agreement.with_the_median_colleague(ignoring={p for p in found if found[p]})
    careful = [fmean(own) for person, own in medians.items() if not found[person]]
    typical = median(careful) if careful else 0

    def standing(person: P) -> Standing:
        own = medians.get(person, [])
        relative = (
            (sum(own) / typical + _PRIOR_ANSWERS) / (len(own) + _PRIOR_ANSWERS) if typical else 1
        )
        clean = fmean(set(found[person]).isdisjoint(signs) for signs in flags[person])
        disagrees = ["disagrees"] * (relative < _DISAGREES_BELOW)
        return Standing(
            float(np.interp(relative, _WEIGHT_RISES, (0, 1))) * clean, found[person] + disagrees
        )

    return {person: standing(person) for person in flags}


def credit(phrases: Sequence[str], gold: Sequence[str], most: int) -> float:
    """F1 with partial credit: phrases pair off one to one, and a pair earns the Dice of its words.

    Gold beyond the `most` phrases that an answer may hold is not held against it.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import

    own, known = (
        [{*key.split()} for key in {*map(phrase_key, side)} if key] for side in (phrases, gold)
    )
    if not own or not known:
        return float(own == known)
    earned = np.array([[2 * len(a & b) / (len(a) + len(b)) for b in known] for a in own])
    total = earned[linear_sum_assignment(earned, maximize=True)].sum()
    return float(2 * total / (len(own) + min(len(known), max(most, len(own)))))


def standings_of(documents: Sequence[Document]) -> dict[str, Standing]:
    flags: dict[str, list[list[str]]] = {}
    for document in documents:
        for person, phrases in document.answers().items():
            flags.setdefault(person, []).append(answer_flags(document.text, phrases))
    return standings(agreement_of(documents), flags)
