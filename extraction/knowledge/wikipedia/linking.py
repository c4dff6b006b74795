"""Joins and sorts the spilled rows into the index's arrays. DuckDB does it on disk, on every core."""

from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import numpy as np
from numpy.typing import DTypeLike

from extraction.tables import Array

# Working memory: this much, or a quarter of the size of the spilled rows if that is more.
MIN_MEGABYTES = 1000
# Each thread needs its own share of that memory.
MAX_THREADS = 4
_PIECE = 1 << 19

# Each step joins, groups or sorts, and only one of these: DuckDB can spill any one to disk, but runs out
# of memory when several compete for it.
_STEPS = {
    "titles": "SELECT DISTINCT title FROM pages WHERE redirect IS NULL",
    "articles": "SELECT title, (row_number() OVER (ORDER BY title) - 1)::UINTEGER AS source FROM titles",
    "redirects": "SELECT title, min(redirect) AS redirect FROM pages WHERE redirect NOTNULL GROUP BY title",
    "hops": "FROM redirects ANTI JOIN titles USING (title)",
    "named": "SELECT DISTINCT title FROM labels",
    # Double redirects are followed; what still is a redirect after that is a loop, and leads nowhere.
    "once": "SELECT title, coalesce(redirect, title) AS name FROM named LEFT JOIN hops USING (title)",
    "twice": """SELECT once.title, coalesce(redirect, name) AS name
                FROM once LEFT JOIN hops ON hops.title = name""",
    "meanings": "FROM twice ANTI JOIN hops ON hops.title = name",
    "names": "SELECT DISTINCT name FROM meanings",
    "numbered": "SELECT name, (row_number() OVER (ORDER BY name) - 1)::UINTEGER AS concept FROM names",
    "concepts": "FROM numbered ORDER BY concept",
    "targets": "SELECT title, concept FROM meanings JOIN concepts USING (name)",
    "links": """SELECT source, unnest(string_split(links, '|')) AS title
                FROM pages JOIN articles USING (title)""",
    "pairs": "SELECT concept, source FROM links JOIN targets USING (title)",
    "counted": "SELECT concept, source, least(count(*), 255)::UTINYINT AS repeats FROM pairs GROUP BY ALL",
    "inlinks": "FROM counted ORDER BY concept, source",
    "homes": "SELECT source, concept AS home FROM articles JOIN concepts ON name = title",
    "leaving": "SELECT home, concept, repeats FROM inlinks JOIN homes USING (source)",
    "outlinks": "FROM leaving ORDER BY home, concept",
    # One more of each concept, so that those with no link have a row too.
    "outs": """SELECT home AS concept, count(*) - 1 AS n
               FROM (SELECT home FROM outlinks UNION ALL SELECT concept FROM concepts) GROUP BY home""",
    "outlink_counts": "FROM outs ORDER BY concept",
    "ins": """SELECT concept, count(*) - 1 AS n
              FROM (SELECT concept FROM inlinks UNION ALL SELECT concept FROM concepts) GROUP BY concept""",
    "inlink_counts": "FROM ins ORDER BY concept",
    "mentions": "SELECT label, concept, uses FROM labels JOIN targets USING (title) WHERE label NOTNULL",
    # A title or redirect counts as one use, so that a page that nothing links to can be found.
    "uses": """SELECT label, concept, (sum(uses) + (min(uses) = 0)::INTEGER)::FLOAT AS uses
               FROM mentions GROUP BY label, concept""",
    "totals": "SELECT label, sum(uses) AS total, count(*) AS n FROM uses GROUP BY label",
    "shares": "SELECT label, concept, uses, uses / total AS commonness FROM uses JOIN totals USING (label)",
    "senses": "SELECT label, concept, commonness FROM shares ORDER BY label, uses DESC, concept",
    "sense_counts": "SELECT label, n FROM totals ORDER BY label",
}
# The largest tables, each by the last step that reads it.
_SPENT = {"pairs": "links", "counted": "pairs", "uses": "mentions"}
_SPILLED = {
    "pages": {"title": "VARCHAR", "redirect": "VARCHAR", "links": "VARCHAR"},
    "labels": {"label": "UBIGINT", "title": "VARCHAR", "uses": "INTEGER"},
}


class Linker:
    def __init__(self, folder: Path, jobs: int) -> None:
        self._folder = folder
        spilled = sum(path.stat().st_size for path in folder.glob("*.tsv"))
        self._db = duckdb.connect(
            folder / "links.duckdb",
            config={
                "memory_limit": f"{max(MIN_MEGABYTES, spilled // 4_000_000)}MB",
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
        for number, (table, query) in enumerate(_STEPS.items()):
            progress(number / len(_STEPS))
            self._db.execute(f"CREATE TABLE {table} AS {query}")
            if table in _SPENT:
                self._db.execute(f"DROP TABLE {_SPENT[table]}")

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
