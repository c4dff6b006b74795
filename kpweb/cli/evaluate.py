"""Scores run files against gold, with no database."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from extraction.corpus.document import Document
from extraction.corpus.runs import read_run
from extraction.errors import InputError
from extraction.evaluation.metrics import CUTOFFS, Evaluation, count_of, score_run
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS, Protocol, get_protocol
from extraction.evaluation.tables import as_csv, as_latex, as_text
from kpweb.cli.common import documents_in, say, split_option

_COLUMNS = {f"precision@{k}": f"P@{k}" for k in CUTOFFS}
_COLUMNS |= {"recall@10": "R@10", "f1@5": "F1@5", "f1@10": "F1@10", "r_precision": "R-Precision"}


@click.command()
@click.argument("gold", type=Path)
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=Path)
@click.option(
    "--protocol", "name", default=DEFAULT_PROTOCOL, metavar="NAME", help=", ".join(PROTOCOLS) + "."
)
@click.option("--present-only", is_flag=True, help="Drop gold phrases that are not in the text.")
@click.option(
    "--format", "form", type=click.Choice(["table", "json", "csv", "latex"]), default="table"
)
@split_option
def evaluate(
    gold: Path, paths: Sequence[Path], name: str, present_only: bool, form: str, split: str | None
) -> None:
    """Score each RUN (run JSONL) against the keyphrases of the corpus GOLD."""
    protocol = get_protocol(name)
    documents = list(documents_in([gold], split))
    if not any(document.keyphrases for document in documents):
        answered = any(document.annotations or document.votes for document in documents)
        hint = " Make some from its answers with `kpweb aggregate`." * answered
        raise InputError(f"{gold} has no gold keyphrases.{hint}")
    results = [_score(documents, path, protocol, present_only) for path in paths]
    stems = [path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else list(map(str, paths))
    runs = list(zip(names, results, strict=True))
    scored, kept = len(results[0].tallies), "present" if present_only else "all"
    facts = {"protocol": name, "gold": kept, "documents": scored}
    if form == "json":
        click.echo(
            json.dumps([{"run": run, "metrics": r.metrics, **facts} for run, r in runs], indent=2)
        )
    elif form == "csv":
        rows = [[run, *facts.values(), *result.metrics.values()] for run, result in runs]
        click.echo(as_csv([["run", *facts, *results[0].metrics], *rows]), nl=False)
    else:
        shown = [metric for metric in _COLUMNS if metric in results[0].metrics]
        table = [["Run", *(_COLUMNS[metric] for metric in shown)]]
        table += [
            [run, *(f"{result.metrics[metric]:.4f}" for metric in shown)] for run, result in runs
        ]
        caption = f"Protocol: {name} ({protocol.description}). Gold: {kept} phrases. Documents: {scored:,}."
        click.echo(
            as_latex(table, caption) if form == "latex" else f"{caption}\n{as_text(table)}",
            nl=False,
        )


def _score(
    documents: Sequence[Document], path: Path, protocol: Protocol, present_only: bool
) -> Evaluation:
    run = read_run(path)
    try:
        result = score_run(documents, run.rankings, protocol, present_only)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    notices = result.notices()
    if run.repeated:
        notices.append(f"Repeated ids, of which the first line counts: {count_of(run.repeated)}")
    splits = {document.split for document in documents if document.id in run.rankings}
    if (
        result.missing
        and len(splits) == 1
        and any(d.split not in splits for d in documents)
        and None not in splits
    ):
        notices.append(f"To score only the split that the run covers, add --split {splits.pop()}")
    say(*(f"{path.name}: {notice}" for notice in notices))
    return result
