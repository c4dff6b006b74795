"""What large runs, large reports and the longest document cost the disk and the server."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from statistics import median
from typing import Any

import psutil
import requests

import extraction
from benchmarks import inside, prose
from benchmarks.bench import ABSTRACTS, Bench, print_table, seconds
from benchmarks.web import kpweb_serve, serving
from extraction.corpus.document import Document

RUN_DOCUMENTS, REPORT_DOCUMENTS, CHARACTERS = 20_000, 100_000, 5_000_000
READERS = 8
Rows = list[list[str]]


def measure(bench: Bench) -> None:
    print_table([f"A run on {RUN_DOCUMENTS:,} abstracts", "MB"], bench.apart(_disk, RUN_DOCUMENTS))
    header = ["Seconds", "The server's CPU seconds", "Its peak MB"]
    print_table(
        [f"A report on {REPORT_DOCUMENTS:,} documents", *header],
        bench.apart(_report, REPORT_DOCUMENTS),
    )
    print_table(["A document beside two rankings", *header], bench.apart(_document, CHARACTERS))


def _disk(bench: Bench, size: int) -> Rows:
    """The growth of the database: rankings, scores and indexes."""
    abstracts = extraction.read_corpus(bench.data / ABSTRACTS)[:size]
    bench.kpweb("import", prose.written(bench, abstracts), "--corpus", "Abstracts")
    inside.client()
    from django.db import connection

    def megabytes() -> float:
        pages = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        return float(connection.cursor().execute(pages).fetchone()[0] / 2**20)

    rows = []
    for label, method in [
        ("`tfidf` and `frequency`, the two baselines", "tfidf"),
        ("`tfidf` again", "tfidf"),
        ("`phraserank`", "phraserank"),
        ("`fast`", "fast"),
    ]:
        before = megabytes()
        inside.rest("POST", "runs/", {"corpus": 1, "methods": [{"method": method}]})
        inside.work()
        rows.append([label, f"{megabytes() - before:.1f}"])
    return rows


def _report(bench: Bench, size: int) -> Rows:
    with _site(bench, prose.documents(bench, size), ["fast"]) as site:
        root = "/comparisons/1/"
        return [
            site.cost(
                f"Its first opening, by {READERS} people; humans are scored", [root] * READERS
            ),
            site.cost("Again", [root]),
            site.cost("At another cut-off", [f"{root}?cutoff=5"]),
            site.cost(f"Misses, first opening, by {READERS} people", [f"{root}misses/"] * READERS),
            site.cost("Five more views at once", [f"{root}?cutoff={k}" for k in range(11, 16)]),
        ]


def _document(bench: Bench, size: int) -> Rows:
    text, gold = prose.text(bench, size // 4)[:size], ["united states", "computer", "pop music"]
    documents = [
        Document("short", text[:5000], keyphrases=gold),
        Document("long", text, keyphrases=gold),
    ]
    with _site(bench, documents, ["phraserank", "chains"]) as site:
        short, long = (f"/comparisons/1/documents/{key}/" for key in (1, 2))
        site.cost("Warming up", [short])
        rows = [
            site.cost("5,000 characters", [short]),
            site.cost(f"{len(text):,} characters, first opening", [long]),
        ]
        rows.append(
            ["The job for its graphs and reasons", f"{seconds(site.finish_jobs):.0f}", "", ""]
        )
        return [*rows, site.cost("Again, with the graphs", [long])]


class _Site:
    """A real server, and a researcher's browser."""

    def __init__(self, port: int) -> None:
        self._address = f"http://127.0.0.1:{port}"
        self._cookies = {name: cookie.value for name, cookie in inside.client().cookies.items()}
        family = psutil.Process().children(recursive=True)
        (self._server,) = (one for one in family if "kpweb.server.research" in one.cmdline())

    def cost(self, label: str, paths: list[str]) -> list[str]:
        """The pages are opened at once. The server is its process for researchers."""
        before, peak = sum(self._server.cpu_times()[:2]), 0
        with ThreadPoolExecutor(len(paths)) as pool:
            openings = [pool.submit(seconds, partial(self._open, path)) for path in paths]
            while not all(opening.done() for opening in openings):
                peak = max(peak, self._server.memory_info().rss)
                time.sleep(0.01)
        spent = median(opening.result() for opening in openings)
        cpu = sum(self._server.cpu_times()[:2]) - before
        return [label, f"{spent:.2f}", f"{cpu:.2f}", f"{peak / 2**20:.0f}"]

    def finish_jobs(self) -> None:
        while inside.rest("GET", "jobs/?state=active").json()["count"]:
            time.sleep(0.5)

    def _open(self, path: str) -> None:
        """As the page does, it asks for the progress each second, and then loads again."""
        get = partial(requests.get, self._address + path, cookies=self._cookies)
        while (response := get()).status_code == HTTPStatus.ACCEPTED:
            poll: dict[str, Any] = {"params": {"progress": ""}, "headers": {"HX-Request": "true"}}
            while "HX-Refresh" not in get(**poll).headers:
                time.sleep(1)
        response.raise_for_status()


@contextmanager
def _site(bench: Bench, documents: list[Document], methods: list[str]) -> Iterator[_Site]:
    """With the methods run on the documents, as comparison 1."""
    bench.kpweb("import", prose.written(bench, documents), "--corpus", "Prose")
    inside.rest("POST", "runs/", {"corpus": 1, "methods": [{"method": name} for name in methods]})
    with serving(kpweb_serve, bench.folder / "server.log", {}) as port:
        (site := _Site(port)).finish_jobs()
        yield site
