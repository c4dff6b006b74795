"""A report's charts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from annotation.charts import Chart
from annotation.experiments.report import Report
from extraction.errors import InputError
from extraction.evaluation.metrics import Scored
from extraction.evaluation.protocols import PROTOCOLS

# More points than this are a blot, and make the page slow.
MAX_POINTS = 3000


def charts(report: Report) -> Iterator[Chart]:
    if report.evaluations:
        own = [scores[report.protocol.name] for scores in report.evaluations]
        for kind in ["precision"] if report.protocol.precision_only else ["precision", "recall"]:
            yield against_k(kind, report.protocol.name, report.names, own, max(report.cutoff, 20))
    yield _intervals(report)
    if len(report.runs) > 1:
        yield _scatter(report)
    yield from _by_threshold(report)


def against_k(
    kind: str, protocol: str, names: Sequence[str], scores: Sequence[Scored], last: int
) -> Chart:
    rows = [
        [k, *(round(100 * own.mean(f"{kind}@{k}"), 1) for own in scores)]
        for k in range(1, last + 1)
    ]
    title = kind.capitalize()
    return Chart("lines", f"{title} against k, {protocol}", ["k", *names], rows, f"{title}, %")


def _intervals(report: Report) -> Chart:
    column, place = report.column, report.columns.index(report.column)
    cells = [(row.name, row.cells[place]) for row in report.summary.rows]
    rows = [
        [name, *map(column.number, (cell.value, *(cell.interval or (None, None))))]
        for name, cell in cells
    ]
    header = ["Method", column.heading, "Low", "High"]
    return Chart("intervals", f"{column.heading} with 95% intervals", header, rows, column.heading)


def _scatter(report: Report) -> Chart:
    column, keys = report.column, [*report.run_choices]
    others = {key: name for key, name in report.run_choices.items() if key != keys[report.baseline]}
    pair = report.baseline, keys.index(report.controls.pick("against", "Against", others))
    x, y = (report.scores[n][column.protocol] for n in pair)
    points = [*zip(x.ids, x.values(column.metric), y.values(column.metric), strict=True)]
    step = -(-len(points) // MAX_POINTS)
    rows = [[id_, column.number(a), column.number(b)] for id_, a, b in points[::step]]
    title = f"{column.heading} by document{f', one in {step}' * (step > 1)}"
    return Chart("scatter", title, ["Document", *(report.names[n] for n in pair)], rows)


def _by_threshold(report: Report) -> Iterator[Chart]:
    column, scoring = report.column, report.scoring
    if not scoring or column.protocol not in PROTOCOLS or len(scoring.thresholds()) < 2:
        return
    means = {}
    with suppress(InputError):  # a threshold that leaves no gold, as all above it would
        by_run = scoring.by_threshold(report.runs, PROTOCOLS[column.protocol])
        for votes in scoring.thresholds():
            means[votes] = [report.in_view(own[votes]).mean(column.metric) for own in by_run]
    if not means:
        return
    header = ["Votes that a gold phrase needs", *report.names]
    scores = [[votes, *map(column.number, own)] for votes, own in means.items()]
    yield Chart(
        "lines", f"{column.heading} as the vote threshold moves", header, scores, column.heading
    )
    if len(report.runs) > 1:
        ranks = [
            [n, *(1 + sum(other > v for other in own) for v in own)] for n, own in means.items()
        ]
        yield Chart(
            "ranks",
            "Ranking as the vote threshold moves",
            header,
            ranks,
            f"Rank by {column.heading}",
        )
