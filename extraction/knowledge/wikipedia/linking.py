"""Joins and sorts the spilled rows into the index's arrays. DuckDB does it on disk, on every core."""

from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import numpy as np
from numpy.typing import DTypeLike

from extraction.tables import Array

MEMORY_LIMIT = "1GB"
# Each thread needs its own share of that memory.
MAX_THREADS = 4
_PIECE = 1 << 19

_STEPS = (
    """CREATE TABLE articles AS
       SELECT title, (row_number() OVER (ORDER BY title) - 1)::UINTEGER AS source
       FROM (SELECT DISTINCT title FROM pages WHERE redirect IS NULL)""",
    """CREATE TABLE hops AS
       SELECT title, min(redirect) AS redirect FROM pages ANTI JOIN articles USING (title)
       GROUP BY title""",
    # Double redirects are followed; what still is a redirect after that is a loop, and leads nowhere.
    """CREATE TABLE meanings AS
       SELECT t.title, coalesce(second.redirect, first.redirect, t.title) AS name
       FROM (SELECT DISTINCT title FROM labels) t
       LEFT JOIN hops first ON first.title = t.title
       LEFT JOIN hops second ON second.title = first.redirect""",
    """CREATE TABLE concepts AS
       SELECT name, (row_number() OVER (ORDER BY name) - 1)::UINTEGER AS concept
       FROM (SELECT DISTINCT name FROM meanings ANTI JOIN hops ON hops.title = name)
       ORDER BY concept""",
    "CREATE TABLE targets AS SELECT title, concept FROM meanings JOIN concepts USING (name)",
    """CREATE TABLE links AS
       SELECT source, unnest(string_split(links, '|')) AS title FROM pages JOIN articles USING (title)""",
    "CREATE TABLE pairs AS SELECT concept, source FROM links JOIN targets USING (title)",
    "DROP TABLE links",
    """CREATE TABLE inlinks AS
       SELECT concept, source, least(count(*), 255)::UTINYINT AS repeats FROM pairs
       GROUP BY concept, source ORDER BY concept, source""",
    "DROP TABLE pairs",
    "CREATE TABLE homes AS SELECT source, concept AS home FROM articles JOIN concepts ON name = title",
    """CREATE TABLE outlinks AS
       SELECT home, concept, repeats FROM inlinks JOIN homes USING (source) ORDER BY home, concept""",
    """CREATE TABLE outlink_counts AS
       SELECT coalesce(n, 0) AS n
       FROM concepts LEFT JOIN (SELECT home, count(*) AS n FROM outlinks GROUP BY home) ON home = concept
       ORDER BY concept""",
    """CREATE TABLE inlink_counts AS
       SELECT coalesce(n, 0) AS n
       FROM concepts LEFT JOIN (SELECT concept, count(*) AS n FROM inlinks GROUP BY concept) USING (concept)
       ORDER BY concept""",
    # A title or redirect counts as one use, so that a page that nothing links to can be found.
    """CREATE TABLE uses AS
       SELECT label, concept, (sum(uses) + (min(uses) = 0)::INTEGER)::FLOAT AS uses
       FROM labels JOIN targets USING (title) WHERE label IS NOT NULL GROUP BY label, concept""",
    """CREATE TABLE senses AS
       SELECT label, concept, uses / total AS commonness
       FROM uses JOIN (SELECT label, sum(uses) AS total FROM uses GROUP BY label) USING (label)
       ORDER BY label, uses DESC, concept""",
    "CREATE TABLE sense_counts AS SELECT label, count(*) AS n FROM senses GROUP BY label ORDER BY label",
)
_SPILLED = {
    "pages": {"title": "VARCHAR", "redirect": "VARCHAR", "links": "VARCHAR"},
    "labels": {"label": "UBIGINT", "title": "VARCHAR", "uses": "INTEGER"},
}


class Linker:
    def __init__(self, folder: Path, jobs: int) -> None:
        self._folder = folder
        self._db = duckdb.connect(
            folder / "links.duckdb",
            config={
                "memory_limit": MEMORY_LIMIT,
                "threads": min(jobs, MAX_THREADS),
                "autoinstall_known_extensions": False,
            },
        )
        self._db.execute("SET enable_progress_bar = false")

    def close(self) -> None:
        self._db.close()

    def link(self, progress: Callable[[float], None]) -> None:
        for name, columns in _SPILLED.items():
            # A view cannot take parameters, but it can read a variable.
            files = [str(path) for path in self._folder.glob(f"{name}-*.tsv")]
            self._db.execute(f"SET VARIABLE {name}_files = ?", [files])
            self._db.execute(
                f"""CREATE TEMP VIEW {name} AS FROM read_csv(
                    getvariable('{name}_files'), columns = {columns}, delim = '\t', quote = '', escape = '',
                    header = false, auto_detect = false, max_line_size = 4000000, buffer_size = 8000000)"""
            )
        for number, step in enumerate(_STEPS):
            progress(number / len(_STEPS))
            self._db.execute(step)

    def counts(self) -> dict[str, int]:
        tables = {"articles": "articles", "redirects": "hops", "concepts": "concepts"}
        tables |= {"links": "inlinks", "labels": "sense_counts"}
        return {name: self._count(table) for name, table in tables.items()}

    def arrays(self) -> dict[str, Iterator[Array]]:
        names = ("".join(piece).encode() for piece in self._column("concepts", "name", object))
        return {
            "names": (np.frombuffer(piece, np.uint8) for piece in names),
            "names_ends": self._ends("concepts", "strlen(name)"),
            "inlinks": self._column("inlinks", "source", np.uint32),
            "inlinks_ends": self._ends("inlink_counts", "n"),
            "outlinks": self._column("outlinks", "concept", np.uint32),
            "repeats": self._column("outlinks", "repeats", np.uint8),
            "outlinks_ends": self._ends("outlink_counts", "n"),
            "labels": self._column("sense_counts", "label", np.uint64),
            "senses": self._column("senses", "concept", np.uint32),
            "commonness": self._column("senses", "commonness", np.float32),
            "senses_ends": self._ends("sense_counts", "n"),
        }

    def _count(self, table: str) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])

    def _column(self, table: str, value: str, dtype: DTypeLike) -> Iterator[Array]:
        query = (
            f"SELECT {value} AS value FROM {table} WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
        )
        for start in range(0, max(self._count(table), 1), _PIECE):
            yield np.asarray(
                self._db.execute(query, [start, start + _PIECE]).fetchnumpy()["value"], dtype
            )

    def _ends(self, table: str, length: str) -> Iterator[Array]:
        total = 0
        for lengths in self._column(table, length, np.int64):
            yield (total + lengths.cumsum()).astype(np.uint32)
            total += int(lengths.sum())
