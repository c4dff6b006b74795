"""What all views share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict, StreamingHttpResponse
from django_htmx.middleware import HtmxDetails

from annotation.accounts.models import User
from extraction.errors import KpwebError

PAGE_SIZE = 50
_TYPES = {
    "jsonl": "application/jsonl",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "model": "application/octet-stream",
    "zip": "application/zip",
    "graphml": "application/graphml+xml",
    **dict.fromkeys(("txt", "conll"), "text/plain; charset=utf-8"),
    "md": "text/markdown; charset=utf-8",
    "tex": "application/x-tex",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Request(HttpRequest):
    """A request that has passed the login middleware."""

    user: User
    htmx: HtmxDetails


def posted(request: HttpRequest) -> tuple[Any, ...]:
    """A form's arguments: bound to what was posted, or else unbound."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


def page_of(request: HttpRequest, items: Any, count: int | None = None) -> Page[Any]:
    """A `count` that is known spares the database a pass over all rows."""
    paginator = Paginator(items, PAGE_SIZE)
    if count is not None:
        paginator.count = count
    return paginator.get_page(request.GET.get("page"))


def number_in(values: QueryDict, name: str) -> int:
    """A key from a query or a form; 0, which no row has, if it is missing or no number."""
    value = values.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 19 else 0


def download(name: str, parts: Iterable[bytes]) -> StreamingHttpResponse:
    # A refusal comes with the first part, while there is still a page to show it on.
    rest = iter(parts)
    parts = _gathered(chain([next(rest, b"")], rest))
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(
        parts, content_type=_TYPES[name.rpartition(".")[2]], headers=headers
    )


def _gathered(parts: Iterable[bytes]) -> Iterator[bytes]:
    """A write for each line would cost more than making the line."""
    held = bytearray()
    for part in parts:
        held += part
        if len(held) > 1 << 16:
            yield bytes(held)
            held.clear()
    yield bytes(held)


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a service's refusal on the next page, where there is no form to put it on."""
    try:
        yield
    except KpwebError as error:
        messages.error(request, str(error))


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, with what the user typed still in it."""
    try:
        yield
    except KpwebError as error:
        form.add_error(None, str(error))
