"""Import and export: beside Label Studio by REST, and at 100,000 abstracts while people label."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import extraction
from benchmarks.annotators import CONFIG, label_studio_server, marks, signed_up
from benchmarks.bench import CORPORA, Bench, print_table, seconds
from benchmarks.labelling import crowd
from benchmarks.web import Browser, kpweb_serve, serving
from extraction.corpus import jsonl
from extraction.corpus.document import Annotation, Document, Label
from extraction.corpus.writing import FORMATS


def measure(bench: Bench) -> None:
    abstracts = extraction.read_corpus(bench.data / CORPORA["Inspec"])
    bench.kpweb("token", "benchmark", "--create", out=(token := bench.folder / "token"))
    with serving(kpweb_serve, bench.folder / "server.log", {}) as port:
        _at_scale(bench, port, abstracts)
        with label_studio_server(bench) as theirs:
            _side_by_side(Browser(port, token.read_text().strip()), signed_up(theirs, 0), abstracts)


def labelled(abstracts: list[Document], size: int) -> list[Document]:
    """Each with its gold, and a simulated answer of ten spans."""
    random, documents = Random(0), []
    for number, own in enumerate(islice(cycle(abstracts), size)):
        answer = Annotation(
            "a1", [Label(found[0], [found.span()]) for found in marks(own.text, random)]
        )
        documents.append(
            Document(str(number), own.text, keyphrases=own.keyphrases, annotations=[answer])
        )
    return documents


def _at_scale(bench: Bench, port: int, abstracts: list[Document]) -> None:
    bench.kpweb("import", bench.data / CORPORA["KPCrowd"], "--corpus", "Stories")
    annotators, rows = cycle(crowd(port, "Stories")[1]), []
    for size in (10_000, 100_000):
        path: Path = bench.folder / "large.jsonl"
        path.write_bytes(b"".join(map(jsonl.write, labelled(abstracts, size))))
        for command in (["import", path, "--corpus", size], ["export", size]):
            with ThreadPoolExecutor(1) as pool:
                running, saves = pool.submit(bench.kpweb, *command), []
                while not running.done():
                    saves.append(seconds(next(annotators).submit))
                    time.sleep(0.05)
            cost = running.result()
            waits = f"{1000 * median(saves):.0f} / {1000 * max(saves):.0f}"
            rows.append(
                [
                    f"`kpweb {command[0]}`",
                    f"{size:,}",
                    f"{cost.seconds:.1f}",
                    f"{cost.megabytes:.0f}",
                    waits,
                ]
            )
    print_table(
        ["Command", "Abstracts", "Seconds", "Peak MB", "A submission meanwhile, median / worst ms"],
        rows,
    )


def _side_by_side(ours: Browser, theirs: Browser, abstracts: list[Document]) -> None:
    rows = []
    for size in (400, 2000):
        tasks: list[dict[str, Any]] = json.loads(
            b"".join(FORMATS["labelstudio"].write(labelled(abstracts, size), True))
        )
        for task in tasks:
            del task["annotations"][0]["completed_by"]  # Label Studio takes only its own users
        rounds = []
        for number in range(5):
            project = theirs.send("/api/projects/", {"title": "Transfer", "label_config": CONFIG})[
                "id"
            ]
            corpus = ours.send("/api/v1/corpora/", {"name": f"Transfer {size} {number}"})["id"]
            calls = [
                partial(theirs.send, f"/api/projects/{project}/import", json.dumps(tasks)),
                partial(
                    ours.send,
                    f"/api/v1/corpora/{corpus}/documents/",
                    json.dumps({"documents": tasks}),
                ),
                partial(theirs.get, f"/api/projects/{project}/export?exportType=JSON"),
                partial(ours.get, f"/api/v1/corpora/{corpus}/export/?format=labelstudio"),
            ]
            rounds.append([*map(seconds, calls)])
        times = [*map(median, zip(*rounds, strict=True))]
        for name, (other, own) in {"Import": times[:2], "Export": times[2:]}.items():
            rows.append(
                [f"{name}, {size:,} tasks", f"{other:.2f}", f"{own:.3f}", f"{other / own:.1f}"]
            )
    print_table(["By REST", "Label Studio, s", "kpweb, s", "Ratio"], rows)
