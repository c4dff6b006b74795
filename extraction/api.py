"""The functions behind `import extraction`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from extraction.corpus.document import Document, check_text
from extraction.corpus.reading import Report, read_with_answers
from extraction.errors import InputError, ParameterError
from extraction.evaluation.metrics import Evaluation, Scorer, check_overlap
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, get_protocol
from extraction.methods.base import Keyphrase
from extraction.methods.registry import DEFAULT_METHOD, configure
from extraction.pipeline import rank_documents

logger = logging.getLogger("extraction")


def extract(
    text: str, method: str = DEFAULT_METHOD, top: int | None = 10, **parameters: object
) -> list[Keyphrase]:
    """A text's keyphrases, best first. `top=None` gives them all."""
    return extract_many([text], method, top, jobs=1, **parameters)[0]


def extract_many(
    texts: Iterable[str],
    method: str = DEFAULT_METHOD,
    top: int | None = 10,
    *,
    jobs: int = 1,
    **parameters: object,
) -> list[list[Keyphrase]]:
    """The same for many texts, several times faster than one by one, in `jobs` processes."""
    if isinstance(texts, str):
        raise InputError("extract_many takes a list of texts; for one text, call extract.")
    if top is not None and top < 1:
        raise ParameterError(f"top must be 1 or more, or None for all phrases, not {top}.")
    results = rank_documents(map(_document, texts), [configure(method, parameters)], jobs)
    return [rankings[0][:top] for _, rankings in results]


def read_corpus(*paths: str | PathLike[str], split: str | None = None) -> list[Document]:
    """The documents in files, folders or archives. What was left out is logged as a warning."""
    report = Report()
    documents = read_with_answers(map(Path, paths), report, split)
    for line in report.lines():
        logger.warning(line)
    return documents


def evaluate(
    documents: Iterable[Document],
    rankings: Mapping[str, Sequence[str | Keyphrase]],
    protocol: str = DEFAULT_PROTOCOL,
    present_only: bool = False,
) -> Evaluation:
    """Score rankings, given by document id, against the documents' gold."""
    phrases = {
        id_: [p if isinstance(p, str) else p.text for p in own] for id_, own in rankings.items()
    }
    return check_overlap(Scorer(documents, get_protocol(protocol), present_only).score(phrases))


def _document(text: str) -> Document:
    if not isinstance(text, str):
        raise InputError(f"A text must be a string, not {type(text).__name__}.")
    check_text(text)
    return Document("", text)
