"""What WordNet and Wikipedia have in common: words name concepts."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from extraction.tables import Tables

MAX_SENSES = 10


class Sense(NamedTuple):
    concept: int
    commonness: float  # the share of the label's uses that mean this concept


class Knowledge:
    name: str

    def __init__(self, tables: Tables) -> None:
        self.version: str = tables.info["version"]
        self._names = tables.rows("names")
        self._labels = tables.keys("labels")
        self._senses = tables.rows("senses")
        self._commonness = tables.rows("commonness", ends="senses")
        self.senses: Callable[[str], tuple[Sense, ...]] = lru_cache(1 << 17)(self._find_senses)

    def _find_senses(self, key: str) -> tuple[Sense, ...]:
        """What a phrase key can mean, the commonest first."""
        row = self._labels.find(key)
        if row is None:
            return ()
        concepts, shares = self._senses[row][:MAX_SENSES], self._commonness[row][:MAX_SENSES]
        return tuple(map(Sense, concepts.tolist(), shares.tolist(), strict=True))

    def title(self, concept: int) -> str:
        return self._names.text(concept)


def open_current[T](load: Callable[[Path], T], path: Path) -> T:
    """`load(path)`, kept until the file is replaced, so that a running server sees a rebuild."""
    stat = path.stat()
    opened: T = _opened(load, path, stat.st_ino, stat.st_mtime_ns)
    return opened


@lru_cache(maxsize=4)
def _opened[T](load: Callable[[Path], T], path: Path, *stamp: int) -> T:
    return load(path)
