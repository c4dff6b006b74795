"""The document, as every reader makes it and corpus JSONL holds it."""

from typing import Any

from msgspec import Struct

from extraction.errors import InputError

# About 800,000 words: longer than any one book that people bring.
MAX_CHARACTERS = 5_000_000
MAX_ID_LENGTH = 200

SPLITS = ("train", "validation", "test")
_SPLIT_NAMES = {"training": "train", "testing": "test"}
_SPLIT_NAMES |= dict.fromkeys(("valid", "val", "dev", "development"), "validation")


class Document(Struct, frozen=True, omit_defaults=True):
    id: str
    text: str
    title: str = ""
    split: str | None = None
    # None means that nobody labelled it; an empty list, that it has no keyphrases.
    keyphrases: list[str] | None = None
    votes: dict[str, int] = {}
    meta: dict[str, Any] = {}


def split_name(name: str) -> str:
    """Our name for a split; one that we do not know keeps its own."""
    name = name.strip().lower()
    return _SPLIT_NAMES.get(name, name)


def titled(title: str, body: str) -> str:
    return "\n\n".join(part for part in (title, body) if part)


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if "\0" in text:
        raise InputError("the text holds a NUL byte")


def check(document: Document) -> None:
    check_text(document.text)
    if len(document.id) > MAX_ID_LENGTH:
        raise InputError(f"the id is longer than {MAX_ID_LENGTH} characters")
    labels = (document.id, document.title, *(document.keyphrases or ()), *document.votes)
    if any("\0" in label for label in labels):
        raise InputError("the id, title or a keyphrase holds a NUL byte")
