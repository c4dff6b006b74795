"""What all views share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from annotation.accounts.models import User
from extraction.errors import KpwebError

PAGE_SIZE = 50


class Request(HttpRequest):
    """A request that has passed the login middleware."""

    user: User
    htmx: HtmxDetails


def posted(request: HttpRequest) -> tuple[Any, ...]:
    """A form's arguments: bound to what was posted, or else unbound."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


def page_of(request: HttpRequest, items: Any) -> Page[Any]:
    return Paginator(items, PAGE_SIZE).get_page(request.GET.get("page"))


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, with what the user typed still in it."""
    try:
        yield
    except KpwebError as error:
        form.add_error(None, str(error))
