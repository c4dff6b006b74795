"""Annif's corpora: `.txt` files with `.tsv` subjects beside them, and short texts with subjects' URIs."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from extraction.corpus.document import Document
from extraction.corpus.files import MAX_FILE_BYTES, File
from extraction.corpus.jsonl import lines
from extraction.corpus.keyfiles import read_text
from extraction.corpus.shelf import Record, Shelf, each, fail

# A spreadsheet may have saved them with another separator, and quoted.
_SUBJECT = re.compile(r'^ *"?(?=<|\w+:\S+\t)<?(\w+:[^\s>"]+)>?"? *[\t,;] *([^\t\n]*)', re.MULTILINE)
_SHORT_TEXT = re.compile(
    r'^([^\t\n]*)[\t,;] *"?((?:<\w+:[^\s>]+> *)+)"?(?:[\t,;].*)?$', re.MULTILINE
)


def records(shelf: Shelf) -> Iterator[Record]:
    for subjects in [file for file in shelf if file.suffix == ".tsv"]:
        is_subjects = shelf.has(subjects.path.with_suffix(".txt")) and (
            _SUBJECT.search(subjects.start) or not subjects.start.strip()
        )
        if is_subjects and (text := shelf.take(subjects.path.with_suffix(".txt"))):
            shelf.take(subjects.path)
            shelf.take(subjects.path.with_suffix(".key"))  # the same labels, without their URIs
            yield Record(str(text.path), partial(_with_subjects, text, subjects))
    if short := [
        file for file in shelf if file.suffix == ".tsv" and _SHORT_TEXT.search(file.start)
    ]:
        vocabularies = [
            file for file in shelf if file.suffix == ".tsv" and _SUBJECT.search(file.start)
        ]
        for file in short + vocabularies:
            shelf.take(file.path)
        if not (labels := dict(pair for file in vocabularies for pair in _subjects(file))):
            shelf.report.note(
                "The subjects are URIs. To make them gold, import Annif's vocabulary TSV with the texts."
            )
        yield from each(short, partial(_short_texts, labels))


def _subjects(file: File) -> list[tuple[str, str]]:
    return [
        (uri, _unquoted(label)) for uri, label in _SUBJECT.findall(file.text(most=MAX_FILE_BYTES))
    ]


def _unquoted(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell := cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _with_subjects(text: File, subjects: File) -> Document:
    found = _subjects(subjects)
    labels = [label for _, label in found if label]
    return replace(
        read_text(text), keyphrases=labels, meta={"subject_uris": [uri for uri, _ in found]}
    )


def _short_texts(labels: Mapping[str, str], file: File) -> Iterator[Record]:
    def read(line: str) -> Document:
        if not (found := _SHORT_TEXT.match(line)) and "\t" not in line:
            fail("it is not a text with its subjects")
        text, listed = found.groups() if found else line.split("\t", 1)
        if not (text := _unquoted(text)):
            fail("it has no text")
        uris = re.findall(r"<([^>]+)>", listed)
        gold = [labels[uri] for uri in uris if uri in labels] or None
        return Document(
            file.path.stem,
            text,
            split=file.split,
            keyphrases=gold,
            meta={"subject_uris": uris},
        )

    return (Record(place, partial(read, line)) for place, line in lines(file))
