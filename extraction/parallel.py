"""Spreads work over processes, in order and with flat memory."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(work: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Like `map`. Unlike `Executor.map`, it takes items no faster than they are done."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if jobs == 1 or len(first) < 2:
        yield from map(work, chain(first, rest))
        return

    # These take longer to import than a short text takes to rank.
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # Not fork: the caller may have threads.
    with ProcessPoolExecutor(jobs, get_context("spawn"), _prepare, (gc.get_threshold(),)) as pool:
        pending: deque[Future[R]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _prepare(collecting: tuple[int, int, int]) -> None:
    gc.set_threshold(*collecting)
    follow_parent()


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit if it is killed; a pool's processes would wait for ever."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
