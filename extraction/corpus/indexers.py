"""Texts in one folder and each indexer's phrases in another, as in wiki20, fao30 and citeulike180:

documents/287.txt   teams/team1/287.key   teams/team2/287.key
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from extraction.corpus.document import Annotation, Document, Label
from extraction.corpus.files import File
from extraction.corpus.keyfiles import read_keys, read_text
from extraction.corpus.shelf import Record, Shelf

_TERM_ID = re.compile(r"\d+:\s+")


def records(shelf: Shelf) -> Iterator[Record]:
    texts: dict[tuple[PurePosixPath, str], list[File]] = defaultdict(list)
    for file in shelf:
        for root in file.path.parents[:2] if file.suffix == ".txt" else ():
            texts[root, file.path.stem.lower()].append(file)
    answers: dict[File, list[File]] = defaultdict(list)
    for file in shelf:
        if file.suffix in {".key", ".tags"}:
            near = (texts.get((root, file.path.stem.lower())) for root in file.path.parents[1:3])
            # With two texts of that name, it is not known whose phrases these are.
            if len(found := next(filter(None, near), [])) == 1:
                answers[found[0]].append(file)
    several = len({file.path.parent.name for own in answers.values() for file in own}) > 1
    for text, own in answers.items():
        for file in (text, *own):
            shelf.take(file.path)
        yield Record(str(text.path), partial(_read, text, own, several))


def _read(text: File, answers: Sequence[File], several_indexers: bool) -> Document:
    if not several_indexers and len(answers) == 1:
        return replace(read_text(text), keyphrases=_phrases(answers[0]))
    annotations = [
        Annotation(file.path.parent.name, [Label(phrase) for phrase in _phrases(file)])
        for file in answers
    ]
    return replace(read_text(text), annotations=annotations)


def _phrases(file: File) -> list[str]:
    """wiki20 puts the number of a Wikipedia article before each phrase."""
    lines = read_keys(file)
    numbered = all(map(_TERM_ID.match, lines))
    return [_TERM_ID.sub("", line, 1) for line in lines] if numbered else lines
