"""The files inside whatever the user gave: a file, a folder, an archive, archives in an archive."""

import bz2
import gzip
import io
import lzma
import os
import re
import string
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import IO, Any

import chardet

from extraction.corpus.document import SPLITS, split_name
from extraction.errors import InputError

MAX_NESTING = 4
MAX_UNPACKED_BYTES = 8 * 1024**3
MAX_FILE_BYTES = 1024**3
# The longest document, with every character escaped, and room for its answers.
MAX_LINE = 50_000_000
_PLAIN = string.printable.encode()
_START = 8192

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


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # for messages; an archive is a folder in it
    open: Callable[[], IO[bytes]]
    split: str | None = None

    @cached_property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def start(self) -> str:
        """Enough of its text to tell formats apart; empty if it has none."""
        with suppress(InputError), self.reading() as text:
            return text.read(_START)
        return ""

    def content(self) -> bytes:
        with self._stream() as stream:
            if len(data := stream.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                raise InputError(f"{self.path.name} is larger than {MAX_FILE_BYTES >> 30} GB")
        return data

    def package(self) -> IO[bytes]:
        """A Word or Excel file, which is an archive too."""
        with (
            suppress(zipfile.BadZipFile),
            zipfile.ZipFile(data := io.BytesIO(self.content())) as parts,
        ):
            if sum(part.file_size for part in parts.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{self.path.name} unpacks to more than {MAX_FILE_BYTES >> 30} GB")
        data.seek(0)
        return data

    def text(self, as_given: bool = False, most: int = MAX_LINE) -> str:
        """Unless it is wanted as given, every kind of line end is a line feed."""
        with self.reading("" if as_given else None) as stream:
            if len(text := stream.read(most + 1)) > most:
                raise InputError(f"{self.path.name} has more than {most:,} characters")
        return text

    def lines(self) -> Iterator[str]:
        with self.reading() as text:
            for line in iter(partial(text.readline, MAX_LINE), ""):
                if len(line) == MAX_LINE:
                    raise InputError(
                        f"{self.path.name} has a line of more than {MAX_LINE:,} characters"
                    )
                yield line

    @contextmanager
    def reading(self, newline: str | None = None) -> Iterator[IO[str]]:
        encoding = self._encoding
        with self._stream() as stream:
            yield io.TextIOWrapper(stream, encoding, "replace", newline)

    @cached_property
    def _encoding(self) -> str:
        with self._stream() as stream:
            # Plain ASCII says nothing, and a large file may have its first accent near the end.
            blocks = iter(lambda: stream.read(1 << 14) + stream.readline(1 << 20), b"")
            first = next(blocks, b"")  # where UTF-16 and binary files show themselves
            telling = first if first.translate(None, _PLAIN) else b""
            telling += b"".join(islice((own for own in blocks if not own.isascii()), 12))
        if encoding := chardet.detect(telling, max_bytes=len(telling) + 1, prefer_superset=True)[
            "encoding"
        ]:
            return encoding
        raise InputError(f"{self.path.name} is not text")

    @contextmanager
    def _stream(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as stream:
                yield stream
        except _DAMAGE as error:
            raise InputError(f"{self.path.name} cannot be read ({_cause(error)})") from error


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
            try:
                copy.write(block)
            except OSError as error:  # which is not the archive's damage
                raise LimitError(f"{file.path} cannot be unpacked: {_cause(error)}.") from error
        copy.seek(0)
        return copy

    def _count(self, file: File, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise LimitError(f"{file.path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB.")


class _Reopened(io.RawIOBase):
    """A temporary file with a position of its own, since a table may be read twice at once."""

    def __init__(self, copy: IO[bytes]) -> None:
        self._copy, self._position = copy, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._copy.seek(self._position)
        self._position += len(data := self._copy.read(len(buffer)))
        buffer[: len(data)] = data
        return len(data)


def _reopen(copy: IO[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Reopened(copy), 1 << 16)


def file_name(name: str) -> str:
    """One that is safe on every system, and different for different names."""
    return re.sub(
        r'[\x00-\x1f%/\\:*?"<>|]|^[._]|[. ]$', lambda found: f"%{ord(found[0]):02X}", name
    )


def zipped(files: Iterable[tuple[str, str]]) -> Iterator[bytes]:
    """A zip archive of texts by name, a piece at a time."""
    pieces: list[bytes] = []

    def write(data: bytes) -> int:
        pieces.append(data)
        return len(data)

    with zipfile.ZipFile(
        SimpleNamespace(write=write, flush=int, close=int), "w", zipfile.ZIP_DEFLATED
    ) as archive:
        for name, text in files:
            archive.writestr(name, text)
            yield b"".join(pieces)
            pieces.clear()
    yield b"".join(pieces)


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
