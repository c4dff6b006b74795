"""Scratch folders that do not outlive a killed process for long.

The home folder has a link to each, and a lock that its process holds. A link whose lock is free
leads to a folder that was left behind.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from filelock import FileLock, Timeout

from extraction.home import make_home


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder in `parent`, or else in the home folder."""
    name = f".kpweb-{token_hex(8)}"
    folder, link = (parent or make_home()).absolute() / name, _links() / name
    with _lock_of(link):
        link.symlink_to(folder)
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            _remove(link)


def remove_abandoned() -> None:
    for link in [path for path in _links().iterdir() if path.is_symlink()]:
        with suppress(Timeout, FileNotFoundError), _lock_of(link):
            _remove(link)


def _links() -> Path:
    (folder := make_home() / "scratch").mkdir(exist_ok=True)
    return folder


def _lock_of(link: Path) -> FileLock:
    return FileLock(f"{link}.lock", blocking=False)


def _remove(link: Path) -> None:
    shutil.rmtree(link.readlink(), ignore_errors=True)
    link.unlink()
    Path(f"{link}.lock").unlink(missing_ok=True)
