"""JSON Lines and JSON: our corpus format, other tools' exports, and any other list of objects."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from types import SimpleNamespace
from typing import IO, Any

import msgspec

from extraction.corpus import datasets, doccano, labelstudio
from extraction.corpus.columns import KNOWN, Columns, column_key
from extraction.corpus.document import Document, identifier
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, each, fail, phrase_list
from extraction.errors import InputError

Fields = dict[str, Any]
# What only corpus JSONL has.
_OURS = ("votes", "variants", "annotations", "gold_sets", "meta")
# Python writes an empty cell of a data frame as NaN, which JSON lacks. Only a key ends like this.
_NAN = re.compile(r'(?<=\w)": ?NaN\b')
_OBJECT = msgspec.json.Decoder(dict[str, Any])


def records(shelf: Shelf) -> Iterator[Record]:
    return each(
        shelf.take_all(".jsonl", ".ndjson", ".json", ".jsonlines"),
        lambda file: _Reader(file, shelf).records(),
    )


def lines(file: File) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            yield f"{file.path}, line {number}", line


def parse_object(line: str) -> Fields:
    """A line's keys and values. Nulls are left out."""
    try:
        return _known(_OBJECT.decode(_without_nan(line)))
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"it is not a JSON object ({error})") from error


def take(fields: Fields, name: str) -> Any:
    """Remove and return a value, whatever the letter case of its key."""
    key = name if name in fields else next((k for k in fields if k.strip().lower() == name), name)
    return fields.pop(key, None)


def write(document: Document) -> bytes:
    return msgspec.json.encode(document) + b"\n"


class _Reader:
    def __init__(self, file: File, shelf: Shelf) -> None:
        self._file, self._shelf = file, shelf
        self._columns: dict[tuple[str, ...], Columns] = {}

    def records(self) -> Iterator[Record]:
        return (Record(place, partial(self._read, fields)) for place, fields in self._objects())

    def _objects(self) -> Iterator[tuple[str, Callable[[], Fields]]]:
        """Either kind may come under either suffix."""
        first, *rest = self._file.start.lstrip().split("\n", 2)
        if not first:
            raise InputError("it is empty, or is not text")
        by_line = (
            first[0] != "["
            and first.strip() != "{"
            and (self._file.suffix != ".json" or "".join(rest).startswith("{"))
        )
        if by_line:
            return ((place, partial(parse_object, line)) for place, line in lines(self._file))
        items = enumerate(_items(self._file, first[0] == "["), 1)
        return (
            (f"{self._file.path}, item {number}", partial(_known, item)) for number, item in items
        )

    def _read(self, parse: Callable[[], Fields]) -> Document:
        fields = parse()
        try:
            for tool in (labelstudio, doccano):
                if found := tool.read(fields, self._file):
                    return self._document(*found)
            return self._ours(datasets.plain(fields))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            cause = (
                str(error)
                if isinstance(error, msgspec.ValidationError)
                else f"it is malformed ({error!r})"
            )
            raise InputError(cause) from error

    def _ours(self, fields: Fields) -> Document:
        ours = {
            key.strip().lower(): fields.pop(key)
            for key in [*fields]
            if key.strip().lower() in _OURS
        }
        if "annotations" in ours:
            ours["annotations"] = _annotations(ours["annotations"])
        own = msgspec.convert(ours | {"id": "", "text": ""}, Document, strict=False)
        # With nothing else to it, an empty text beside a title is a record with only a title.
        if fields.get("text") == "" and fields.get("title") and not ours:
            del fields["text"]
        document = self._document(fields, own.annotations)
        changes = {name: getattr(own, name) for name in ours} | {"meta": document.meta | own.meta}
        return msgspec.structs.replace(document, **changes)

    def _document(self, fields: Fields, annotations: list[Any]) -> Document:
        if not (columns := self._columns.get(names := tuple(fields))):
            columns = Columns(names, self._file, self._shelf, partial(self._values, fields))
            self._columns |= {names: columns} if len(self._columns) < 1000 else {}
        as_given = bool(annotations) or column_key(columns.roles.get("text", "")) == "text"
        return msgspec.structs.replace(columns.document(fields, as_given), annotations=annotations)

    def _values(self, own: Fields, name: str) -> Iterator[object]:
        yield own[name]
        for _, parse in self._objects():
            try:
                yield parse().get(name, own[name])
            except InputError:
                continue


def _items(file: File, is_list: bool) -> Iterator[object]:
    """A list's items one at a time; or else those of an object that wraps or tabulates them."""
    import ijson

    with file.reading() as text:
        source = SimpleNamespace(read=lambda size: _without_nan(_to_a_comma(text, size)).encode())
        try:
            found = ijson.items(
                source, "item" if is_list else "", use_float=True, multiple_values=True
            )
            yield from found if is_list else chain.from_iterable(map(_unwrapped, found))
        except (ijson.JSONError, ValueError, OverflowError) as error:
            raise InputError(f"it is not whole JSON ({str(error).splitlines()[0]})") from error


def _without_nan(text: str) -> str:
    return _NAN.sub('":null', text) if "NaN" in text else text


def _to_a_comma(text: IO[str], size: int) -> str:
    """At least `size` characters, so that no key is parted from its NaN."""
    parts = [text.read(size)]
    while parts[-1] and not parts[-1].endswith(","):
        parts.append(text.read(1))
    return "".join(parts)


def _unwrapped(whole: Any) -> list[object]:
    if not isinstance(whole, dict) or any(
        isinstance(whole[key], str)
        for key in whole
        if column_key(key) in {"text", "title", "abstract"}
    ):
        return [whole]
    if "text" not in whole and "annotations" not in whole:
        for own in whole.values():
            if (
                isinstance(own, list)
                and own
                and isinstance(own[0], dict)
                and KNOWN & {*map(column_key, own[0])}
            ):
                return own
    if whole and all(isinstance(own, dict) for own in whole.values()):
        if KNOWN & {*map(column_key, whole)}:  # by column, as pandas writes it
            return [
                {name: own.get(row) for name, own in whole.items()}
                for row in next(iter(whole.values()))
            ]
        return [{"id": id_} | own for id_, own in whole.items()]
    return [whole]


def _known(item: object) -> Fields:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        fail("it is not a JSON object")
    return {key: value for key, value in item.items() if value is not None}


def _annotations(listed: list[Any]) -> list[Fields]:
    """A phrase may be a bare string, and a person's several entries are one answer."""
    answers: dict[tuple[str, str], Fields] = {}
    for entry in listed:
        fields = _lowered(entry)
        name, phrases = identifier(fields.get("annotator", "")), fields.get("keyphrases")
        phrases = phrase_list(phrases, ";") if isinstance(phrases, str) else phrases
        if not name or not isinstance(phrases, list):
            raise InputError('each of its annotations needs "annotator" and "keyphrases"')
        answer = answers.setdefault(
            (name, fields.get("campaign", "")), fields | {"annotator": name, "keyphrases": []}
        )
        answer["keyphrases"] += [
            {"text": p} if isinstance(p, str) else p if "text" in p else _lowered(p)
            for p in phrases
        ]
    return list(answers.values())


def _lowered(entry: object) -> Fields:
    items = entry.items() if isinstance(entry, dict) else ()
    return {key.strip().lower(): value for key, value in items if value is not None}
