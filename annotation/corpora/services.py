"""Writes to corpora. An import is all or nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import msgspec
from django.db import transaction

from annotation.accounts.models import User
from annotation.campaigns.services.imports import store_answers
from annotation.corpora.access import corpora_for
from annotation.corpora.models import MAX_NAME_LENGTH, Corpus, Document
from annotation.gold.services import Labels, freeze_imported
from extraction.corpus import document as plain
from extraction.corpus import jsonl
from extraction.corpus.files import File
from extraction.corpus.identity import Identities, digest
from extraction.corpus.reading import Report, read_documents
from extraction.errors import InputError

SAMPLE = Path(__file__).with_name("sample.jsonl")
SAMPLE_NAME = "Sample (model-written, model-labelled)"


class Imported(NamedTuple):
    corpus: Corpus
    summary: str
    lines: list[str]  # what was left out


def import_documents(
    sources: Sequence[Path | File],
    name: str,
    owner: User | None,
    may_add: bool = True,
    progress: Callable[[int], None] = lambda count: None,
    stored: Callable[[Imported], None] = lambda imported: None,
) -> Imported:
    """Read the sources into the corpus of that name, which is made if need be.

    `stored` is called inside the transaction, and can undo it by raising.
    """
    name, report = clean_name(name), Report()
    # Reading is the slow part, and happens before the database is locked.
    with TemporaryFile() as spool:
        for count, document in enumerate(read_documents(sources, report, repeats=True), 1):
            spool.write(jsonl.write(document))
            progress(count)
        with transaction.atomic():
            corpus = _corpus_named(name, owner, may_add)
            identities = _identities(corpus)
            added, labels = _store(corpus, map(identities.admit, _replay(spool)), report)
            gold = freeze_imported(corpus, labels, [_file_name(source) for source in sources])
            summary = f"Imported {added:,} document{'s' * (added != 1)} into “{corpus.name}”."
            if gold:
                summary += f" {gold.entries.count():,} have gold keyphrases."
            admitted = (identities.admit(document)[0] for document in _replay(spool))
            if answers := store_answers(corpus, admitted):
                summary += f" {answers:,} annotators' answers are under Campaigns."
            stored(imported := Imported(corpus, summary, report.lines()))
    return imported


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A corpus needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def ensure_unused(name: str) -> None:
    if Corpus.objects.filter(name__iexact=name).exists():
        raise InputError(
            f"There is a corpus named “{name}”. Choose another name, or add to it from its page."
        )


def sample_corpus(user: User) -> Corpus:
    name = SAMPLE_NAME
    if Corpus.objects.filter(name=name).exclude(pk__in=corpora_for(user)).exists():
        name = f"{SAMPLE_NAME} for {user.username}"
    if not corpora_for(user).filter(name=name).exists():
        ensure_unused(name)
    return import_documents([SAMPLE], name, user).corpus


def add_member(corpus: Corpus, username: str) -> None:
    if not (
        user := User.objects.filter(username__iexact=username.strip().replace("\0", "")).first()
    ):
        raise InputError(
            f"There is no account named “{username}”. An administrator can make one under Accounts."
        )
    corpus.members.add(user)


def remove_member(corpus: Corpus, user_id: int) -> None:
    corpus.members.remove(user_id)


@transaction.atomic
def make_splits(corpus: Corpus, seed: int) -> None:
    """60% train, 20% validation and 20% test. The same ids and seed give the same splits anywhere."""
    if corpus.documents.exclude(split="").exists():
        raise InputError("This corpus has splits already.")
    keys = [key for _, key in sorted(corpus.documents.values_list("name", "pk"))]
    if len(keys) < 5:
        raise InputError("Splits need at least 5 documents.")
    Random(seed).shuffle(keys)
    fifth = round(len(keys) / 5)
    corpus.documents.update(split="train")
    for split, own in (("test", keys[:fifth]), ("validation", keys[fifth : 2 * fifth])):
        for start in range(0, len(own), 500):
            Document.objects.filter(pk__in=own[start : start + 500]).update(split=split)


def delete(corpus: Corpus) -> None:
    corpus.delete()


def _corpus_named(name: str, owner: User | None, may_add: bool) -> Corpus:
    if not may_add:
        ensure_unused(name)
    if corpus := Corpus.objects.filter(name__iexact=name).first():
        return corpus
    corpus = Corpus.objects.create(name=name)
    corpus.members.set([owner] if owner else [])
    return corpus


def _replay(spool: IO[bytes]) -> Iterator[plain.Document]:
    spool.seek(0)
    return map(msgspec.json.Decoder(plain.Document).decode, spool)


def _identities(corpus: Corpus) -> Identities:
    identities = Identities()
    for name, text_digest in corpus.documents.values_list("name", "digest").iterator():
        identities.remember(name, text_digest)
    return identities


def _store(
    corpus: Corpus, admitted: Iterable[tuple[plain.Document, bool]], report: Report
) -> tuple[int, dict[str, Labels]]:
    """The number of documents added, and the gold that came with them or with duplicates."""
    labels = {}

    def rows() -> Iterator[Document]:
        for document, is_new in admitted:
            if document.keyphrases is not None or document.votes:
                labels[document.id] = Labels(
                    document.keyphrases or [], document.votes, document.variants
                )
            if not is_new:
                report.duplicates += not document.annotations
                continue
            yield Document(
                corpus=corpus,
                name=document.id,
                split=document.split or "",
                digest=digest(document.text),
                title=document.title,
                meta=document.meta,
                text=document.text,
            )

    added, remaining = 0, rows()
    while batch := list(islice(remaining, 500)):
        added += len(Document.objects.bulk_create(batch))
    return added, labels


def _file_name(source: Path | File) -> str:
    return (source.path if isinstance(source, File) else source).name
