"""Inspec (Hulth 2003): `.abstr` files, with gold in `.uncontr` and thesaurus terms in `.contr`."""

import re
from collections.abc import Iterator
from functools import partial

from extraction.corpus.document import Document, titled
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, phrase_list

# A wrapped line goes on after an indent, so the title ends at the first line that has none.
_TITLE_END = re.compile(r"\n(?![\t ])")


def records(shelf: Shelf) -> Iterator[Record]:
    for abstract in shelf.take_all(".abstr"):
        gold, controlled = (
            shelf.take(abstract.path.with_suffix(s)) for s in (".uncontr", ".contr")
        )
        yield Record(str(abstract.path), partial(_read, abstract, gold, controlled))


def _read(abstract: File, gold: File | None, controlled: File | None) -> Document:
    title, *body = (" ".join(part.split()) for part in _TITLE_END.split(abstract.text().strip(), 1))
    return Document(
        id=abstract.path.stem,
        text=titled(title, "".join(body)),
        title=title,
        split=abstract.split,
        keyphrases=phrase_list(gold.text(), ";") if gold else None,
        meta={"controlled_terms": phrase_list(controlled.text(), ";")} if controlled else {},
    )
