"""Holds every connection, and sends each request one of two ways. A slow client holds no thread."""

import asyncio
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any

from aiohttp import ClientError, ClientSession, ClientTimeout, DummyCookieJar, TCPConnector, web
from aiohttp.http import HttpProcessingError
from django.conf import settings
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from kpweb.middleware import problem_response
from kpweb.server import bridge

# What an annotator's browser or script asks for. None of it does long work.
ANNOTATORS_ROUTES = ("/label/", "/join/", "/back/", "/api/v1/labelling/", "/static/", "/healthz")
# They write one at a time, so more would gain nothing.
THREADS = 4
# Bodies pass as they are. Cookies of other sites on localhost can make a header long.
PARSING: dict[str, Any] = {
    "auto_decompress": False,
    "max_line_size": 1 << 18,
    "max_field_size": 1 << 18,
}
# Headers that are about one connection, or that only our own proxy may set.
_NOT_PASSED_ON = frozenset(
    "connection keep-alive proxy-connection te trailer transfer-encoding upgrade expect "
    "x-forwarded-for x-forwarded-proto".split()
)
_TOO_LARGE = "The request is too large. Send less at once, or import a file of up to 1 GB."
_RESTARTED = "The server's process for this page stopped, and is starting again. Try again."


def make_app(research_port: int) -> web.Application:
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    front = _Front(research_port)
    app = web.Application(client_max_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    app.cleanup_ctx.append(front.running)
    app.router.add_route("*", "/{path:(?s:.*)}", front.handle)
    return app


class _Front:
    def __init__(self, research_port: int) -> None:
        self._research = f"http://127.0.0.1:{research_port}"
        self._threads = ThreadPoolExecutor(THREADS)

    async def running(self, app: web.Application) -> AsyncIterator[None]:
        async with ClientSession(
            connector=TCPConnector(limit=0),
            timeout=ClientTimeout(),
            cookie_jar=DummyCookieJar(),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            **PARSING,
        ) as self._client:
            yield

    async def handle(self, request: web.Request) -> web.StreamResponse:
        try:
            if request.path.startswith(ANNOTATORS_ROUTES):
                return await self._answer(request)
            return await self._pass_on(request)
        except web.HTTPRequestEntityTooLarge:
            return _problem(request, HTTPStatus.CONTENT_TOO_LARGE, "too_large", _TOO_LARGE)
        except ConnectionError:
            return web.Response(status=HTTPStatus.BAD_REQUEST)  # to a client that has gone

    async def _answer(self, request: web.Request) -> web.Response:
        environ = bridge.environ_of(request, await request.read(), *_origin(request))
        return await asyncio.get_running_loop().run_in_executor(self._threads, bridge.call, environ)

    async def _pass_on(self, request: web.Request) -> web.StreamResponse:
        if (request.content_length or 0) > settings.MAX_UPLOAD_BYTES:
            raise web.HTTPRequestEntityTooLarge(settings.MAX_UPLOAD_BYTES, 0)
        address, scheme = _origin(request)
        headers = _end_to_end(request.headers)
        headers.update({"X-Forwarded-For": address, "X-Forwarded-Proto": scheme})
        try:
            answer = await self._client.request(
                request.method,
                URL(self._research + request.rel_url.raw_path_qs, encoded=True),
                headers=headers,
                data=request.content if request.body_exists else None,
                allow_redirects=False,
            )
        except ClientError:
            return _problem(request, HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", _RESTARTED)
        async with answer:
            response = web.StreamResponse(status=answer.status, headers=_end_to_end(answer.headers))
            await response.prepare(request)
            try:
                async for part in answer.content.iter_any():
                    async with asyncio.timeout(settings.STALLED_SECONDS):
                        await response.write(part)
            except ClientError, TimeoutError:
                # A download that broke off must not look whole.
                if request.transport:
                    request.transport.abort()
            return response


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp answers a malformed request with 400, and would also log a traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


def _origin(request: web.Request) -> tuple[str, str]:
    """The client's address and scheme, which a team's TLS proxy reports."""
    address = request.remote or ""
    if not (settings.PUBLIC_URL.hostname and settings.PROXY in {address, "*"}):
        return address, "http"
    # A client can send this header too; the proxy adds its own entry last.
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", [address]))
    is_secure = request.headers.get("X-Forwarded-Proto", "").lower() == "https"
    return forwarded.rpartition(",")[2].strip(), "https" if is_secure else "http"


def _end_to_end(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    return CIMultiDict(item for item in headers.items() if item[0].lower() not in _NOT_PASSED_ON)


def _problem(request: web.Request, status: int, code: str, text: str) -> web.Response:
    made = problem_response(request.path, request.content_type, status, code, text)
    return web.Response(status=status, headers=dict(made.headers), body=made.content)
