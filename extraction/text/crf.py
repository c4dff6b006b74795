"""Linear-chain conditional random fields, trained by CRFsuite and applied to whole batches.

A sentence is described by columns of symbols, one symbol a token, and each symbol has features that
bear on the labels of the tokens around it. CRFsuite's own tagger looks up every feature of every
token; here each distinct symbol is scored once, which gives the same labels several times faster.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, count
from pathlib import Path
from typing import Any

import numpy as np

from extraction.tables import Array

# A feature can bear on the token that has it and on two tokens to each side.
OFFSETS = (-2, -1, 0, 1, 2)

Columns = Sequence[Sequence[Hashable]]
Features = Callable[[Any], list[str]]


def neighbours(column: Sequence[str], lengths: Sequence[int]) -> tuple[list[str], list[str]]:
    """The symbol before each token and the one after it, with ^ and $ at a sentence's ends."""
    before, after = ["", *column][:-1], [*column, ""][1:]
    for stop, length in zip(accumulate(lengths), lengths, strict=True):
        before[stop - length], after[stop - 1] = "^", "$"
    return before, after


class Crf:
    def __init__(self, path: Path, features: Sequence[Features]) -> None:
        """`features` has one function for each column."""
        with np.load(path) as model:
            self._labels = model["labels"].astype(object)
            self._transitions = model["transitions"]
            names = model["features"].tobytes().decode().split("\n")
            # Row 0 stays zero, so that a symbol with no known feature still has a row to sum.
            self._weights = np.zeros((len(names) + 1, len(OFFSETS), len(self._labels)), np.float32)
            self._weights[1:].reshape(-1)[model["places"]] = model["weights"]
        rows = {name: row for row, name in enumerate(names, 1)}

        def known_rows(describe: Features) -> Callable[[Hashable], list[int]]:
            return lru_cache(1 << 15)(lambda s: [*filter(None, map(rows.get, describe(s)))] or [0])

        self._rows = [known_rows(describe) for describe in features]

    def label(self, columns: Columns, lengths: Sequence[int]) -> list[str]:
        """The best labels for sentences of the given lengths, laid end to end in the columns."""
        if not lengths:
            return []
        sizes = np.array(lengths)
        best = viterbi(self._emissions(columns, sizes), self._transitions, sizes)
        labels: list[str] = self._labels[best].tolist()
        return labels

    def _emissions(self, columns: Columns, sizes: Array) -> Array:
        # Sentences are spread apart, so that no feature reaches into the next one.
        reach = OFFSETS[-1]
        places = np.arange(sizes.sum()) + reach * np.repeat(np.arange(1, len(sizes) + 1), sizes)
        scores = np.zeros((len(places), len(self._labels)), np.float32)
        for column, rows_of in zip(columns, self._rows, strict=True):
            numbers: dict[Hashable, int] = defaultdict(count(1).__next__)
            symbols = np.zeros(places[-1] + 1 + reach, np.intp)
            symbols[places] = np.fromiter(map(numbers.__getitem__, column), np.intp, len(places))
            table = self._sum_weights([[0], *map(rows_of, numbers)])
            for slot, offset in enumerate(OFFSETS):
                if (weights := np.ascontiguousarray(table[:, slot])).any():
                    scores += weights.take(symbols[places + offset], axis=0)
        return scores

    def _sum_weights(self, rows: list[list[int]]) -> Array:
        counts = np.fromiter(map(len, rows), np.intp, len(rows))
        # Padded with row 0, which is zero.
        padded = np.zeros((len(rows), counts.max()), np.intp)
        padded[np.arange(counts.max()) < counts[:, None]] = [*chain.from_iterable(rows)]
        sums: Array = self._weights.take(padded[:, 0], axis=0)
        for nth in padded.T[1:]:
            sums += self._weights.take(nth, axis=0)
        return sums


def viterbi(emissions: Array, transitions: Array, sizes: Array) -> Array:
    """The best label of every token. All sentences advance together, longest first."""
    order = np.argsort(-sizes, kind="stable")
    firsts = (sizes.cumsum() - sizes)[order]
    running = np.searchsorted(-sizes[order], -np.arange(sizes.max()))

    best = [emissions[firsts].T.copy()]  # for each step: label x sentence
    for step, alive in enumerate(running[1:], 1):
        arrivals = best[-1][:, None, :alive] + transitions[:, :, None]
        best.append(arrivals.max(axis=0) + emissions[firsts[:alive] + step].T)

    labels, following = np.empty(len(emissions), np.intp), np.empty(0, np.intp)
    for step, scores in reversed(list(enumerate(best))):
        scores[:, : len(following)] += transitions[:, following]
        following = labels[firsts[: running[step]] + step] = scores.argmax(axis=0)
    return labels
