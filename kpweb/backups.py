"""A backup is a zip archive: the database as an SQLite file, whatever its kind, and the resources."""

import json
import os
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

from extraction.errors import InputError
from extraction.home import make_home
from extraction.version import __version__
from kpweb import databases
from kpweb.databases import Progress
from kpweb.scratch import scratch_folder

FORMAT = 1
_ABOUT, _DATABASE = "kpweb-backup.json", "kpweb.sqlite3"
_RESOURCES = ("secret-key", "*.tables", "encoders/*--*/*")


def back_up(path: Path, progress: Progress, resources: tuple[str, ...] = _RESOURCES) -> None:
    """`path` changes only once the backup is whole."""
    if not path.parent.is_dir() or (path.exists() and not _is_backup(path)):
        raise InputError(
            f"{path} cannot be written: name a new file, or an earlier backup, in a folder that exists."
        )
    about = {"format": FORMAT, "kpweb": __version__, "made": datetime.now(UTC).isoformat()}
    with scratch_folder(path.parent) as folder:
        databases.dump(dump := folder / _DATABASE, progress)
        (draft := folder / "draft").touch(0o600)
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.writestr(_ABOUT, json.dumps(about))
            progress("Compressing the database")
            archive.write(dump, _DATABASE, zipfile.ZIP_DEFLATED, 1)
            for file in _found(make_home(), resources):
                progress(f"Adding {file.name}")
                archive.write(file, file.relative_to(make_home()))
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)


def set_aside(occasion: str, resources: tuple[str, ...] = _RESOURCES) -> Path:
    """Back up into the home folder, before a change that may be regretted."""
    path = make_home() / f"backups/before-{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
    path.parent.mkdir(exist_ok=True)
    back_up(path, lambda stage: None, resources)
    return path


def restore(path: Path, progress: Progress) -> None:
    """Nothing changes until the whole backup has been read."""
    with scratch_folder() as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                if json.loads(archive.read(_ABOUT))["format"] > FORMAT:
                    raise InputError(f"{path} is from a newer kpweb. Upgrade kpweb to use it.")
                archive.getinfo(_DATABASE)
                archive.extractall(folder)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged, or is no kpweb backup.") from error
        databases.load(folder / _DATABASE, progress)
        for file in _found(folder, _RESOURCES):
            target = make_home() / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.chmod(0o600)
            file.replace(target)


def _found(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, _ABOUT).exists()
