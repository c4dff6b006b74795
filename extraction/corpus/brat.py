"""brat's standoff format: a `.txt` file with an `.ann` file beside it, in a folder for each person."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from extraction.corpus import offsets
from extraction.corpus.document import Annotation, Document, Label
from extraction.corpus.files import File, file_name, zipped
from extraction.corpus.layers import placed_answers
from extraction.corpus.shelf import Record, Shelf
from extraction.errors import InputError

_TEXT_BOUND = re.compile(r"T\d+\s+\S+\s+(\d+\s\d+(?:;\d+\s\d+)*)(?:\s|$)(.*)")
# Events, relations, attributes, notes and the like.
_OTHER = re.compile(r"[ERAMN#*]\d*\s|$")


def records(shelf: Shelf) -> Iterator[Record]:
    for marks in shelf:
        if marks.suffix == ".ann" and (text := shelf.take(marks.path.with_suffix(".txt"))):
            shelf.take(marks.path)
            yield Record(str(marks.path), partial(_read, text, marks))
            for name in ("annotation", "visual", "tools", "kb_shortcuts"):
                shelf.take(marks.path.with_name(f"{name}.conf"))


def _read(file: File, marks: File) -> Document:
    text, whole, broken = file.text(as_given=True), [], []
    for number, line in enumerate(marks.lines(), 1):
        if _OTHER.match(line := line.strip()):
            continue
        if not (found := _TEXT_BOUND.match(line)):
            raise InputError(f"its line {number} is no brat annotation")
        bounds, quoted = [*map(int, re.findall(r"\d+", found[1]))], found[2]
        parts = [(start, end, None) for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        if len(parts) == 1:
            whole.append((bounds[0], bounds[1], quoted))
        else:
            spans = sorted(span for own in offsets.labels(text, parts) for span in own.spans)
            broken.append(Label(" ".join(text[start:end] for start, end in spans), spans))
    # brat makes an empty .ann file for each document, whether or not anyone opens it.
    labels = offsets.labels(text, whole) + broken
    person = "brat" if file.split or not marks.path.parent.name else marks.path.parent.name
    return Document(
        file.path.stem,
        text,
        split=file.split,
        annotations=[Annotation(person, labels)] * bool(labels),
    )


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    def files() -> Iterator[tuple[str, str]]:
        for document in documents:
            for answer in placed_answers(document) or [Annotation("unlabelled", [])]:
                name = f"{file_name(answer.annotator)}/{file_name(document.id)}"
                spans = sorted(span for own in answer.keyphrases for span in own.spans)
                yield f"{name}.txt", document.text
                yield (
                    f"{name}.ann",
                    "".join(_line(document.text, n, *span) for n, span in enumerate(spans, 1)),
                )

    return zipped(files())


def _line(text: str, number: int, start: int, end: int) -> str:
    """A span cannot hold a line end, so it is cut there."""
    parts = [*re.compile(r"[^\r\n]+").finditer(text, start, end)]
    places = ";".join(f"{part.start()} {part.end()}" for part in parts)
    return f"T{number}\tKeyphrase {places}\t{' '.join(part[0] for part in parts)}\n"
