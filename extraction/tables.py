"""Read-only tables in one memory-mapped file, so that opening is instant and processes share them.

A file is its arrays back to back, each aligned to 8 bytes, then a JSON footer that says where they
are, then the footer's length. The footer comes last so that arrays can be written in pieces.
"""

import json
import mmap
import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from extraction.errors import ResourceError

Array = NDArray[Any]


def fingerprint(key: str) -> int:
    """Stands for a key in a table. Among 100 million keys, one lookup in 10^11 hits another's."""
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little")


def sorted_keys(keys: Iterable[str]) -> tuple[list[str], Array]:
    """The keys in the order in which `Keys` numbers them, and the array to store for it."""
    ordered = sorted(keys, key=fingerprint)
    return ordered, np.array([fingerprint(key) for key in ordered], np.uint64)


def row_ends(rows: Iterable[Sized]) -> Array:
    return np.cumsum([len(row) for row in rows], dtype=np.uint32)


def write_tables(
    path: Path, info: Mapping[str, object], arrays: Mapping[str, Array | Iterable[Array]]
) -> None:
    """Write each array, given whole or as one or more pieces. `path` changes only once it is whole."""
    places = {}
    with _replacing(path) as file:
        for name, pieces in arrays.items():
            start, count = file.tell(), 0
            for piece in [pieces] if isinstance(pieces, np.ndarray) else pieces:
                file.write(piece.tobytes())
                count += piece.size
                places[name] = (piece.dtype.str, count, start)
            file.write(bytes(-file.tell() % 8))
        footer = json.dumps({"info": info, "arrays": places}).encode()
        file.write(footer + len(footer).to_bytes(8, "little"))


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Keys:
    """Finds the row number of a string."""

    def __init__(self, fingerprints: Array) -> None:
        self._fingerprints = fingerprints.data

    def find(self, key: str) -> int | None:
        wanted = fingerprint(key)
        row = bisect_left(self._fingerprints, wanted)
        return row if row < len(self._fingerprints) and self._fingerprints[row] == wanted else None


class Rows:
    """Rows of different lengths."""

    def __init__(self, ends: Array, values: Array) -> None:
        self._ends, self._values = ends, values
        self._bounds = ends.data  # gives plain integers, which slice faster than numpy's

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, row: int) -> Array:
        return self._values[self._bounds[row - 1] if row else 0 : self._bounds[row]]

    def text(self, row: int) -> str:
        return self[row].tobytes().decode()

    def lengths(self, rows: Array) -> Array:
        before = self._ends[rows.astype(np.int64) - 1]
        lengths: Array = self._ends[rows].astype(np.int64) - np.where(rows > 0, before, 0)
        return lengths

    def gather(self, rows: Array) -> tuple[Array, Array]:
        """The values of many rows, joined, and the length of each row."""
        ends, lengths = self._ends[rows].astype(np.int64), self.lengths(rows)
        places = np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)
        return self._values[places], lengths


class Tables:
    """An open file of tables."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            footer = json.loads(data[-8 - int.from_bytes(data[-8:], "little") : -8])
            self.info: dict[str, Any] = footer["info"]
            self._arrays: dict[str, Array] = {
                name: np.frombuffer(data, dtype, count, start)
                for name, (dtype, count, start) in footer["arrays"].items()
            }
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ResourceError(f"{path} is damaged or unreadable; build it again.") from error

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def keys(self, name: str) -> Keys:
        return Keys(self[name])

    def rows(self, name: str, ends: str | None = None) -> Rows:
        """The rows of `name`, whose ends are in `name_ends` unless it shares another's."""
        return Rows(self[f"{ends or name}_ends"], self[name])
