"""An import reads everything first, so bad input changes nothing. It then stores in short transactions,
so that annotators go on saving, and it can be repeated after a crash: what is there is a duplicate."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import batched, chain, islice
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from annotation.accounts.models import User
from annotation.bulk import BATCH, insert, last_key
from annotation.campaigns.models import Answer
from annotation.campaigns.services.imports import AnswerImport
from annotation.corpora import services
from annotation.corpora.access import corpora_for
from annotation.corpora.models import Corpus, Document
from annotation.gold.importing import GoldImport
from annotation.turns import in_turn
from extraction.corpus import document as plain
from extraction.corpus.files import File
from extraction.corpus.identity import Identities, digest
from extraction.corpus.reading import read_documents
from extraction.corpus.shelf import Options, Report

SAMPLE = Path(__file__).with_name("sample.jsonl")
SAMPLE_NAME = "Sample (model-written, model-labelled)"
PREVIEWED = 5
Sources = Sequence[Path | File]


class Imported(NamedTuple):
    corpus: Corpus
    summary: str
    lines: list[str]  # what was left out
    counts: dict[str, int]


class Since(NamedTuple):
    """The last keys from before an import. What comes after them is its own."""

    document: int
    answer: int

    @classmethod
    def now(cls) -> Since:
        return cls(last_key(Document), last_key(Answer))


def preview(sources: Sources, options: Options, report: Report) -> list[plain.Document]:
    with closing(read_documents(sources, report, options=options)) as documents:
        return [*islice(documents, PREVIEWED)]


def import_documents(
    sources: Sources,
    name: str,
    owner: User | None,
    options: Options | None = None,
    progress: Callable[[str], None] = lambda stage: None,
    target: Callable[[], tuple[Corpus, Since]] | None = None,
) -> Imported:
    """Into the corpus of that name, made if need be; or the one that `target` gives once all is read."""
    name, report = (
        services.clean_name(name),
        Report(progress=lambda count: progress(f"Read {count:,} documents")),
    )
    documents = read_documents(sources, report, options=options, answers=True)
    first = next(documents)
    corpus, since = target() if target else (services.corpus_named(name, owner), Since.now())
    gold, answers = (
        GoldImport(corpus, [_file_name(source) for source in sources]),
        AnswerImport(corpus, since.answer),
    )
    added = 0
    with closing(Identities()) as identities:
        for stored in _store(corpus, batched(chain([first], documents), BATCH), identities):
            gold.add(stored)
            answers.add(stored)
            added += (new := sum(key > since.document for key in stored))
            report.duplicates += len(stored) - new
            progress(f"Stored {added:,} documents")
    counts = {
        "documents": added,
        "duplicates": report.duplicates,
        "skipped": len(report.skipped),
        "gold": gold.finish(),
        "answers": answers.finish(),
    }
    summary = f"Imported {added:,} document{'s' * (added != 1)} into “{corpus.name}”."
    summary += f" {counts['gold']:,} have gold keyphrases." * bool(counts["gold"])
    summary += f" {counts['answers']:,} annotators' answers are under Campaigns." * bool(
        counts["answers"]
    )
    return Imported(corpus, summary, report.lines(), counts)


def sample_corpus(user: User) -> Corpus:
    name, own = SAMPLE_NAME, corpora_for(user)
    with in_turn(services.NAMES):
        if Corpus.objects.filter(name__iexact=name).exclude(pk__in=own).exists():
            name = f"{SAMPLE_NAME} for {user.username}"
        corpus = own.filter(name__iexact=name).first() or services.create(name, user)
    return import_documents([SAMPLE], name, user, target=lambda: (corpus, Since.now())).corpus


def _store(
    corpus: Corpus, batches: Iterator[Sequence[plain.Document]], identities: Identities
) -> Iterator[dict[int, plain.Document]]:
    """For each batch: its documents by their keys."""
    latest = 0

    def catch_up() -> None:
        """With what was there before, and what another import adds meanwhile."""
        nonlocal latest
        for batch in batched(
            corpus.documents.filter(pk__gt=latest).values_list("pk", "name", "digest").iterator(),
            BATCH,
        ):
            identities.remember(row[1:] for row in batch)
            latest = batch[-1][0]

    catch_up()
    for batch in batches:
        with transaction.atomic():
            services.lock(corpus)
            catch_up()
            admitted = [*map(identities.admit, batch)]
            rows = [
                (d.id, d.split or "", digest(d.text), d.title, d.meta, d.text)
                for d, is_new in admitted
                if is_new
            ]
            insert(Document, "name split digest title meta text", rows, corpus=corpus)
            corpus.sizes = Counter(corpus.sizes) + Counter(row[1] for row in rows)
            corpus.save(update_fields=["sizes"])
            keys = dict(
                corpus.documents.filter(name__in=[d.id for d, _ in admitted])
                .order_by()
                .values_list("name", "pk")
            )
            latest = max(latest, *keys.values())
        yield {keys[document.id]: document for document, _ in admitted}


def _file_name(source: Path | File) -> str:
    return (source.path if isinstance(source, File) else source).name
