"""CSV, TSV and spreadsheets as rows under a header, which is found by the column names that we know."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import chain, islice
from typing import NamedTuple

from extraction.corpus.document import MAX_CHARACTERS
from extraction.corpus.files import File
from extraction.corpus.jsonl import identifier
from extraction.errors import InputError

SEPARATED = (".csv", ".tsv", ".tab")
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
# A title and notes above the header take no more rows than this.
_PREAMBLE = 30
_SEPARATORS = "\t,;|"

csv.field_size_limit(2 * MAX_CHARACTERS)


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[tuple[int, list[str]]]  # each with its number; none is empty or short

    def column(self, names: Iterable[str]) -> int | None:
        """The place of the first of these names that the header has."""
        own = [*map(column_key, self.header)]
        return next((own.index(name) for name in names if name in own), None)


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def read_table(file: File, known: Collection[str]) -> Table:
    """`known` are keys of column names."""
    rows = _sheet_rows(file) if file.suffix in SPREADSHEETS else _text_rows(file, known)
    filled = ((number, row) for number, row in rows if any(map(str.strip, row)))
    if not (first := [*islice(filled, _PREAMBLE)]):
        raise InputError(f"{file.path.name} is empty")
    start = _header_among([row for _, row in first], known)
    header = [name.strip() for name in first[start][1]]
    body = chain(first[start + 1 :], filled)
    return Table(header, ((n, row + [""] * (len(header) - len(row))) for n, row in body))


def _header_among(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    named = [len({column_key(cell) for cell in row}.intersection(known)) for row in rows]
    return named.index(max(named))


def _text_rows(file: File, known: Collection[str]) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(file.text())
    first = [*islice(lines, _PREAMBLE)] or [""]
    # Cells of prose and lists of phrases are full of commas and semicolons; the header is not.
    header = _header_among([re.split(f"[{_SEPARATORS}]", line) for line in first], known)
    separator = max(_SEPARATORS, key=first[header].count)
    reader = csv.reader(chain(first[header:], lines), delimiter=separator, skipinitialspace=True)
    try:
        yield from ((header + reader.line_num, row) for row in reader)
    except csv.Error as error:
        raise InputError(f"{file.path.name}, line {header + reader.line_num}: {error}") from error


def _sheet_rows(file: File) -> Iterator[tuple[int, list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with file.open() as stream:
            rows = CalamineWorkbook.from_filelike(stream).get_sheet_by_index(0).to_python(False)
    except CalamineError as error:
        raise InputError(f"{file.path.name} is no readable spreadsheet ({error})") from error
    return enumerate(([*map(_cell_text, row)] for row in rows), 1)


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell if isinstance(cell, str) else identifier(cell)
