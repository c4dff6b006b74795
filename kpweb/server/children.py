"""Processes that are restarted when they die, and that end with the server however it ends."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from threading import Thread

NICENESS = 10


def keep_running(*arguments: str, sockets: Sequence[int] = ()) -> None:
    """Run a Python module. It reads a pipe from us, which closes when we end."""

    def restart_for_ever() -> None:
        command = [sys.executable, "-P", "-m", *arguments]
        while True:
            # A group of its own keeps Ctrl-C from it. With a session, Linux would ignore its niceness.
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=sockets, process_group=0
            ) as child:
                child.wait()
            time.sleep(1)

    Thread(target=restart_for_ever, daemon=True).start()


def serve_as_child() -> None:
    """Yield the processor to the server, and stop when it does."""

    def follow_server() -> None:
        # Not sys.stdin, whose lock would be held while the interpreter shuts down.
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    os.nice(NICENESS)
    Thread(target=follow_server, daemon=True).start()
