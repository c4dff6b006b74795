"""Brings Django and the database up for a command."""

import os

import django
from django.core.management import call_command
from filelock import FileLock

from extraction.home import make_home


def start() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kpweb.settings"
    # Several commands may start at once on a new installation.
    with FileLock(make_home() / "migrate.lock"):
        django.setup()
        call_command("migrate", interactive=False, verbosity=0)
