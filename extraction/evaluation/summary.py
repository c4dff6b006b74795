"""Runs side by side: each score with its interval, and tested against a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from extraction.evaluation import statistics
from extraction.evaluation.metrics import CUTOFFS, Scored, metric_names, title
from extraction.evaluation.protocols import Protocol

LEVEL = 0.05
# A run's evaluations, by protocol.
Scores = Mapping[str, Scored]


class Column(NamedTuple):
    id: str
    heading: str
    protocol: str
    metric: str

    def text(self, value: float | None, sign: str = "") -> str:
        """R-Precision is a fraction and the rest are percentages, as the two papers print them."""
        if value is None:
            return "–"
        return f"{value:{sign}.4f}" if self.metric == "r_precision" else f"{100 * value:{sign}.1f}"

    def number(self, value: float | None) -> float | None:
        return None if value is None else float(self.text(value))


def columns_of(protocol: Protocol, cutoff: int) -> list[Column]:
    """Precision at the usual cut-offs, the rest at one, and the thesis's two R-Precisions."""
    precisions = [f"precision@{k}" for k in sorted({*CUTOFFS, cutoff})]
    metrics = dict.fromkeys(precisions + metric_names(protocol, [cutoff]))
    own = [Column(m, title(m), protocol.name, m) for m in metrics if m != "r_precision"]
    macro = [protocol.name] * ("r_precision" in metrics and not protocol.micro)
    ruled = [*macro, "exact", "approximate"]
    return own + [Column(name, f"R-Precision, {name}", name, "r_precision") for name in ruled]


def main_column(columns: Sequence[Column], cutoff: int) -> Column:
    by_id = {column.id: column for column in columns}
    return by_id.get(f"f1@{cutoff}") or by_id[f"precision@{cutoff}"]


class Contrast(Struct):
    """Against the baseline."""

    difference: float
    relative: float | None  # thesis equation 23
    wins: int
    ties: int
    losses: int
    p: float | None  # after Holm's correction among the column's runs


class Cell(Struct, omit_defaults=True):
    value: float | None
    interval: tuple[float, float] | None = None
    against: Contrast | None = None
    best: bool = False

    @property
    def mark(self) -> str:
        if self.against is None or self.against.p is None or self.against.p >= LEVEL:
            return ""
        return "↑" if self.against.difference > 0 else "↓"


class Row(NamedTuple):
    name: str
    cells: list[Cell]


