"""Annif's corpora: `.txt` files with `.tsv` subjects beside them, and short texts with subjects' URIs."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from extraction.corpus.document import Document
from extraction.corpus.files import File
from extraction.corpus.keyfiles import read_text
from extraction.corpus.shelf import Record, Shelf, each

_SUBJECT = re.compile(r"^<?(\w+:[^\s>]+)>?\t([^\t\n]*)", re.MULTILINE)
_SHORT_TEXT = re.compile(r"([^\t\n]*)\t((?:<\w+:[^\s>]+> *)+)\s*$", re.MULTILINE)


def records(shelf: Shelf) -> Iterator[Record]:
    for subjects in [file for file in shelf if file.suffix == ".tsv"]:
        is_subjects = shelf.has(subjects.path.with_suffix(".txt")) and (
            _SUBJECT.match(subjects.start) or not subjects.start.strip()
        )
        if is_subjects and (text := shelf.take(subjects.path.with_suffix(".txt"))):
            shelf.take(subjects.path)
            shelf.take(subjects.path.with_suffix(".key"))  # the same labels, without their URIs
            yield Record(str(text.path), partial(_with_subjects, text, subjects))
    if short := [file for file in shelf if file.suffix == ".tsv" and _SHORT_TEXT.match(file.start)]:
        vocabularies = [
            file for file in shelf if file.suffix == ".tsv" and _SUBJECT.match(file.start)
        ]
        for file in short + vocabularies:
            shelf.take(file.path)
        if not (
            labels := dict(pair for file in vocabularies for pair in _SUBJECT.findall(file.text()))
        ):
            shelf.report.note(
                "The subjects are URIs. To make them gold, import Annif's vocabulary TSV with the texts."
            )
        yield from each(short, partial(_short_texts, labels))


def _with_subjects(text: File, subjects: File) -> Document:
    found = _SUBJECT.findall(subjects.text())
    labels = [label.strip() for _, label in found if label.strip()]
    return replace(
        read_text(text), keyphrases=labels, meta={"subject_uris": [uri for uri, _ in found]}
    )


def _short_texts(labels: Mapping[str, str], file: File) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), 1):
        text, _, listed = line.partition("\t")
        if line.strip():
            uris = re.findall(r"<([^>]+)>", listed)
            gold = [labels[uri] for uri in uris if uri in labels] or None
            document = partial(
                Document,
                file.path.stem,
                text.strip(),
                "",
                file.split,
                gold,
                meta={"subject_uris": uris},
            )
            yield Record(f"{file.path}, line {number}", document)
