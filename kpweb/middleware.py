from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

Handler = Callable[[HttpRequest], HttpResponse]

# Cytoscape writes a style element, and pictures are saved through blobs.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "form-action 'self'; base-uri 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    """Pages load nothing from other hosts, and run no script that a text could smuggle in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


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
