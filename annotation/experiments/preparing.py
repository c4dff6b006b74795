"""A job that works out what a page of a comparison lacks, while the page shows its progress."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import Avg, Q
from django.utils import timezone

from annotation import caching
from annotation.accounts.models import User
from annotation.experiments import figures
from annotation.experiments.causes import Causes
from annotation.experiments.models import Comparison
from annotation.experiments.presets import PRESETS
from annotation.experiments.report import Report
from annotation.experiments.store import Store
from annotation.experiments.workbench import Workbench
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from annotation.jobs.queries import worker_is_running
from annotation.turns import in_turn
from extraction.errors import InputError

# Some 4,000 abstracts of one run, which take about a second to score.
PAGE_CHARACTERS = 5_000_000
LONGEST_WAIT = timedelta(seconds=15)  # for a worker to take the job
RECENT = timedelta(hours=1)


class Preparation:
    """Of a report's tab, or of one document, under the choices in a query."""

    def __init__(
        self, comparison: Comparison, tab: str, query: Mapping[str, Any], document: int = 0
    ) -> None:
        self._comparison = comparison
        self._parameters = {
            "comparison": comparison.pk,
            "document": document,
            "tab": tab,
            "query": {name: query[name] for name in sorted(query) if name not in _NO_WORK},
        }

    def store(self) -> Store:
        """With no limit where a job would not help: no worker takes it, or one has just done it.

        People who label meanwhile can outdate a job's results, and the page must still open.
        """
        done = (job for job in self._jobs() if job.state == Job.State.DONE)
        if any(job.parameters == self._parameters for job in done) or self.is_unattended():
            return Store(self._comparison.corpus)
        # Only a long document's page uses the store, and all of that is too much.
        allowance = 0 if self._parameters["document"] else PAGE_CHARACTERS
        return Store(self._comparison.corpus, allowance)

    def is_unattended(self) -> bool:
        """There is no worker, or all its processes are busy with long work, such as training."""
        job = self._active()
        if (
            job
            and abs(timezone.now() - job.created) > LONGEST_WAIT
            and job.chunks.filter(attempts=0)
        ):
            return True
        return not worker_is_running()

    def latest(self) -> Job | None:
        return next(iter(self._jobs()), None)

    def start(self, user: User | None) -> Job:
        """One job at a time, since another tab's does much of the same work."""
        job = self._active() or self._start(user)
        if user and job.owner_id != user.pk:
            job.watchers.add(user)
        return job

    def _start(self, owner: User | None) -> Job:
        with in_turn(f"preparing {self._comparison.pk}"):
            if job := self._active():
                return job
            what = "Analyse a long document of" if self._parameters["document"] else "Score runs on"
            title = f"{what} “{self._comparison.corpus}”"
            return jobs.start(PreparingHandler, title, owner, self._parameters)

    def _active(self) -> Job | None:
        return job if (job := self.latest()) and job.state == Job.State.ACTIVE else None

    def _jobs(self) -> list[Job]:
        """Those for any tab of the report, or for the document. The newest is first."""
        recent = Q(state=Job.State.ACTIVE) | Q(created__gt=timezone.now() - RECENT)
        found = Job.objects.filter(recent, handler=PreparingHandler.path()).order_by("-pk")
        return [
            job
            for job in found.annotate(progress=Avg("chunks__share"))
            if all(job.parameters[key] == self._parameters[key] for key in _SUBJECT)
        ]


_SUBJECT = ("comparison", "document")
# Choices that need nothing to be worked out.
_NO_WORK = {"page", "sort", "part", "find", "mark", "why", "limit", "offset", "background"}


class PreparingHandler(Handler):
    def work(self, chunk: Chunk) -> None:
        given = self.parameters
        if not (comparison := Comparison.objects.filter(pk=given["comparison"]).first()):
            raise InputError("The corpus was deleted.")
        stage = "Analysing the whole text" if given["document"] else "Scoring"
        store = Store(comparison.corpus, progress=partial(self.report, chunk, stage))
        try:
            if given["document"]:
                document = comparison.corpus.documents.get(pk=given["document"])
                Workbench(comparison, document, given["query"], store).prepare()
            else:
                _prepare(Report(comparison, given["query"], store), given["tab"])
        finally:
            caching.clear()  # no page is served from this process
        self.set_result(url=comparison.get_absolute_url(), summary="The report is ready.")


def _prepare(report: Report, tab: str) -> None:
    """Ask for all that the tab will ask for, which stores it. `tab` names a view or a REST action."""
    if not report.evaluations:
        return
    report.context()
    if tab == "misses":
        Causes(report)
    if tab in {"charts", "figures"}:
        list(figures.charts(report))
    if tab in {"paper", "figures"} and (preset := PRESETS.get(report.comparison.preset)):
        preset.lay_out(Report(report.comparison, {}, report.store))
