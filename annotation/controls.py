"""Choices that change only what a page shows. They live in its URL."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Select(NamedTuple):
    name: str
    label: str
    choices: dict[str, str]
    value: str

    @property
    def text(self) -> str:
        return self.choices[self.value]


class Controls(dict[str, Select]):
    """Reads choices from a query, and keeps each for the template to draw."""

    def __init__(self, query: Mapping[str, object]) -> None:
        self._query = query

    def pick(
        self,
        name: str,
        label: str,
        choices: Mapping[str, str] | Iterable[object],
        default: object = None,
    ) -> str:
        """A value that is not on offer gives the default, since one choice can rule out another."""
        offered = (
            dict(choices) if isinstance(choices, Mapping) else {str(c): str(c) for c in choices}
        )
        value = next(
            (str(v) for v in (self._query.get(name), default, *offered) if str(v) in offered), ""
        )
        self[name] = Select(name, label, offered, value)
        return value


def up_to_100(usual: Iterable[int], asked: object) -> list[int]:
    """The usual numbers to choose from, and any other that a URL asks for."""
    return sorted({*usual, *(number for number in range(1, 101) if str(number) == str(asked))})
