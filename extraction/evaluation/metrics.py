"""Scores of a run. For a document with R gold phrases, M predictions and h(k) matches in the first k:

    precision@k = h(k) / k    recall@k = h(k) / R    f1@k = 2 h(k) / (k + R)    f1@m = f1@M
    r_precision = h(R) / R    map = (the sum of h(r) / r over the ranks r that match) / R
    ndcg@k = the sum of votes / log2(1 + r) over those ranks up to k, as a share of the best possible

A macro average is the mean of these fractions. A micro average sums their tops and their bottoms;
MAP and nDCG are always means.
"""

import sys
from collections.abc import Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import accumulate, compress
from typing import NamedTuple, Self

import numpy as np

from extraction.corpus.document import Document
from extraction.errors import InputError, ParameterError
from extraction.evaluation.protocols import PROTOCOLS, Protocol, Variants
from extraction.tables import Array
from extraction.text.keys import phrase_key
from extraction.text.stems import Words

CUTOFFS = (1, 5, 10, 15)
MAX_CUTOFF = 1000
_TITLES = {"precision": "P", "recall": "R", "f1": "F1", "ndcg": "nDCG"}
_WHOLE = {"f1@m": "F1@M", "map": "MAP", "r_precision": "R-Precision"}


def metric_names(protocol: Protocol, cutoffs: Sequence[int] = CUTOFFS) -> list[str]:
    if protocol.precision_only:
        return [f"precision@{k}" for k in cutoffs]
    return [*(f"{kind}@{k}" for kind in _TITLES for k in cutoffs), *_WHOLE]


def title(metric: str) -> str:
    kind, _, k = metric.partition("@")
    return _WHOLE.get(metric) or f"{_TITLES[kind]}@{k}"


class Hits(NamedTuple):
    """The matches of all documents, in order of document and then of rank."""

    documents: Array
    ranks: Array  # from 0
    gains: Array

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, int]]) -> Self:
        return cls(*np.array(rows, np.int32).reshape(-1, 3).T)

    @classmethod
    def joined(cls, parts: Sequence[Self], sizes: Sequence[int]) -> Self:
        """Each part numbers its `size` documents from 0."""
        firsts = accumulate(sizes, initial=0)
        return cls(
            np.concatenate([part.documents + n for part, n in zip(parts, firsts, strict=False)]),
            np.concatenate([part.ranks for part in parts]),
            np.concatenate([part.gains for part in parts]),
        )

    def places(self) -> Array:
        """How many matches of the same document come before each."""
        return np.arange(len(self.documents)) - np.searchsorted(self.documents, self.documents)

    def best_first(self) -> Self:
        return self._replace(
            ranks=self.places(), gains=self.gains[np.lexsort((-self.gains, self.documents))]
        )

    def only(self, kept: Array) -> Self:
        own = kept[self.documents]
        return type(self)(
            (kept.cumsum() - 1)[self.documents[own]], self.ranks[own], self.gains[own]
        )


class Scored:
    """Documents with a fraction each, from which means and tests follow."""

    ids: list[str]  # in the order of every array

    def fractions(self, metric: str) -> tuple[Array, Array]:
        """Each document's share of the top and of the bottom of the average."""
        raise NotImplementedError

    @property
    def metrics(self) -> dict[str, float]:
        return {}

    def mean(self, metric: str) -> float:
        tops, bottoms = self.fractions(metric)
        return float(tops.sum() / bottoms.sum())

    def values(self, metric: str) -> Array:
        """Of each document."""
        values: Array = np.divide(*self.fractions(metric))
        return values


@dataclass(frozen=True, eq=False)
class Measured(Scored):
    """A single metric, whatever it is called."""

    ids: list[str]
    tops: Array
    bottoms: Array

    def fractions(self, metric: str) -> tuple[Array, Array]:
        return self.tops, self.bottoms


