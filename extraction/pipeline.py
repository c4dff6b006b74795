"""Runs methods over many texts: in batches, each text analysed once, on as many cores as asked."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from extraction.corpus.document import Document
from extraction.errors import InputError
from extraction.evaluation.metrics import count_of
from extraction.methods.applying import apply
from extraction.methods.base import Keyphrase, Method
from extraction.parallel import ordered_map
from extraction.text.analysis import Analysis, analyse
from extraction.text.languages import get_language, language_code

# Large enough that tagging is fast, and small enough that memory stays flat.
BATCH_CHARACTERS = 200_000
BATCH_DOCUMENTS = 500
ADVICE = "The method fast reads 39 languages. If the text is English, set its language to en."


class Result(NamedTuple):
    """One method on one document."""

    keyphrases: list[Keyphrase]
    refusal: str = ""


def rank_documents(
    documents: Iterable[Document], methods: Sequence[Method], jobs: int = 1, top: int | None = None
) -> Iterator[tuple[str, list[Result]]]:
    """Each document's id, and each method's result."""
    for results in ordered_map(partial(_rank_batch, methods, top), batches(documents), jobs):
        yield from results


def analysed(documents: Sequence[Document]) -> list[Analysis]:
    """A document's language is recognised, unless its metadata gives one that we know."""
    given = [language_code(d.meta["language"]) if "language" in d.meta else None for d in documents]
    return analyse([document.text for document in documents], given)


def in_language(documents: Iterable[Document], language: str | None) -> Iterable[Document]:
    if not language:
        return documents
    meta = {"language": get_language(language)}
    return (replace(document, meta=document.meta | meta) for document in documents)


def readable(
    results: Iterable[tuple[str, list[Result]]], warn: Callable[[str], None]
) -> Iterator[tuple[str, list[Keyphrase]]]:
    """One method's phrases. If it refuses every document, that is an error and nothing is given."""
    refused, count = [], 0
    for count, (id_, (result,)) in enumerate(results, 1):
        if result.refusal:
            refused.append((id_, result.refusal))
        elif len(refused) == count - 1:
            yield from ((earlier, []) for earlier, _ in refused)
        if len(refused) < count:
            yield id_, result.keyphrases
    if len(refused) == count > 0:
        raise InputError(f"{refused[0][1]}. {ADVICE}")
    for notice in refusal_notices(refused):
        warn(notice)


def refusal_notices(refused: Iterable[tuple[str, str]]) -> list[str]:
    """From ids with their refusals."""
    ids = defaultdict(list)
    for id_, refusal in refused:
        ids[refusal].append(id_)
    return [
        f"{refusal}, so these documents have no phrases: {count_of(own)}"
        for refusal, own in ids.items()
    ]


def _rank_batch(
    methods: Sequence[Method], top: int | None, batch: Sequence[Document]
) -> list[tuple[str, list[Result]]]:
    analyses, results = analysed(batch), []
    rankings = zip(*(apply(method, analyses, top) for method in methods), strict=True)
    for document, analysis, own in zip(batch, analyses, rankings, strict=True):
        results.append(
            (document.id, [Result(ranking.keyphrases, ranking.refusal) for ranking in own])
        )
        analysis.forget()
    return results


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