@dataclass
class Summary:
    columns: list[Column]
    runs: Sequence[tuple[str, Scores]]
    baseline: int = 0  # its place among the runs
    test: str = "t"
    # Rows that put the runs in perspective. They are not tested, and cannot be the best.
    context: Sequence[tuple[str, Scores]] = field(default_factory=list)

    @cached_property
    def rows(self) -> list[Row]:
        fractions = [
            [own[c.protocol].fractions(c.metric) for _, own in self.runs] for c in self.columns
        ]
        cells = [self._cells(np.array(column)) for column in fractions]
        self._add_intervals(fractions, cells)
        return [Row(name, [column[n] for column in cells]) for n, (name, _) in enumerate(self.runs)]

    @cached_property
    def context_rows(self) -> list[Row]:
        return [
            Row(
                name,
                [
                    Cell(own[c.protocol].mean(c.metric) if c.protocol in own else None)
                    for c in self.columns
                ],
            )
            for name, own in self.context
        ]

    @property
    def documents(self) -> int:
        return len(self.runs[0][1][self.columns[0].protocol].ids)

    @property
    def method(self) -> str:
        if self.documents < statistics.MIN_DOCUMENTS:
            return (
                f"Intervals and tests need at least {statistics.MIN_DOCUMENTS} documents "
                f"with gold, and there are {self.documents}."
            )
        bootstrap = (
            f"Intervals are 95% bootstrap percentiles over {statistics.RESAMPLES:,} resamples."
        )
        tested = (
            f" ↑ and ↓ differ from {self.runs[self.baseline][0]} at p < {LEVEL}, by a two-sided "
            f"{statistics.TESTS[self.test][0]} with Holm's correction within each column."
        )
        few = [
            f" {column.heading} has fewer than {statistics.MIN_DOCUMENTS} documents, too few for either."
            for column, cell in zip(self.columns, self.rows[0].cells, strict=True)
            if cell.interval is None
        ]
        return "".join([bootstrap, tested * (len(self.runs) > 1), *few])

    def _cells(self, fractions: np.ndarray) -> list[Cell]:
        tops, bottoms = fractions[:, 0], fractions[:, 1]
        means = (tops.sum(axis=1) / bottoms.sum(axis=1)).tolist()
        cells = [Cell(mean, best=mean == max(means) > min(means)) for mean in means]
        others = [n for n in range(len(cells)) if n != self.baseline]
        # A document counts as it does in the average, so the test is of the difference that is shown.
        shares, values = tops / bottoms.mean(axis=1, keepdims=True), tops / bottoms
        p: list[float | None] = [None] * len(others)
        if others and tops.shape[1] >= statistics.MIN_DOCUMENTS:
            differences = (shares[others] - shares[self.baseline]).round(12)
            p = statistics.holm(statistics.TESTS[self.test][1](differences)).tolist()
        for n, own in zip(others, p, strict=True):
            signs = np.sign((values[n] - values[self.baseline]).round(12)).astype(int)
            wins, ties, losses = np.bincount(1 - signs, minlength=3).tolist()
            difference, base = means[n] - means[self.baseline], means[self.baseline]
            cells[n].against = Contrast(
                difference, difference / base if base else None, wins, ties, losses, own
            )
        return cells

    def _add_intervals(
        self, fractions: list[list[tuple[np.ndarray, np.ndarray]]], cells: list[list[Cell]]
    ) -> None:
        """Columns with the same documents share their resamples, which are the larger cost."""
        for size in {len(column[0][0]) for column in fractions}:
            if size >= statistics.MIN_DOCUMENTS:
                same = [n for n, column in enumerate(fractions) if len(column[0][0]) == size]
                stacked = np.array([pair for n in same for pair in fractions[n]])
                found = statistics.intervals(stacked[:, 0], stacked[:, 1]).tolist()
                for cell, (low, high) in zip(
                    (c for n in same for c in cells[n]), found, strict=True
                ):
                    cell.interval = low, high

    def shown_rows(self) -> list[tuple[str, list[tuple[str, Cell, str]]]]:
        """Each cell with its value and its interval as text."""
        return [(row.name, self._shown(row)) for row in self.rows]

    def shown_context(self) -> list[tuple[str, list[tuple[str, Cell, str]]]]:
        return [(row.name, self._shown(row)) for row in self.context_rows]

    def _shown(self, row: Row) -> list[tuple[str, Cell, str]]:
        return [
            (column.text(cell.value), cell, " to ".join(map(column.text, cell.interval or ())))
            for column, cell in zip(self.columns, row.cells, strict=True)
        ]

    def score_table(self) -> list[list[str]]:
        shown = self.shown_rows() + self.shown_context()
        rows = [[name, *(text + cell.mark for text, cell, _ in cells)] for name, cells in shown]
        return [["Method", *(column.heading for column in self.columns)], *rows]

    def contrast_table(self, column: Column) -> list[list[str]]:
        table = [
            [
                "Method",
                column.heading,
                "95% interval",
                "Difference",
                "Relative",
                "p",
                "Wins/ties/losses",
            ]
        ]
        for row in self.rows:
            value, cell, interval = self._shown(row)[self.columns.index(column)]
            rest = (
                _contrast_texts(cell.against, column) if cell.against else ["baseline", "", "", ""]
            )
            table.append([row.name, value + cell.mark, interval or "–", *rest])
        return table


def _contrast_texts(against: Contrast, column: Column) -> list[str]:
    p = "–" if against.p is None else "< 0.001" if against.p < 0.001 else f"{against.p:.3f}"
    relative = "–" if against.relative is None else f"{against.relative:+.1%}"
    return [
        column.text(against.difference, "+"),
        relative,
        p,
        f"{against.wins} / {against.ties} / {against.losses}",
    ]
