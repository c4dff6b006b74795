"""Spreads work over processes, in order and with flat memory."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice


def cores() -> int:
    return os.process_cpu_count() or 1


def ordered_map[T, R](work: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Like `map`. It starts processes only if there is more than one item."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if jobs == 1 or len(first) < 2:
        yield from map(work, chain(first, rest))
        return

    # These take longer to import than a short text takes to rank.
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(jobs, get_context("spawn"), _prepare, (gc.get_threshold(),)) as pool:
        yield from pool.map(work, chain(first, rest), buffersize=2 * jobs)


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
