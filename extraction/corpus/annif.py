"""Annif's corpora: `.txt` files with `.tsv` subjects beside them, and short texts with subjects' URIs."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain

from msgspec.structs import replace

from extraction.corpus.columns import KNOWN, column_key
from extraction.corpus.document import Document
from extraction.corpus.files import MAX_FILE_BYTES, File
from extraction.corpus.keyfiles import read_text
from extraction.corpus.shelf import Record, Shelf, each, fail

# A spreadsheet may have saved them with another separator, and quoted.
# A quoted cell ends before any URI, since Annif's own files quote nothing and may have a stray mark.
_CELL = r'(?P<text>"(?:[^"<]|"")*"(?=[\t,;]\s*"?<| *(?:\t|$))|[^\t\n]*)'
_SUBJECT = re.compile(rf'^ *"?(?=<|\w+:\S+\t)<?(\w+:[^\s>"]+)>?"? *[\t,;] *{_CELL}', re.MULTILINE)
_URIS = r' *"?(?P<uris>(?:<\w+:[^\s>]+> *)+)"? *'
_TEXT_FIRST = re.compile(rf"^{_CELL}[\t,;]{_URIS}(?:[\t,;].*)?$", re.MULTILINE)
_URIS_FIRST = re.compile(rf"^{_URIS}[\t,;]{_CELL}", re.MULTILINE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def records(shelf: Shelf) -> Iterator[Record]:
    for subjects in [file for file in shelf if file.suffix == ".tsv"]:
        is_subjects = shelf.has(subjects.path.with_suffix(".txt")) and (
            _subjects(start := subjects.start) or not start.strip()
        )
        if is_subjects and (text := shelf.take(subjects.path.with_suffix(".txt"))):
            shelf.take(subjects.path)
            shelf.take(subjects.path.with_suffix(".key"))  # the same labels, without their URIs
            yield Record(str(text.path), partial(_with_subjects, text, subjects))
    shapes = {file: _short_row(file.start) for file in shelf if file.suffix == ".tsv"}
    if short := {file: shape for file, shape in shapes.items() if shape}:
        for file in short:
            shelf.take(file.path)
        vocabularies = [
            file for file in shelf if file.suffix == ".tsv" and _SUBJECT.search(file.start)
        ]
        labels: dict[str, str] = {}
        for file in vocabularies:
            shelf.take(file.path)
            labels.update(_subjects(file.text(most=MAX_FILE_BYTES)))
        if not labels:
            shelf.report.note(
                "The subjects are URIs. To make them gold, import Annif's vocabulary TSV with the texts: "
                "a URI and then its label on each line."
            )
        yield from each(short, lambda file: _short_texts(labels, file, short[file]))


def _subjects(text: str) -> list[tuple[str, str]]:
    pairs = _SUBJECT.findall(text)
    if not pairs and _short_row(text):  # the label comes first
        pairs = [(row["uris"].strip("<> "), row["text"]) for row in _TEXT_FIRST.finditer(text)]
    return [(uri, " ".join(_unquoted(label).split())) for uri, label in pairs]


def _short_row(start: str) -> re.Pattern[str] | None:
    """The shape of its rows, if they are short texts. With one URI first, they are a vocabulary."""
    # Any table may hold links, and its header then names more than two columns.
    rows = [line.split("\t") for line in start.splitlines() if "<" not in line]
    if any(len(row) > 2 and KNOWN.intersection(map(column_key, row)) for row in rows):
        return None
    if _TEXT_FIRST.search(start):
        return _TEXT_FIRST
    has_several = any(row["uris"].count("<") > 1 for row in _URIS_FIRST.finditer(start))
    return _URIS_FIRST if has_several else None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell := cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _with_subjects(text: File, subjects: File) -> Document:
    found = _subjects(subjects.text())
    labels = [label for _, label in found if label]
    return replace(
        read_text(text), keyphrases=labels, meta={"subject_uris": [uri for uri, _ in found]}
    )


def _short_texts(labels: Mapping[str, str], file: File, shape: re.Pattern[str]) -> Iterator[Record]:
    def read(line: str, is_heading: bool) -> Document:
        if row := shape.match(line):
            text, uris = row["text"], re.findall(r"<([^>]+)>", row["uris"])
        elif not is_heading and "\t" in line and "\t" not in line.strip():
            text, uris = line, []
        else:
            fail("it is not a text with its subjects")
        if not (text := _unquoted(text)):
            fail("it has no text")
        gold = [labels[uri] for uri in uris if uri in labels] or None
        return Document(
            file.path.stem,
            text,
            split=file.split,
            keyphrases=gold,
            meta={"subject_uris": uris},
        )

    is_heading = True
    for place, line in _rows(file):
        is_heading = is_heading and not shape.match(line)
        yield Record(place, partial(read, line, is_heading))


def _rows(file: File) -> Iterator[tuple[str, str]]:
    """Its lines, with those of a quoted cell as one."""
    held: list[tuple[int, str]] = []
    for number, line in chain(enumerate(file.lines(), 1), [(0, "")]):
        held.append((number, line))
        if line and held[0][1].startswith('"') and not {"\t", "<"} & {*line}:
            continue
        whole = "".join(own for _, own in held)
        is_one = (cell := _QUOTED.match(whole)) and cell.end() > len(whole) - len(line)
        for first, row in [(held[0][0], whole)] if is_one else held:
            if row.strip():
                yield f"{file.path}, line {first}", row
        held = []
