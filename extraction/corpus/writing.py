"""Documents as a file of any format that we export, a piece at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from extraction.corpus import brat, doccano, jsonl, labelstudio
from extraction.corpus.document import Document
from extraction.corpus.files import file_name, zipped
from extraction.corpus.layers import placed_answers
from extraction.corpus.shelf import cell_phrases
from extraction.spreadsheets import as_csv, xlsx_parts
from extraction.text.analysis import sentences_of

Documents = Iterable[Document]
_FACTS = ("date", "authors", "recipients", "place", "destination")


def _rows(documents: Documents, answers: bool) -> Iterator[list[object]]:
    return _answer_rows(documents) if answers else _document_rows(documents)


def _answer_rows(documents: Documents) -> Iterator[list[object]]:
    """A row for each phrase, or one for an empty answer."""
    yield ["id", "annotator", "campaign", "excluded", "rank", "keyphrase", "spans", "suggested"]
    for document, answer in ((d, own) for d in documents for own in d.annotations):
        who = [document.id, answer.annotator, answer.campaign, answer.excluded]
        for rank, own in enumerate(answer.keyphrases, 1):
            yield [*who, rank, own.text, "; ".join(f"{a}:{b}" for a, b in own.spans), own.suggested]
        yield from [who] * (not answer.keyphrases)


def _document_rows(documents: Documents) -> Iterator[list[object]]:
    yield ["id", "title", "heading", "text", "split", "keyphrases", "votes", *_FACTS, "metadata"]
    for own in documents:
        titles = [own.title, ""] if own.text.startswith(own.title) else ["", own.title]
        others = {name: value for name, value in own.meta.items() if name not in _FACTS}
        listed = [own.keyphrases, own.votes or None, *map(own.meta.get, _FACTS), others or None]
        yield [own.id, *titles, own.text, own.split, *map(_cell, listed)]


def _cell(value: object) -> object:
    """A list has semicolons between its items, unless it would not read back the same."""
    if (
        isinstance(value, list)
        and value
        and cell_phrases(joined := "; ".join(map(str, value))) == value
    ):
        return joined
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _csv(documents: Documents, answers: bool) -> Iterator[bytes]:
    yield "\ufeff".encode()  # or Excel misreads accents
    rows = _rows(documents, answers)
    while batch := [*islice(rows, 200)]:
        yield as_csv(batch).encode()


def _keys(documents: Documents, answers: bool) -> Iterator[bytes]:
    def files(document: Document) -> Iterator[tuple[str, str]]:
        folder, name = (
            f"{file_name(document.split)}/" if document.split else "",
            file_name(document.id),
        )
        yield f"{folder}{'documents/' * answers}{name}.txt", document.text
        lists = (
            {f"indexers/{file_name(who)}/": own for who, own in document.answers().items()}
            if answers
            else {"": document.keyphrases}
        )
        for place, phrases in lists.items():
            if phrases is not None:
                yield (
                    f"{folder}{place}{name}.key",
                    "".join(" ".join(own.split()) + "\n" for own in phrases),
                )

    return zipped(chain.from_iterable(map(files, documents)))


def _bio(documents: Documents, answers: bool) -> Iterator[bytes]:
    """A token and its tag on each line. Where phrases overlap, the earlier and then the longer wins."""
    for document in documents:
        tokens, sentences = sentences_of(document.text)
        for answer in placed_answers(document):
            spans = sorted(
                (span for own in answer.keyphrases for span in own.spans),
                key=lambda s: (-s[0], s[1]),
            )
            tags, end = [], 0
            for start, stop in zip(tokens.starts, tokens.ends, strict=True):
                tag = "I" if start < end else "O"
                while spans and spans[-1][0] < stop:
                    if (own := spans.pop())[0] >= end and own[1] > start:
                        tag, end = "B", own[1]
                tags.append(tag)
            name = (
                re.sub(r"\s", " ", f"# id = {document.id}")
                + re.sub(r"\s", " ", f" annotator = {answer.annotator}") * answers
            )
            blocks = (
                "".join(f"{tokens.words[n]}\t{tags[n]}\n" for n in own) + "\n" for own in sentences
            )
            yield f"{name}\n{''.join(blocks)}".encode()


class Format(NamedTuple):
    title: str
    suffix: str
    # It is told whether the answers are wanted, where the format cannot hold them beside the gold.
    write: Callable[[Documents, bool], Iterator[bytes]]


FORMATS = {
    "jsonl": Format("Corpus JSONL", "jsonl", lambda own, _: map(jsonl.write, own)),
    "csv": Format("CSV", "csv", _csv),
    "xlsx": Format(
        "XLSX",
        "xlsx",
        lambda own, answers: xlsx_parts(
            {"Answers" if answers else "Documents": _rows(own, answers)}
        ),
    ),
    "keys": Format(".txt and .key files", "zip", _keys),
    "bio": Format("BIO tags", "conll", _bio),
    "brat": Format("brat", "zip", lambda own, _: brat.write(own)),
    "labelstudio": Format("Label Studio JSON", "json", lambda own, _: labelstudio.write(own)),
    "doccano": Format("doccano JSONL", "jsonl", lambda own, _: doccano.write(own)),
}
