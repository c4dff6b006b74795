"""A run as a file: for each document, its id and its phrases, best first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from extraction.corpus import jsonl, tabular
from extraction.corpus.document import identifier
from extraction.corpus.files import File
from extraction.corpus.shelf import cell_phrases
from extraction.errors import InputError

_IDS = ("id", "docid", "documentid", "document", "doc", "file", "filename")
_PHRASE = ("keyphrase", "phrase", "keyword", "term", "prediction", "text")
_LIST = ("keyphrases", "phrases", "keywords", "terms", "predictions")


class _Phrase(msgspec.Struct):
    text: str
    seen: bool = False


@dataclass
class RunFile:
    rankings: dict[str, list[str]] = field(default_factory=dict)
    repeated: list[str] = field(default_factory=list)  # ids that come again; the first counts
    seen: set[str] = field(default_factory=set)  # ids that its model was trained on
    made: dict[str, dict[str, Any]] = field(default_factory=dict)  # parameters and versions

    def add(self, id_: str, phrases: list[str]) -> None:
        if "\0" in id_ + "".join(phrases):
            raise InputError(f"The id or a phrase of document {id_!r} holds a NUL byte.")
        if id_ in self.rankings:
            self.repeated.append(id_)
        else:
            self.rankings[id_] = phrases


def read_run(file: File) -> RunFile:
    run = RunFile()
    if file.suffix in (*tabular.SEPARATED, *tabular.SPREADSHEETS):
        for id_, phrases in _in_table(file, run.seen):
            run.add(id_, phrases)
        return run
    for place, line in jsonl.lines(file):
        try:
            fields = jsonl.parse_object(line)
            given, listed = jsonl.take(fields, "id"), jsonl.take(fields, "keyphrases")
            if given is None or listed is None:
                raise InputError('it needs "id" and "keyphrases"')
            typed = msgspec.convert(listed, list[str | _Phrase])
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{place} is not run JSONL: {error}.") from error
        run.add(identifier(given), [p if isinstance(p, str) else p.text for p in typed])
        if any(isinstance(phrase, _Phrase) and phrase.seen for phrase in typed[:1]):
            run.seen.add(identifier(given))
        for name in ("parameters", "versions"):
            if isinstance(fields.get(name), dict):
                run.made.setdefault(name, fields[name])
    return run


def _in_table(file: File, seen: set[str]) -> Iterator[tuple[str, list[str]]]:
    """A row is a document with a list of phrases, or one phrase. Ranks order those, or else rows do."""
    table = tabular.read_table(file, {*_IDS, *_PHRASE, *_LIST, "rank", "score"})
    ids, lists, rank = table.column(_IDS), table.column(_LIST), table.column(["rank"])
    if ids is None or (column := table.column(_LIST + _PHRASE)) is None:
        raise InputError(
            f'{file.path.name} needs the columns "id" and "keyphrase" (one a row) or "keyphrases" '
            f"(a list). It has: {', '.join(table.header)[:200]}."
        )
    flag = table.column(["seen"])
    # By id: each time that the document comes, its phrases by rank.
    found: dict[str, list[dict[float, str]]] = defaultdict(list)
    for number, row in table.rows:
        place = f"{file.path.name}, row {number}"
        id_, phrase = (row[c].strip() for c in (ids, column))
        if not id_ or any(map(str.strip, row[len(table.header) :])):
            raise InputError(f"{place} has {'more cells than the header' if id_ else 'no id'}.")
        if flag is not None and row[flag].lower() == "true":
            seen.add(id_)
        if lists is not None and rank is None:
            yield id_, cell_phrases(phrase)
            continue
        order = number if rank is None or not phrase else _number(row[rank], place)
        if not found[id_] or order in found[id_][-1]:
            found[id_].append({})
        found[id_][-1][order] = " ".join(phrase.split())
    for id_, copies in found.items():
        yield from ((id_, [own[order] for order in sorted(own) if own[order]]) for own in copies)


def _number(cell: str, place: str) -> float:
    if not re.fullmatch(r"\d+([.,]\d*)?", cell := cell.strip()):
        raise InputError(f'{place}: the rank "{cell}" is not a number.')
    return float(cell.replace(",", "."))


def write(id_: str, keyphrases: Sequence[object], provenance: Mapping[str, object]) -> bytes:
    return msgspec.json.encode({"id": id_, "keyphrases": keyphrases, **provenance}) + b"\n"
