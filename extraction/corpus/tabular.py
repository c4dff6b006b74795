"""CSV, TSV and spreadsheets: rows under a header, which is found by the column names that we know."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, time
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from extraction.corpus.columns import KNOWN, Columns, column_key
from extraction.corpus.document import MAX_CHARACTERS, Document, identifier
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, each, fail
from extraction.errors import InputError

SEPARATED = (".csv", ".tsv", ".tab")
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
# A title and notes above the header take no more rows than this.
_PREAMBLE = 30
_SEPARATORS = "\t,;|"
_LONGEST_NAME = 60
_FORMULA_GUARD = re.compile(r"'[=+\-@\t\r]")
# Excel's "Unicode text" is a .txt file: cells between tabs, one of which names the text or the title.
_TEXT_TABLE = re.compile(
    r'(?im)^(?=.*\t.*\n.*\t)(?:[^\t\n]{0,60}\t)*"?(?:text|abstract|title|body)"?(?:\t|\r?$)'
)

csv.field_size_limit(2 * MAX_CHARACTERS)
Rows = Iterator[tuple[int, list[str]]]


class Table(NamedTuple):
    header: list[str]
    rows: Rows  # each with its number; none is empty or short

    def column(self, names: Iterable[str]) -> int | None:
        """The place of the first of these names that the header has."""
        own = [*map(column_key, self.header)]
        return next((own.index(name) for name in names if name in own), None)


def records(shelf: Shelf) -> Iterator[Record]:
    return each(
        shelf.take_all(*SEPARATED, *SPREADSHEETS, starting=_TEXT_TABLE), partial(_records, shelf)
    )


def _records(shelf: Shelf, file: File) -> Iterator[Record]:
    header, rows = read_table(
        file, known := KNOWN | {*map(column_key, shelf.options.columns.values())} - {""}
    )

    def values(name: str) -> Iterator[str]:
        return (row[header.index(name)] for _, row in read_table(file, known).rows)

    columns, is_empty = Columns(header, file, shelf, values), True
    if not {"text", "title"} & columns.roles.keys():
        raise InputError(f"no column holds a text or a title (it has: {', '.join(header)[:200]})")

    def read(row: list[str]) -> Document:
        if any(map(str.strip, row[len(header) :])):
            fail(
                "it has more cells than the header; a cell that holds the separator needs quotation marks"
            )
        return columns.document(dict(zip(header, row, strict=False)))

    for number, row in rows:
        is_empty = False
        if row[: len(header)] != header:  # it comes again where exports were joined
            yield Record(f"{file.path}, row {number}", partial(read, row))
    if is_empty:
        raise InputError("it has a header and no rows")


def read_table(file: File, known: Collection[str]) -> Table:
    """`known` are keys of column names."""
    rows = _sheet_rows(file, known) if file.suffix in SPREADSHEETS else _text_rows(file, known)
    filled = ((number, row) for number, row in rows if any(map(str.strip, row)))
    if not (first := [*islice(filled, _PREAMBLE)]):
        raise InputError(f"{file.path.name} is empty")
    start = _header_among([row for _, row in first], known)
    names = [name.strip() for name in first[start][1]]
    if not any(_fitness(names, known)) and max(map(len, names)) > _LONGEST_NAME:  # no header
        names, start = [""] * len(names), -1
    header = [
        name if name and name not in names[:n] else f"{name or 'column'} {n + 1}"
        for n, name in enumerate(names)
    ]
    body = chain(first[start + 1 :], filled)
    return Table(header, ((n, row + [""] * (len(header) - len(row))) for n, row in body))


def _header_among(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    return max(range(len(rows)), key=lambda number: _fitness(rows[number], known))


def _fitness(row: Sequence[str], known: Collection[str]) -> tuple[int, bool]:
    """As a header: the names that we know, and whether it is several short names at all."""
    names = [cell for cell in row if cell.strip()]
    is_short = all(len(name) <= _LONGEST_NAME for name in names)
    return len({*map(column_key, names)}.intersection(known)) * is_short, is_short and len(
        names
    ) > 1


def _text_rows(file: File, known: Collection[str]) -> Rows:
    lines = file.lines()
    first = [*islice(lines, _PREAMBLE)] or [""]
    # Cells of prose and lists of phrases are full of commas and semicolons; the header is not.
    split = [re.split(f"[{_SEPARATORS}]", line) for line in first]
    header = _header_among(split, known)
    header *= _fitness(split[header], known)[0] > 0 or not any(
        '"' in line for line in first[:header]
    )
    separator = max(_SEPARATORS, key=re.sub('"[^"]*"', "", first[header]).count)
    spaced = separator != "\t"
    reader = csv.reader(
        chain(first[header:], lines), delimiter=separator, skipinitialspace=spaced, strict=spaced
    )
    try:
        for row in reader:
            yield (
                header + reader.line_num,
                [cell[1:] if _FORMULA_GUARD.match(cell) else cell for cell in row],
            )
    except csv.Error as error:
        place = f"{file.path.name}, line {header + reader.line_num}"
        raise InputError(
            f"{place} and the rest cannot be read; check its quotation marks ({error})"
        ) from error


def _sheet_rows(file: File, known: Collection[str]) -> Rows:
    """Of the sheet that has the best header."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    def rows(sheet: str) -> Rows:
        own = book.get_sheet_by_name(sheet, load_merged_cells=False)
        return (
            enumerate(([*map(_cell_text, row)] for row in own.iter_rows()), 1)
            if own.end
            else iter(())
        )

    def fitness(sheet: str) -> tuple[int, bool]:
        return max(
            (_fitness(row, known) for _, row in islice(rows(sheet), _PREAMBLE)), default=(-1, False)
        )

    try:
        book = CalamineWorkbook.from_filelike(file.package())
        names = book.sheet_names
        return rows(names[0] if len(names) == 1 else max(names, key=fitness))
    except PasswordError as error:
        raise InputError(f"{file.path.name} is encrypted; save it without a password") from error
    except (CalamineError, ValueError) as error:
        raise InputError(f"{file.path.name} is no readable spreadsheet ({error})") from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell if isinstance(cell, str) else identifier(cell)
