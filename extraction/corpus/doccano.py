"""doccano's JSONL in all its versions. It exports a file for each person, named after them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from extraction.corpus import offsets
from extraction.corpus.document import Annotation, Document, identifier
from extraction.corpus.files import File
from extraction.corpus.layers import placed_answers

_OWN = {
    "entities",
    "label",
    "labels",
    "annotations",
    "relations",
    "cats",
    "Comments",
    "annotation_approver",
    "data",
    "meta",
}


def read(fields: dict[str, Any], file: File) -> tuple[dict[str, Any], list[Annotation]] | None:
    """Its other fields and its answers, or None if it is not doccano's."""
    lists = [
        own
        for name in ("entities", "label", "labels", "annotations")
        if isinstance(own := fields.get(name), list)
    ]
    marks = [
        mark
        for own in lists
        for mark in own
        if (isinstance(mark, list) and len(mark) == 3)
        or (isinstance(mark, dict) and "start_offset" in mark)
    ]
    text = fields.get("text", fields.get("data"))
    is_unmarked = (
        any(fields.get(name) == [] for name in ("entities", "label", "labels"))
        or "annotation_approver" in fields
    )
    if not isinstance(text, str) or not (marks or is_unmarked):
        return None
    # A person's file lists every document, so one with no mark is no sign of an answer.
    by_person = defaultdict(list)
    for mark in marks:
        start, end = (
            mark[:2] if isinstance(mark, list) else (mark["start_offset"], mark["end_offset"])
        )
        person = mark.get("user") if isinstance(mark, dict) else None
        by_person[identifier(person or fields.get("annotator", file.path.stem))].append(
            (int(start), int(end), None)
        )
    others = {
        name: value for name, value in fields.items() if name not in _OWN and name != "annotator"
    }
    answers = [Annotation(person, offsets.labels(text, own)) for person, own in by_person.items()]
    return fields.get("meta", {}) | others | {"text": text}, answers


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    """A line for each answer, since doccano imports one person's work at a time."""
    for document in documents:
        for answer in placed_answers(document) or [Annotation("", [])]:
            spans = offsets.in_utf16(
                document.text, sorted(s for own in answer.keyphrases for s in own.spans)
            )
            line = {
                "id": document.id,
                "text": document.text,
                "label": [(*span, "keyphrase") for span in spans],
            }
            yield (
                msgspec.json.encode(line | ({"annotator": answer.annotator} if spans else {}))
                + b"\n"
            )
