"""The document, as every reader makes it and corpus JSONL holds it."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, json

from extraction.errors import InputError
from extraction.text.keys import phrase_key

# About 800,000 words: longer than any one book that people bring.
MAX_CHARACTERS = 5_000_000
MAX_ID_LENGTH = 200

SPLITS = ("train", "validation", "test")
_SPLIT_NAMES = {"training": "train", "testing": "test"}
_SPLIT_NAMES |= dict.fromkeys(("valid", "val", "dev", "development"), "validation")


class Label(Struct, frozen=True, omit_defaults=True):
    text: str
    spans: list[tuple[int, int]] = []  # where it was marked; none if it was typed
    suggested: bool = False  # accepted from a method's suggestions


class Annotation(Struct, frozen=True, omit_defaults=True):
    """One person's answer for one document, the most important phrase first."""

    annotator: str
    keyphrases: list[Label]
    excluded: bool = False
    campaign: str = ""


class Gold(Struct, frozen=True, omit_defaults=True):
    """A document's entry in one of several gold sets. With no phrases of its own, it has the document's."""

    name: str
    version: int = 1
    rule: dict[str, Any] = {}  # given with the set's first entry
    keyphrases: list[str] | None = None
    votes: dict[str, int] = {}
    variants: dict[str, list[str]] = {}


class Document(Struct, frozen=True, omit_defaults=True):
    id: str
    text: str
    title: str = ""
    split: str | None = None
    # None means that nobody labelled it; an empty list, that it has no keyphrases.
    keyphrases: list[str] | None = None
    votes: dict[str, int] = {}
    # Other phrases that count as a gold phrase, by that phrase.
    variants: dict[str, list[str]] = {}
    annotations: list[Annotation] = []
    meta: dict[str, Any] = {}
    gold_sets: list[Gold] = []

    def answers(self) -> dict[str, list[str]]:
        """The phrases of each annotator who is not excluded."""
        return {
            own.annotator: [label.text for label in own.keyphrases]
            for own in self.annotations
            if not own.excluded
        }


def split_name(name: str) -> str:
    """Our name for a split; one that we do not know keeps its own."""
    name = name.strip().lower()
    return _SPLIT_NAMES.get(name, name)


def identifier(value: object) -> str:
    # pandas and spreadsheets write whole numbers as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def titled(title: str, body: str) -> str:
    return "\n\n".join(part for part in (title, body) if part)


def merge_votes(counts: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Spellings of one phrase merge by maximum, since the same people may have marked each."""
    best: dict[str, tuple[str, int]] = {}
    for phrase, count in sorted(counts, key=lambda row: -row[1]):
        best.setdefault(phrase_key(phrase), (phrase, count))
    return dict(row for key, row in best.items() if key)


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if "\0" in text:
        raise InputError("the text holds a NUL byte")


def check(document: Document) -> None:
    check_text(document.text)
    names = [document.id, document.split or "", *(own.name for own in document.gold_sets)]
    if max(map(len, names + [own.campaign for own in document.annotations])) > MAX_ID_LENGTH:
        raise InputError(f"the id or another name is longer than {MAX_ID_LENGTH} characters")
    for annotation in document.annotations:
        for label in annotation.keyphrases:
            check_spans(label, document.text)
    try:
        encoded = json.encode(document)
    except (UnicodeEncodeError, RecursionError) as error:
        raise InputError("it holds half of a surrogate pair, or is nested too deeply") from error
    if rb"\u0000" in encoded and rb"\u0000" in encoded.replace(rb"\\", b""):
        raise InputError("the id, title, metadata or a keyphrase holds a NUL byte")


def check_spans(label: Label, text: str) -> None:
    for start, end in label.spans:
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"the span [{start}, {end}) of “{label.text}” is outside the text, "
                f"which has {len(text):,} characters"
            )
