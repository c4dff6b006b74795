"""A report's row for each document."""

import re
from collections.abc import Sequence
from typing import Any

from annotation.corpora.models import Document
from annotation.corpora.queries import in_split, listed
from annotation.experiments import queries
from annotation.experiments.report import Report

_NUMBER = re.compile(r"(\d+)", re.ASCII)
Row = dict[str, Any]


def sorted_rows(report: Report, sort: str) -> list[Row]:
    """`sort` is "id", "title", "gold" or a run's key, with "-" in front for descending."""
    by, descending = sort.removeprefix("-"), sort.startswith("-")
    documents = in_split(report.comparison.corpus, report.split)
    rows: list[Any] = [*(listed(documents) if by == "title" else documents.values("pk", "name"))]
    rows.sort(key=lambda row: _natural(row["name"]), reverse=descending and by == "id")
    if by == "title":
        rows.sort(key=lambda row: row["heading"].casefold(), reverse=descending)
    elif report.columns and (by == "gold" or by in report.run_choices):
        keys = _sizes(report) if by == "gold" else _values(report)[[*report.run_choices].index(by)]
        rows.sort(key=lambda row: keys.get(row["name"], 0), reverse=descending)
        rows.sort(key=lambda row: row["name"] not in keys)
    return rows


def fill(report: Report, rows: Sequence[Row]) -> None:
    """Complete the rows of one page: with scores, or else with each run's first phrases."""
    keys = [row["pk"] for row in rows]
    headings = {row["pk"]: row for row in listed(Document.objects.filter(pk__in=keys))}
    values, sizes = (_values(report), _sizes(report)) if report.columns else ([], {})
    phrases = [] if report.columns else [queries.phrases_of(run, keys, 5) for run in report.runs]
    for row in rows:
        own = [by_id.get(row["name"]) for by_id in values]
        known = [value for value in own if value is not None]
        row |= headings[row["pk"]] | {"gold": sizes.get(row["name"], 0), "values": own}
        row["cells"] = [
            (report.column.text(v), known and v == max(known) > min(known)) for v in own
        ]
        row["cells"] += [(" · ".join(run.get(row["name"], [])), False) for run in phrases]


def _values(report: Report) -> list[dict[str, float]]:
    scores = (own[report.column.protocol] for own in report.scores)
    return [dict(zip(s.ids, s.values(report.column.metric).tolist(), strict=True)) for s in scores]


def _sizes(report: Report) -> dict[str, float]:
    own = report.evaluations[0][report.protocol.name] if report.evaluations else None
    return dict(zip(own.ids, own.sizes.tolist(), strict=True)) if own else {}


def _natural(name: str) -> list[str]:
    """Puts "9" before "10"."""
    return [
        part.zfill(30) if number % 2 else part for number, part in enumerate(_NUMBER.split(name))
    ]
