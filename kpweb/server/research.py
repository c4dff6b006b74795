"""The process for researchers' pages and scripts. The front passes it their requests."""

import socket
import sys

import waitress
from django.conf import settings

from kpweb import occupancy
from kpweb.server.children import serve_as_child
from kpweb.wsgi import application

THREADS = 32


def main(listener: socket.socket) -> None:
    serve_as_child()
    occupancy.share()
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
        # A download that is paused waits in a temporary file for an hour, and holds no thread.
        outbuf_high_watermark=1 << 30,
        channel_timeout=3600,
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers="x-forwarded-for x-forwarded-proto",
        ident="kpweb",
    ).run()


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
