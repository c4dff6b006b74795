"""What a view is made of. Pages, CSV and REST all show these same blocks."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from annotation.charts import Chart
from annotation.explore.slices import Conditions, Slice
from extraction.exploration.collection import Finding
from extraction.methods.base import Graph


class Cell(NamedTuple):
    value: object
    opens: Conditions | None = None  # the documents behind it
    view: str = "passages"

    @property
    def query(self) -> str:
        return urlencode(self.opens or {})


class Cloud(NamedTuple):
    """Phrases with their counts, in one cell."""

    findings: Sequence[tuple[str, Cell]]

    @property
    def value(self) -> str:
        return "; ".join(f"{phrase} ({own.value})" for phrase, own in self.findings)


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | Cloud]]
    note: str = ""

    @property
    def is_wide(self) -> bool:
        return any(isinstance(cell, Cloud) for row in self.rows[:1] for cell in row)


class Network(NamedTuple):
    title: str
    graph: Graph
    data: dict[str, Any]  # as the browser takes it


Block = Table | Chart | Network


def counted(part: Slice) -> Cell:
    return Cell(part.size, part.conditions)


def phrase_cell(finding: Finding, part: Slice) -> Cell:
    return Cell(finding.phrase, {**part.conditions, "phrase": finding.key}, "time")


def with_phrase(count: int, key: str, part: Slice) -> Cell:
    return Cell(
        count, {**part.conditions, "also" if "phrase" in part.conditions else "phrase": key}
    )


def cloud(findings: Iterable[Finding], part: Slice) -> Cloud:
    return Cloud([(own.phrase, with_phrase(own.documents, own.key, part)) for own in findings])


def rows_of(block: Table | Chart) -> list[list[Any]]:
    if isinstance(block, Chart):
        return [[*row] for row in block.rows]
    return [[cell.value for cell in row] for row in block.rows]
