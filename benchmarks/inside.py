"""The site inside this process, with its jobs done at once."""

from functools import cache
from typing import Any

from kpweb.startup import start


@cache
def client() -> Any:
    """Logged in as `client().user`."""
    start()
    from django.test import Client

    from annotation.accounts.models import User

    made: Any = Client(HTTP_HOST="localhost")
    made.user = User.objects.create_superuser("benchmark")
    made.force_login(made.user)
    return made


def work() -> None:
    from annotation.jobs import services

    while chunk := services.claim("benchmark"):
        services.do(chunk)
