"""Every feature through each of its interfaces, and the everyday pages, at three sizes of corpus."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any

import extraction
from benchmarks import inside, prose
from benchmarks.bench import Bench, print_table, seconds
from benchmarks.inside import page, rest
from extraction.corpus.document import Document

SIZES = (100, 10_000, 100_000)
ROUNDS = 15
Step = tuple[str, Callable[[], object]]


def measure(bench: Bench) -> None:
    """Each size has an installation of its own, since a small corpus must not pay for a large one."""
    features, pages = zip(*(bench.apart(_at, size) for size in SIZES), strict=True)
    sizes = [f"{size:,}" for size in SIZES]
    print_table(
        ["Seconds, by documents", *sizes],
        ([name, *(f"{own[name]:.2f}" for own in features)] for name in features[0]),
    )
    print_table(
        ["Milliseconds (queries), by documents", *sizes, "Ratio"],
        (
            [
                name,
                *(f"{1000 * own[name][0]:.1f} ({own[name][1]})" for own in pages),
                f"{pages[-1][name][0] / pages[0][name][0]:.1f}",
            ]
            for name in pages[0]
        ),
    )


def _at(bench: Bench, size: int) -> tuple[dict[str, float], dict[str, tuple[float, int]]]:
    documents = prose.documents(bench, size)
    path = prose.written(bench, documents)
    rest("GET", "jobs/")  # loads the site
    steps = chain(_on_files(bench, path, documents), _on_the_site(bench, path))
    times = {name: seconds(call) for name, call in steps}
    return dict(sorted(times.items())), {name: _cost(call) for name, call in _pages(size)}


def _on_files(bench: Bench, path: Path, documents: list[Document]) -> Iterator[Step]:
    run, rankings = bench.folder / "run.jsonl", list[Any]()
    yield "Import, library", partial(extraction.read_corpus, path)
    yield "Import, command", partial(bench.kpweb, "import", path, "--corpus", "Prose")
    yield "Export, command", partial(bench.kpweb, "export", "Prose")
    yield "Backup, command", partial(bench.kpweb, "backup", bench.folder / "backup.zip")
    yield (
        "Run, library",
        lambda: rankings.extend(extraction.extract_many((d.text for d in documents), top=None)),
    )
    yield "Run, command", partial(bench.kpweb, "extract", path, "--format", "jsonl", out=run)
    by_id = {document.id: own for document, own in zip(documents, rankings, strict=True)}
    yield "Scores, library", lambda: extraction.evaluate(documents, by_id).metrics
    by_id.clear()  # the site's steps should not have to collect garbage among millions of phrases
    rankings.clear()
    yield "Scores, command", partial(bench.kpweb, "evaluate", path, run)
    yield "Agreement, command", partial(bench.kpweb, "agreement", path)
    yield (
        "Gold, command",
        partial(bench.kpweb, "aggregate", path, "--rule", "votes", "--threshold", 2),
    )
    yield (
        "Training Kea, command",
        partial(bench.kpweb, "train", path, "--method", "kea", "--out", bench.folder / "model"),
    )


def _on_the_site(bench: Bench, path: Path) -> Iterator[Step]:
    """The corpus, its gold and its campaign are the installation's first. Nothing is cached."""

    def job(start: Callable[..., object], *arguments: object) -> Callable[[], object]:
        def done() -> None:
            start(*arguments)
            inside.work()

        return done

    def upload(route: str, name: str) -> Any:
        with path.open("rb") as file:
            return page(route, {"files": file, "name": name})

    def cold(call: Callable[..., object], *arguments: object) -> Callable[[], object]:
        inside.forget()
        return partial(call, *arguments)

    yield "Export, REST", partial(rest, "GET", "corpora/1/export/")
    yield "Export, page", partial(page, "/corpora/1/export/?form=jsonl&content=all")
    yield "Agreement, REST", cold(rest, "GET", "campaigns/1/agreement/")
    yield "Agreement, page", cold(page, "/campaigns/1/")
    yield (
        "Run with both baselines, page",
        job(page, "/corpora/1/runs/new/", {"methods": "fast", "gold": 1}),
    )
    yield "Run, REST", job(rest, "POST", "runs/", {"corpus": 1, "methods": [{}]})
    yield "Explore, REST", cold(rest, "GET", "explore/view/?run=1")
    yield "Explore, page", cold(page, "/corpora/1/explore/?run=1")
    yield (
        "Gold, REST",
        partial(rest, "POST", "campaigns/1/gold/", {"kind": "votes", "threshold": 2}),
    )
    yield (
        "Gold, page",
        partial(
            page,
            "/campaigns/1/gold/",
            {"kind": "votes", "threshold": 2, "min_answers": 2, "freeze": ""},
        ),
    )
    yield "New campaign, REST", partial(rest, "POST", "campaigns/", {"corpus": 1, "name": "New"})
    yield "Import, REST", job(upload, "/api/v1/imports/", "By REST")
    yield "Import, page", job(lambda: page(upload("/corpora/upload/", "By page").url, {}))


def _pages(size: int) -> Iterator[Step]:
    middle, root = size // 2, "/corpora/1/"
    for name, path in {
        "Corpora": "/corpora/",
        "A corpus's documents": root,
        "Their last page": f"{root}?page={size}",
        "A document": f"/documents/{middle}/",
        "A document beside its rankings": f"/comparisons/1/documents/{middle}/",
        "Gold sets": f"{root}gold/",
        "A gold set": "/gold/1/",
        "Runs": f"{root}runs/",
        "Campaigns": f"{root}campaigns/",
        "A campaign's documents": "/campaigns/1/documents/",
        "Adjudicating": f"/campaigns/1/documents/{middle}/",
        "Documents, REST": "/api/v1/documents/?corpus=1",
    }.items():
        yield name, partial(page, path)
    desk = _Desk()
    yield "The labelling page", desk.open
    yield "An annotator's answers", partial(page, "/label/1/answers/", by=desk.browser)
    yield "Submit and next", desk.submit


class _Desk:
    """The imported campaign, reopened for someone who has labelled half of it, far ahead of the rest."""

    def __init__(self) -> None:
        from django.test import Client

        from annotation.campaigns.models import Campaign, Task
        from annotation.campaigns.services import people, slots

        Campaign.objects.filter(pk=1).update(imported=False, state="open", answers_per_document=3)
        campaign = Campaign.objects.get(pk=1)
        campaign.guidelines.create(version=0, text="Mark phrases.")
        others = campaign.corpus.documents.exclude(tasks__campaign=campaign).values_list(
            "pk", flat=True
        )
        Task.objects.bulk_create(Task(campaign=campaign, document_id=key) for key in [*others])
        slots.recount(campaign, campaign.tasks.all())
        self.browser = Client(headers={"Host": "localhost"})
        link = f"/back/{people.renew_link(campaign.annotators.all()[0])}/"
        self._url = self.browser.get(link, follow=True).request["PATH_INFO"]

    def open(self) -> None:
        page(self._url, by=self.browser)

    def submit(self) -> None:
        change = {"action": "submit", "keyphrases": [{"text": "tides"}], "tab": "a"}
        change |= dict.fromkeys(("revision", "sequence", "guidelines"), 0)  # type: ignore[arg-type]
        self._url = self.browser.post(self._url, change, "application/json").json()["next"]["url"]


def _cost(call: Callable[[], object]) -> tuple[float, int]:
    """The median time after a first call, and the number of queries."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    call()
    with CaptureQueriesContext(connection) as queries:
        call()
    count = len(queries)
    return median(map(seconds, [call] * ROUNDS)), count
