"""The worker process: a huey consumer and a heartbeat."""

import logging
import os
import signal
import time
from contextlib import suppress

from django.db import DatabaseError
from huey.contrib.djhuey import HUEY

from annotation.jobs import services

logger = logging.getLogger(__name__)


def work() -> None:
    # Two threads, so that a Wikipedia build of an hour does not hold up every run.
    consumer = HUEY.create_consumer(workers=2, periodic=False, initial_delay=0.02, max_delay=0.05)
    services.beat()
    services.announce_waiting()
    consumer.start()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(services.HEARTBEAT.total_seconds())
            try:
                services.beat()
            except DatabaseError as error:
                logger.warning("The worker cannot reach the database: %s", error)
    consumer.stop()
    services.retire()
    # Chunks are safe to repeat, so there is no need to wait for those at work.
    os._exit(0)