@dataclass(frozen=True, eq=False)
class Evaluation(Scored):
    """It keeps where each match is, so any metric at any cut-off costs only a few sums."""

    protocol: str
    ids: list[str]
    sizes: Array  # R
    returned: Array  # M
    hits: Hits
    ideal: Hits
    missing: list[str]  # documents that the run lacks; they score 0
    unknown: list[str]  # ids of the run that the gold lacks
    without_gold: list[str]  # documents with no gold phrase to find; they are left out
    seen: Sequence[str] = ()  # documents that a model was trained on; they are left out

    @property
    def metrics(self) -> dict[str, float]:
        return {name: self.mean(name) for name in metric_names(PROTOCOLS[self.protocol])}

    def fractions(self, metric: str) -> tuple[Array, Array]:
        kind, _, cutoff = metric.partition("@")
        ones, hits = np.ones(len(self.ids)), self.hits
        if not (metric in _WHOLE or (kind in _TITLES and cutoff.isdecimal() and int(cutoff))):
            raise ParameterError(f'Unknown metric "{metric}". Try precision@10, f1@m or map.')
        if kind != "precision" and PROTOCOLS[self.protocol].precision_only:
            raise ParameterError(f'The protocol "{self.protocol}" has precision only.')
        if kind == "map":
            return self._sum(hits, (hits.places() + 1) / (hits.ranks + 1)) / self.sizes, ones
        if kind == "ndcg":
            return self._dcg(hits, int(cutoff)) / self._dcg(self.ideal, int(cutoff)), ones
        k = {"": self.sizes, "m": self.returned}[cutoff] if metric in _WHOLE else ones * int(cutoff)
        found = self._sum(hits, hits.ranks < k[hits.documents])
        bottoms = {"recall": self.sizes, "f1": (k + self.sizes) / 2}.get(kind, k)
        return (found, bottoms) if PROTOCOLS[self.protocol].micro else (found / bottoms, ones)

    def _dcg(self, hits: Hits, k: int) -> Array:
        return self._sum(hits, (hits.ranks < k) * hits.gains / np.log2(hits.ranks + 2))

    def _sum(self, hits: Hits, weights: Array) -> Array:
        return np.bincount(hits.documents, weights, len(self.ids))

    def ceiling(self) -> Self:
        """The scores if the run had returned just its matching phrases, the best first."""
        found = np.bincount(self.hits.documents, minlength=len(self.ids))
        return replace(self, hits=self.hits.best_first(), returned=found)

    def only(self, ids: Container[str]) -> Self:
        kept = np.array([id_ in ids for id_ in self.ids])
        if not kept.any():
            raise InputError("None of these documents has gold keyphrases.")
        return replace(
            self,
            ids=list(compress(self.ids, kept)),
            sizes=self.sizes[kept],
            returned=self.returned[kept],
            hits=self.hits.only(kept),
            ideal=self.ideal.only(kept),
            missing=[id_ for id_ in self.missing if id_ in ids],
            without_gold=[id_ for id_ in self.without_gold if id_ in ids],
        )

    def without_seen(self, seen: Set[str]) -> Self:
        if not (own := [id_ for id_ in self.ids if id_ in seen]):
            return self
        if len(own) == len(self.ids):
            raise InputError(
                "The model was trained on all of these documents. Score it on others, or cross-validate."
            )
        return replace(self.only({*self.ids, *self.without_gold} - seen), seen=own)

    def notices(self) -> list[str]:
        kinds = {
            "Documents that the run lacks, scored 0": self.missing,
            "Ids of the run that are not in the gold, ignored": self.unknown,
            "Documents with no gold phrase, left out": self.without_gold,
            "Documents that a model was trained on, left out for all runs": self.seen,
        }
        return [f"{kind}: {count_of(ids)}" for kind, ids in kinds.items() if ids]


def repeats(ids: Sequence[str]) -> list[str]:
    return [f"Repeated ids, of which the first counts: {count_of(ids)}"] if ids else []


def count_of(ids: Sequence[str]) -> str:
    return f"{len(ids):,} ({', '.join(ids[:3])}{', ...' if len(ids) > 3 else ''})"


# A document's number of predictions, and the rank and gain of each that matches.
Matched = tuple[int, tuple[tuple[int, int], ...]]


