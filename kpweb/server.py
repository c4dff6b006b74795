"""The web server, with a worker process beside it."""

import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread

import waitress
from django.conf import settings

from annotation.accounts.services import setup_path
from extraction.errors import InputError
from kpweb.wsgi import application

_EVERY_ADDRESS = {"0.0.0.0", "::"}
_FORWARDED = {"trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}


def serve(host: str, port: int, jobs: int, say: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port."
        ) from error
    name = "localhost" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS += [name, socket.gethostname()] if host in _EVERY_ADDRESS else [name]
    public = settings.PUBLIC_URL.geturl()
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        connection_limit=10_000,  # a browser holds six
        asyncore_use_poll=True,
        recv_bytes=1 << 20,  # the default of 8 KB slows large uploads
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        ident="kpweb",
        **(_FORWARDED | {"trusted_proxy": settings.PROXY} if public else {}),
    )
    address = f"http://{name}:{listener.getsockname()[1]}"
    say(f"kpweb is at {address}/ and keeps its data in {settings.HOME}. Ctrl-C stops it.")
    if path := setup_path():
        say(f"Create the first administrator with this one-time link: {public or address}{path}")

    stopping = Event()
    if jobs:
        Thread(target=_keep_a_worker, args=[jobs, stopping], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.run()
    stopping.set()


def _keep_a_worker(jobs: int, stopping: Event) -> None:
    """The worker holds a pipe from us, and exits when it closes, however we end."""
    command = [sys.executable, "-P", "-m", "kpweb", "worker", "--attached", f"--jobs={jobs}"]
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
            worker.wait()
        if stopping.wait(2):
            return
