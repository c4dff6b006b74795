"""One checkout's `kpweb` command over one home folder, as real processes."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import requests

from tests.release.client import Client

CHECKOUT = Path(__file__).parents[2]
KPWEB = (sys.executable, "-m", "kpweb")
# The stored home folder holds this encoder, as it would one that had been fetched.
ENCODER = "kpweb-tests/tiny"
# With neither variable, the database and the queue are the files in the home folder.
ON_SQLITE = {"DATABASE_URL": "", "REDIS_URL": ""}


class Installation:
    """Commands run in `folder`, and the home folder is `folder/home`."""

    def __init__(self, folder, checkout=CHECKOUT, **variables):
        self.folder, self.home = folder, folder / "home"
        self.environment = os.environ | {
            "KPWEB_HOME": str(self.home),
            "KPWEB_ENCODER": ENCODER,
            "KPWEB_RATE_LIMIT": "1000000/minute",
            "HF_HUB_OFFLINE": "1",
            "NO_PROXY": "127.0.0.1",
            # Otherwise a process in another folder would import whichever kpweb is installed.
            "PYTHONPATH": str(checkout),
            **variables,
        }

    def run(self, *command, stdin="", **variables):
        """The standard output of a program that must succeed."""
        done = subprocess.run(
            command,
            input=stdin.encode(),
            capture_output=True,
            cwd=self.folder,
            env=self.environment | variables,
            timeout=300,
            # With no terminal, a prompt for a password reads standard input.
            start_new_session=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stderr.decode()}"
        return done.stdout

    def kpweb(self, *arguments, **options):
        return self.run(*KPWEB, *arguments, **options)

    def shell(self, script, **variables):
        """Run lines of the manual, in which `kpweb` is this installation's command."""
        script = f'kpweb() {{ "$0" -m kpweb "$@"; }}\n{script}'
        return self.run("bash", "-e", "-o", "pipefail", "-c", script, sys.executable, **variables)

    def new_token(self, *arguments):
        return self.kpweb("token", *arguments).decode().strip()

    @contextmanager
    def running(self, *arguments):
        """A command that runs until it is stopped, and must log no traceback."""
        with TemporaryFile("w+") as log:
            process = subprocess.Popen(
                [*KPWEB, *arguments], stdout=log, stderr=log, cwd=self.folder, env=self.environment
            )
            try:
                yield process
            finally:
                process.terminate()
                process.wait(60)
                log.seek(0)
                logged = log.read()
                print(logged)  # pytest shows it if the test fails
        assert "Traceback" not in logged

    @contextmanager
    def serving(self, jobs):
        """The address of the site, with this many worker processes."""
        port = _free_port()
        options = ["--host", "127.0.0.1", "--port", str(port), "--jobs", str(jobs)]
        with self.running("serve", *options) as server:
            url = f"http://127.0.0.1:{port}"
            _wait_for_health(server, url)
            yield url


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _wait_for_health(server, url):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            Client(url).page("/healthz")
            return
        except requests.ConnectionError:
            time.sleep(0.05)
    raise AssertionError("The server did not start.")
