"""Precision, recall and F1 at k, and R-Precision.

For a document with R gold phrases and h(k) matches among its first k different predictions:

    precision@k = h(k) / k    recall@k = h(k) / R    f1@k = 2 h(k) / (k + R)    R-Precision = h(R) / R

A macro average is the mean of these fractions. A micro average sums their tops and their bottoms.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from extraction.corpus.document import Document
from extraction.errors import InputError
from extraction.evaluation.protocols import Protocol, Words

CUTOFFS = (1, 5, 10, 15)

# One document's metrics, each as the top and bottom of its fraction.
Tally = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    metrics: dict[str, float]
    tallies: dict[str, Tally]
    missing: list[str]  # documents that the run lacks; they score 0
    unknown: list[str]  # ids of the run that the gold lacks
    without_gold: list[str]  # documents with no gold phrase to find; they are left out

    def of(self, document_id: str, metric: str) -> float | None:
        if document_id not in self.tallies:
            return None
        top, bottom = self.tallies[document_id][metric]
        return top / bottom

    def notices(self) -> list[str]:
        kinds = {
            "Documents that the run lacks, scored 0": self.missing,
            "Ids of the run that are not in the gold, ignored": self.unknown,
            "Documents with no gold phrase, left out": self.without_gold,
        }
        return [f"{kind}: {count_of(ids)}" for kind, ids in kinds.items() if ids]


def count_of(ids: Sequence[str]) -> str:
    return f"{len(ids):,} ({', '.join(ids[:3])}{', ...' if len(ids) > 3 else ''})"


def score_run(
    documents: Iterable[Document],
    rankings: Mapping[str, Sequence[str]],
    protocol: Protocol,
    present_only: bool = False,
) -> Evaluation:
    tallies, without_gold = {}, []
    for document in documents:
        text = document.text if present_only else None
        if gold := protocol.gold(document.keyphrases or (), text, document.variants):
            ranking, limit = rankings.get(document.id, ()), max(len(gold), *CUTOFFS)
            predictions = list(protocol.distinct(ranking, limit, document.variants))
            tallies[document.id] = _tally(predictions, gold, protocol)
        else:
            without_gold.append(document.id)
    if not tallies:
        raise InputError(
            f"No document has gold keyphrases{' in its text' if present_only else ''}."
        )
    missing = [id_ for id_ in tallies if id_ not in rankings]
    if len(missing) == len(tallies):
        example = f'"{next(iter(rankings))}"' if rankings else "none"
        raise InputError(
            f'The run shares no id with the gold (the gold has "{missing[0]}"; the run has {example}).'
        )
    known = {*tallies, *without_gold}
    unknown = [id_ for id_ in rankings if id_ not in known]
    metrics = _average(list(tallies.values()), protocol.micro)
    return Evaluation(protocol.name, metrics, tallies, missing, unknown, without_gold)


def _tally(predictions: Sequence[Words], gold: Sequence[Words], protocol: Protocol) -> Tally:
    size = len(gold)
    # Matched anew at each cut-off, so that a phrase below it cannot take gold from one above.
    hits = {
        k: sum(match is not None for match in protocol.match(predictions[:k], gold))
        for k in {size, *CUTOFFS}
    }
    tally = {f"precision@{k}": (hits[k], k) for k in CUTOFFS}
    if not protocol.precision_only:
        tally |= {f"recall@{k}": (hits[k], size) for k in CUTOFFS}
        tally |= {f"f1@{k}": (2 * hits[k], k + size) for k in CUTOFFS}
        tally["r_precision"] = (hits[size], size)
    return tally


def _average(tallies: Sequence[Tally], micro: bool) -> dict[str, float]:
    def average(fractions: list[tuple[int, int]]) -> float:
        if micro:
            return sum(top for top, _ in fractions) / sum(bottom for _, bottom in fractions)
        return fmean(top / bottom for top, bottom in fractions)

    return {name: average([tally[name] for tally in tallies]) for name in tallies[0]}
