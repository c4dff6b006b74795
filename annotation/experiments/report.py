"""The two tables of a comparison: methods side by side, and a row for each document."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotation.corpora.queries import in_split, listed
from annotation.experiments import queries
from annotation.experiments.models import Comparison, Run
from extraction.errors import InputError
from extraction.evaluation.metrics import CUTOFFS, Evaluation
from extraction.evaluation.protocols import PROTOCOLS, Protocol

_NUMBER = re.compile(r"(\d+)", re.ASCII)


class Column(NamedTuple):
    id: str
    heading: str
    protocol: str
    metric: str


class Cell(NamedTuple):
    text: str
    best: bool


@dataclass
class Report:
    comparison: Comparison
    protocol: Protocol
    present_only: bool

    def __post_init__(self) -> None:
        self.runs: list[Run] = list(self.comparison.runs.all())
        self.sort_keys = {f"run{run.pk}": run for run in self.runs}
        self.scores: list[dict[str, Evaluation]] = []
        self.problem = ""
        chosen = self.protocol.name
        self.columns = [Column(f"p{k}", f"P@{k}", chosen, f"precision@{k}") for k in CUTOFFS]
        if not PROTOCOLS[chosen].precision_only:
            self.columns += [
                Column("r10", "R@10", chosen, "recall@10"),
                Column("f10", "F1@10", chosen, "f1@10"),
            ]
        self.protocol_columns = len(self.columns)
        self.columns += [
            Column(name, name, name, "r_precision") for name in ("exact", "approximate")
        ]
        if gold := self.comparison.gold_set:
            needed = {column.protocol for column in self.columns}
            try:
                self.scores = [
                    queries.evaluations(run, gold, self.comparison.split, needed, self.present_only)
                    for run in self.runs
                ]
            except InputError as error:
                self.problem = str(error)

    def summary(self) -> list[tuple[Run, list[Cell]]]:
        columns = [
            _cells([own[c.protocol].metrics[c.metric] for own in self.scores], c)
            for c in self.columns
        ]
        return [
            (run, list(cells))
            for run, cells in zip(self.runs, zip(*columns, strict=True), strict=True)
        ]

    def scored_documents(self) -> int:
        return len(self.scores[0][self.protocol.name].tallies)

    def notices(self) -> list[str]:
        """What every run shares is said once."""
        by_run = [own[self.protocol.name].notices() for own in self.scores]
        return [
            *dict.fromkeys(
                notice if all(notice in other for other in by_run) else f"{run.label}: {notice}"
                for run, own in zip(self.runs, by_run, strict=False)
                for notice in own
            )
        ]

    def column(self, id_: str) -> Column:
        by_id = {column.id: column for column in self.columns}
        return by_id.get(id_, by_id["exact"])

    def documents(self, column: Column, sort: str) -> list[dict[str, Any]]:
        """`sort` is "id", "title", "gold" or one of `sort_keys`, with "-" in front for descending."""
        rows = list(listed(in_split(self.comparison.corpus, self.comparison.split)))
        for row in rows if self.scores else ():
            row["values"] = [
                own[column.protocol].of(row["name"], column.metric) for own in self.scores
            ]
            tally = self.scores[0]["exact"].tallies.get(row["name"])
            row["gold"] = tally["r_precision"][1] if tally else 0
        by, descending = sort.removeprefix("-"), sort.startswith("-")
        rows.sort(key=lambda row: _natural(row["name"]), reverse=descending and by == "id")
        if by == "title":
            rows.sort(key=lambda row: row["heading"].casefold(), reverse=descending)
        elif by == "gold" and self.scores:
            rows.sort(key=lambda row: row["gold"], reverse=descending)
        elif by in self.sort_keys and self.scores:
            place = list(self.sort_keys).index(by)
            rows.sort(key=lambda row: row["values"][place] or 0, reverse=descending)
            rows.sort(key=lambda row: row["values"][place] is None)
        return rows

    def add_cells(self, rows: list[dict[str, Any]], column: Column) -> None:
        """Fill in the rows of one page: scores, or with no gold, each run's first phrases."""
        phrases = (
            {}
            if self.scores
            else queries.top_phrases(self.comparison, [row["pk"] for row in rows], 5)
        )
        for row in rows:
            if self.scores:
                row["cells"] = _cells(row["values"], column)
            else:
                row["cells"] = [
                    Cell(" · ".join(phrases.get((row["pk"], run.pk), ())), False)
                    for run in self.runs
                ]


def _cells(values: list[Any], column: Column) -> list[Cell]:
    """R-Precision is a fraction and the rest are percentages, as the two papers print them."""
    if None in values:
        return [Cell("–", False)] * len(values)
    return [
        Cell(
            f"{value:.4f}" if column.metric == "r_precision" else f"{100 * value:.1f}",
            value == max(values) > min(values),
        )
        for value in values
    ]


def _natural(name: str) -> list[str]:
    """Puts "9" before "10"."""
    return [
        part.zfill(30) if number % 2 else part for number, part in enumerate(_NUMBER.split(name))
    ]
