"""The process for researchers' pages and scripts. The front passes it their requests."""

import socket
import sys

import waitress
from django.conf import settings
from django.db import connection

from kpweb import occupancy
from kpweb.server.children import serve_as_child
from kpweb.wsgi import application

# Most of them only wait: for a job, or for a client.
THREADS = 64
_BUFFER_BYTES = 1 << 20


def main(listener: socket.socket) -> None:
    serve_as_child()
    occupancy.share()
    if connection.vendor == "postgresql":
        # It allows 100 connections by default, so idle threads must hold none.
        connection.settings_dict["CONN_MAX_AGE"] = 0
    # A light request gives up the interpreter for every row that it reads. Beside a heavy one it
    # would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.0005)
    waitress.create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=2000,
        asyncore_use_poll=True,
        recv_bytes=1 << 20,  # the default of 8 KB slows large uploads
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        # A paused download holds its thread. Writing the rest to disk would delay annotators' saves.
        outbuf_high_watermark=_BUFFER_BYTES,
        outbuf_overflow=4 * _BUFFER_BYTES,
        channel_timeout=settings.STALLED_SECONDS,
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers="x-forwarded-for x-forwarded-proto",
        ident="kpweb",
    ).run()


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
