"""Commands that use the database. Each starts Django first, and only then imports its models."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

import click

from extraction.corpus.document import split_name
from extraction.corpus.writing import FORMATS
from extraction.errors import InputError
from kpweb.cli.common import (
    inputs_argument,
    reading_options,
    say,
    split_option,
    stages,
    table_options,
)


def _start() -> None:
    from kpweb.startup import start

    start()


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
def serve(host: str, port: int) -> None:
    """Start the site and a worker."""
    _start()
    from kpweb import server

    server.serve(host, port, say)


@click.command()
@click.option("--attached", is_flag=True, hidden=True, help="Exit when standard input closes.")
def worker(attached: bool) -> None:
    """Do the site's jobs. `serve` starts one worker; more finish a run sooner."""
    _start()
    from annotation.jobs.worker import work

    def follow_server() -> None:
        # Not sys.stdin, whose lock would be held while the interpreter shuts down.
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if attached:
        Thread(target=follow_server, daemon=True).start()
    work()


@click.command("import")
@inputs_argument
@click.option(
    "--corpus", "name", required=True, metavar="NAME", help="A new corpus, or one to add to."
)
@table_options
def import_(inputs: Sequence[Path], name: str) -> None:
    """Store documents and their gold in the site's database, for the administrators."""
    _start()
    from annotation.corpora.importing import import_documents

    imported = import_documents(inputs, name, None, reading_options(), stages())
    say(*imported.lines, imported.summary)


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="jsonl")
@click.option("--content", default="all", help="all, gold, answers, gold:ID, answers:ID or run:ID.")
@click.option("--names", is_flag=True, help="Annotators' names, and not pseudonyms.")
@split_option
def export(name: str, form: str, content: str, names: bool, split: str | None) -> None:
    """Write a corpus with its gold, votes and answers to standard output."""
    _start()
    from annotation.corpora import exporting
    from annotation.corpora.models import Corpus

    if not (corpus := Corpus.objects.filter(name__iexact=" ".join(name.split())).first()):
        known = ", ".join(Corpus.objects.values_list("name", flat=True)[:20]) or "none"
        raise InputError(f"There is no corpus named “{name}”. Corpora: {known}.")
    sys.stdout.buffer.writelines(
        exporting.export(corpus, form, content, split_name(split or ""), names)[1]
    )


@click.command()
@click.argument("username", metavar="USER")
@click.option("--name", default="From the command line", help="To tell it from others.")
@click.option("--read-only", is_flag=True)
@click.option("--create", is_flag=True, help="Make the account, as a researcher, if there is none.")
def token(username: str, name: str, read_only: bool, create: bool) -> None:
    """Print a new REST token. On a new installation, USER is made as its first administrator."""
    _start()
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
def manage(arguments: Sequence[str]) -> None:
    """Run a Django management command, such as changepassword."""
    _start()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["kpweb manage", *arguments])
