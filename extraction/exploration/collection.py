"""Documents' facts and topical phrases as arrays, so that any slice is a few sums."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from extraction.corpus import dates
from extraction.errors import ParameterError
from extraction.tables import Array
from extraction.text.keys import phrase_key

UNKNOWN = "(unknown)"
# The facts that have spellings to merge, and of which kind.
KINDS = {"authors": "person", "recipients": "person", "place": "place", "destination": "place"}
STEPS = ("month", "year", "decade")
# The prior of the log-odds is the whole collection, shrunk to this many documents.
PRIOR_DOCUMENTS = 100
_LONGEST_VALUE = 100


class Facet:
    """A fact of which a document has any number of values."""

    def __init__(self, values: Iterable[Iterable[str]]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        rows = [[*dict.fromkeys(map(numbers.__getitem__, own))] for own in values]
        columns, ends = [number for own in rows for number in own], np.cumsum([0, *map(len, rows)])
        self.matrix = csr_array(
            (np.ones(len(columns), np.int32), columns, ends), (len(rows), len(numbers))
        )
        self.names, self.numbers = [*numbers], dict(numbers)

    def has(self, name: str) -> Array:
        """Where no value is spelt just so, any letter case will do."""
        if name == UNKNOWN:
            unknown: Array = np.diff(self.matrix.indptr) == 0
            return unknown
        same = (
            [self.numbers[name]]
            if name in self.numbers
            else [n for n, own in enumerate(self.names) if own.casefold() == name.casefold()]
        )
        having: Array = self.matrix[:, same].sum(axis=1) > 0
        return having

    def counts(self, chosen: Array) -> Array:
        counts: Array = self.matrix[chosen].sum(axis=0)
        return counts

    def commonest(self, chosen: Array, most: int) -> list[tuple[str, int]]:
        counts = self.counts(chosen)
        return [
            (self.names[n], int(counts[n]))
            for n in np.argsort(-counts, kind="stable")[:most]
            if counts[n]
        ]

    def of(self, document: int) -> list[str]:
        return [
            self.names[n]
            for n in self.matrix.indices[slice(*self.matrix.indptr[document : document + 2])]
        ]


class Finding(NamedTuple):
    key: str
    phrase: str
    documents: int
    others: int
    z: float


class Facts:
    """`merged` gives, by kind, the spelling that stands for each other."""

    def __init__(
        self, metas: Sequence[Mapping[str, Any]], merged: Mapping[str, Mapping[str, str]]
    ) -> None:
        self.size = len(metas)
        names = dict.fromkeys([*KINDS, *(name for meta in metas for name in meta)])
        self.facets = {}
        for name in [own for own in names if own != "date"][:100]:
            into = merged.get(KINDS.get(name, ""), {})
            facet = Facet(
                [into.get(own, own) for own in values_of(meta.get(name))] for meta in metas
            )
            # A fact that no two documents share cannot make a slice.
            if name in KINDS or 0 < len(facet.names) < facet.matrix.nnz:
                self.facets[name] = facet
                # So that a link or a filter with a merged spelling still works.
                facet.numbers |= {
                    own: facet.numbers[to] for own, to in into.items() if to in facet.numbers
                }
        self.dates = np.array(
            [dates.parse(str(meta.get("date") or "")) or "" for meta in metas], "U10"
        )
        self.years = np.array([int(own[:4] or 0) for own in self.dates])

    def periods(self, step: str) -> Array:
        """Each document's; unknown if its date is missing, or only a year where months are asked for."""
        if step == "decade":
            return np.where(self.years > 0, np.char.add(self.dates.astype("U3"), "0s"), UNKNOWN)
        length = 7 if step == "month" else 4
        return np.where(
            np.char.str_len(self.dates) >= length, self.dates.astype(f"U{length}"), UNKNOWN
        )

    def in_period(self, period: str) -> Array:
        step = (
            "decade"
            if period.endswith("s")
            else "month"
            if "-" in period or period == "(no month)"
            else "year"
        )
        inside: Array = self.periods(step) == (UNKNOWN if period == "(no month)" else period)
        return inside

    def between(self, since: str, until: str) -> Array:
        """A document counts only if all of its date's span is inside."""
        inside: Array = self.years > 0
        if since:
            inside &= np.char.add(self.dates, "-01-01").astype("U10") >= _bound(since, "0")
        if until:
            inside &= (
                np.char.add(self.dates, "-12-31").astype("U10")
                <= (_bound(until, "9") + "-99-99")[:10]
            )
        return inside


def _bound(written: str, digit: str) -> str:
    if not (date := dates.parse(re.sub(r"(?<=^\d{3})0s$", digit, written.strip()))):
        raise ParameterError(f'"{written}" is no date. Write 1826, 1826-05, 1826-05-12 or 1820s.')
    return date


def values_of(fact: object) -> list[str]:
    listed = (
        fact if isinstance(fact, list) else [] if fact is None or isinstance(fact, dict) else [fact]
    )
    return [text for own in listed if 0 < len(text := " ".join(str(own).split())) <= _LONGEST_VALUE]


class Phrases(Facet):
    """By key. A document counts once for a phrase, however often it has it."""

    def __init__(self, phrases: Iterable[Sequence[str]]) -> None:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)

        def keys(own: Sequence[str]) -> Iterable[str]:
            for phrase in own:
                spellings[key := phrase_key(phrase)][phrase] += 1
                yield key

        super().__init__(map(keys, phrases))
        self.spelling = {key: own.most_common(1)[0][0] for key, own in spellings.items()}
        self._overall = self.matrix.sum(axis=0)

    def distinctive(self, chosen: Array, others: Array, most: int) -> list[Finding]:
        """By the z-score of the log-odds with an informative prior (Monroe, Colaresi and Quinn 2008).

        The prior and the variance keep a rare accident from outranking a real habit.
        """
        prior = self._overall * min(1, PRIOR_DOCUMENTS / len(chosen))
        own, theirs = self.counts(chosen), self.counts(others)
        odds = [
            np.log((counts + prior) / (counts.sum() + prior.sum() - counts - prior + 1))
            for counts in (own, theirs)
        ]
        z = (odds[0] - odds[1]) / np.sqrt(1 / (own + prior) + 1 / (theirs + prior))
        most = (
            min(most, 5) if chosen.sum() == 1 else most
        )  # all of one document's phrases would qualify
        # Against nothing, the commonest are all that can be said.
        return self._best(
            z if others.any() else own.astype(float), own >= min(2, chosen.sum()), own, theirs, most
        )

    def trending(self, chosen: Array, years: Array, sign: int, most: int) -> list[Finding]:
        """By the Cochran-Armitage z of presence against time. Counts are before and after the middle."""
        size, centred = chosen.sum(), years[chosen] - years[chosen].mean()
        counts, late = self.counts(chosen), chosen & (years > np.floor(years[chosen].mean()))
        z = (centred @ self.matrix[chosen]) / np.sqrt(
            counts * (1 - counts / size) * centred.var() + 1e-9
        )
        return self._best(
            sign * z,
            counts >= (5 if size > 200 else 3),
            counts - self.counts(late),
            self.counts(late),
            most,
        )

    def _best(
        self, z: Array, eligible: Array, own: Array, theirs: Array, most: int
    ) -> list[Finding]:
        numbers = np.flatnonzero(eligible & (z > 0) & (own + theirs > 0))
        best = numbers[np.argsort(-z[numbers], kind="stable")[:most]].tolist()
        return [
            Finding(
                self.names[n],
                self.spelling[self.names[n]],
                int(own[n]),
                int(theirs[n]),
                round(float(z[n]), 1),
            )
            for n in best
        ]
