"""Uploaded files wait in storage, for their preview and then for the job that imports them."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.db import transaction
from django.utils import timezone

from annotation.accounts.models import User
from annotation.corpora import services
from annotation.corpora.importing import import_documents
from annotation.corpora.models import Corpus, Upload
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.corpus.files import File, named_file
from extraction.corpus.shelf import Options
from extraction.errors import InputError

MAX_REPORT_LINES = 200
KEPT = timedelta(days=1)


def receive(
    files: Sequence["UploadedFile[Any]"], name: str, owner: User, corpus: Corpus | None
) -> Upload:
    """For `corpus`, or else for a new one, named after the first file if `name` is empty."""
    if corpus is None:
        stem = PurePosixPath(str(files[0].name)).stem.removesuffix(".tar")
        services.ensure_unused(name := services.clean_name(name or stem))
    for abandoned in Upload.objects.filter(created__lt=timezone.now() - KEPT).exclude(
        job__state=Job.State.ACTIVE
    ):
        discard(abandoned)
    stored = [(file.name, default_storage.save(f"uploads/{uuid4().hex}", file)) for file in files]
    return Upload.objects.create(
        owner=owner,
        corpus=corpus,
        name=corpus.name if corpus else name,
        is_new=not corpus,
        files=stored,
    )


def as_file(sent: "UploadedFile[Any]") -> File:
    """For use within the request. Readers open a file several times, and Django's cannot be reopened."""
    if isinstance(sent, TemporaryUploadedFile):
        return named_file(str(sent.name), partial(Path(sent.temporary_file_path()).open, "rb"))
    return named_file(str(sent.name), partial(BytesIO, sent.read()))


def files_of(upload: Upload) -> list[File]:
    return [named_file(name, partial(default_storage.open, key)) for name, key in upload.files]


@transaction.atomic
def start_import(upload: Upload, options: Options) -> Job:
    upload.refresh_from_db()
    if upload.job is None:  # the button may be pressed twice
        parameters = {"columns": options.columns, "dates": options.dates}
        upload.job = jobs.start(
            ImportHandler, f"Import into “{upload.name}”", upload.owner, parameters
        )
        upload.save()
    return upload.job


def discard(upload: Upload) -> None:
    for _, key in upload.files:
        transaction.on_commit(partial(default_storage.delete, key), robust=True)
    upload.delete()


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
    def _target(self, upload: Upload) -> Corpus:
        self.commit()
        upload.refresh_from_db()
        if upload.corpus is None:
            if not upload.is_new:
                raise InputError("The corpus was deleted.")
            upload.corpus, upload.is_new = services.create(upload.name, upload.owner), False
            upload.save()
        return upload.corpus

    def finish(self) -> None:
        for upload in Upload.objects.filter(job=self.job):
            discard(upload)

    discard = finish
