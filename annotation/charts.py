"""What a chart shows. The browser draws it, and the page has the same figures as a table."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Value = float | str | None


class Chart(NamedTuple):
    """A row begins with its place on the x axis (lines, ranks, bars) or its name (the others).

    lines, ranks, bars: a value for each series. heat: a value for each column.
    intervals: value, low and high. scatter: x and y.
    """

    kind: Literal["lines", "ranks", "bars", "heat", "intervals", "scatter"]
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Value]]
    axis: str = ""  # what the values are; in a heat map, what the columns are

    def data(self) -> dict[str, Any]:
        return self._asdict()
