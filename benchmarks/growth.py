"""What ten times the text, and ten times the documents, cost each method."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import extraction
from benchmarks import prose
from benchmarks.bench import Bench, print_table, seconds
from extraction.methods.registry import METHODS

# An encoder reads a tenth as fast as the other methods, so it gets fewer documents.
DOCUMENTS, ENCODED = 2000, 500


def measure(bench: Bench) -> None:
    documents, rows = prose.documents(bench, 100_000), []
    for method in METHODS:
        given: dict[str, Any] = (
            {"model": str(bench.folder / method)} if method in {"learned", "kea"} else {}
        )
        if given:
            bench.kpweb(
                "train",
                prose.written(bench, documents[20_000:20_300]),
                "--method",
                method,
                "--out",
                given["model"],
            )
        extract: Callable[[str], object] = partial(extraction.extract, method=method, **given)
        extract(prose.text(bench, 10_000, 900_000))
        # The papers are of other text than the book, so that neither warms a cache for the other.
        paper = median(
            seconds(partial(extract, prose.text(bench, 10_000, n * 10_000))) for n in range(5)
        )
        book = seconds(partial(extract, prose.text(bench, 100_000, 100_000)))
        size = ENCODED if method in {"semantic", "learned"} else DOCUMENTS
        options = ["--method", method, "--top", 10, *(["--model", given["model"]] if given else [])]
        one, few, many = (
            bench.kpweb("extract", prose.written(bench, own), *options)
            # The few are a tenth of the many, so that both are the same kind of text.
            for own in (documents[:1], documents[: 10 * size : 10], documents[: 10 * size])
        )
        ratio = (many.cpu_seconds - one.cpu_seconds) / (few.cpu_seconds - one.cpu_seconds)
        rows.append(
            [
                f"`{method}`",
                f"{paper:.2f}",
                f"{book / paper:.1f}",
                f"{size:,}",
                f"{ratio:.1f}",
                f"{few.megabytes:.0f} / {many.megabytes:.0f}",
            ]
        )
    print_table(
        [
            "Method",
            "10,000 words, s",
            "Ten times the words",
            "Documents",
            "Ten times the documents",
            "Peak MB",
        ],
        rows,
    )
    # Caches of words fill up over the first ten thousand documents.
    sizes = (10_000, 100_000)
    peaks = [
        bench.kpweb("extract", prose.written(bench, documents[:size])).megabytes for size in sizes
    ]
    print_table(
        ["`fast`, documents", "Peak MB"],
        ([f"{size:,}", f"{own:.0f}"] for size, own in zip(sizes, peaks, strict=True)),
    )