class Scorer:
    """Gold that is prepared once for any number of runs."""

    def __init__(
        self,
        documents: Iterable[Document],
        protocol: Protocol,
        present_only: bool = False,
        is_part: bool = False,
    ) -> None:
        """A part of a corpus may have no gold; `joined` checks that the whole has some."""
        self._protocol = protocol
        self._gold: dict[str, tuple[list[Words], list[int], Variants]] = {}
        self._without_gold = []
        for document in documents:
            text = document.text if present_only else None
            if gold := protocol.gold(document.keyphrases or (), text, document.variants):
                self._gold[document.id] = gold, self._gains(document, gold), document.variants
            else:
                self._without_gold.append(document.id)
        if not self._gold and not is_part:
            raise _no_gold(present_only)
        every = [
            (n, 0, gain) for n, (_, gains, _) in enumerate(self._gold.values()) for gain in gains
        ]
        self._ideal = Hits.of(every).best_first()

    def _gains(self, document: Document, gold: list[Words]) -> list[int]:
        """A gold phrase is worth its votes, and at least 1."""
        if not document.votes:
            return [1] * len(gold)
        votes = {phrase_key(phrase): count for phrase, count in document.votes.items()}
        counts = sorted(
            (votes.get(phrase_key(phrase), 1), phrase) for phrase in document.keyphrases or ()
        )
        by_form = {self._protocol.normalise(phrase): max(count, 1) for count, phrase in counts}
        return [by_form[form] for form in gold]

    def score(self, rankings: Mapping[str, Sequence[str]]) -> Evaluation:
        return score_together({"": self}, rankings.items())[""]

    def match(self, id_: str, phrases: Sequence[str]) -> Matched:
        if not (own := self._gold.get(id_)):
            return 0, ()
        gold, gains, variants = own
        predictions = self._protocol.forms(phrases, variants)
        credits = enumerate(self._protocol.credit(predictions, gold))
        return len(predictions), tuple([(rank, gains[n]) for rank, n in credits if n is not None])

    def evaluation(self, rankings: Mapping[str, Matched]) -> Evaluation:
        matched = [rankings.get(id_, (0, ())) for id_ in self._gold]
        returned = [count for count, _ in matched]
        hits = [(number, *hit) for number, (_, own) in enumerate(matched) for hit in own]
        return Evaluation(
            self._protocol.name,
            list(self._gold),
            np.bincount(self._ideal.documents),
            np.array(returned, int),
            Hits.of(hits),
            self._ideal,
            missing=[id_ for id_ in self._gold if id_ not in rankings],
            unknown=sorted(set(rankings).difference(self._gold, self._without_gold)),
            without_gold=self._without_gold,
        )


def score_together[K](
    scorers: Mapping[K, Scorer], rankings: Iterable[tuple[str, Sequence[str]]]
) -> dict[K, Evaluation]:
    """A document at a time, so that a run need not fit in memory, and a phrase is normalised once."""
    matched: dict[K, dict[str, Matched]] = {name: {} for name in scorers}
    for id_, phrases in rankings:
        for name, scorer in scorers.items():
            matched[name][id_] = scorer.match(id_, phrases)
    return {name: scorer.evaluation(matched[name]) for name, scorer in scorers.items()}


def joined(parts: Sequence[Evaluation], present_only: bool = False) -> Evaluation:
    """The evaluation of a corpus, from those of its parts in order."""
    if not any(part.ids for part in parts):
        raise _no_gold(present_only)
    sizes = [len(part.ids) for part in parts]
    return Evaluation(
        parts[0].protocol,
        # Every run and protocol lists the same ids, so they share one copy.
        [sys.intern(id_) for part in parts for id_ in part.ids],
        np.concatenate([part.sizes for part in parts]),
        np.concatenate([part.returned for part in parts]),
        Hits.joined([part.hits for part in parts], sizes),
        Hits.joined([part.ideal for part in parts], sizes),
        missing=[id_ for part in parts for id_ in part.missing],
        unknown=sorted(id_ for part in parts for id_ in part.unknown),
        without_gold=[id_ for part in parts for id_ in part.without_gold],
    )


def _no_gold(present_only: bool) -> InputError:
    where = " in its text" if present_only else ""
    return InputError(f"No document has gold keyphrases{where}.")


def check_overlap(evaluation: Evaluation) -> Evaluation:
    """A run of other documents is a mistake, and not a score of 0."""
    if len(evaluation.missing) == len(evaluation.ids):
        example = f'"{evaluation.unknown[0]}"' if evaluation.unknown else "none"
        raise InputError(
            f'The run shares no id with the gold (the gold has "{evaluation.ids[0]}"; the run has {example}).'
        )
    return evaluation
