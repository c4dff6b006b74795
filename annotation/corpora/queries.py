import re
from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Left, NullIf

from annotation.accounts.models import User
from annotation.corpora.access import corpora_for
from annotation.corpora.models import Corpus, Document
from extraction.corpus.document import SPLITS

MAX_SEARCH_WORDS = 20


def corpora_with_sizes(user: User) -> QuerySet[Corpus]:
    return corpora_for(user).annotate(size=Count("documents")).order_by("-pk")


def split_sizes(corpus: Corpus) -> dict[str, int]:
    """The number of documents in each named split, the usual splits first."""
    sizes = dict(
        corpus.documents.exclude(split="")
        .order_by("split")
        .values_list("split")
        .annotate(Count("pk"))
    )
    return {split: sizes[split] for split in dict.fromkeys([*SPLITS, *sizes]) if split in sizes}


def split_choices(corpus: Corpus) -> list[tuple[str, str]]:
    splits = [(split, f"{split} ({size:,})") for split, size in split_sizes(corpus).items()]
    return [("", f"all ({corpus.documents.count():,})"), *splits]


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


def neighbours(documents: QuerySet[Document], document: Document) -> tuple[int | None, int | None]:
    """The keys of the documents before and after one."""
    keys = documents.values_list("pk", flat=True)
    return keys.filter(pk__lt=document.pk).last(), keys.filter(pk__gt=document.pk).first()


def facts(meta: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A document's metadata, as text."""
    return [
        (name, "; ".join(map(str, value)) if isinstance(value, list) else str(value))
        for name, value in meta.items()
        if value not in (None, "", [])
    ]
