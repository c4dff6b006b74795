import logging
import sys
from collections.abc import Callable

from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults
from django_htmx.http import HttpResponseClientRefresh

from annotation.outages import outage
from annotation.rest.errors import error

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]


def whole_page_login(get_response: Handler) -> Handler:
    """When a session ends, htmx would put the login page inside a part of the old page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        to_login = response.get("Location", "").startswith(reverse("login"))
        return (
            HttpResponseClientRefresh()
            if to_login and "HX-Request" in request.headers
            else response
        )

    return middleware


class NamedFaults(MiddlewareMixin):
    """An outage, or a value that the database cannot hold, gets its cause and not a bare error."""

    def process_exception(self, request: HttpRequest, raised: Exception) -> HttpResponse | None:
        return _named(request, raised)


def server_error(request: HttpRequest) -> HttpResponse:
    """Also for what fails outside a view, such as reading the session."""
    return _named(request, sys.exception()) or defaults.server_error(request)


def _named(request: HttpRequest, raised: BaseException | None) -> HttpResponse | None:
    if isinstance(raised, DataError):
        status, code, problem = 400, "invalid", "It holds a NUL byte, or a value that is too large."
    elif problem := outage(raised) or "":
        status, code = 503, "unavailable"
        logger.warning(problem)
    else:
        return None
    return problem_response(request.path, request.content_type, status, code, problem)


def problem_response(
    path: str, content_type: str | None, status: int, code: str, problem: str
) -> HttpResponse:
    """JSON or a page, whichever the request's path and type call for."""
    if path.startswith("/api/") or content_type == "application/json":
        return JsonResponse(error(code, problem), status=status)
    # Without the request, so that the page needs no database.
    return HttpResponse(render_to_string("problem.html", {"problem": problem}), status=status)
