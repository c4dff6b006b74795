"""Label Studio's JSON: full, as "JSON-MIN", and with the "completions" of versions before 1.0."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from extraction.corpus import offsets
from extraction.corpus.document import Annotation, Document, Label, identifier
from extraction.corpus.files import File
from extraction.corpus.layers import placed_answers
from extraction.errors import InputError

Fields = dict[str, Any]
_BOOKKEEPING = {"annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


def read(fields: Fields, file: File) -> tuple[Fields, list[Annotation]] | None:
    """Its data and its answers, or None if it is not Label Studio's."""
    if isinstance(data := fields.get("data"), dict):
        done = fields.get("annotations") or fields.get("completions") or []
        kept = [own for own in done if not (own.get("was_cancelled") or own.get("skipped"))]
        answers = [
            (own.get("completed_by"), [part.get("value", {}) for part in own.get("result", [])])
            for own in kept
        ]
        targets = [part.get("to_name") for own in kept for part in own.get("result", [])]
    elif "annotation_id" in fields:
        marked = {
            name: own
            for name, own in fields.items()
            if isinstance(own, list) and own and isinstance(own[0], dict)
        }
        data = {
            name: own
            for name, own in fields.items()
            if name not in marked and name not in _BOOKKEEPING
        }
        # A cancelled annotation looks like an empty one here, so neither counts.
        answers, targets = (
            [(fields.get("annotator"), [v for own in marked.values() for v in own])] * bool(marked),
            [],
        )
    else:
        return None
    name = _text_field(data, targets, [value for _, values in answers for value in values])
    text = data[name]
    others = {"id": fields.get("id")} | {
        key: own for key, own in data.items() if key not in {name, "text"}
    }
    by_person = {_name(person): _labels(text, values) for person, values in answers}
    return others | {"text": text}, [Annotation(person, own) for person, own in by_person.items()]


def _text_field(data: Fields, targets: list[str], values: list[Fields]) -> str:
    """The export does not say which field was shown. It is the one that holds what was marked."""
    if not (texts := {name: own for name, own in data.items() if isinstance(own, str)}):
        raise InputError("the task has no text")
    if len(texts.keys() - {"id"}) == 1:
        return max(texts, key=lambda name: name != "id")
    quoted = [own for value in values[:5] if isinstance(own := value.get("text"), str)]
    return max(
        texts,
        key=lambda n: (
            sum(own in texts[n] for own in quoted),
            n in targets,
            n == "text",
            len(texts[n]),
        ),
    )


def _name(person: object) -> str:
    return identifier(
        (person.get("email") or person.get("id"))
        if isinstance(person, dict)
        else person or "unknown"
    )


def _labels(text: str, values: list[Fields]) -> list[Label]:
    marks, typed = [], list[str]()
    for own in values:
        quoted = own.get("text", [])
        # In HTML and paragraphs, offsets count within an element, so only the words are kept.
        if "start" not in own or "startOffset" in own or (isinstance(quoted, list) and quoted):
            typed += [quoted] if isinstance(quoted, str) else quoted or []
        else:
            marks.append((_offset(own["start"]), _offset(own["end"]), quoted or None))
    return offsets.labels(text, marks) + [Label(own) for own in typed if own.strip()]


def _offset(given: Any) -> int:
    try:
        return int(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"the offset {given!r} is not a whole number") from error


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    """For a project with <Labels name="label">, <TextArea name="typed"> and <Text name="text">."""
    yield b"["
    people: dict[str, int] = {}
    for number, document in enumerate(documents):
        answers = [
            {
                "completed_by": {
                    "id": people.setdefault(own.annotator, len(people) + 1),
                    "email": own.annotator,
                },
                "result": _result(document.text, own.keyphrases),
            }
            for own in placed_answers(document)
        ]
        task = {"data": {"id": document.id, "text": document.text}, "annotations": answers}
        yield b",\n"[not number :] + msgspec.json.encode(task)
    yield b"\n]\n"


def _result(text: str, phrases: list[Label]) -> list[Fields]:
    values = [
        {"start": start, "end": end, "text": text[start:end], "labels": ["keyphrase"]}
        for own in phrases
        for start, end in own.spans
    ]
    result = [
        {"from_name": "label", "to_name": "text", "type": "labels", "value": value}
        for value in values
    ]
    typed = [own.text for own in phrases if not own.spans]
    return result + [
        {"from_name": "typed", "to_name": "text", "type": "textarea", "value": {"text": typed}}
    ] * bool(typed)
