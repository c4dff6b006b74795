"""Uploaded files in the database, a block to a row, so that every worker and every backup has them."""

import io
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.bulk import insert
from annotation.transfer.models import Block, Upload

BLOCK_BYTES = 1 << 20


def store(upload: Upload, files: Sequence[UploadedFile[Any]]) -> None:
    """In short transactions, so that annotators go on saving."""
    for rows in _batches(files):
        with transaction.atomic():
            insert(Block, "file number content", rows, upload=upload)


def opened(upload: Upload, file: int) -> IO[bytes]:
    return io.BufferedReader(_Blocks(upload, file), 1 << 16)


def _batches(files: Sequence[UploadedFile[Any]]) -> Iterator[list[tuple[int, int, bytes]]]:
    rows, size = [], 0
    for place, file in enumerate(files):
        for number, content in enumerate(iter(partial(file.read, BLOCK_BYTES), b"")):
            rows.append((place, number, content))
            if (size := size + len(content)) >= BLOCK_BYTES:
                yield rows
                rows, size = [], 0
    yield rows


class _Blocks(io.RawIOBase):
    def __init__(self, upload: Upload, file: int) -> None:
        self._blocks = upload.blocks.filter(file=file).values_list("content", flat=True)
        self._count = -(-upload.files[file][1] // BLOCK_BYTES)
        self._number, self._block = 0, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._block.readinto(buffer)) and self._number < self._count:
            self._block = io.BytesIO(self._blocks.get(number=self._number))
            self._number += 1
        return size
