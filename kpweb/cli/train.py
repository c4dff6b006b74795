"""Trains a model on the gold in files, with no database."""

from collections.abc import Sequence
from pathlib import Path

import click

from extraction.corpus import runs
from extraction.errors import InputError
from extraction.evaluation.tables import as_text
from kpweb.cli.common import documents_in, inputs_argument, say, split_option, stages, table_options


@click.command()
@inputs_argument
@click.option("--out", required=True, type=Path, metavar="PATH", help="The model file to write.")
@click.option("--method", type=click.Choice(["learned", "kea"]), default="learned")
@click.option("--encoder", default="auto", metavar="NAME", help="A name, a folder, or none.")
@click.option("--curve", is_flag=True, help="Print the learning curve.")
@click.option(
    "--cross-validate", "run", type=Path, metavar="RUN", help="Write a run from five folds."
)
@split_option
@table_options
def train(
    inputs: Sequence[Path],
    out: Path,
    method: str,
    encoder: str,
    curve: bool,
    run: Path | None,
    split: str | None,
) -> None:
    """Train a model on the gold of INPUT. Without --split, that is all but the test split."""
    from extraction.training import Training, for_training

    for path in filter(None, (out, run)):
        if path.is_dir() or not path.parent.is_dir() or path.resolve() in map(Path.resolve, inputs):
            raise InputError(f"{path} cannot be written: name a new file in a folder that exists.")
    tell = stages()
    documents = [*documents_in(inputs, split)]
    training = Training(
        documents if split else for_training(documents),
        method,
        out.stem,
        encoder,
        lambda stage, share: tell(f"{stage}: {share:.0%}"),
    )
    (model := training.model()).save(out)
    say(
        *training.notices, f"Wrote {out}: {method}, trained on {model.about.documents:,} documents."
    )
    if curve:
        rows = [[f"{size:,}", f"{100 * score:.1f}"] for size, score in training.curve()]
        click.echo(as_text([["Documents", "F1@10"], *rows], left=0), nl=False)
    if run:
        made = {"method": method, "label": f"{method}, cross-validated"}
        run.write_bytes(
            b"".join(runs.write(id_, own, made) for id_, own in training.cross_validated())
        )
