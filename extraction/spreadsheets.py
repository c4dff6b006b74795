"""Rows as CSV or XLSX. Users' text stays text in both."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from tempfile import TemporaryFile

from extraction.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
Sheets = Mapping[str, Iterable[Sequence[object]]]


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )
    return out.getvalue()


def as_xlsx(sheets: Sheets) -> bytes:
    return b"".join(xlsx_parts(sheets))


def xlsx_parts(sheets: Sheets) -> Iterator[bytes]:
    """Each sheet's first row is its header."""
    from xlsxwriter import Workbook

    out = TemporaryFile()  # noqa: SIM115
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with Workbook(out, options) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, 0, 36)
            # Even with that option, `write` takes "{=...}" for a formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            for number, row in enumerate(rows):
                if sheet.write_row(number, 0, row, None if number else bold):
                    raise InputError(
                        f"Row {number + 1:,} does not fit in XLSX, which holds 32,767 characters "
                        "a cell and 1,048,576 rows. Choose CSV or JSONL."
                    )
    with out:
        out.seek(0)
        yield from iter(partial(out.read, 1 << 16), b"")
