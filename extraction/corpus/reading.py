"""Reads any input: finds its files, lets each format take its own, and reports the rest."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import msgspec

from extraction.corpus import (
    annif,
    bibtex,
    brat,
    indexers,
    inspec,
    jsonl,
    keyfiles,
    kpcrowd,
    ris,
    tabular,
    tei,
    written,
)
from extraction.corpus.document import Document, check, split_name
from extraction.corpus.files import File, LimitError, Unpacker
from extraction.corpus.identity import Identities, scratch_database
from extraction.corpus.shelf import Options, Record, Report, Shelf
from extraction.errors import InputError

FORMATS = (
    "text, Markdown, PDF, Word, HTML, TEI, CSV, XLSX, JSON, RIS, BibTeX, Web of Science, "
    "doccano, Label Studio, brat, and the layouts of the usual benchmarks"
)
# The more particular a layout, the earlier it chooses its files.
_LAYOUTS = (
    inspec.records,
    kpcrowd.records,
    brat.records,
    annif.records,
    keyfiles.labelled_records,
    indexers.records,
    ris.records,
    bibtex.records,
    jsonl.records,
    tabular.records,
    tei.records,
)
# Beside a corpus, files with these names describe it and are not its documents.
_NOTES = frozenset({"readme", "license", "licence", "language", "lan"})
_BESIDE_A_TEXT = frozenset({".key", ".tags", ".uncontr", ".contr", ".ann"})


def read_documents(
    sources: Iterable[Path | File],
    report: Report,
    split: str | None = None,
    options: Options | None = None,
    answers: bool = False,
) -> Generator[Document]:
    """Documents, one at a time. Raises InputError if the sources hold none.

    With `answers`, a document has those of all its copies, since each person may have a file.
    """
    admitted = _admitted(sources, report, split and split_name(split), options or Options())
    if answers:
        yield from _merged(admitted, report)
    else:
        for document, is_new in admitted:
            report.duplicates += not is_new and not document.annotations
            yield from [document] * is_new


def _admitted(
    sources: Iterable[Path | File], report: Report, wanted: str | None, options: Options
) -> Iterator[tuple[Document, bool]]:
    splits: set[str | None] = set()
    with Unpacker(report.skip) as unpacker, closing(Identities()) as identities:
        shelf = Shelf(
            (file for source in sources for file in unpacker.walk(source)), report, options
        )
        for count, record in enumerate(_records(shelf)):
            report.progress(count)
            try:
                check(document := record.read())
            except LimitError:
                raise
            except InputError as error:
                report.skip(record.place, str(error))
                continue
            splits.add(document.split)
            admitted, is_new = identities.admit(document)
            if not wanted or admitted.split == wanted:
                yield admitted, is_new
    if not splits:
        cause = report.skipped[0] if report.skipped else "The input is empty"
        is_unknown = not report.skipped or cause.endswith("format")
        raise InputError(
            f"No documents found. {cause}." + f" Readable formats: {FORMATS}." * is_unknown
        )
    if wanted and wanted not in splits:
        known = ", ".join(sorted(filter(None, splits))) or "none"
        raise InputError(f'No document is in the split "{wanted}". Splits in this corpus: {known}.')


def _merged(admitted: Iterable[tuple[Document, bool]], report: Report) -> Iterator[Document]:
    """A person's first answer counts. No document is complete before the end, so they wait on disk."""
    encode, decode = msgspec.json.encode, msgspec.json.Decoder(Document).decode
    with closing(
        scratch_database("CREATE TABLE documents (id TEXT UNIQUE, packed BLOB)")
    ) as waiting:
        for document, is_new in admitted:
            if is_new:
                waiting.execute(
                    "INSERT INTO documents VALUES (?, ?)", (document.id, encode(document))
                )
            elif row := waiting.execute(
                "SELECT packed FROM documents WHERE id = ?", (document.id,)
            ).fetchone():
                first = decode(row[0])
                known = {(own.annotator, own.campaign) for own in first.annotations}
                more = [
                    own
                    for own in document.annotations
                    if (own.annotator, own.campaign) not in known
                ]
                report.duplicates += not more
                first.annotations.extend(more)
                waiting.execute(
                    "UPDATE documents SET packed = ? WHERE id = ?", (encode(first), document.id)
                )
        yield from (
            decode(own) for (own,) in waiting.execute("SELECT packed FROM documents ORDER BY rowid")
        )


def _records(shelf: Shelf) -> Iterator[Record]:
    in_layout = False
    for record in chain.from_iterable(layout(shelf) for layout in _LAYOUTS):
        in_layout = True
        yield record
    for file in shelf:
        if in_layout and file.path.stem.lower() in _NOTES:
            shelf.take(file.path)
    yield from written.records(shelf)
    yield from keyfiles.plain_records(shelf)
    for file in shelf:
        shelf.report.skip(
            file.path,
            "its document is missing" if file.suffix in _BESIDE_A_TEXT else "not a known format",
        )
