"""From phrases to terms, and from terms to concepts (thesis 3.3.1 and 3.3.2)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from extraction.knowledge.base import Knowledge
from extraction.knowledge.measures import Measure
from extraction.tables import Array
from extraction.text.keys import word_key
from extraction.text.stopwords import FUNCTION_WORDS

# Rarer senses than this are not considered.
MIN_COMMONNESS = 0.1
# Only a string of hyphenated words has more; the cost of a matching is the cube of this.
MAX_TERMS = 12


@lru_cache(maxsize=1 << 16)
def split_terms(phrase: str, knowledge: Knowledge) -> tuple[str, ...]:
    """The keys of a phrase's terms, by longest match from the left.

    A stop word counts only inside a term. A word that names no concept is a term all the same.
    """
    words, stops = [], []
    for written in phrase.split():
        for word in word_key(written).split():
            words.append(word)
            stops.append(word in FUNCTION_WORDS and not written.isupper())
    terms, start = [], 0
    while start < len(words):
        stop = start + 1
        if not stops[start]:
            ends = (
                end
                for end in range(min(len(words), start + MAX_TERMS), stop, -1)
                if not stops[end - 1]
            )
            stop = next((end for end in ends if knowledge.senses(" ".join(words[start:end]))), stop)
            terms.append(" ".join(words[start:stop]))
        start = stop
    return tuple(terms[-MAX_TERMS:]) or (" ".join(words),)


class Resolved(NamedTuple):
    concepts: list[int | None]
    relatedness: Array  # term x term


def resolve(terms: Sequence[str], measure: Measure, senses: int, context_weight: float) -> Resolved:
    """Choose each term's concept among its commonest `senses`, and relate the terms.

    A sense scores (1 - w) commonness + w fit. Its fit is its relatedness to the other terms' senses,
    weighted by their commonness, as a share of the fit of all the term's senses. A term with no
    concept is related to itself alone.
    """
    knowledge = measure.knowledge()
    if measure.resource == "encoder":
        return Resolved([None] * len(terms), measure.relate(knowledge, np.array(terms)))
    options = [
        (number, *sense)
        for number, term in enumerate(terms)
        for rank, sense in enumerate(knowledge.senses(term)[:senses])
        if rank == 0 or sense.commonness >= MIN_COMMONNESS
    ]
    resolved = Resolved([None] * len(terms), np.eye(len(terms), dtype=np.float32))
    if not options:
        return resolved
    owners, concepts, commonness = map(np.array, zip(*options, strict=True))
    distinct, places = np.unique(concepts, return_inverse=True)
    related = measure.relate(knowledge, distinct)[places][:, places]

    fit = (related * (owners[:, None] != owners)) @ commonness
    fit /= np.maximum(np.bincount(owners, fit)[owners], 1e-12)
    scores = (1 - context_weight) * commonness + context_weight * fit
    best_first = np.lexsort((-scores.round(9), owners))
    chosen = best_first[np.flatnonzero(np.diff(owners, prepend=-1))]

    for owner, concept in zip(owners[chosen].tolist(), concepts[chosen].tolist(), strict=True):
        resolved.concepts[owner] = concept
    resolved.relatedness[np.ix_(owners[chosen], owners[chosen])] = related[chosen][:, chosen]
    return resolved
