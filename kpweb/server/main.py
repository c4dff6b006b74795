"""Listens, starts the other processes, and runs the front."""

import gc
import os
import resource
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Thread

from aiohttp import web
from django.conf import settings
from django.urls import reverse

from annotation.accounts.services import setup_path
from annotation.jobs.services import adopt_waiting
from extraction.errors import InputError
from kpweb import environment, occupancy
from kpweb.server import front
from kpweb.server.children import running

_EVERY_ADDRESS = {"0.0.0.0", "::"}
_BACKLOG = 4096
_OPEN_FILES = (10_240, 65_536)  # macOS may refuse more than the first


def serve(host: str, port: int, jobs: int, say: Callable[[str], None]) -> None:
    listener, inner = _listen(host, port), _listen("127.0.0.1", 0)
    name = "localhost" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS += [name, socket.gethostname()] if host in _EVERY_ADDRESS else [name]
    # A machine can have a name, such as lab_pc, that no request may use.
    usable = [name for name in settings.ALLOWED_HOSTS if environment.host_name(name)]
    os.environ["KPWEB_HOSTS"] = ",".join(usable)
    _allow_many_connections()
    adopt_waiting()
    Thread(target=occupancy.stay_connected, daemon=True).start()

    with ExitStack() as processes:
        processes.enter_context(
            running("kpweb.server.research", str(inner.fileno()), listener=inner)
        )
        if jobs:
            processes.enter_context(running("kpweb", "worker", "--attached", f"--jobs={jobs}"))
        _announce(f"http://{name}:{listener.getsockname()[1]}", say)
        _keep_pauses_short()
        web.run_app(
            front.make_app(research_port=inner.getsockname()[1]),
            sock=listener,
            backlog=_BACKLOG,
            print=None,
            access_log=None,
            shutdown_timeout=1,
            **front.PARSING,
        )


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port."
        ) from error


def _announce(address: str, say: Callable[[str], None]) -> None:
    say(f"kpweb is at {address}/ and keeps its data in {settings.HOME}. Ctrl-C stops it.")
    if path := setup_path():
        link = f"{settings.PUBLIC_URL.geturl() or address}{path}"
        say(f"Create the first administrator with this one-time link: {link}")


def _keep_pauses_short() -> None:
    """Every save waits while garbage is collected, so collect often, and skip what is here to stay."""
    reverse("healthz")  # imports every view
    gc.freeze()
    gc.set_threshold(2000, 10, 100)


def _allow_many_connections() -> None:
    """Each is an open file, a browser holds six, and a shell allows 256 or 1,024 by default."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _OPEN_FILES:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
