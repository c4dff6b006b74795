"""Plain text, one document a file, with gold in a `.key` file beside it or in a `keys/` folder."""

from collections.abc import Iterator
from functools import partial

from extraction.corpus.document import Document
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, phrase_list


def labelled_records(shelf: Shelf) -> Iterator[Record]:
    for file in shelf:
        if file.suffix != ".txt":
            continue
        beside = file.path.with_suffix(".key")
        in_layout = file.path.parent.name.lower() == "docsutf8"
        gold = shelf.take(file.path.parent.parent / "keys" / beside.name) if in_layout else None
        if gold := gold or shelf.take(beside):
            shelf.take(file.path)
            yield Record(str(file.path), partial(read_text, file, gold))


def plain_records(shelf: Shelf) -> Iterator[Record]:
    for file in shelf.take_all(".txt", ".text"):
        yield Record(str(file.path), partial(read_text, file))


def read_keys(file: File) -> list[str]:
    """One phrase a line, or a single line of phrases between semicolons."""
    text = file.text().strip()
    return phrase_list(text, "\n" if "\n" in text else ";")


def read_text(file: File, gold: File | None = None) -> Document:
    keyphrases = read_keys(gold) if gold else None
    return Document(file.path.stem, file.text().rstrip(), split=file.split, keyphrases=keyphrases)
