"""Processes that are restarted when they die, and that end with the server however it ends."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

NICENESS = 10
STOP_SECONDS = 10


@contextmanager
def running(*arguments: str, listener: socket.socket | None = None) -> Iterator[None]:
    """Run a Python module. It reads a pipe from us, which closes when we end, even by a kill."""
    theirs, ours = os.pipe()
    stopping, sockets = Event(), [listener.fileno()] if listener else []

    def keep_alive() -> None:
        command = [sys.executable, "-P", "-m", *arguments]
        # By default glibc gives threads heaps of their own, and each keeps its peak.
        environment = {"MALLOC_ARENA_MAX": "1", **os.environ}
        while not stopping.is_set():
            # A group of its own keeps Ctrl-C from it. With a session, Linux would ignore its niceness.
            subprocess.run(
                command, env=environment, stdin=theirs, pass_fds=sockets, process_group=0
            )
            if listener:
                _turn_away(listener)
            stopping.wait(1)

    keeper = Thread(target=keep_alive, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(ours)
        keeper.join(STOP_SECONDS)


def _turn_away(listener: socket.socket) -> None:
    """Those who wait for a process that cannot start get an error, and do not hang."""
    listener.setblocking(False)
    with suppress(OSError):
        while True:
            listener.accept()[0].close()


def serve_as_child() -> None:
    """Yield the processor to the server, and stop when it does."""

    def follow_server() -> None:
        # Not sys.stdin, whose lock would be held while the interpreter shuts down.
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    os.nice(NICENESS)
    Thread(target=follow_server, daemon=True).start()
