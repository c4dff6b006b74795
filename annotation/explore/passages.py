"""The documents of a slice, each with the places that put it there."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from annotation.corpora.highlights import Mark, pieces
from annotation.corpora.queries import listed
from annotation.explore.slices import Explorer, Slice
from extraction.exploration.search import Query
from extraction.text.locate import locate

SHOWN, AROUND = 3, 120


def in_order(explorer: Explorer, part: Slice) -> list[int]:
    """By date, and the undated last."""
    numbers, dates = np.flatnonzero(part.chosen), explorer.facts.dates
    ordered: list[int] = numbers[np.lexsort((dates[numbers], dates[numbers] == ""))].tolist()
    return ordered


def passages(explorer: Explorer, part: Slice, numbers: Sequence[int]) -> list[dict[str, Any]]:
    texts, facts, given = explorer.texts, explorer.facts, part.conditions
    rows = {
        row["pk"]: row
        for row in listed(texts.documents.filter(pk__in=[texts.keys[n] for n in numbers]))
    }
    queries = [] if "others" in given else [*map(Query, explorer.terms(given))]
    phrases = [
        explorer.phrases.spelling.get(given[name], given[name])
        for name in ("phrase", "also")
        if name in given
    ]
    found = []
    for number, text in zip(numbers, texts.read(numbers), strict=True):
        spans = {span for query in queries for span in query.spans(text)}
        spans |= {
            span for own in (locate(text, phrases).values() if phrases else ()) for span in own
        }
        found.append(
            rows[texts.keys[number]]
            | {name: facts.facets[name].of(number) for name in ("authors", "recipients", "place")}
            | {"date": str(facts.dates[number]), "passages": _around(text, sorted(spans))}
        )
    return found


def _around(text: str, spans: list[tuple[int, int]]) -> list[dict[str, Any]]:
    shown, end = list[dict[str, Any]](), -1
    for start, stop in spans or [(0, AROUND)]:
        if stop > end and len(shown) < SHOWN:
            # From one space to another, so that no word is cut.
            low = text.find(" ", start - AROUND, start) + 1 or start if start > AROUND else 0
            end = (
                max(text.rfind(" ", stop, stop + AROUND), stop)
                if stop + AROUND < len(text)
                else len(text)
            )
            own = [(a - low, b - low) for a, b in spans if low <= a and b <= end]
            shown.append(
                {
                    "start": low,
                    "text": text[low:end],
                    "pieces": [*pieces(text[low:end], [Mark("found", "gold", own)])],
                }
            )
    return shown
