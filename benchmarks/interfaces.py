"""The default method on one text through each interface, and the command's start beside yake's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median

import extraction
from benchmarks import inside, prose
from benchmarks.bench import Bench, peer, print_table, seconds
from benchmarks.speed import YAKE
from extraction.corpus.document import Document

SIZES = {"A sentence": 20, "An abstract": 150, "A paper": 10_000, "A book": 100_000}
POSTED_WORDS = 10_000


def measure(bench: Bench) -> None:
    rows = []
    for name, size in SIZES.items():
        text = prose.text(bench, size)
        calls: list[Callable[[], object]] = [
            partial(extraction.extract, text),
            partial(inside.rest, "POST", "extract/", {"text": text}),
            partial(inside.page, "/try/", {"text": text, "methods": "fast"}),
        ]
        times = [
            f"{median(map(seconds, [call] * 3)):.3f}"
            if size <= POSTED_WORDS or not n
            else "past its limit"
            for n, call in enumerate(calls)
        ]
        cost = bench.kpweb("extract", prose.written(bench, [Document("1", text)]))
        rows.append(
            [f"{name} ({size:,} words)", *times, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}"]
        )
    print_table(
        ["Text", "Library, s", "REST, s", "Page, s", "Command, s", "Command, peak MB"], rows
    )

    path, python = prose.written(bench, [Document("1", prose.text(bench, 20))]), peer(YAKE)
    runner = Path(__file__).with_name("run_yake.py")
    rounds = [
        (bench.run(python, runner, path, 3, 10, "en"), bench.kpweb("extract", path))
        for _ in range(25)
    ]
    theirs, ours = (fmean(own.cpu_seconds for own in tool) for tool in zip(*rounds, strict=True))
    print_table(
        ["One sentence, a whole process", "CPU seconds"],
        [["yake", f"{theirs:.3f}"], ["`kpweb extract`", f"{ours:.3f}"]],
    )
