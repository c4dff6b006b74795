"""A worker: huey's consumer, with a heartbeat for its processes."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress

from django.db import Error, close_old_connections, connection
from django.urls import reverse
from huey import crontab
from huey.api import Task
from huey.consumer import Consumer, Scheduler
from huey.signals import SIGNAL_ERROR, SIGNAL_INTERRUPTED

from annotation.deleted.tidying import tidy
from annotation.jobs import heartbeat, queue, tasks
from annotation.jobs.queue import HUEY
from annotation.outages import outage
from extraction.parallel import follow_parent

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.05


def work(processes: int, on_ready: Callable[[], None]) -> None:
    """Until a signal ends it."""
    # This imports every app. Later it would be once in each process, and inside a transaction.
    reverse("healthz")
    with suppress(*queue.ERRORS):
        _tidy()  # a laptop's worker may never run on the hour
    _Consumer(processes, on_ready).run()
    with suppress(Error):
        heartbeat.retire()
    # Chunks are safe to repeat, so there is no need to wait for those at work.
    os._exit(0)


@HUEY.periodic_task(crontab(minute="0"), retries=5, retry_delay=60)  # type: ignore[untyped-decorator]
def _tidy() -> None:
    close_old_connections()
    tidy()


@HUEY.on_startup()  # type: ignore[untyped-decorator]
def _prepare_process() -> None:
    follow_parent()
    # A daemon may start no processes, and the Wikipedia build needs some.
    multiprocessing.current_process().daemon = False


@HUEY.signal(SIGNAL_INTERRUPTED, SIGNAL_ERROR)  # type: ignore[untyped-decorator]
def _end_process(signal_name: str, task: Task, *error: object) -> None:
    """huey would go on, and the chunk stay held. A dead process's is freed, and done again."""
    if isinstance(task, tasks.do_chunk.task_class):
        os._exit(1)


class _Scheduler(Scheduler):  # type: ignore[misc]
    def initialize(self) -> None:
        follow_parent()


class _Consumer(Consumer):  # type: ignore[misc]
    scheduler_class = _Scheduler

    def __init__(self, processes: int, on_ready: Callable[[], None]) -> None:
        super().__init__(
            HUEY,
            workers=processes,
            worker_type="process",
            initial_delay=POLL_SECONDS,
            max_delay=POLL_SECONDS,
            health_check_interval=heartbeat.INTERVAL.total_seconds(),
            shutdown_timeout=0,
        )
        self._heartbeat, self._on_ready = heartbeat.Heartbeat(), on_ready

    def start(self) -> None:
        _disconnect()
        on_hangup = signal.getsignal(signal.SIGHUP)
        super().start()
        signal.signal(signal.SIGHUP, on_hangup)  # huey would restart when the terminal closes
        self._beat()
        self._on_ready()

    def check_worker_health(self) -> None:
        processes = [self.scheduler, *(process for _, process in self.worker_threads)]
        if not all(process.is_alive() for process in processes):
            logger.warning("One of the worker's processes died, and is started again.")
            _disconnect()
            super().check_worker_health()
        self._beat()

    def _beat(self) -> None:
        try:
            close_old_connections()
            self._heartbeat.beat(process.pid for _, process in self.worker_threads)
            tasks.requeue_lost()
        except (Error, *queue.ERRORS) as error:
            logger.warning(outage(error) or str(error))


def _disconnect() -> None:
    """A connection must not be carried across a fork."""
    connection.close()
    HUEY.storage.close()
