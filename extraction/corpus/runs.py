"""Run JSONL: for each document, its id and its phrases, best first."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from extraction.corpus import jsonl
from extraction.corpus.files import file_at
from extraction.errors import InputError


class _Phrase(msgspec.Struct):
    text: str


class RunFile(NamedTuple):
    rankings: dict[str, list[str]]
    repeated: list[str]  # ids on more than one line; the first line counts


def read_run(path: Path) -> RunFile:
    run = RunFile({}, [])
    for place, line in jsonl.lines(file_at(path)):
        try:
            fields = jsonl.parse_object(line)
            id_, listed = jsonl.take(fields, "id"), jsonl.take(fields, "keyphrases")
            if id_ is None or listed is None:
                raise InputError('it needs "id" and "keyphrases"')
            phrases = msgspec.convert(listed, list[str | _Phrase])
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{place} is not run JSONL: {error}.") from error
        if (id_ := jsonl.identifier(id_)) in run.rankings:
            run.repeated.append(id_)
        else:
            run.rankings[id_] = [p if isinstance(p, str) else p.text for p in phrases]
    return run


def write(id_: str, keyphrases: Sequence[object], provenance: Mapping[str, object]) -> bytes:
    return msgspec.json.encode({"id": id_, "keyphrases": keyphrases, **provenance}) + b"\n"
