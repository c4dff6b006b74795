"""Builds the index: dumps -> rows on disk -> sorted arrays -> one file that replaces the old one."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from extraction.errors import InputError, ResourceError
from extraction.home import make_home
from extraction.knowledge.wikipedia.dump import Block, check_exists, read_blocks
from extraction.knowledge.wikipedia.index import FORMAT, index_path
from extraction.knowledge.wikipedia.linking import Linker
from extraction.knowledge.wikipedia.spill import spill
from extraction.knowledge.wikipedia.wikitext import Site
from extraction.parallel import cores, ordered_map
from extraction.tables import write_tables

# Told the stage and the share of the whole that is done. It may raise to cancel the build.
Progress = Callable[[str, float], None]
_READING_SHARE = 0.75


def build_index(
    dumps: Sequence[str], progress: Progress = lambda stage, share: None, jobs: int | None = None
) -> dict[str, Any]:
    """Build from the parts of one wiki's dump, and return the facts that the index records."""
    dumps, jobs = list(dict.fromkeys(dumps)), jobs or cores()
    for dump in dumps:
        check_exists(dump)
    try:
        with _scratch_folder() as folder:
            site, checksum = _read(dumps, folder, progress, jobs)
            with closing(Linker(folder, jobs)) as linker:
                linker.link(lambda share: progress("Linking", _READING_SHARE + 0.2 * share))
                progress("Writing", 0.95)
                info = {
                    "format": FORMAT,
                    "version": f"{site.name} {checksum:08x}",
                    "language": site.language,
                    "built": datetime.now(UTC).isoformat(timespec="seconds"),
                    "dumps": [Path(dump).name for dump in dumps],
                    **linker.counts(),
                }
                if not linker.counts()["links"]:
                    raise InputError(
                        "The dump has no links between articles; use a pages-articles dump."
                    )
                write_tables(index_path(), info, linker.arrays())
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = str(error).partition("\n")[0]
        raise ResourceError(
            f"The index could not be built, and the old one is kept: {cause}"
        ) from error
    return info


def summary(info: Mapping[str, Any]) -> str:
    counts = ", ".join(
        f"{info[name]:,} {name}" for name in ("articles", "redirects", "concepts", "links")
    )
    return f"Built the Wikipedia index {info['version']}: {counts}."


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    # In the home folder, since the system's temporary folder is often small or in memory.
    folder = make_home() / "wikipedia-build"
    try:
        with FileLock(folder.with_suffix(".lock"), blocking=False):
            shutil.rmtree(folder, ignore_errors=True)  # left by a build that was killed
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except Timeout as error:
        raise ResourceError("Another Wikipedia build is running; wait for it to end.") from error


def _read(dumps: Sequence[str], folder: Path, progress: Progress, jobs: int) -> tuple[Site, int]:
    sites: list[Site] = []

    def blocks() -> Iterator[Block]:
        for number, dump in enumerate(dumps):
            for block in read_blocks(dump, jobs):
                if not sites:
                    sites.append(block.site)
                if block.site.name != sites[0].name:
                    raise InputError(
                        f"{dump} is from {block.site.name}, but {dumps[0]} is from {sites[0].name}."
                    )
                progress(
                    "Reading", _READING_SHARE * (number + min(block.share_read, 1)) / len(dumps)
                )
                yield block

    pages = checksum = 0
    for spilled in ordered_map(partial(spill, folder), blocks(), jobs):
        pages += spilled.pages
        checksum = (checksum + spilled.checksum) % 2**32  # a sum, so the order of parts is free
    if not pages:
        raise InputError("The dump has no articles.")
    return sites[0], checksum
