"""A process that does a worker's chunks, so that a crash costs one chunk and not the worker."""

from contextlib import suppress
from multiprocessing import get_context
from typing import TYPE_CHECKING, Any

import django
from django.db import Error, close_old_connections

from annotation.outages import outage
from extraction.parallel import follow_parent

if TYPE_CHECKING:
    from annotation.jobs.models import Chunk


class Runner:
    def __init__(self) -> None:
        self._pipe, theirs = get_context("spawn").Pipe()
        with theirs:
            self._process = get_context("spawn").Process(target=_serve, args=[theirs])
            self._process.start()

    def do(self, chunk: Chunk, at_the_server: bool) -> str | None:
        """As `services.do` answers, or None if the process has died."""
        with suppress(EOFError, OSError):
            self._pipe.send((chunk, at_the_server))
            obstacle: str = self._pipe.recv()
            return obstacle
        self._process.join()
        return None


def _serve(pipe: Any) -> None:
    follow_parent()
    django.setup()
    from annotation.jobs.services import do

    with suppress(EOFError, ConnectionError):
        while True:
            given = pipe.recv()
            try:
                close_old_connections()
                pipe.send(do(*given))
            except Error as error:
                pipe.send(outage(error) or str(error))
