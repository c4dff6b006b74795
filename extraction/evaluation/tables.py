"""Rows of cells as aligned text, Markdown or LaTeX. Users' text stays text in each."""

import re
from collections.abc import Container, Sequence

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
