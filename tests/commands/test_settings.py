"""A set-up that cannot work is refused at the start, in one line."""

import os
import shutil
import subprocess
import sys

import pytest

from kpweb import environment
from tests.processes import KPWEB, kpweb


def refusal(done):
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KPWEB_RATE_LIMIT", "5000"),
        ("KPWEB_RATE_LIMIT", "5000/month"),
        ("KPWEB_RATE_LIMIT", "0/minute"),
        ("KPWEB_CACHE_MB", "1 GB"),
        ("KPWEB_URL", "kpweb.example.org"),
        ("KPWEB_URL", "https://kpweb.example.org:port"),
        ("KPWEB_PROXY", "proxy.example.org"),
        ("KPWEB_HOSTS", "https://kpweb.example.org"),
        ("DATABASE_URL", "mysql://user:secret@localhost/kpweb"),
        ("DATABASE_URL", "postgresql://user:secret@localhost:port/kpweb"),
        ("DATABASE_URL", "postgresql://user:secret@localhost"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(home, name, value):
    line = refusal(kpweb("serve", "--port", 0, **{name: value}))
    assert line.startswith(f"kpweb: {name} must be like")
    assert "secret" not in line


@pytest.mark.parametrize("typed", ["5000/minute", "5000/m", " 5000 / Min "])
def test_a_rate_limit_is_read_as_people_type_it(monkeypatch, typed):
    monkeypatch.setenv("KPWEB_RATE_LIMIT", typed)
    assert environment.rate_limit() == "5000/minute"


def test_a_host_may_be_given_with_its_port(monkeypatch):
    monkeypatch.setenv("KPWEB_HOSTS", "Lab.example.org:8000, .example.net [::1]:80")
    assert environment.hosts() == ["lab.example.org", ".example.net", "[::1]"]


def test_a_home_that_is_a_file_is_named(home):
    home.touch()
    assert f"{home} cannot be made" in refusal(kpweb("serve", "--port", 0))


@pytest.mark.parametrize("name", [".", "kpweb.sqlite3"])
def test_a_read_only_home_or_database_is_named(home, name):
    home.mkdir()
    (home / "kpweb.sqlite3").touch()
    (home / name).chmod(0o500)
    # Permissions do not bind root, unless it gives up that power.
    bound = [shutil.which("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound, *KPWEB, "serve", "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert f"{home / name} is read-only" in refusal(done)


def test_too_old_an_sqlite_is_named(home):
    older = (
        "import sqlite3; sqlite3.sqlite_version_info = (3, 31, 1); import kpweb.cli as c; c.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", older, "serve", "--port", "0"],
        capture_output=True,
        text=True,
        env=os.environ | {"DATABASE_URL": ""},
        timeout=60,
    )
    assert "needs 3.37 or later" in refusal(done)


def test_the_oldest_sqlite_that_we_accept_is_djangos():
    from django.db.backends.sqlite3.base import DatabaseWrapper

    assert DatabaseWrapper.features_class.minimum_database_version == environment.MIN_SQLITE
