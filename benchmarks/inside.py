"""The site inside this process, with its jobs done at once."""

import json
from functools import cache
from typing import Any

from kpweb.startup import start


@cache
def client() -> Any:
    """Logged in as `client().user`, and with their token."""
    start()
    from django.test import Client

    from annotation.accounts.models import User
    from annotation.accounts.tokens import create_token

    user = User.objects.create_superuser("inside")
    headers = {"Host": "localhost", "Authorization": f"Bearer {create_token(user, 'Benchmark')}"}
    made: Any = Client(headers=headers)
    made.user = user
    made.force_login(user)
    return made


def page(path: str, fields: Any = None, by: Any = None) -> Any:
    """Read to its end. With `fields` it is posted."""
    return _whole((by or client()).get(path) if fields is None else client().post(path, fields))


def rest(method: str, route: str, body: object = None) -> Any:
    sent = "" if body is None else json.dumps(body)
    return _whole(client().generic(method, f"/api/v1/{route}", sent, "application/json"))


def work() -> None:
    from annotation.jobs.models import Job
    from annotation.jobs.queue import HUEY

    while task := HUEY.dequeue():
        task.execute()
    if failed := Job.objects.filter(state=Job.State.FAILED).first():
        raise RuntimeError(failed.error)


def forget() -> None:
    """All that the site keeps in memory between requests."""
    from annotation import caching

    caching.clear()


def _whole(response: Any) -> Any:
    content = response.getvalue()
    if response.status_code >= 400:
        raise ConnectionError(f"{response.status_code} {content[:300]!r}")
    return response
