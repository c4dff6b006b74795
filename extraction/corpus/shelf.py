"""How readers share out the files of one input."""

import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, NoReturn

from extraction.corpus.document import Document
from extraction.corpus.files import File, LimitError
from extraction.errors import InputError


class Record(NamedTuple):
    """One document, not yet read, so that a failure costs that document alone."""

    place: str
    read: Callable[[], Document]


@dataclass
class Options:
    """The user's corrections to what is guessed about tables."""

    columns: Mapping[str, str] = field(default_factory=dict)  # by role; "" for no column
    dates: str = ""  # "dmy" or "mdy"


@dataclass
class Report:
    """What was left out, and what was guessed."""

    duplicates: int = 0
    skipped: list[str] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)
    # Of the first table: its column names, and the one in each role.
    header: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    asks_date_order: bool = False
    progress: Callable[[int], None] = lambda count: None  # told how many records have been read

    def skip(self, place: object, cause: str) -> None:
        self.skipped.append(f"{place}: {cause}")

    def note(self, text: str) -> None:
        self.notes[text] = None

    def lines(self) -> list[str]:
        duplicates = [f"Duplicates left out (same id and text): {self.duplicates:,}"]
        return [
            *self.notes,
            *duplicates * bool(self.duplicates),
            *(f"Skipped {line}" for line in self.skipped),
        ]


class Shelf:
    """The files that no reader has taken yet."""

    def __init__(self, files: Iterable[File], report: Report, options: Options) -> None:
        self.report, self.options = report, options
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

    def take_all(self, *suffixes: str, starting: re.Pattern[str] | None = None) -> Iterator[File]:
        """Those with one of the suffixes, and the text files in whose start the pattern is found."""
        for file in self:
            if file.suffix in suffixes or (
                starting and file.suffix in {".txt", ""} and starting.search(file.start)
            ):
                self.take(file.path)
                yield file


def each(files: Iterable[File], records: Callable[[File], Iterable[Record]]) -> Iterator[Record]:
    """The records of files that hold many. A file that breaks off keeps those before the break."""
    for file in files:
        try:
            yield from records(file)
        except LimitError:
            raise
        except InputError as error:
            yield Record(str(file.path), partial(fail, str(error)))


def fail(cause: str) -> NoReturn:
    raise InputError(cause)


def phrase_list(text: str, separator: str) -> list[str]:
    return [phrase for part in text.split(separator) if (phrase := " ".join(part.split()))]


def cell_phrases(cell: str, commas: bool = True) -> list[str]:
    """A list as people and programs write it in one cell. A comma separates only if nothing else does."""
    if re.fullmatch(r"\[\s*(['\"].*['\"]\s*)?\]", cell := cell.strip(), re.DOTALL):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return phrase_list("\0".join(map(str, literal_eval(cell))), "\0")
    return phrase_list(
        cell, next((mark for mark in ";|\n·•\t" if mark in cell), "," if commas else ";")
    )
