"""500 annotators at a person's pace on default SQLite, while researchers and scripts do their worst."""

import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from statistics import quantiles

import psutil

import extraction
from benchmarks import prose
from benchmarks.annotators import KpwebAnnotator
from benchmarks.bench import ABSTRACTS, CORPORA, Bench, print_table, seconds
from benchmarks.labelling import crowd, outcome
from benchmarks.researchers import Researchers
from benchmarks.web import Browser, kpweb_serve, serving
from extraction.corpus.document import Document

PEOPLE, ANSWERS, PAUSE_SECONDS = 500, 12, 10
REPORT_DOCUMENTS = 20_000
HEAD_START_SECONDS = 5  # of the researchers


def measure(bench: Bench) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    abstracts = extraction.read_corpus(bench.data / ABSTRACTS)[:REPORT_DOCUMENTS]
    bench.kpweb("import", prose.written(bench, abstracts), "--corpus", "Abstracts")
    bench.kpweb("import", bench.data / CORPORA["KPCrowd"], "--corpus", "Crowd")
    bench.kpweb("token", "benchmark", "--create", out=(saved := bench.folder / "token"))
    token = saved.read_text().strip()

    with (
        serving(kpweb_serve, bench.folder / "server.log", {}) as port,
        # In a process of their own, so that their work does not slow the annotators' clocks.
        ProcessPoolExecutor(1, get_context("spawn")) as elsewhere,
    ):
        campaign, annotators = crowd(port, "Crowd", ANSWERS, PEOPLE)
        listed = Browser(port, token).get("/api/v1/corpora/?name=Abstracts")
        corpus = json.loads(listed)["results"][0]["id"]
        duration = HEAD_START_SECONDS + (ANSWERS + 2) * PAUSE_SECONDS
        busy = elsewhere.submit(_research, port, token, corpus, abstracts, duration)
        time.sleep(HEAD_START_SECONDS)
        with ThreadPoolExecutor(PEOPLE) as pool:
            times = [spent for each in pool.map(_label, annotators) for spent in each]
        connections = sum(
            own.laddr.port == port and own.status == psutil.CONN_ESTABLISHED
            for own in psutil.net_connections("tcp")
            if own.laddr
        )
        heavy = busy.result()

    percentiles = quantiles(times, n=100)
    milliseconds = [
        f"{1000 * spent:.0f}" for spent in (percentiles[49], percentiles[98], max(times))
    ]
    print_table(
        [
            "Connections",
            "Saves",
            "Lost",
            "Documents with exactly N",
            "Median, ms",
            "99th percentile",
            "Slowest",
        ],
        [[f"{connections:,}", f"{len(times):,}", *outcome(campaign, annotators), *milliseconds]],
    )
    print_table(
        ["Meanwhile", "Requests", "Median, s"],
        ([kind, count, f"{spent:.2f}"] for kind, (count, spent) in heavy.items()),
    )


def _research(
    port: int, token: str, corpus: int, documents: list[Document], duration: float
) -> dict[str, tuple[int, float]]:
    return Researchers(port, token, corpus, documents).keep_busy(duration)


def _label(annotator: KpwebAnnotator) -> list[float]:
    """The seconds of each autosave and each submission. Any error ends the benchmark."""
    times = []
    time.sleep(annotator.random.uniform(0, PAUSE_SECONDS))
    while annotator.task:
        time.sleep(PAUSE_SECONDS / 2)
        times.append(seconds(annotator.autosave))
        time.sleep(PAUSE_SECONDS / 2)
        times.append(seconds(annotator.submit))
    return times
