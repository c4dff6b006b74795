"""Uploaded files wait in the database, for their preview and then for the job that imports them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.db import DatabaseError, transaction

from annotation.accounts.models import User
from annotation.corpora import services
from annotation.corpora.models import Corpus
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from annotation.transfer import stored
from annotation.transfer.importing import Since, import_documents
from annotation.transfer.models import Upload
from extraction.corpus.files import File, named_file
from extraction.corpus.shelf import Options
from extraction.errors import InputError

MAX_REPORT_LINES = 200


def receive(
    files: Sequence[UploadedFile[Any]], name: str, owner: User, corpus: Corpus | None
) -> Upload:
    """For `corpus`, or else for a new one, named after the first file if `name` is empty."""
    if corpus is None:
        stem = PurePosixPath(str(files[0].name)).stem.removesuffix(".tar")
        stem += f" and {len(files) - 1:,} more" * (len(files) > 1)
        services.ensure_unused(name := services.clean_name(name or stem))
    upload = Upload.objects.create(
        owner=owner,
        corpus=corpus,
        name=corpus.name if corpus else name,
        is_new=not corpus,
        files=[(file.name, file.size) for file in files],
    )
    try:
        stored.store(upload, files)
    except DatabaseError:
        upload.delete()  # if the disk is full, its blocks are what fills it
        raise
    return upload


def as_file(sent: UploadedFile[Any]) -> File:
    """For use within the request. Readers open a file several times, and Django's cannot be reopened."""
    if isinstance(sent, TemporaryUploadedFile):
        return named_file(str(sent.name), partial(Path(sent.temporary_file_path()).open, "rb"))
    return named_file(str(sent.name), partial(BytesIO, sent.read()))


def files_of(upload: Upload) -> list[File]:
    names = (name for name, _ in upload.files)
    return apart(
        named_file(name, partial(stored.opened, upload, n)) for n, name in enumerate(names)
    )


def apart(files: Iterable[File]) -> list[File]:
    """Uploads lose their folders, so the second file of a name goes into a folder "2"."""
    seen, found = Counter[str](), []
    for file in files:
        seen[name := str(file.path).lower()] += 1
        found.append(replace(file, path=str(seen[name]) / file.path) if seen[name] > 1 else file)
    return found


@transaction.atomic
def start_import(upload: Upload, options: Options) -> Job:
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
    if upload.job is None:  # the button may be pressed twice
        parameters = {"columns": options.columns, "dates": options.dates}
        upload.job = jobs.start(
            ImportHandler, f"Import into “{upload.name}”", upload.owner, parameters
        )
        upload.save()
    return upload.job


class ImportHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        upload = Upload.objects.get(job=self.job)
        imported = import_documents(
            files_of(upload),
            upload.name,
            upload.owner,
            Options(**self.parameters),
            partial(self.report, chunk),
            partial(self._target, upload),
        )
        lines, more = imported.lines[:MAX_REPORT_LINES], len(imported.lines) - MAX_REPORT_LINES
        lines += [f"And {more:,} more."] * (more > 0)
        self.set_result(
            url=imported.corpus.get_absolute_url(),
            summary=imported.summary,
            lines=lines,
            corpus=imported.corpus.pk,
            counts=imported.counts,
        )

    @transaction.atomic
    def _target(self, upload: Upload) -> tuple[Corpus, Since]:
        self.commit()
        upload.refresh_from_db()
        if upload.corpus is None:
            if not upload.is_new:
                raise InputError("The corpus was deleted.")
            upload.corpus, upload.is_new = services.create(upload.name, upload.owner), False
        upload.since = upload.since or Since.now()
        upload.save()
        return upload.corpus, Since(*upload.since)

    def finish(self) -> None:
        Upload.objects.filter(job=self.job).delete()

    discard = finish
