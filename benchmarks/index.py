"""The Wikipedia build against plain decompression, and on a generated dump of ten times the size."""

import bz2
import os
import re
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.bench import Bench, print_table
from extraction.knowledge.wikipedia.index import index_path, wikipedia

# The end of a title, of a redirect's target, and of a link's target.
_TITLE_END = re.compile(rb'(<title>[^<]*|<redirect title="[^"]*|\[\[[^\]|#]*)')


def measure(bench: Bench) -> None:
    floor = bench.run("bzip2", "-dc", *bench.dumps).seconds
    print_table(
        ["Dump", *_HEADER, "Times `bzip2 -dc`"],
        [["The sample", *(row := _build(bench, bench.dumps)), f"{float(row[2]) / floor:.2f}"]],
    )


def measure_tenfold(bench: Bench) -> None:
    """Each copy has titles of its own, so articles, links, targets and labels all grow tenfold."""
    with TemporaryDirectory(dir=bench.folder) as folder, patch.dict(os.environ, KPWEB_HOME=folder):
        parts: list[Path] = []
        for dump in bench.dumps:
            pieces = _TITLE_END.sub(b"\\1\0", bz2.decompress(dump.read_bytes()))
            for copy in range(10):
                parts.append(Path(folder, f"{len(parts)}.xml"))
                parts[-1].write_bytes(pieces.replace(b"\0", b" %d" % copy))
        rows = [
            ["The sample, as XML", *_build(bench, parts[::10])],
            ["Ten times the sample, as XML", *_build(bench, parts)],
        ]
    print_table(["Dump", *_HEADER], rows)


_HEADER = ["Articles", "Links", "Seconds", "CPU seconds", "Peak MB", "Peak disk, MB", "Index, MB"]


def _build(bench: Bench, dumps: list[Path]) -> list[str]:
    scratch, disk = index_path().with_name("wikipedia-build"), 0
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(bench.kpweb, "wikipedia", "build", *dumps)
        while wait([building], 0.5).not_done:
            with suppress(FileNotFoundError):
                disk = max(disk, sum(file.stat().st_size for file in scratch.rglob("*")))
    cost, info, size = building.result(), wikipedia().info, index_path().stat().st_size
    figures = cost.cpu_seconds, cost.megabytes, (disk + size) / 2**20, size / 2**20
    return [
        f"{info['articles']:,}",
        f"{info['links']:,}",
        f"{cost.seconds:.1f}",
        *(f"{own:,.0f}" for own in figures),
    ]
