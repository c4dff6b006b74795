"""A report's row for each document."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotation.caching import cached
from annotation.corpora.models import Document
from annotation.corpora.queries import heading, in_split, listed, size_of
from annotation.experiments import queries
from annotation.experiments.report import Report

_NUMBER = re.compile(r"(\d+)", re.ASCII)
Row = dict[str, Any]


class Listed(NamedTuple):
    pk: int
    name: str


def sorted_documents(report: Report, sort: str) -> list[Listed]:
    """`sort` is "id", "title", "gold" or a run's key, with "-" in front for descending."""
    by, descending = sort.removeprefix("-"), sort.startswith("-")
    corpus, split = report.comparison.corpus, report.split
    documents = in_split(corpus, split)

    def by_id() -> list[Listed]:
        rows = map(Listed._make, documents.values_list("pk", "name"))
        return sorted(rows, key=lambda row: _natural(row.name))

    rows = cached(by_id, "documents by id", corpus, split, size_of(corpus, split))
    if by == "id" and descending:
        return rows[::-1]
    if by == "title":
        titles = dict(documents.values_list("pk", heading()))
        return sorted(rows, key=lambda row: titles[row.pk].casefold(), reverse=descending)
    if report.columns and (by == "gold" or by in report.run_choices):
        keys = _sizes(report) if by == "gold" else _values(report)[[*report.run_choices].index(by)]
        rows = sorted(rows, key=lambda row: keys.get(row.name, 0), reverse=descending)
        rows.sort(key=lambda row: row.name not in keys)
    return rows


def rows_of(report: Report, documents: Sequence[Listed]) -> list[Row]:
    """The rows of one page: with scores, or else with each run's first phrases."""
    keys = [document.pk for document in documents]
    headings = {row["pk"]: row for row in listed(Document.objects.filter(pk__in=keys))}
    values, sizes = (_values(report), _sizes(report)) if report.columns else ([], {})
    phrases = [] if report.columns else [queries.phrases_of(run, keys, 5) for run in report.runs]
    rows = []
    for key, name in documents:
        scores = [by_id.get(name) for by_id in values]
        known = [score for score in scores if score is not None]
        cells = [(report.column.text(v), known and v == max(known) > min(known)) for v in scores]
        cells += [(" · ".join(run.get(name, [])), False) for run in phrases]
        rows.append(headings[key] | {"gold": sizes.get(name, 0), "values": scores, "cells": cells})
    return rows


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
