"""The functions behind `import extraction`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from os import PathLike
from pathlib import Path

from extraction.corpus.document import Document, check_text
from extraction.corpus.reading import read_documents
from extraction.corpus.shelf import Options, Report
from extraction.errors import InputError, ParameterError
from extraction.evaluation.metrics import Evaluation, Scorer, check_overlap
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, get_protocol
from extraction.methods.base import Keyphrase
from extraction.methods.registry import DEFAULT_METHOD, configure
from extraction.pipeline import in_language, rank_documents, readable

logger = logging.getLogger("extraction")


def extract(
    text: str,
    method: str = DEFAULT_METHOD,
    top: int | None = 10,
    *,
    language: str | None = None,
    **parameters: object,
) -> list[Keyphrase]:
    """A text's keyphrases, best first. `top=None` gives them all. A language not given is recognised."""
    return extract_many([text], method, top, language=language, jobs=1, **parameters)[0]


def extract_many(
    texts: Iterable[str],
    method: str = DEFAULT_METHOD,
    top: int | None = 10,
    *,
    language: str | None = None,
    jobs: int = 1,
    **parameters: object,
) -> list[list[Keyphrase]]:
    """The same for many texts, several times faster than one by one, in `jobs` processes.

    A text in a language that the method cannot read gets no phrases and a warning; if all are, it raises.
    """
    if isinstance(texts, str):
        raise InputError("extract_many takes a list of texts; for one text, call extract.")
    if top is not None and top < 1:
        raise ParameterError(f"top must be 1 or more, or None for all phrases, not {top}.")
    documents = in_language(map(_document, count(), texts), language)
    results = readable(
        rank_documents(documents, [configure(method, parameters)], jobs, top), logger.warning
    )
    return [keyphrases for _, keyphrases in results]


def read_corpus(
    *paths: str | PathLike[str],
    split: str | None = None,
    columns: Mapping[str, str] | None = None,
    dates: str = "",
) -> list[Document]:
    """The documents in files, folders or archives. What was left out is logged as a warning."""
    report = Report()
    documents = [
        *read_documents(
            map(Path, paths), report, split, Options(columns or {}, dates), answers=True
        )
    ]
    for line in report.lines():
        logger.warning(line)
    return documents


def evaluate(
    documents: Iterable[Document],
    rankings: Mapping[str, Sequence[str | Keyphrase]],
    protocol: str = DEFAULT_PROTOCOL,
    present_only: bool = False,
) -> Evaluation:
    """Score rankings, given by document id, against the gold. Documents that a model saw are left out."""
    seen = {
        id_
        for id_, own in rankings.items()
        if own and isinstance(own[0], Keyphrase) and own[0].seen
    }
    phrases = {
        id_: [p if isinstance(p, str) else p.text for p in own] for id_, own in rankings.items()
    }
    scorer = Scorer(documents, get_protocol(protocol), present_only)
    return check_overlap(scorer.score(phrases)).without_seen(seen)


def _document(number: int, text: str) -> Document:
    if not isinstance(text, str):
        raise InputError(f"A text must be a string, not {type(text).__name__}.")
    check_text(text)
    return Document(str(number), text)
