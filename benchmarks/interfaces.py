"""The default method through each interface, on text that nothing was tuned to: Wikipedia prose."""

import bz2
import re
from collections.abc import Callable
from functools import partial

import extraction
from benchmarks import inside
from benchmarks.bench import Bench, print_table, seconds
from extraction.methods.registry import DEFAULT_METHOD

SIZES = {
    "A sentence": 20,
    "An abstract": 150,
    "A paper": 10_000,
    "A book": 100_000,
    "Near the limit": 750_000,
}
PAGE_WORDS = 10_000


def measure(bench: Bench) -> None:
    with bz2.open(bench.dumps[-1], "rt", encoding="utf-8") as dump:
        pages = re.findall(r"<text[^>]*>([^#<][^<]*)", dump.read(30_000_000))
    words = re.sub(r"\[\[(?:[^\]|]*\|)?|\]\]", "", " ".join(pages)).split()
    rows = []
    for name, size in SIZES.items():
        text = " ".join(words[:size])
        (path := bench.folder / "text.txt").write_text(text, encoding="utf-8")
        command = bench.kpweb("extract", path)
        library = f"{_seconds(partial(extraction.extract, text)):.3f}"
        page = (
            f"{_seconds(partial(try_page, text)):.3f}" if size <= PAGE_WORDS else "over its limit"
        )
        rows.append(
            [
                f"{name} ({size:,} words)",
                library,
                page,
                f"{command.seconds:.2f}",
                f"{command.megabytes:.0f}",
            ]
        )
    print_table(
        ["Text", "Library, s", "Try page with graph, s", "Command, s", "Command, peak MB"], rows
    )


def _seconds(call: Callable[[], object]) -> float:
    """The second of two calls, as in a program that is already running."""
    call()
    return seconds(call)


def try_page(text: str) -> object:
    return inside.client().post("/try/", {"text": text, "methods": DEFAULT_METHOD})
