"""The real command and the real server, as processes."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from threading import Thread

import psutil

KPWEB = (sys.executable, "-m", "kpweb")


def kpweb(*arguments, stdin="", **environment):
    return subprocess.run(
        [*KPWEB, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=300,
    )


class Server:
    """`kpweb serve` on a free loopback port, over KPWEB_HOME."""

    def __init__(self, command=KPWEB, cwd=None, options=()):
        self._command, self._cwd, self._options = command, cwd, options
        self.port, self.log = 0, []

    def __enter__(self):
        self.start()
        self.setup_link = re.search(r"https?://\S+", self.process.stderr.readline())[0]
        self._keep_log()
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(30)
        assert "Traceback" not in "".join(self.log), "".join(self.log)

    def start(self):
        self.process = subprocess.Popen(
            [*self._command, "serve", "--port", str(self.port), *self._options],
            stderr=subprocess.PIPE,
            encoding="utf-8",
            cwd=self._cwd,
        )
        line = self.process.stderr.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/", line)
        assert found, line + self.process.stderr.read()
        self.url, self.port = found[1], int(found[2])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def child(self, word):
        """The process that has this word in its command: "worker" or "research"."""

        def find():
            children = psutil.Process(self.process.pid).children()
            return [
                c for c in children if is_alive(c) and any(word in arg for arg in c.cmdline()[1:])
            ]

        return until(find)[0]

    def restart(self):
        self.start()
        self._keep_log()

    def _keep_log(self):
        Thread(target=self.log.extend, args=[self.process.stderr], daemon=True).start()


@contextmanager
def running(*command, **environment):
    """A process whose output collects in its `log`."""
    process = subprocess.Popen(
        [*map(str, command)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | environment,
    )
    process.log = []
    Thread(target=process.log.extend, args=[process.stdout], daemon=True).start()
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)
    assert "Traceback" not in "".join(process.log), "".join(process.log)


def until(condition, seconds=120):
    """Its first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "It did not happen in time."
        time.sleep(0.02)
    return value


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
