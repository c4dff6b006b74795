"""Input that nothing was tuned to: Wikipedia's prose, with its links as gold."""

import bz2
import html
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from benchmarks.bench import Bench
from extraction.corpus import jsonl
from extraction.corpus.document import Annotation, Document, Label

WORDS = 60  # in a document
_LINK = re.compile(r"\[\[(?:[^\]|]*\|)?([^\]|]*)\]\]")


@cache
def _words(dump: Path) -> list[str]:
    with bz2.open(dump, "rt", encoding="utf-8") as file:
        pages = re.findall(r"<text[^>]*>([^#<][^<]*)", file.read(60_000_000))
    # Short lines are headings and lists.
    lines = (line for page in pages for line in page.splitlines() if len(line) > 200)
    return html.unescape(" ".join(lines)).split()


def text(bench: Bench, words: int, start: int = 0) -> str:
    return _LINK.sub(r"\1", " ".join(_words(bench.dumps[-1])[start : start + words]))


def documents(bench: Bench, size: int) -> list[Document]:
    """The first half have two simulated answers, so there are as many submissions as documents."""
    words, made = _words(bench.dumps[-1]), []
    for number in range(size):
        linked = " ".join(words[WORDS * number : WORDS * (number + 1)])
        plain = _LINK.sub(r"\1", linked)
        longest = sorted({*re.findall(r"\w+", plain)}, key=lambda word: (-len(word), word))
        gold = [own for own in _LINK.findall(linked) if own.strip()] or longest[:1]
        answers = [
            Annotation(name, [*map(Label, dict.fromkeys(own))])
            for name, own in {"a1": gold[:3] + longest[:2], "a2": gold[:1] + longest[1:4]}.items()
        ]
        made.append(
            Document(str(number), plain, keyphrases=gold, annotations=answers * (number < size / 2))
        )
    return made


def written(bench: Bench, own: Iterable[Document], name: str = "corpus") -> Path:
    (path := bench.folder / f"{name}.jsonl").write_bytes(b"".join(map(jsonl.write, own)))
    return path
