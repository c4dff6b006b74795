"""The views of a slice."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
import numpy as np

from annotation.charts import Chart
from annotation.corpora.highlights import mark_id
from annotation.explore.blocks import (
    Block,
    Cell,
    Network,
    Table,
    cloud,
    counted,
    phrase_cell,
    with_phrase,
)
from annotation.explore.slices import NARROWING, WORDING, Conditions, Explorer, Slice
from extraction.exploration import networks
from extraction.exploration.collection import UNKNOWN
from extraction.methods.base import Graph

LISTED, IN_A_CELL, TRACKED = 25, 10, 5
_FACTS = {
    "authors": "Writers",
    "recipients": "Recipients",
    "place": "Places",
    "destination": "Destinations",
}
_Z = "z is the log-odds ratio over its standard error; above 2 it is unlikely to be chance."


class Asked(NamedTuple):
    explorer: Explorer
    part: Slice
    step: str
    other: Conditions  # a second slice; the rest of the collection if there are none


def overview(asked: Asked) -> Iterator[Block]:
    explorer, part, phrases = asked.explorer, asked.part, asked.explorer.phrases
    rows = [
        [
            Cell(phrases.spelling[key], {**part.conditions, "phrase": key}, "time"),
            with_phrase(size, key, part),
        ]
        for key, size in phrases.commonest(part.chosen, LISTED)
    ]
    yield Table("The commonest phrases", ["Phrase", "Documents"], rows)
    if not part.chosen.all():
        yield _distinctive("Distinctive of these documents", explorer, part, _rest(explorer, part))
    for name, title in _FACTS.items():
        if explorer.facts.facets[name].names:
            yield _commonest(title, explorer, part, name)


def time(asked: Asked) -> Iterator[Block]:
    """With a search, topic or phrase: its share of the documents that the other filters leave."""
    explorer, part, phrases = asked.explorer, asked.part, asked.explorer.phrases
    whole = explorer.slice(
        {name: value for name, value in part.conditions.items() if name not in WORDING}
    )
    wording = [part.conditions[name] for name in WORDING if name in part.conditions]
    if wording:
        tracked = {" and ".join(wording): part}
    else:
        common = phrases.commonest(part.chosen, TRACKED)
        tracked = {
            phrases.spelling[key]: explorer.slice(part.conditions, phrase=key) for key, _ in common
        }
    periods = _periods(asked, whole)
    parts = {
        period: [_within(own, period, inside) for own in tracked.values()]
        for period, inside in periods.items()
    }
    shares = [
        [period, *(round(100 * own.size / periods[period].size, 1) for own in parts[period])]
        for period in periods
        if period[0] != "("
    ]
    if shares:
        yield Chart(
            "lines",
            "Share of the documents",
            [asked.step.capitalize(), *tracked],
            _with_gaps(shares),
            "%",
        )
    rows: list[list[Any]] = [
        [Cell(period), counted(inside), *map(counted, parts[period])]
        for period, inside in periods.items()
    ]
    header = [asked.step.capitalize(), "Documents", *tracked]
    if wording:
        for row, (period, inside) in zip(rows, periods.items(), strict=True):
            (own,) = parts[period]
            row.append(
                cloud(phrases.distinctive(own.chosen, inside.chosen & ~own.chosen, IN_A_CELL), own)
            )
        header.append("Phrases that go with it")
    yield Table(f"By {asked.step}", header, rows)
    if wording and "phrase" not in part.conditions:
        yield _distinctive("Goes with it overall", explorer, part, _rest(explorer, part))
    yield from _trends(explorer, part)


def person(asked: Asked) -> Iterator[Block]:
    explorer, part = asked.explorer, asked.part
    if "author" not in part.conditions:
        yield _commonest("Choose a writer", explorer, part, "authors", ("author", "person"))
        return
    name = part.conditions["author"]
    yield _distinctive(f"Distinctive of {name}", explorer, part, _rest(explorer, part))
    if explorer.facts.facets["recipients"].names:
        yield _commonest("Wrote to", explorer, part, "recipients")
    yield _shifts(
        f"How it shifts: each {asked.step} against the writer's others", asked, part, part
    )


def pair(asked: Asked) -> Iterator[Block]:
    explorer, part = asked.explorer, asked.part
    if not {"person", "partner"} <= part.conditions.keys():
        graph = networks.people(explorer.facts, explorer.phrases, part.chosen)
        names = dict.fromkeys(
            tuple(sorted(graph.nodes[n].label for n in (e.source, e.target))) for e in graph.edges
        )
        pairs = [explorer.slice(part.conditions, person=a, partner=b) for a, b in [*names][:LISTED]]
        rows = [
            [
                Cell("{person} and {partner}".format(**own.conditions), own.conditions, "pair"),
                counted(own),
            ]
            for own in sorted(pairs, key=lambda own: -own.size)
        ]
        yield Table("Choose a pair", ["Pair", "Documents"], rows)
        return
    a, b, rest = part.conditions["person"], part.conditions["partner"], _rest(explorer, part)
    sides = {f"{a} and {b}": part}
    if explorer.facts.facets["recipients"].names:
        sides = {
            f"{x} to {y}": explorer.slice(part.conditions, has2=f"authors={x}")
            for x, y in ((a, b), (b, a))
        }
    for title, own in sides.items():
        yield _distinctive(title, explorer, own, rest)
    periods = _periods(asked, part)
    counts: list[list[Any]] = [
        [period, *(_within(own, period, inside).size for own in sides.values())]
        for period, inside in periods.items()
    ]
    yield Chart(
        "bars", f"Documents by {asked.step}", [asked.step.capitalize(), *sides], counts, "Documents"
    )
    for title, own in sides.items():
        yield _shifts(f"{title}, by {asked.step}", asked, own, explorer.slice({}))


def compare(asked: Asked) -> Iterator[Block]:
    explorer, part = asked.explorer, asked.part
    if not part.conditions:
        yield _commonest(
            "Choose a place, or filter in any other way",
            explorer,
            part,
            "place",
            ("place", "compare"),
        )
        return
    other = explorer.slice(asked.other) if asked.other else _rest(explorer, part)
    for own, theirs in ((part, other), (other, part)):
        name = "the rest" if "others" in own.conditions else ", ".join(own.conditions.values())
        yield _distinctive(f"Distinctive of {name}", explorer, own, theirs)


def network(asked: Asked) -> Iterator[Block]:
    explorer, given = asked.explorer, asked.part.conditions
    people = networks.people(explorer.facts, explorer.phrases, asked.part.chosen)
    second = "recipients" if people.data["directed"] else "authors"
    yield from _drawn(
        "Who wrote to whom" if people.data["directed"] else "Who wrote with whom",
        people,
        lambda a, b: (
            {**given, "has": f"authors={a}", "has2": f"{second}={b}"}
            if b
            else {**given, "has": f"person={a}"}
        ),
    )
    phrases = networks.together(explorer.phrases, asked.part.chosen)
    yield from _drawn(
        "Phrases that occur together", phrases, lambda a, b: {**given, "phrase": a, "also": b}
    )


def _drawn(title: str, graph: Graph, opens: Callable[[str, str], Conditions]) -> Iterator[Block]:
    data, rows = msgspec.to_builtins(graph), []
    for node, own in zip(graph.nodes, data["nodes"], strict=True):
        own |= {
            "mark": mark_id(title + node.data["key"]),
            "query": urlencode(opens(node.data["key"], "")),
        }
    for edge, own in zip(graph.edges, data["edges"], strict=True):
        a, b = graph.nodes[edge.source], graph.nodes[edge.target]
        own["query"] = urlencode(conditions := opens(a.data["key"], b.data["key"]))
        about = (
            ", ".join(edge.data["about"])
            if "about" in edge.data
            else f"cluster {a.data['cluster']}"
        )
        rows.append([Cell(a.label), Cell(b.label), Cell(edge.weight, conditions), Cell(about)])
    if rows:
        yield Network(title, graph, data)
    yield Table(f"{title}: the ties", ["From", "To", "Documents", "About"], rows)


def _rest(explorer: Explorer, part: Slice) -> Slice:
    """All that the filters leave out."""
    return explorer.slice(
        {name: value for name, value in part.conditions.items() if name not in NARROWING},
        others="yes",
    )


def _distinctive(title: str, explorer: Explorer, part: Slice, other: Slice) -> Table:
    rows = [
        [
            phrase_cell(own, part),
            with_phrase(own.documents, own.key, part),
            with_phrase(own.others, own.key, other),
            Cell(own.z if other.size else None),
        ]
        for own in explorer.phrases.distinctive(part.chosen, other.chosen, LISTED)
    ]
    return Table(title, ["Phrase", f"Of {part.size:,}", f"Of {other.size:,} others", "z"], rows, _Z)


def _commonest(
    title: str, explorer: Explorer, part: Slice, fact: str, leads: tuple[str, str] | None = None
) -> Table:
    """`leads` are the filter that a name sets, and the view that it opens."""
    facet, slot = explorer.facts.facets[fact], "has2" if "has" in part.conditions else "has"
    found = [
        *facet.commonest(part.chosen, LISTED if leads else 12),
        (UNKNOWN, int((facet.has(UNKNOWN) & part.chosen).sum())),
    ]
    rows = [
        [
            Cell(name, {**part.conditions, leads[0]: name}, leads[1]) if leads else Cell(name),
            Cell(size, {**part.conditions, slot: f"{fact}={name}"}),
        ]
        for name, size in found
    ]
    return Table(title, ["Name", "Documents"], rows)


def _periods(asked: Asked, part: Slice) -> dict[str, Slice]:
    """In order, and the unknown last."""
    labels = asked.explorer.facts.periods(asked.step)
    found = {}
    for label in sorted(
        np.unique(labels[part.chosen]).tolist(), key=lambda own: (own == UNKNOWN, own)
    ):
        period = "(no month)" if (label, asked.step) == (UNKNOWN, "month") else label
        found[period] = Slice(
            {**part.conditions, "period": period}, part.chosen & (labels == label)
        )
    return found


def _within(part: Slice, period: str, inside: Slice) -> Slice:
    return Slice({**part.conditions, "period": period}, part.chosen & inside.chosen)


def _with_gaps(rows: list[list[Any]]) -> list[list[Any]]:
    """A year or month with no documents keeps its place on the axis."""
    known, (first, last) = {row[0]: row for row in rows}, (rows[0][0], rows[-1][0])
    if first.endswith("s") or int(last[:4]) - int(first[:4]) > 300:
        return rows
    every = np.arange(np.datetime64(first), np.datetime64(last) + 1).astype(str).tolist()
    return [known.get(period, [period] + [None] * (len(rows[0]) - 1)) for period in every]


def _shifts(title: str, asked: Asked, part: Slice, among: Slice) -> Table:
    distinctive = asked.explorer.phrases.distinctive
    rows: list[list[Any]] = [
        [
            Cell(period),
            counted(own),
            cloud(
                distinctive(
                    own.chosen,
                    among.chosen & ~own.chosen,
                    2 * IN_A_CELL if asked.step == "decade" else IN_A_CELL,
                ),
                own,
            ),
        ]
        for period, own in _periods(asked, part).items()
    ]
    return Table(title, [asked.step.capitalize(), "Documents", "Distinctive phrases"], rows)


def _trends(explorer: Explorer, part: Slice) -> Iterator[Table]:
    years = explorer.facts.years
    if len(np.unique(years[dated := part.chosen & (years > 0)])) < 2:
        return
    middle = f"{int(years[dated].mean()):04}"
    early, late = (
        explorer.slice(part.conditions, through=middle),
        explorer.slice(part.conditions, after=middle),
    )
    header = ["Phrase", f"Of {early.size:,} to {middle}", f"Of {late.size:,} later", "z"]
    for title, sign in (("Rising", 1), ("Falling", -1)):
        rows = [
            [
                phrase_cell(own, part),
                with_phrase(own.documents, own.key, early),
                with_phrase(own.others, own.key, late),
                Cell(own.z),
            ]
            for own in explorer.phrases.trending(dated, years, sign, 15)
        ]
        yield Table(title, header, rows, "z is the trend of a phrase's share over the years.")


VIEWS: dict[str, tuple[str, Callable[[Asked], Iterator[Block]]]] = {
    "overview": ("Overview", overview),
    "time": ("Time", time),
    "person": ("Person", person),
    "pair": ("Pair", pair),
    "compare": ("Places and slices", compare),
    "network": ("Networks", network),
}
