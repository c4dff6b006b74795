"""BibTeX, as Scopus, Web of Science and reference managers export it."""

import logging
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from extraction.corpus.columns import bibliographic
from extraction.corpus.files import MAX_FILE_BYTES, File
from extraction.corpus.shelf import Record, Shelf, each, fail

_NAMES = (
    "id",
    "title",
    "abstract",
    "keywords",
    "authors",
    "year",
    "source",
    "doi",
    "url",
    "index_terms",
)


def records(shelf: Shelf) -> Iterator[Record]:
    return each(shelf.take_all(".bib", ".bibtex"), partial(_entries, shelf))


def _entries(shelf: Shelf, file: File) -> Iterator[Record]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # we report its failures ourselves
    library = parse_string(file.text(most=MAX_FILE_BYTES))
    # An entry whose key is taken, or that has a field twice, is whole all the same.
    blocks = [getattr(block, "ignore_error_block", None) or block for block in library.blocks]
    entries = [block for block in blocks if isinstance(block, Entry)]
    read = [
        {field.key.lower(): _plain(str(field.value)) for field in entry.fields} for entry in entries
    ]
    has_authors_own = any("author_keywords" in own for own in read)
    for entry, own in zip(entries, read, strict=True):
        # In Scopus's exports, `keywords` are the database's index terms.
        indexed = has_authors_own or own.get("source") == "Scopus"
        fields: dict[str, Any] = own | {
            "id": entry.key,
            "keywords": own.get("author_keywords" if indexed else "keywords"),
            "index_terms": own.get("keywords" if indexed else "keywords-plus"),
            "authors": [*filter(None, own.get("author", "").split(" and "))],
            "year": own.get("date") or own.get("year"),
            "source": own.get("journal") or own.get("journaltitle") or own.get("booktitle"),
        }
        yield Record(
            f"{file.path}, entry {entry.key}", partial(bibliographic, shelf, file, fields, _NAMES)
        )
    for block in blocks:
        if isinstance(block, ParsingFailedBlock):
            yield Record(
                f"{file.path}, line {(block.start_line or 0) + 1}",
                partial(fail, "the entry is malformed"),
            )
    if not entries:
        fail("it has no entry")


def _plain(value: str) -> str:
    if "\\" in value:
        # Exporters leave these bare, and mean them as text.
        value = _decoder().latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", value))
    return " ".join(value.replace("{", "").replace("}", "").split())


@cache
def _decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
