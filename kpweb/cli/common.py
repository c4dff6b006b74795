"""Arguments and messages that several commands share."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any

import click

from extraction.corpus.document import Document
from extraction.corpus.files import File
from extraction.corpus.reading import read_documents
from extraction.corpus.shelf import Options, Report

inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=Path)
split_option = click.option(
    "--split", metavar="NAME", help="Only this split: train, validation or test."
)


def say(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --column and --dates, which `reading_options` then gives."""

    def keep(context: click.Context, option: click.Parameter, value: object) -> None:
        context.meta[str(option.name)] = value

    hidden: dict[str, Any] = {"callback": keep, "expose_value": False}
    command = click.option(
        "--dates", type=click.Choice(["dmy", "mdy"]), help="The order in 01/02/2024.", **hidden
    )(command)
    return click.option(
        "--column",
        multiple=True,
        metavar="ROLE=NAME",
        help="A table's column for text, title, id, keyphrases...",
        **hidden,
    )(command)


def reading_options() -> Options:
    given = click.get_current_context().meta
    pairs = (own.partition("=") for own in given.get("column", ()))
    return Options(
        {role.strip().lower(): name.strip() for role, _, name in pairs}, given.get("dates") or ""
    )


def documents_in(
    inputs: Sequence[Path], split: str | None, answers: bool = False
) -> Iterator[Document]:
    """Reads the inputs, where "-" is a text on standard input, and then says what was left out."""
    typed = cache(sys.stdin.buffer.read)
    stdin, report = File(PurePosixPath("stdin.text"), lambda: BytesIO(typed())), Report()
    sources: list[Path | File] = [stdin if str(path) == "-" else path for path in inputs]
    yield from read_documents(sources, report, split, reading_options(), answers)
    say(*report.lines())


def counted[T](items: Iterable[T], unit: str, is_printed: bool = True) -> Iterator[T]:
    """Shows progress: as a running count on a terminal, and as a line now and then in a log."""
    if is_printed and sys.stdout.isatty():  # the data shows it
        yield from items
    elif sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(items, unit=f" {unit}", delay=1, leave=False)
    else:
        tell = stages()
        for count, item in enumerate(items, 1):
            tell(f"{count:,} {unit}")
            yield item


def stages() -> Callable[[str], None]:
    """Says what a long command is doing, every few seconds."""
    said = time.monotonic()

    def tell(stage: str) -> None:
        nonlocal said
        if time.monotonic() - said > 3:
            said = time.monotonic()
            say(stage)

    return tell
