"""The `kpweb` command. Data goes to standard output, and all else to standard error."""

import sqlite3
import sys
from typing import NoReturn

import click

from extraction import KpwebError, __version__
from kpweb.cli import answers, evaluate, extract, resources, site, train


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    commands=[
        site.serve,
        site.worker,
        site.import_,
        site.export,
        site.backup,
        site.restore,
        site.token,
        site.manage,
        extract.extract,
        extract.methods,
        extract.convert,
        train.train,
        evaluate.evaluate,
        answers.agreement,
        answers.aggregate,
        resources.wikipedia,
        resources.bnc,
    ],
)
@click.version_option(__version__)
def kpweb() -> None:
    """Extract keyphrases, and compare methods against gold."""


def main() -> None:
    try:
        sys.exit(kpweb(prog_name="kpweb", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        _fail(error.format_message(), 2)
    except click.ClickException as error:
        _fail(f"kpweb: {' '.join(error.format_message().split())}", 2)
    except click.Abort:
        _fail("kpweb: interrupted.", 130)
    except (KpwebError, OSError, sqlite3.OperationalError) as error:
        _fail(f"kpweb: {' '.join(str(error).splitlines())}", 1)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)
