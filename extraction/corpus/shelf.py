"""How readers share out the files of one input."""

import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from extraction.corpus.document import Document
from extraction.corpus.files import File


class Record(NamedTuple):
    """One document, not yet read, so that a failure costs that document alone."""

    place: str
    read: Callable[[], Document]


class Shelf:
    """The files that no reader has taken yet."""

    def __init__(self, files: Iterable[File]) -> None:
        self._files = {str(file.path): file for file in files}
        self._spelling = {path.lower(): path for path in self._files}

    def __iter__(self) -> Iterator[File]:
        return (file for path, file in list(self._files.items()) if path in self._files)

    def has(self, path: object) -> bool:
        return self._spelling.get(str(path).lower()) in self._files

    def take(self, path: object) -> File | None:
        """Remove and return the file at a path, in any letter case."""
        name = str(path)
        return self._files.pop(
            name if name in self._files else self._spelling.get(name.lower(), ""), None
        )

    def take_all(self, *suffixes: str) -> Iterator[File]:
        for file in self:
            if file.suffix in suffixes:
                self.take(file.path)
                yield file


def phrase_list(text: str, separator: str) -> list[str]:
    return [phrase for part in text.split(separator) if (phrase := " ".join(part.split()))]


def cell_phrases(cell: str) -> list[str]:
    """A list as people and programs write it in one cell. A comma separates only if nothing else does."""
    if re.fullmatch(r"\[\s*(['\"].*['\"]\s*)?\]", cell := cell.strip(), re.DOTALL):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return phrase_list("\0".join(map(str, literal_eval(cell))), "\0")
    return phrase_list(cell, next((mark for mark in ";|\n·\t" if mark in cell), ","))
