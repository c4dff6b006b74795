"""Rows of cells as aligned text, CSV, XLSX, Markdown or LaTeX. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Container, Iterable, Mapping, Sequence

from extraction.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_GREEK = "alpha beta gamma delta epsilon theta lambda mu sigma tau"
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"↑": r"$^\uparrow$", "↓": r"$^\downarrow$", "–": "--", "\n": " ", "\r": " "}
    # pdfLaTeX has no Greek in text, and runs are named after parameters.
    | {letter: f"$\\{name}$" for letter, name in zip("αβγδεθλμστ", _GREEK.split(), strict=True)}
)


def as_text(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """The first `left` columns are aligned left, and the rest right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join(
        "  ".join(
            cell.ljust(widths[i]) if i < left else cell.rjust(widths[i])
            for i, cell in enumerate(row)
        )
        + "\n"
        for row in rows
    )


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


def as_xlsx(sheets: Mapping[str, Iterable[Sequence[object]]]) -> bytes:
    """Each sheet's first row is its header."""
    from xlsxwriter import Workbook

    out = io.BytesIO()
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
    return out.getvalue()


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(rows: Sequence[Sequence[str]]) -> str:
    header, *body = ([*map(markdown_text, row)] for row in rows)
    return "".join(
        f"| {' | '.join(row)} |\n" for row in (header, ["---"] + ["--:"] * (len(header) - 1), *body)
    )


def as_latex(
    rows: Sequence[Sequence[str]],
    caption: str,
    bold: Container[tuple[int, int]] = (),
    rule_after: int = 0,
) -> str:
    """A booktabs table whose first row is its header. It shrinks if it is wider than the page."""

    def line(r: int) -> str:
        cells = [cell.translate(_LATEX) for cell in rows[r]]
        cells = [rf"\textbf{{{cell}}}" if (r, c) in bold else cell for c, cell in enumerate(cells)]
        return (
            " & ".join(cells)
            + r" \\"
            + "\n\\midrule" * (r in {0, rule_after} and r + 1 < len(rows))
        )

    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption.translate(_LATEX)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
        r"\toprule",
        *map(line, range(len(rows))),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
