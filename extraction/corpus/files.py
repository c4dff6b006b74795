"""The files inside whatever the user gave: a file, a folder, an archive, archives in an archive."""

import bz2
import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any

import chardet

from extraction.corpus.document import SPLITS, split_name
from extraction.errors import InputError

MAX_NESTING = 4
MAX_UNPACKED_BYTES = 8 * 1024**3
MAX_FILE_BYTES = 1024**3

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# zipfile raises RuntimeError for a password, and for an unknown compression method.
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)


class LimitError(InputError):
    """The whole input is refused, not just the file at hand."""


@dataclass(frozen=True, slots=True)
class File:
    path: PurePosixPath  # for messages; an archive is a folder in it
    open: Callable[[], IO[bytes]]
    split: str | None = None

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def text(self) -> str:
        """The file's text, with every kind of line end as a line feed."""
        try:
            with self.open() as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
        except _DAMAGE as error:
            raise InputError(f"{self.path.name} cannot be read ({_cause(error)})") from error
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{self.path.name} is larger than {MAX_FILE_BYTES >> 30} GB")
        encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
        if encoding is None:
            raise InputError(f"{self.path.name} is not text")
        return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def file_at(path: Path) -> File:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    return named_file(path.as_posix(), partial(path.open, "rb"))


def named_file(name: str, opener: Callable[[], Any]) -> File:
    path = PurePosixPath(name)
    return File(path, opener, _split_in([path.name]))


class Unpacker(ExitStack):
    """Lists files. Archives stay open until it is closed, and are never unpacked by name."""

    def __init__(self, skip: Callable[[object, str], None]) -> None:
        super().__init__()
        self._skip = skip
        self._unpacked = 0

    def walk(self, source: Path | File) -> Iterator[File]:
        top = source if isinstance(source, File) else file_at(source)
        if isinstance(source, Path) and source.is_dir():
            yield from self._expand_all(_in_folder(top, source), 0)
        else:
            yield from self._expand_all([top], 0)

    def _expand_all(self, files: Iterable[File], depth: int) -> Iterator[File]:
        for file in files:
            if file.suffix not in {".zip", ".tar", *_DECOMPRESSORS}:
                yield file
                continue
            if depth == MAX_NESTING:
                raise LimitError(f"{file.path}: archives are nested more than {MAX_NESTING} deep.")
            try:
                members = self._members(file)
            except _DAMAGE as error:
                self._skip(file.path, f"the archive is damaged or cut short ({_cause(error)})")
            else:
                yield from self._expand_all(members, depth + 1)

    def _members(self, file: File) -> list[File]:
        with file.open() as packed:
            decompress = _DECOMPRESSORS.get(file.suffix)
            # Readers pair files up, so they need random access, which a stream cannot give.
            copy = self._spill(file, decompress(packed) if decompress else packed)
        if file.suffix == ".zip":
            zip_ = self.enter_context(zipfile.ZipFile(copy))
            entries = [entry for entry in zip_.infolist() if not entry.is_dir()]
            self._count(file, sum(entry.file_size for entry in entries))
            return _within(file, ((e.filename, partial(zip_.open, e)) for e in entries))
        if file.suffix in {".tar", ".tgz"} or file.path.stem.lower().endswith(".tar"):
            tar = self.enter_context(tarfile.open(fileobj=copy, mode="r:"))  # noqa: SIM115
            return _within(file, ((e.name, partial(tar.extractfile, e)) for e in tar if e.isfile()))
        return [File(file.path.with_suffix(""), partial(_reopen, copy), file.split)]

    def _spill(self, file: File, stream: IO[bytes]) -> IO[bytes]:
        copy = self.enter_context(TemporaryFile())  # noqa: SIM115
        while block := stream.read(1 << 20):
            self._count(file, len(block))
            copy.write(block)
        copy.seek(0)
        return copy

    def _count(self, file: File, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise LimitError(f"{file.path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB.")


def _reopen(copy: IO[bytes]) -> IO[bytes]:
    copy.seek(0)
    return open(copy.fileno(), "rb", closefd=False)


def _in_folder(top: File, folder: Path) -> list[File]:
    paths = [Path(root, name) for root, _, names in os.walk(folder) for name in names]
    return _within(top, ((p.relative_to(folder).as_posix(), partial(p.open, "rb")) for p in paths))


def _within(parent: File, members: Iterable[tuple[str, Callable[[], Any]]]) -> list[File]:
    files = []
    for name, opener in sorted(members, key=lambda member: member[0]):
        parts = [part for part in name.replace("\\", "/").split("/") if part not in {"", ".", ".."}]
        if parts and not any(part.startswith((".", "__MACOSX")) for part in parts):
            files.append(
                File(parent.path.joinpath(*parts), opener, _split_in(parts) or parent.split)
            )
    return files


def _split_in(parts: list[str]) -> str | None:
    """The split that the innermost folder, archive or JSONL file is named after."""
    names = (
        split_name(part.partition(".")[0])
        for part in reversed(parts)
        if not part.lower().endswith(".txt")
    )
    return next((name for name in names if name in SPLITS), None)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]
