"""A method over a grid of parameters: chosen on one split, and reported on another."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import msgspec
import numpy as np
from django.db import transaction

from annotation.accounts.models import User
from annotation.charts import Chart
from annotation.experiments.models import Sweep, SweepScore
from annotation.experiments.queries import same_method
from annotation.experiments.services import key_ranges
from annotation.gold.models import GoldSet
from annotation.gold.queries import labelled
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.errors import InputError
from extraction.evaluation.metrics import Measured, Scorer, metric_names, title
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.summary import Column, Summary
from extraction.methods.registry import configure, full_label, versions
from extraction.pipeline import rank_documents

MAX_SETTINGS = 150


def start_sweep(
    gold: GoldSet,
    method: str,
    values: Mapping[str, Sequence[object]],
    protocol: str,
    metric: str,
    owner: User,
) -> Job:
    """A parameter with one value is fixed, and one with several is an axis."""
    axes = [[name, list(own)] for name, own in values.items() if len(own) > 1]
    if not 1 <= len(axes) <= 2:
        raise InputError(
            "Give several values, with commas between them, for one or two parameters."
        )
    if (size := np.prod([len(own) for own in values.values()])) > MAX_SETTINGS:
        raise InputError(f"That makes {size:,} settings; the limit is {MAX_SETTINGS}.")
    if metric not in metric_names(PROTOCOLS[protocol]):
        raise InputError(f'The protocol "{protocol}" has no {metric}.')
    documents = gold.corpus.documents.filter(gold_entries__in=gold.entries.exclude(keyphrases=[]))
    splits = set(documents.values_list("split", flat=True))
    if (
        not (choose_on := next((s for s in ("validation", "train") if s in splits), None))
        or "test" not in splits
    ):
        raise InputError("A sweep needs gold in a test split, and in a validation or train split.")
    grid = [
        configure(method, dict(zip(values, own, strict=True))) for own in product(*values.values())
    ]
    methods = [*grid, configure(method)]
    settings = [
        {"parameters": msgspec.structs.asdict(m), "versions": versions(m), "label": full_label(m)}
        for m in methods
    ]
    chunks = key_ranges(documents.filter(split__in=[choose_on, "test"]), len(methods))
    with transaction.atomic():
        job = jobs.start(
            SweepHandler, f"Sweep {methods[-1].label()} on “{gold.corpus}”", owner, {}, chunks
        )
        gold.corpus.sweeps.create(
            job=job,
            gold_set=gold,
            method=method,
            axes=axes,
            settings=settings,
            protocol=protocol,
            metric=metric,
            choose_on=choose_on,
        )
    return job


class SweepHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        sweep = self._sweep()
        rows = sweep.corpus.documents.filter(
            pk__range=chunk.payload, split__in=[sweep.choose_on, "test"]
        )
        protocol = PROTOCOLS[sweep.protocol]
        if not (
            documents := [
                d for d in labelled(sweep.gold_set, rows) if protocol.gold(d.keyphrases or ())
            ]
        ):
            return
        methods = [same_method(sweep.method, **setting) for setting in sweep.settings]
        ranked, scorer = dict(rank_documents(documents, methods)), Scorer(documents, protocol)
        fractions = [
            scorer.score(
                {id_: [p.text for p in own[n].keyphrases] for id_, own in ranked.items()}
            ).fractions(sweep.metric)
            for n in range(len(methods))
        ]
        keys, by_document = (
            dict(rows.values_list("name", "pk")),
            np.transpose(fractions, (2, 1, 0)).tolist(),
        )
        scores = [
            SweepScore(sweep=sweep, document_id=keys[document.id], fractions=own)
            for document, own in zip(documents, by_document, strict=True)
        ]
        with transaction.atomic():
            self.ensure_active()
            SweepScore.objects.bulk_create(scores, ignore_conflicts=True)

    def finish(self) -> None:
        sweep = self._sweep()
        sweep.finished = True
        sweep.save()
        self.set_result(
            url=sweep.get_absolute_url(),
            summary=f"Tried {len(sweep.settings) - 1} settings.",
            sweep=sweep.pk,
        )

    def discard(self) -> None:
        Sweep.objects.filter(job=self.job).delete()

    def _sweep(self) -> Sweep:
        if sweep := Sweep.objects.filter(job=self.job).first():
            return sweep
        raise InputError("The corpus was deleted.")


class Outcome:
    """Only the chosen setting and the defaults are scored on test, so nobody is tempted to choose there."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.column = Column(sweep.metric, title(sweep.metric), sweep.protocol, sweep.metric)
        self.tried = self._measured(sweep.choose_on)
        self.means = [own.mean(sweep.metric) for own in self.tried]
        self._best = int(np.argmax(self.means[:-1]))
        self.chosen: dict[str, Any] = sweep.settings[self._best]
        self.chosen_score, self.default_score = (
            self.column.text(self.means[n]) for n in (self._best, -1)
        )

    def chart(self) -> Chart:
        (name, values), *second = self.sweep.axes
        grid = np.reshape([*map(self.column.number, self.means[:-1])], (len(values), -1)).tolist()
        rows = [[str(value), *own] for value, own in zip(values, grid, strict=True)]
        heading = f"{self.column.heading} on {self.sweep.choose_on}, {self.sweep.protocol}"
        if second:
            return Chart("heat", heading, [name, *map(str, second[0][1])], rows, second[0][0])
        numeric = all(
            isinstance(value, int | float) and not isinstance(value, bool) for value in values
        )
        rows = (
            sorted([value, *own] for value, own in zip(values, grid, strict=True))
            if numeric
            else rows
        )
        return Chart(
            "lines" if numeric else "bars",
            heading,
            [name, self.column.heading],
            rows,
            self.column.heading,
        )

    @cached_property
    def on_test(self) -> Summary:
        test, protocol = self._measured("test"), self.sweep.protocol
        runs = [
            ("The defaults", {protocol: test[-1]}),
            (self.chosen["label"], {protocol: test[self._best]}),
        ]
        return Summary([self.column], runs)

    def contrasts(self) -> list[list[str]]:
        return self.on_test.contrast_table(self.column)

    def _measured(self, split: str) -> list[Measured]:
        rows = self.sweep.scores.filter(document__split=split).order_by("document_id")
        ids, fractions = zip(*rows.values_list("document__name", "fractions"), strict=True)
        return [Measured([*ids], *own) for own in np.transpose(fractions, (2, 1, 0))]
