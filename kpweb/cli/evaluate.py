"""Scores run files against gold, with no database."""

from collections.abc import Sequence
from pathlib import Path

import click

from extraction.corpus.document import Document
from extraction.corpus.files import file_at
from extraction.corpus.runs import RunFile, read_run
from extraction.errors import InputError, ParameterError
from extraction.evaluation.export import FORMATS, Export
from extraction.evaluation.metrics import (
    MAX_CUTOFF,
    Evaluation,
    Scorer,
    check_overlap,
    repeats,
    score_together,
)
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS, get_protocol
from extraction.evaluation.statistics import TESTS
from extraction.evaluation.summary import Summary, columns_of, main_column
from extraction.version import __version__
from kpweb.cli.common import counted, documents_in, say, split_option, table_options


@click.command()
@click.argument("gold", type=Path)
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=Path)
@click.option(
    "--protocol", "name", default=DEFAULT_PROTOCOL, metavar="NAME", help=", ".join(PROTOCOLS) + "."
)
@click.option("--cutoff", type=click.IntRange(1, MAX_CUTOFF), default=10, show_default=True)
@click.option("--present-only", is_flag=True, help="Drop gold phrases that are not in the text.")
@click.option(
    "--baseline", type=Path, help="The RUN that the others are tested against; the first."
)
@click.option("--test", type=click.Choice(list(TESTS)), default="t", show_default=True)
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="table")
@split_option
@table_options
def evaluate(
    gold: Path,
    paths: Sequence[Path],
    name: str,
    cutoff: int,
    present_only: bool,
    baseline: Path | None,
    test: str,
    form: str,
    split: str | None,
) -> None:
    """Score each RUN (JSONL or CSV) against the keyphrases of the corpus GOLD."""
    columns = columns_of(get_protocol(name), cutoff)
    if baseline and baseline not in paths:
        raise ParameterError(f"The baseline {baseline} is not one of the runs.")
    documents = list(documents_in([gold], split))
    if not any(document.keyphrases for document in documents):
        answered = any(document.annotations or document.votes for document in documents)
        hint = " Make some from its answers with `kpweb aggregate`." * answered
        raise InputError(f"{gold} has no gold keyphrases.{hint}")
    scorers = {
        own: Scorer(documents, PROTOCOLS[own], present_only)
        for own in {c.protocol for c in columns}
    }
    stems = [path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else list(map(str, paths))
    files, runs = [read_run(file_at(path)) for path in paths], []
    seen = {id_ for run in files for id_ in run.seen}
    for label, path, run in zip(names, paths, files, strict=True):
        scored = score_together(
            scorers, counted(run.rankings.items(), "documents", is_printed=False)
        )
        scores = {own: evaluation.without_seen(seen) for own, evaluation in scored.items()}
        _check(documents, path, run, scores[name])
        runs.append((label, scores))
    summary = Summary(columns, runs, paths.index(baseline or paths[0]), test)
    facts = {
        "protocol": name,
        "gold": "present" if present_only else "all",
        "split": split or "all",
        "kpweb": __version__,
    }
    click.echo(
        FORMATS[form][1](
            Export(summary, main_column(columns, cutoff), facts, [run.made for run in files])
        ),
        nl=False,
    )


def _check(documents: Sequence[Document], path: Path, run: RunFile, result: Evaluation) -> None:
    try:
        notices = check_overlap(result).notices() + repeats(run.repeated)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    splits = {document.split for document in documents if document.id in run.rankings}
    others = any(document.split not in splits for document in documents)
    if result.missing and len(splits) == 1 and others and None not in splits:
        notices.append(f"To score only the split that the run covers, add --split {splits.pop()}")
    say(*(f"{path.name}: {notice}" for notice in notices))
