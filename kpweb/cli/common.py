"""Arguments and messages that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import TypeVar

import click

from extraction.corpus.document import Document
from extraction.corpus.files import File
from extraction.corpus.reading import Report, read_documents

T = TypeVar("T")

inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=Path)
split_option = click.option(
    "--split", metavar="NAME", help="Only this split: train, validation or test."
)


def say(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def documents_in(
    inputs: Sequence[Path],
    split: str | None,
    read: Callable[[list[Path | File], Report, str | None], Iterable[Document]] = read_documents,
) -> Iterator[Document]:
    """Reads the inputs, where "-" is a text on standard input, and then says what was left out."""
    stdin = File(PurePosixPath("stdin.txt"), lambda: BytesIO(sys.stdin.buffer.read()))
    report = Report()
    yield from read([stdin if str(path) == "-" else path for path in inputs], report, split)
    say(*report.lines())


def counted(items: Iterable[T], unit: str) -> Iterable[T]:
    """Shows progress on a terminal, unless the data is going there too."""
    if not sys.stderr.isatty() or sys.stdout.isatty():
        return items
    from tqdm import tqdm

    shown: Iterable[T] = tqdm(items, unit=f" {unit}", delay=1, leave=False)
    return shown
