"""Commands that use the database. Each starts Django first, and only then imports its models."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

import click

from kpweb.cli.common import inputs_argument, say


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
def import_(inputs: Sequence[Path], name: str) -> None:
    """Store documents and their gold in the site's database, for the administrators."""
    _start()
    from annotation.corpora.services import import_documents

    imported = import_documents(inputs, name, owner=None)
    say(*imported.lines, imported.summary)


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: Sequence[str]) -> None:
    """Run a Django management command, such as changepassword."""
    _start()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["kpweb manage", *arguments])
