"""Commands that install what methods draw on."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from extraction.knowledge.frequencies import install_bnc
from kpweb.cli.common import say


@click.group()
def wikipedia() -> None:
    """The Wikipedia index that PhraseRank uses."""


@wikipedia.command()
@click.argument("dumps", metavar="DUMP...", nargs=-1, required=True)
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes to use; every core by default."
)
def build(dumps: Sequence[str], jobs: int | None) -> None:
    """Build the index from a pages-articles dump: .xml or .bz2, whole or in parts, paths or URLs."""
    from tqdm import tqdm

    from extraction.knowledge.wikipedia.build import build_index, summary

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} to go"
    # In a log, a line now and then is enough.
    pause = 0.2 if sys.stderr.isatty() else 5
    with tqdm(total=1, bar_format=layout, delay=pause, mininterval=pause, leave=False) as bar:

        def show(stage: str, share: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(share - bar.n)

        info = build_index(dumps, show, jobs)
    say(summary(info))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def bnc(file: Path) -> None:
    """Install Kilgarriff's BNC word list (all.num.o5.gz), the thesis's source of IDF."""
    install_bnc(file.read_bytes())
    say("Installed. Use it with the parameter background=bnc.")
