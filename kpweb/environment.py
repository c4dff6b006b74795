"""The settings that come from environment variables. A bad one is refused in one line."""

import os
import re
import sqlite3
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.http.request import split_domain_port
from redis.connection import parse_url

from extraction.errors import InputError
from extraction.home import home, make_home

MIN_SQLITE = (3, 37)  # Django's
_KEPT_LOG_BYTES = 64 * 2**20  # or the log would stay as large as it ever was
_PERIODS = {
    "second": ("s", "sec", "secs", "second", "seconds"),
    "minute": ("m", "min", "mins", "minute", "minutes"),
    "hour": ("h", "hr", "hour", "hours"),
    "day": ("d", "day", "days"),
}


def _value(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def _refusal(name: str, example: str) -> InputError:
    """Without the value, which may hold a password."""
    return InputError(f"{name} must be like {example}.")


def writable_home() -> Path:
    advice = "Set KPWEB_HOME to a folder that you can write to."
    try:
        folder = make_home()
    except OSError as error:
        raise InputError(
            f"The folder {home()} cannot be made: {error.strerror}. {advice}"
        ) from error
    for path in [folder, *folder.glob("*.sqlite3*"), *folder.glob("*.lock")]:
        if not os.access(path, os.R_OK | os.W_OK) and os.path.lexists(path):
            raise InputError(f"{path} is read-only. Change its permissions or owner. Or: {advice}")
    return folder


def debug() -> bool:
    return _value("KPWEB_DEBUG") == "1"


def host_name(host: str) -> str:
    """Without its port, since Django compares names alone. Empty if it is not valid."""
    return host if host == "*" else split_domain_port(host)[0]


def hosts() -> list[str]:
    names = [host_name(host) for host in _value("KPWEB_HOSTS").replace(",", " ").split()]
    if not all(names):
        raise _refusal("KPWEB_HOSTS", "kpweb.example.org,192.0.2.7 or, for a domain, .example.org")
    return names


def public_url() -> SplitResult:
    """Empty if the site is not behind a proxy."""
    given = _value("KPWEB_URL").rstrip("/")
    if given and not re.fullmatch(r"(?ai)https://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?", given):
        raise _refusal("KPWEB_URL", "https://kpweb.example.org, with no path")
    return urlsplit(given.lower())


def proxy() -> str:
    given = _value("KPWEB_PROXY", "127.0.0.1")
    try:
        return given if given == "*" else str(ip_address(given))
    except ValueError as error:
        raise _refusal("KPWEB_PROXY", "192.0.2.7: one IP address") from error


def rate_limit() -> str:
    count, _, unit = _value("KPWEB_RATE_LIMIT", "1200/minute").replace(" ", "").partition("/")
    period = next((name for name, units in _PERIODS.items() if unit.lower() in units), None)
    if not (period and count.isdecimal() and int(count)):
        raise _refusal("KPWEB_RATE_LIMIT", "5000/minute: a number a second, minute, hour or day")
    return f"{int(count)}/{period}"


def cache_bytes() -> int:
    megabytes = _value("KPWEB_CACHE_MB", "512")
    if not megabytes.isdecimal():
        raise _refusal("KPWEB_CACHE_MB", "512: a whole number of megabytes")
    return int(megabytes) * 2**20


def redis_url() -> str:
    if url := _value("REDIS_URL"):
        try:
            parse_url(url)  # type: ignore[no-untyped-call]
        except ValueError as error:
            raise _refusal("REDIS_URL", "redis://host:6379/0") from error
    return url


def database(folder: Path) -> dict[str, Any]:
    url = _value("DATABASE_URL")
    return _postgresql(url) if url else _sqlite(folder / "kpweb.sqlite3")


def _postgresql(url: str) -> dict[str, Any]:
    refusal = _refusal("DATABASE_URL", "postgresql://user:password@host/database")
    if not url.startswith(("postgres://", "postgresql://")):
        raise refusal
    try:
        parsed: Any = dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
    except ValueError as error:
        raise refusal from error
    options = parsed.setdefault("OPTIONS", {})
    if not (parsed["NAME"] or "service" in options):
        raise refusal
    options.setdefault("connect_timeout", 10)
    return dict(parsed)


def _sqlite(path: Path) -> dict[str, Any]:
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise InputError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and kpweb needs "
            f"{'.'.join(map(str, MIN_SQLITE))} or later. Use another Python, or set DATABASE_URL."
        )
    return {
        "ENGINE": "kpweb.sqlite",
        "NAME": path,
        # Several processes write. Each takes the lock up front, and waits its turn.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; "
            f"PRAGMA journal_size_limit={_KEPT_LOG_BYTES}",
        },
        "CONN_MAX_AGE": None,
    }
