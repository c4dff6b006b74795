"""Commands that use the database. Each starts Django first, and only then imports its models."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path

import click

from extraction.corpus.document import split_name
from extraction.corpus.writing import FORMATS
from extraction.errors import InputError, KpwebError
from extraction.parallel import cores
from kpweb.cli.common import (
    counted,
    inputs_argument,
    reading_options,
    say,
    split_option,
    stages,
    table_options,
)


def with_database(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def started(**given: object) -> None:
        from django.db import Error

        from annotation.outages import outage
        from kpweb.startup import start

        try:
            start(say)
            command(**given)
        except Error as error:
            detail = " ".join(str(error).split())[:200]
            raise KpwebError(f"{outage(error) or 'The database failed.'} ({detail})") from error

    return started


def _processes(least: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    # Two at the least, so that a Wikipedia build of an hour does not hold up every run.
    return click.option(
        "--jobs",
        type=click.IntRange(least, 256),
        default=lambda: max(cores(), 2),
        show_default="one a core",
        help="The worker's processes." + " 0 for no worker." * (not least),
    )


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@_processes(0)
@with_database
def serve(host: str, port: int, jobs: int) -> None:
    """Start the site and a worker."""
    from kpweb.server import main

    main.serve(host, port, jobs, say)


@click.command()
@_processes(1)
@click.option("--attached", is_flag=True, hidden=True, help="Exit when standard input closes.")
@with_database
def worker(jobs: int, attached: bool) -> None:
    """Do the site's jobs. `serve` starts one worker; those on other machines share its runs."""
    from django.conf import settings
    from django.db import connection

    from kpweb.server.children import serve_as_child
    from kpweb.worker import work

    def announce() -> None:
        if not attached:
            say(f"Waiting for jobs, with up to {jobs} at once. Ctrl-C stops it.")

    if attached:
        serve_as_child()
    settings.IS_REMOTE_WORKER = not attached and connection.vendor != "sqlite"
    work(jobs, announce)


@click.command()
@click.argument("file", type=Path)
@with_database
def backup(file: Path) -> None:
    """Write all data and resources to FILE. People can go on working."""
    from kpweb.backups import back_up

    back_up(file, stages())
    say(f"Wrote {file}: {file.stat().st_size / 2**20:,.1f} MB.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@with_database
def restore(file: Path) -> None:
    """Replace all data with a backup's, which may be from another kind of database."""
    from annotation.accounts.models import User
    from annotation.corpora.models import Corpus
    from kpweb import backups, occupancy

    occupancy.take_alone()
    if User.objects.exists() or Corpus.with_deleted.exists():
        say(f"What is here now is kept in {backups.set_aside('restore')}.")
    backups.restore(file, stages())
    say(f"Restored {file}. Corpora: {Corpus.objects.count():,}.")


@click.command("import")
@inputs_argument
@click.option(
    "--corpus", "name", required=True, metavar="NAME", help="A new corpus, or one to add to."
)
@table_options
@with_database
def import_(inputs: Sequence[Path], name: str) -> None:
    """Store documents and their gold in the site's database, for the administrators."""
    from annotation.transfer.importing import import_documents

    imported = import_documents(inputs, name, None, reading_options(), stages())
    say(*imported.lines, imported.summary)


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="jsonl")
@click.option("--content", default="all", help="all, gold, answers, gold:ID, answers:ID or run:ID.")
@click.option("--names", is_flag=True, help="Annotators' names, and not pseudonyms.")
@split_option
@with_database
def export(name: str, form: str, content: str, names: bool, split: str | None) -> None:
    """Write a corpus with its gold, votes and answers to standard output."""
    from annotation.corpora.models import Corpus
    from annotation.transfer import exporting

    if not (corpus := Corpus.objects.filter(name__iexact=" ".join(name.split())).first()):
        known = ", ".join(Corpus.objects.values_list("name", flat=True)[:20]) or "none"
        raise InputError(f"There is no corpus named “{name}”. Corpora: {known}.")
    parts = exporting.export(corpus, form, content, split_name(split or ""), names)[1]
    sys.stdout.buffer.writelines(counted(parts, "records"))


@click.command()
@click.argument("username", metavar="USER")
@click.option("--name", default="From the command line", help="To tell it from others.")
@click.option("--read-only", is_flag=True)
@click.option("--create", is_flag=True, help="Make the account, as a researcher, if there is none.")
@with_database
def token(username: str, name: str, read_only: bool, create: bool) -> None:
    """Print a new REST token. On a new installation, USER is made as its first administrator."""
    from annotation.accounts import services
    from annotation.accounts.tokens import create_token

    user, link = services.account_for_token(username, create)
    if link:
        say(
            f"Made the {user.role} {user.username}. To log in, set a password at {link} on the site."
        )
    click.echo(create_token(user, name[:100], read_only))


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@with_database
def manage(arguments: Sequence[str]) -> None:
    """Run a Django management command, such as changepassword."""
    from django.core.management import execute_from_command_line

    execute_from_command_line(["kpweb manage", *arguments])
