"""A summary as a file, with the protocol, parameters and versions that it rests on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from extraction.evaluation import tables
from extraction.evaluation.summary import Column, Summary
from extraction.spreadsheets import as_csv, as_xlsx


@dataclass
class Export:
    summary: Summary
    column: Column  # the one whose tests are printed in full
    facts: Mapping[str, object]  # protocol, gold and the like
    made: Sequence[Mapping[str, Any]]  # each run's parameters and versions, where they are known

    @property
    def setting(self) -> str:
        facts = {**self.facts, "documents": f"{self.summary.documents:,}"}
        return " ".join(f"{name.capitalize()}: {value}." for name, value in facts.items())

    @property
    def caption(self) -> str:
        return f"{self.setting} Scores other than R-Precision are percentages."

    def notes(self) -> list[str]:
        return [
            f"{row.name}: {_settings(own)}"
            for row, own in zip(self.summary.rows, self.made, strict=True)
        ]

    def text(self) -> bytes:
        scores, contrasts = self._narrow_scores(), self.summary.contrast_table(self.column)
        return "\n".join(
            [self.caption, *map(tables.as_text, (scores, contrasts)), self.summary.method, ""]
        ).encode()

    def markdown(self) -> bytes:
        scores, contrasts = self.summary.score_table(), self.summary.contrast_table(self.column)
        caption, method, *notes = map(
            tables.markdown_text, [self.caption, self.summary.method, *self.notes()]
        )
        parts = [
            caption + "\n",
            tables.as_markdown(scores),
            tables.as_markdown(contrasts),
            method + "\n",
        ]
        return "\n".join([*parts, *(f"- {note}" for note in notes), ""]).encode()

    def latex(self) -> bytes:
        summary = self.summary
        best = {
            (r, c)
            for r, row in enumerate(summary.rows, 1)
            for c, cell in enumerate(row.cells, 1)
            if cell.best
        }
        scores = self._narrow_scores()
        parts = [
            "% Needs \\usepackage{booktabs,graphicx}.\n",
            *(f"% {' '.join(note.split())}\n" for note in self.notes()),
            tables.as_latex(scores, f"{self.caption} {summary.method}", best, len(summary.rows)),
            tables.as_latex(summary.contrast_table(self.column), summary.method),
        ]
        return "".join(parts).encode()

    def csv(self) -> bytes:
        return as_csv(self._records()).encode()

    def xlsx(self) -> bytes:
        summary = self.summary
        wide: list[list[object]] = [["Method", *(column.heading for column in summary.columns)]]
        wide += [
            [row.name, *(cell.value for cell in row.cells)]
            for row in summary.rows + summary.context_rows
        ]
        about = [
            ["About"],
            *([line] for line in (self.setting, summary.method, *self.notes())),
        ]
        return as_xlsx({"Scores": wide, "Tests": self._records(), "About": about})

    def json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self.data())) + b"\n"

    def data(self) -> list[dict[str, Any]]:
        summary, rows = self.summary, []
        ids = [
            column.id if column.metric != "r_precision" else f"r_precision_{column.id}"
            for column in summary.columns
        ]
        made = [*self.made, *[{"context": True}] * len(summary.context)]
        named = zip(
            summary.rows + summary.context_rows,
            [*summary.runs, *summary.context],
            made,
            strict=True,
        )
        for row, (_, scores), own in named:
            cells = dict(zip(ids, row.cells, strict=True))
            metrics = scores[summary.columns[0].protocol].metrics | {
                id_: c.value for id_, c in cells.items()
            }
            rows.append(
                {
                    "run": row.name,
                    "metrics": metrics,
                    **self.facts,
                    "documents": summary.documents,
                    **own,
                }
                | {"baseline": summary.rows[summary.baseline].name, "test": summary.test}
                | {"statistics": msgspec.to_builtins(cells)}
            )
        return rows

    def _narrow_scores(self) -> list[list[str]]:
        header, *rows = self.summary.score_table()
        return [[heading.replace("R-Precision,", "R-P") for heading in header], *rows]

    def _records(self) -> Iterator[list[object]]:
        """One row for each run and metric, which is the shape that statistics programs take."""
        summary, facts = self.summary, {k: v for k, v in self.facts.items() if k != "protocol"}
        contrast = ["difference", "relative", "wins", "ties", "losses", "p"]
        yield [
            "run",
            "protocol",
            "metric",
            "value",
            "low",
            "high",
            *contrast,
            "baseline",
            "test",
            *facts,
            "documents",
            "settings",
        ]
        shared = [
            summary.rows[summary.baseline].name,
            summary.test,
            *facts.values(),
            summary.documents,
        ]
        settings = [*map(_settings, self.made), *["context"] * len(summary.context)]
        for row, own in zip(summary.rows + summary.context_rows, settings, strict=True):
            for column, cell in zip(summary.columns, row.cells, strict=True):
                tested = [getattr(cell.against, name, None) for name in contrast]
                yield [
                    row.name,
                    column.protocol,
                    column.metric,
                    cell.value,
                    *(cell.interval or [None] * 2),
                    *tested,
                    *shared,
                    own,
                ]


def _settings(made: Mapping[str, Any]) -> str:
    parameters = [f"{name}={value}" for name, value in made.get("parameters", {}).items()]
    versions = [f"{name} {version}" for name, version in made.get("versions", {}).items()]
    return ", ".join(parameters + versions) or "parameters not known"


# By name: the file's suffix, and what writes it.
FORMATS: dict[str, tuple[str, Callable[[Export], bytes]]] = {
    "table": ("txt", Export.text),
    "latex": ("tex", Export.latex),
    "csv": ("csv", Export.csv),
    "xlsx": ("xlsx", Export.xlsx),
    "markdown": ("md", Export.markdown),
    "json": ("json", Export.json),
}
