"""Commands that turn files into phrases or into corpus JSONL, with no database."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

import click
from msgspec.structs import replace

from extraction.corpus import runs
from extraction.corpus.files import file_at
from extraction.corpus.writing import FORMATS
from extraction.errors import ParameterError
from extraction.evaluation.tables import as_text
from extraction.methods.base import Keyphrase
from extraction.methods.learning.modelfile import method_of_model
from extraction.methods.parameters import parameters
from extraction.methods.registry import DEFAULT_METHOD, configure, provenance, usable_methods
from extraction.pipeline import in_language, rank_documents, readable
from extraction.spreadsheets import as_csv
from kpweb.cli.common import (
    counted,
    documents_in,
    inputs_argument,
    say,
    split_option,
    table_options,
)

TABLE_TOP = 10


@click.command()
@inputs_argument
@click.option(
    "--method",
    "name",
    metavar="NAME",
    help=f"See `kpweb methods`; {DEFAULT_METHOD}, or the model's.",
)
@click.option(
    "--param", "settings", multiple=True, metavar="KEY=VALUE", help="A method's parameter."
)
@click.option(
    "--top", type=click.IntRange(1), help=f"Phrases a document: {TABLE_TOP} in a table, else all."
)
@click.option("--model", metavar="PATH", help="A trained model, or for semantic an encoder.")
@click.option("--stop-words", type=Path, help="A file of words that no phrase may hold.")
@click.option("--stop-phrases", type=Path, help="A file of phrases to leave out.")
@click.option("--language", metavar="CODE", help="Of all documents; by default it is recognised.")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, help="Processes to use.")
@click.option("--format", "form", type=click.Choice(["table", "jsonl", "csv"]), default="table")
@split_option
@table_options
def extract(
    inputs: Sequence[Path],
    name: str | None,
    settings: Sequence[str],
    top: int | None,
    model: str | None,
    stop_words: Path | None,
    stop_phrases: Path | None,
    language: str | None,
    jobs: int,
    form: str,
    split: str | None,
) -> None:
    """Rank the keyphrases of each document. INPUT is a file, folder or archive, or - for a text."""
    given: dict[str, object] = {
        **dict(map(_key_and_value, settings)),
        **({"model": model} if model else {}),
    }
    lists = {"stop_words": stop_words, "stop_phrases": stop_phrases}
    given |= {key: file_at(path).text() for key, path in lists.items() if path}
    method = configure(name or (method_of_model(model) if model else DEFAULT_METHOD), given)
    made, top = provenance(method), top or (TABLE_TOP if form == "table" else None)
    ranked = rank_documents(in_language(documents_in(inputs, split), language), [method], jobs, top)
    results = counted(readable(ranked, say), "documents")
    first = list(islice(results, 1))  # so that bad input fails before anything is printed
    say(f"Method: {method.label()}")
    if form == "csv":
        _print(as_csv([["id", "rank", "keyphrase", "score", "filled", "seen"]]))
    for id_, phrases in chain(first, results):
        if form == "jsonl":
            sys.stdout.buffer.write(runs.write(id_, phrases, made))
        elif form == "csv":
            _print(
                as_csv(
                    [id_, rank, p.text, p.score, p.filled, p.seen]
                    for rank, p in enumerate(phrases, 1)
                )
            )
        else:
            _print(f"{id_}\n{_table(phrases)}\n")


@click.command()
@inputs_argument
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="jsonl")
@click.option(
    "--answers", is_flag=True, help="Write the answers, where a format cannot hold the gold too."
)
@split_option
@table_options
def convert(inputs: Sequence[Path], form: str, answers: bool, split: str | None) -> None:
    """Write any readable corpus as corpus JSONL, or in another format."""
    documents = counted(documents_in(inputs, split, answers=True), "documents")
    if form != "jsonl" and not answers:
        documents = (
            own if own.keyphrases is None else replace(own, annotations=[]) for own in documents
        )
    sys.stdout.buffer.writelines(FORMATS[form].write(documents, answers))


@click.command()
def methods() -> None:
    """List the methods and their parameters."""
    for method in usable_methods():
        click.echo(f"{method.name}: {method.summary}")
        for p in parameters(method):
            click.echo(f"  {p.name}={p.default}\n      {p.description} ({p.allowed})")
        click.echo()


def _key_and_value(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise ParameterError(f'--param takes KEY=VALUE, not "{setting}".')
    return key.strip().replace("-", "_"), value.strip()


def _table(phrases: Iterable[Keyphrase]) -> str:
    rows = [
        [f"{rank:>4}", p.text, "filled" if p.filled else f"{p.score:.4f}"]
        for rank, p in enumerate(phrases, 1)
    ]
    return as_text(rows, left=2) or "      no phrases\n"


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))
