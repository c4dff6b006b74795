"""Corpus JSONL: one document a line, of which only `text` is required."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from extraction.corpus.document import Document, split_name
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, phrase_list
from extraction.errors import InputError


def records(shelf: Shelf) -> Iterator[Record]:
    for file in shelf.take_all(".jsonl", ".ndjson"):
        try:
            for place, line in lines(file):
                yield Record(place, partial(_read, file, line))
        except InputError as error:
            yield Record(str(file.path), partial(_fail, error))


def lines(file: File) -> Iterator[tuple[str, str]]:
    # Not splitlines(): JSON allows U+2028 inside a string.
    for number, line in enumerate(file.text().split("\n"), 1):
        if line.strip():
            yield f"{file.path}, line {number}", line


def parse_object(line: str) -> dict[str, Any]:
    """A line's keys and values. Nulls are left out."""
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"it is not a JSON object ({error})") from error
    return {key: value for key, value in fields.items() if value is not None}


def take(fields: dict[str, Any], name: str) -> Any:
    """Remove and return a value, whatever the letter case of its key."""
    key = name if name in fields else next((k for k in fields if k.strip().lower() == name), name)
    return fields.pop(key, None)


def identifier(value: object) -> str:
    # pandas writes a column of whole numbers with a gap in it as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def write(document: Document) -> bytes:
    return msgspec.json.encode(document) + b"\n"


def _read(file: File, line: str) -> Document:
    others = parse_object(line)
    fields = {
        n: value for n in Document.__struct_fields__ if (value := take(others, n)) is not None
    }
    fields["id"] = identifier(fields.get("id", "")) or file.path.stem
    fields["split"] = split_name(str(fields.get("split", ""))) or file.split
    if isinstance(fields.get("keyphrases"), str):
        fields["keyphrases"] = phrase_list(fields["keyphrases"], ";")
    if isinstance(fields.get("annotations"), list):
        fields["annotations"] = _annotations(fields["annotations"])
    if not fields.get("text") and "title" in fields:
        if body := next((key for key in others if key.lower() in {"abstract", "body"}), None):
            raise InputError(f'it has "{body}" but no "text"')
        fields["text"] = fields["title"]
    if "text" not in fields:
        raise InputError('it has no "text"')
    try:
        document = msgspec.convert(fields, Document, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
    # Keys that are not ours are kept as metadata.
    return msgspec.structs.replace(document, meta=others | document.meta)


def _annotations(listed: list[Any]) -> list[dict[str, Any]]:
    """A phrase may be a bare string, and a person's several entries are one answer."""
    answers: dict[str, dict[str, Any]] = {}
    for entry in listed:
        fields = _lowered(entry)
        name, phrases = identifier(fields.get("annotator", "")), fields.get("keyphrases")
        phrases = phrase_list(phrases, ";") if isinstance(phrases, str) else phrases
        if not name or not isinstance(phrases, list):
            raise InputError('each of its annotations needs "annotator" and "keyphrases"')
        answer = answers.setdefault(name, fields | {"annotator": name, "keyphrases": []})
        answer["keyphrases"] += [
            {"text": p} if isinstance(p, str) else _lowered(p) for p in phrases
        ]
    return list(answers.values())


def _lowered(entry: object) -> dict[str, Any]:
    items = entry.items() if isinstance(entry, dict) else ()
    return {key.strip().lower(): value for key, value in items if value is not None}


def _fail(error: InputError) -> Document:
    raise error
