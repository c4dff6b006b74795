"""One run on one worker and on two, and `extract` on one process and on two."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from statistics import median

import psutil

from benchmarks import prose
from benchmarks.bench import Bench, print_table
from benchmarks.web import Browser, kpweb_serve, serving

DOCUMENTS, ROUNDS = 12_000, 3


def measure(bench: Bench) -> None:
    path = prose.written(bench, prose.documents(bench, DOCUMENTS))
    bench.kpweb("import", path, "--corpus", "Shared")
    bench.kpweb("token", "benchmark", "--create", out=(token := bench.folder / "token"))
    times: dict[tuple[str, int], list[float]] = {}
    results: dict[str, set[bytes]] = {
        "`kpweb worker --jobs 1`": set(),
        "`kpweb extract --jobs`": set(),
    }
    with serving(
        lambda port: [*kpweb_serve(port), "--jobs=0"], bench.folder / "server.log", {}
    ) as port:
        browser = Browser(port, token.read_text().strip())
        corpus = json.loads(browser.get("/api/v1/corpora/?name=Shared"))["results"][0]["id"]
        _run(browser, corpus, 2)  # leaves the plain baselines done
        options = ["--method", "phraserank", "--format", "jsonl", "--jobs"]
        for count in (1, 2) * ROUNDS:
            cost = bench.kpweb("extract", path, *options, count, out=(out := bench.folder / "run"))
            each = _run(browser, corpus, count), (cost.seconds, out.read_bytes())
            for name, (spent, rankings) in zip(results, each, strict=True):
                times.setdefault((name, count), []).append(spent)
                results[name].add(rankings)
    rows = []
    for name, own in results.items():
        one, two = median(times[name, 1]), median(times[name, 2])
        rows.append(
            [name, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}", "yes" if len(own) == 1 else "no"]
        )
    print_table(
        [f"PhraseRank on {DOCUMENTS:,} documents", "One, s", "Two, s", "Ratio", "Identical"], rows
    )


def _run(browser: Browser, corpus: int, workers: int) -> tuple[float, bytes]:
    with ExitStack() as stack:
        for _ in range(workers):
            command = [sys.executable, "-m", "kpweb", "worker", "--jobs=1"]
            worker = stack.enter_context(psutil.Popen(command, stderr=subprocess.PIPE))
            stack.callback(worker.terminate)
            worker.stderr.readline()
        time.sleep(2)  # for its process to start
        started = time.perf_counter()
        job = browser.send(
            "/api/v1/runs/", {"corpus": corpus, "methods": [{"method": "phraserank"}]}
        )
        while job["state"] == "active":
            time.sleep(0.2)
            job = json.loads(browser.get(f"/api/v1/jobs/{job['id']}/"))
        spent = time.perf_counter() - started
    return spent, browser.get(
        f"/api/v1/corpora/{corpus}/export/?content=run:{job['result']['runs'][0]}"
    )
