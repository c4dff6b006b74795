import re
from collections.abc import Mapping
from typing import Any

from django.db.models import Model, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Left, NullIf

from annotation.corpora.models import Corpus, Document
from extraction.corpus.document import SPLITS

MAX_SEARCH_WORDS = 20


def split_sizes(corpus: Corpus) -> dict[str, int]:
    """The number of documents in each named split, the usual splits first."""
    sizes = {split: size for split, size in sorted(corpus.sizes.items()) if split}
    return {split: sizes[split] for split in dict.fromkeys([*SPLITS, *sizes]) if split in sizes}


def split_choices(corpus: Corpus) -> list[tuple[str, str]]:
    splits = [(split, f"{split} ({size:,})") for split, size in split_sizes(corpus).items()]
    return [("", f"all ({corpus.size:,})"), *splits]


def size_of(corpus: Corpus, split: str) -> int:
    size: int = corpus.sizes.get(split, 0) if split else corpus.size
    return size


def in_split(corpus: Corpus, split: str) -> QuerySet[Document]:
    return corpus.documents.filter(split=split) if split else corpus.documents.all()


def heading(path: str = "") -> Coalesce:
    """A document's title, or else its first words. `path` leads to it from another model."""
    return Coalesce(
        NullIf(f"{path}title", Value("")), Left(f"{path}text", 120), output_field=TextField()
    )


def listed(documents: QuerySet[Document]) -> QuerySet[Document, Any]:
    return documents.values("pk", "name", "split", heading=heading())


def search(documents: QuerySet[Document], query: str) -> QuerySet[Document]:
    """Those that have every word of the query in their id, title or text."""
    for word in query.replace("\0", "").split()[:MAX_SEARCH_WORDS]:
        # SQLite's LIKE ignores case only in ASCII; its regular expressions are slower, but know all.
        lookup, value = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
        documents = documents.filter(
            Q(name=word) | Q(**{f"title__{lookup}": value}) | Q(**{f"text__{lookup}": value})
        )
    return documents


def neighbours(rows: QuerySet[Any], row: Model) -> tuple[int | None, int | None]:
    """The keys of the rows before and after one."""
    keys = rows.values_list("pk", flat=True)
    return keys.filter(pk__lt=row.pk).last(), keys.filter(pk__gt=row.pk).first()


def facts(meta: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A document's metadata, as text."""
    return [
        (name, "; ".join(map(str, value)) if isinstance(value, list) else str(value))
        for name, value in meta.items()
        if value not in (None, "", [])
    ]
