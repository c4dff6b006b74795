"""Bibliographies with a tag on each line: RIS, and Web of Science's plain text and its table."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from extraction.corpus.columns import bibliographic
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, each, fail, phrase_list

_RIS = re.compile(r"(?m)^TY {1,2}- \w+\s*$")
_TAGGED = re.compile(r"\A\s*FN .*\s+VR \d|\APT [A-Z]\s+[A-Z]{2} ")
_TABLE = re.compile(r"\APT\t(?:[A-Z][A-Z\d]\t)+")
# By our name, the tags that may hold it, the best first.
_RIS_TAGS = {
    "id": "ID AN DO", "title": "TI T1", "abstract": "AB N2", "keywords": "KW", "authors": "AU A1",
    "year": "PY Y1 DA", "source": "T2 JF JO JA", "doi": "DO", "url": "UR",
}  # fmt: skip
_WOS_TAGS = {
    "id": "UT DI", "title": "TI", "abstract": "AB", "keywords": "DE", "authors": "AF AU", "year": "PY",
    "source": "SO", "doi": "DI", "index_terms": "ID", "type": "DT", "categories": "WC",
}  # fmt: skip


def records(shelf: Shelf) -> Iterator[Record]:
    yield from each(shelf.take_all(".ris", starting=_RIS), partial(_ris, shelf))
    yield from each(shelf.take_all(".ciw", ".isi", starting=_TAGGED), partial(_tagged, shelf))
    tables = [
        f
        for f in shelf
        if f.suffix in {".txt", ".tsv", ".csv"} and _TABLE.match(f.start) and shelf.take(f.path)
    ]
    yield from each(tables, partial(_table, shelf))


def _ris(shelf: Shelf, file: File) -> Iterator[Record]:
    from rispy import RisParser

    for place, entry in _entries(file, RisParser, _RIS_TAGS):
        if len(keywords := entry.get("KW", [])) == 1:
            entry["KW"] = phrase_list(keywords[0], ";")
        # RIS writes a date as 2024/05/01/ and a year as 2024///.
        entry |= {tag: [entry[tag][0].rstrip("/")] for tag in ("PY", "Y1", "DA") if tag in entry}
        yield _record(shelf, file, place, entry, _RIS_TAGS, lists={"authors", "keywords"})


def _tagged(shelf: Shelf, file: File) -> Iterator[Record]:
    from rispy import WokParser

    for place, entry in _entries(file, WokParser, _WOS_TAGS):
        yield _record(shelf, file, place, entry, _WOS_TAGS, lists={"authors"})


def _table(shelf: Shelf, file: File) -> Iterator[Record]:
    """Its cells are never quoted, though they may begin with a quotation mark."""
    rows = (line.rstrip("\n").split("\t") for line in file.lines())
    header = next(rows)
    for number, row in enumerate(rows, 2):
        if any(row) and row != header:
            entry = {tag: [cell] for tag, cell in zip(header, row, strict=False) if cell}
            yield _record(shelf, file, f"{file.path}, row {number}", entry, _WOS_TAGS, lists=set())


def _entries(
    file: File, parser: Any, tags: Mapping[str, str]
) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """One at a time, each tag with its lines. An entry that is cut short comes with none."""
    every = {*parser.DEFAULT_MAPPING, *" ".join(tags.values()).split()}
    own = parser(
        mapping={tag: tag for tag in every},
        list_tags=[*every - {parser.START_TAG}],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    lines, number = [], 0
    for line in filter(str.strip, file.lines()):
        lines.append(
            re.sub(r"^([A-Z][A-Z\d])\s{1,2}[-\u2013][^\S\n]?", r"\1  - ", line.lstrip("\ufeff"))
            if parser.START_TAG == "TY"
            else line.lstrip("\ufeff")
        )
        if re.fullmatch(r"ER( +-.*)?\s*", line):
            for entry in own.parse_lines(iter(lines)):
                yield f"{file.path}, entry {(number := number + 1)}", entry
            lines = []
    if not number or any(line.startswith(parser.START_TAG) for line in lines):
        fail(f"entry {number + 1} has no end (ER); the file may be cut short")


def _record(
    shelf: Shelf,
    file: File,
    place: str,
    entry: Mapping[str, list[str]],
    tags: Mapping[str, str],
    lists: set[str],
) -> Record:
    fields: dict[str, Any] = {}
    for name, own in tags.items():
        if lines := next(filter(None, map(entry.get, own.split())), None):
            fields[name] = [line for line in lines if line] if name in lists else " ".join(lines)
    if isinstance(fields.get("keywords"), str):
        fields["keywords"] = phrase_list(fields["keywords"], ";")
    return Record(place, partial(bibliographic, shelf, file, fields, (*tags,)))
