"""A worker: it claims chunks, hands them to processes of its own, and keeps up a heartbeat."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import LifoQueue
from threading import Semaphore, Thread
from uuid import uuid4

from django.db import Error, close_old_connections, connection

from annotation.deleted import tidying
from annotation.jobs import queue, services
from annotation.jobs.models import Chunk
from annotation.outages import outage
from kpweb.runner import Runner

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5
TIDY_SECONDS = 3600


class Worker:
    def __init__(self, processes: int, at_the_server: bool) -> None:
        self._name, self._at_the_server = uuid4().hex, at_the_server
        self._free = Semaphore(processes)
        # The last to finish is the next to work, so a process starts only when the others are busy.
        self._idle: LifoQueue[Runner] = LifoQueue()
        self._put_off: dict[int, float] = {}  # until when, by job
        self._said: dict[str, float] = {}

    def run(self) -> None:
        threading.excepthook = _give_up
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            self._idle.put(Runner())
            for loop in (self._dispatch, self._tidy):
                Thread(target=loop, daemon=True).start()
            while True:
                self._insist(partial(services.beat, self._name))
                time.sleep(services.HEARTBEAT.total_seconds())
        with suppress(Error):
            services.retire(self._name)
        # Chunks are safe to repeat, so there is no need to wait for those at work.
        os._exit(0)

    def _dispatch(self) -> None:
        while self._free.acquire():
            while not (chunk := self._insist(self._claim)):
                if not queue.wait():
                    self._warn(queue.AWAY)
            runner = Runner() if self._idle.empty() else self._idle.get()
            Thread(target=self._do, args=[runner, chunk], daemon=True).start()

    def _claim(self) -> Chunk | None:
        avoiding = [job for job, until in self._put_off.copy().items() if until > time.monotonic()]
        return services.claim(self._name, avoiding)

    def _do(self, runner: Runner, chunk: Chunk) -> None:
        if obstacle := runner.do(chunk, self._at_the_server):
            self._put_off[chunk.job_id] = time.monotonic() + RETRY_SECONDS
            self._warn(f"Job {chunk.job_id}: {obstacle}")
        if obstacle != "":
            self._insist(partial(services.give_back, chunk, obstacle or ""))
            connection.close()
        if obstacle is not None:
            self._idle.put(runner)
        self._free.release()

    def _tidy(self) -> None:
        while True:
            self._insist(tidying.tidy)
            time.sleep(TIDY_SECONDS)

    def _insist[T](self, action: Callable[[], T]) -> T:
        """Through an outage of the database."""
        while True:
            try:
                return action()
            except Error as error:
                self._warn(outage(error) or str(error))
                close_old_connections()
                time.sleep(1)

    def _warn(self, text: str) -> None:
        """At most once a minute."""
        if self._said.get(text, -60) + 60 <= time.monotonic():
            self._said[text] = time.monotonic()
            logger.warning(text)


def _give_up(raised: threading.ExceptHookArgs) -> None:
    """A worker that beats and does no work would hold its chunks for ever."""
    logger.error("The worker failed", exc_info=raised.exc_value)
    os._exit(1)
