"""Uploaded files wait in storage until a job imports them."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.accounts.models import User
from annotation.corpora import services
from annotation.corpora.models import Corpus
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from extraction.corpus.files import named_file

MAX_REPORT_LINES = 200


def start_import(
    files: Sequence["UploadedFile[Any]"], name: str, owner: User, corpus: Corpus | None
) -> Job:
    """Import into `corpus`, or else into a new one, named after the first file if `name` is empty."""
    if corpus is None:
        stem = PurePosixPath(str(files[0].name)).stem.removesuffix(".tar")
        services.ensure_unused(name := services.clean_name(name or stem))
    else:
        name = corpus.name
    stored = [(file.name, default_storage.save(f"uploads/{uuid4().hex}", file)) for file in files]
    parameters = {"name": name, "may_add": corpus is not None, "files": stored}
    return jobs.start(ImportHandler, f"Import into “{name}”", owner, parameters)


class ImportHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        if self.job.result:  # stored just before its worker died
            return
        services.import_documents(
            [
                named_file(name, partial(default_storage.open, key))
                for name, key in self.parameters["files"]
            ],
            self.parameters["name"],
            self.job.owner,
            self.parameters["may_add"],
            progress=lambda count: self.report(chunk, f"Read {count:,} documents"),
            stored=self._record,
        )

    def _record(self, imported: services.Imported) -> None:
        self.ensure_active()
        lines, more = imported.lines[:MAX_REPORT_LINES], len(imported.lines) - MAX_REPORT_LINES
        lines += [f"And {more:,} more."] * (more > 0)
        self.set_result(
            url=imported.corpus.get_absolute_url(), summary=imported.summary, lines=lines
        )

    def finish(self) -> None:
        for _, key in self.parameters["files"]:
            transaction.on_commit(partial(default_storage.delete, key), robust=True)

    discard = finish
