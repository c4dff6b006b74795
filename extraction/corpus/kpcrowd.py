"""500N-KPCrowd (Marujo et al. 2012): a story, its `.key` gold, its title and the crowd's votes."""

from collections.abc import Iterator
from functools import partial

from extraction.corpus.document import Document, merge_votes, titled
from extraction.corpus.files import File
from extraction.corpus.keyfiles import read_keys
from extraction.corpus.shelf import Record, Shelf


def records(shelf: Shelf) -> Iterator[Record]:
    for story in shelf:
        stem = str(story.path)[:-4]
        votes, title = f"{stem}-CrowdCountskey", f"{stem}-justTitle.txt"
        if story.suffix == ".txt" and (shelf.has(votes) or shelf.has(title)):
            shelf.take(story.path)
            shelf.take(title)  # it repeats the story's first line
            read = partial(_read, story, shelf.take(f"{stem}.key"), shelf.take(votes))
            yield Record(str(story.path), read)


def _read(story: File, gold: File | None, votes: File | None) -> Document:
    title, _, body = (part.strip() for part in story.text().strip().partition("\n"))
    return Document(
        id=story.path.stem,
        text=titled(title, body),
        title=title if body else "",
        split=story.split,
        keyphrases=read_keys(gold) if gold else None,
        votes=_votes(votes) if votes else {},
    )


def _votes(file: File) -> dict[str, int]:
    rows = (line.split() or [""] for line in file.text().splitlines())
    return merge_votes((" ".join(words), int(count)) for *words, count in rows if count.isdecimal())
