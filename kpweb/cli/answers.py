"""Commands on annotators' answers, with no database."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from extraction.corpus import jsonl
from extraction.errors import InputError, ParameterError
from extraction.evaluation import voting
from extraction.evaluation.agreement import MATCHING, agreement_of, reading
from extraction.evaluation.quality import standings_of
from extraction.evaluation.tables import as_text
from kpweb.cli.common import documents_in, inputs_argument, say, split_option, table_options


@click.command()
@inputs_argument
@click.option(
    "--match",
    type=click.Choice(list(MATCHING)),
    default="key",
    help="What makes two phrases the same: their key, or only their lower-cased text.",
)
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
@split_option
@table_options
def agreement(inputs: Sequence[Path], match: str, form: str, split: str | None) -> None:
    """Pairwise Dice and Krippendorff's alpha with MASI, overall and by annotator."""
    documents = list(documents_in(inputs, split, answers=True))
    measured = agreement_of(documents, MATCHING[match])
    if (overall := measured.overall()) is None:
        hint = " Vote counts do not say who chose what." * any(d.votes for d in documents)
        raise InputError(f"No document has answers from two annotators.{hint}")
    by_person, by_document, standings = (
        measured.by_person(),
        measured.by_document(),
        standings_of(documents),
    )
    if alone := len(documents) - len(by_document):
        say(f"Documents with fewer than two answers, left out: {alone:,}")
    if form == "json":
        people = {
            name: own._asdict() | standings[name]._asdict() for name, own in by_person.items()
        }
        each = {id_: own._asdict() for id_, own in by_document.items()}
        click.echo(
            json.dumps(
                overall._asdict() | {"match": match, "annotators": people, "documents": each},
                indent=2,
            )
        )
        return
    rows = [["Annotator", "Flags", "Answers", "Dice", "Alpha"]]
    for name, own in by_person.items():
        flags = ", ".join(standings[name].flags)
        rows.append([name, flags, str(own.answers), f"{own.dice:.3f}", f"{own.alpha:.3f}"])
    click.echo(
        f"Dice {overall.dice:.3f} and alpha {overall.alpha:.3f} over {len(by_document):,} documents."
    )
    click.echo(f"{click.wrap_text(reading(overall))}\n\n{as_text(rows, left=2)}", nl=False)


@click.command()
@inputs_argument
@click.option("--rule", "kind", required=True, type=click.Choice(list(voting.RULES)))
@click.option(
    "--threshold", type=float, help="Votes or levels; for share and weighted, a percentage."
)
@split_option
@table_options
def aggregate(
    inputs: Sequence[Path], kind: str, threshold: float | None, split: str | None
) -> None:
    """Make gold from answers or vote counts, and write corpus JSONL."""
    if threshold is None and kind != "union":
        raise ParameterError(f'The rule "{kind}" needs --threshold.')
    rule = voting.Rule(kind, 1 if threshold is None else threshold)
    documents = voting.aggregate(list(documents_in(inputs, split, answers=True)), rule)
    if not (voted := [d.keyphrases for d in documents if d.keyphrases is not None]):
        raise InputError("No document has answers or vote counts.")
    sys.stdout.buffer.writelines(map(jsonl.write, documents))
    say(f"Kept {sum(map(len, voted)):,} phrases in {len(voted):,} documents: {rule}.")
