"""Why each run of a report misses gold: totals by cause, and the phrases behind a total."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from annotation.corpora.queries import listed
from annotation.experiments.report import Report
from annotation.experiments.scores import Missed
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.evaluation.verdicts import CAUSES


class Causes:
    def __init__(self, report: Report) -> None:
        assert report.scoring
        self._report = report
        # Under `word` no gold phrase is ever found or missed as a whole.
        self.protocol = (
            PROTOCOLS[DEFAULT_PROTOCOL] if report.protocol.precision_only else report.protocol
        )
        scored = set(report.evaluations[0][self.protocol.name].ids)
        by_run = report.scoring.misses(report.runs, self.protocol, report.cutoff)
        self._missed = {
            str(run.pk): [own for own in missed if own.document in scored]
            for run, missed in zip(report.runs, by_run, strict=True)
        }
        self.size = int(report.evaluations[0][self.protocol.name].sizes.sum())
        self.run = report.controls.pick("run", "Method", report.run_choices)
        self.cause = report.controls.pick("cause", "Cause", CAUSES, "boundaries")

    def totals(self) -> list[dict[str, Any]]:
        rows = []
        for key, name in self._report.run_choices.items():
            counts = Counter(own.miss.cause for own in self._missed[key])
            cells = [(cause, counts[cause], 100 * counts[cause] / self.size) for cause in CAUSES]
            found = self.size - counts.total()
            rows.append(
                {
                    "key": key,
                    "name": name,
                    "found": found,
                    "share": 100 * found / self.size,
                    "cells": cells,
                }
            )
        return rows

    def of_run(self) -> list[Missed]:
        return self._missed[self.run]

    def chosen(self) -> list[Missed]:
        return [own for own in self.of_run() if own.miss.cause == self.cause]

    def with_documents(self, missed: Sequence[Missed]) -> list[dict[str, Any]]:
        documents = self._report.comparison.corpus.documents.filter(
            name__in={m.document for m in missed}
        )
        rows = {row["name"]: row for row in listed(documents)}
        return [rows[own.document] | {"miss": own.miss} for own in missed]
