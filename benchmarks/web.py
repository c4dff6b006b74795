"""Servers on loopback, and a client that costs little beside them."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import psutil

BROWSER_CONNECTIONS = 6


class Browser:
    """Connections that are kept open, and cookies. A browser has six of them, and a script one."""

    def __init__(self, port: int, token: str = "") -> None:
        self._authorization = {"Authorization": f"Bearer {token}"} if token else {}
        count = 1 if token else BROWSER_CONNECTIONS
        self._connections = cycle(
            [HTTPConnection("127.0.0.1", port, timeout=300) for _ in range(count)]
        )
        self.cookies: dict[str, str] = {}
        self.location = ""

    def get(self, path: str) -> bytes:
        return self._ask("GET", path)

    def fill(self, path: str, **fields: object) -> bytes:
        return self._ask("POST", path, urlencode(fields), "application/x-www-form-urlencoded")

    def send(self, path: str, data: object, method: str = "POST") -> Any:
        """A string is JSON already."""
        return json.loads(
            self._ask(method, path, data if isinstance(data, str) else json.dumps(data))
        )

    def _ask(self, method: str, path: str, body: str = "", kind: str = "application/json") -> bytes:
        headers = {
            "Content-Type": kind,
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            "X-CSRFToken": self.cookies.get("kpweb_csrf") or self.cookies.get("csrftoken", ""),
        }
        connection = next(self._connections)
        connection.request(method, path, body.encode(), headers | self._authorization)
        response = connection.getresponse()
        content = response.read()
        for cookie in response.headers.get_all("Set-Cookie", ()):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name.strip()] = value
        if response.status >= 400:
            raise ConnectionError(f"{method} {path}: {response.status} {content[:200]!r}")
        self.location = response.headers.get("Location", "")
        return content


@contextmanager
def serving(
    command: Callable[[int], list[object]], log: Path, env: Mapping[str, str]
) -> Iterator[int]:
    """Runs the command for a free port, and gives that port once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
    inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    with log.open("wb") as output:
        arguments = list(map(str, command(port)))
        process = psutil.Popen(arguments, stdout=output, stderr=output, env={**inherited, **env})
    try:
        while process.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        else:
            raise subprocess.SubprocessError(log.read_text())
        yield port
    finally:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            process.terminate()
            for member in psutil.wait_procs(family, timeout=10)[1]:
                member.kill()


def kpweb_serve(port: int) -> list[object]:
    return [sys.executable, "-m", "kpweb", "serve", "--port", port]
