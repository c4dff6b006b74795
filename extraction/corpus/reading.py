"""Reads any input: finds its files, lets each format take its own, and reports the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extraction.corpus import indexers, inspec, jsonl, keyfiles, kpcrowd
from extraction.corpus.document import Document, check, split_name
from extraction.corpus.files import File, Unpacker
from extraction.corpus.identity import Identities
from extraction.corpus.shelf import Record, Shelf
from extraction.errors import InputError

FORMATS = (
    "Inspec, KPCrowd, docsutf8/ with keys/, a folder for each indexer, corpus JSONL and .txt files"
)
# The more particular a layout, the earlier it chooses its files.
_LAYOUTS = (
    inspec.records,
    kpcrowd.records,
    keyfiles.labelled_records,
    indexers.records,
    jsonl.records,
)
# Beside a corpus, files with these names describe it and are not its documents.
_NOTES = frozenset({"readme", "license", "licence", "language", "lan"})


@dataclass
class Report:
    """What was left out."""

    duplicates: int = 0
    skipped: list[str] = field(default_factory=list)

    def skip(self, place: object, cause: str) -> None:
        self.skipped.append(f"{place}: {cause}")

    def lines(self) -> list[str]:
        duplicates = [f"Duplicates left out (same id and text): {self.duplicates:,}"]
        return [f"Skipped {line}" for line in self.skipped] + duplicates * bool(self.duplicates)


def read_documents(
    sources: Iterable[Path | File], report: Report, split: str | None = None, repeats: bool = False
) -> Iterator[Document]:
    """Documents, one at a time. Raises InputError if the sources hold none.

    With `repeats`, a duplicate that has answers comes again, since each person may have a file.
    """
    identities = Identities()
    splits: set[str | None] = set()
    wanted = split and split_name(split)
    with Unpacker(report.skip) as unpacker:
        shelf = Shelf(file for source in sources for file in unpacker.walk(source))
        for record in _records(shelf, report):
            try:
                check(document := record.read())
            except InputError as error:
                report.skip(record.place, str(error))
                continue
            splits.add(document.split)
            admitted, is_new = identities.admit(document)
            if not is_new and not (repeats and admitted.annotations):
                report.duplicates += 1
            elif not wanted or admitted.split == wanted:
                yield admitted
    if not splits:
        cause = report.skipped[0] if report.skipped else "The input is empty"
        raise InputError(f"No documents found. {cause}. Readable formats: {FORMATS}.")
    if wanted and wanted not in splits:
        known = ", ".join(sorted(filter(None, splits))) or "none"
        raise InputError(f'No document is in the split "{wanted}". Splits in this corpus: {known}.')


def read_with_answers(
    sources: Iterable[Path | File], report: Report, split: str | None = None
) -> list[Document]:
    """Each document once, with the answers from all its copies. A person's first answer counts."""
    found: dict[str, Document] = {}
    for document in read_documents(sources, report, split, repeats=True):
        first = found.setdefault(document.id, document)
        known = {own.annotator for own in first.annotations}
        first.annotations.extend(own for own in document.annotations if own.annotator not in known)
    return list(found.values())


def _records(shelf: Shelf, report: Report) -> Iterator[Record]:
    in_layout = False
    for layout in _LAYOUTS:
        for record in layout(shelf):
            in_layout = True
            yield record
    for file in shelf:
        if in_layout and file.path.stem.lower() in _NOTES:
            shelf.take(file.path)
    yield from keyfiles.plain_records(shelf)
    for file in shelf:
        is_gold = file.suffix in {".key", ".tags", ".uncontr", ".contr"}
        report.skip(file.path, "its document is missing" if is_gold else "not a known format")
