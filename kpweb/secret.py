"""The installation's secret key, made on first use."""

import secrets
from pathlib import Path

from filelock import FileLock


def secret_key(path: Path) -> str:
    # The server and the worker may start together, and must end up with one key.
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
