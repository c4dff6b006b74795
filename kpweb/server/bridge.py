"""Calls Django, a WSGI application (PEP 3333), with a request that aiohttp has read whole."""

import sys
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from aiohttp import web

from kpweb.wsgi import application


def environ_of(request: web.Request, body: bytes, address: str, scheme: str) -> dict[str, Any]:
    environ: dict[str, Any] = {}
    for raw_name, raw_value in request.raw_headers:
        # "X_Y" would pass for "X-Y", so WSGI servers drop it.
        if b"_" not in raw_name:
            name = "HTTP_" + raw_name.decode("latin-1").upper().replace("-", "_")
            value = raw_value.decode("latin-1")
            environ[name] = f"{environ[name]}, {value}" if name in environ else value
    return environ | {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote(request.rel_url.raw_path, "latin-1"),
        "QUERY_STRING": request.rel_url.raw_query_string,
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "REMOTE_ADDR": address,
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "wsgi.url_scheme": scheme,
        "wsgi.input": BytesIO(body),
        "wsgi.errors": sys.stderr,
    }


def call(environ: dict[str, Any]) -> web.Response:
    response = web.Response()

    def start_response(status: str, headers: list[tuple[str, str]], *error: object) -> Any:
        response.set_status(int(status[:3]))
        response.headers.extend((name, value.strip()) for name, value in headers)

    parts = application(environ, start_response)
    try:
        response.body = b"".join(parts)
    finally:
        parts.close()
    return response
