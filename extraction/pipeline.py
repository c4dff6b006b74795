"""Runs methods over many texts: in batches, each text analysed once, on as many cores as asked."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from extraction.corpus.document import Document
from extraction.methods.base import Keyphrase, Method
from extraction.parallel import ordered_map
from extraction.text.analysis import analyse

# Large enough that tagging is fast, and small enough that memory stays flat.
BATCH_CHARACTERS = 200_000
BATCH_DOCUMENTS = 500

# A document's id, and each method's phrases.
Result = tuple[str, list[list[Keyphrase]]]


def rank_documents(
    documents: Iterable[Document], methods: Sequence[Method], jobs: int = 1
) -> Iterator[Result]:
    for results in ordered_map(partial(_rank_batch, methods), _batches(documents), jobs):
        yield from results


def _rank_batch(methods: Sequence[Method], batch: Sequence[Document]) -> list[Result]:
    analyses, results = analyse([document.text for document in batch])[::-1], []
    for document in batch:
        analysis = analyses.pop()  # so that what the methods share on it is freed at once
        results.append((document.id, [method.rank(analysis).keyphrases for method in methods]))
    return results


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
