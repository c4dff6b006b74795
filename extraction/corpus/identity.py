"""Ids within one corpus: a duplicate has the same id and text, and a clash gets a suffix."""

import re
import sqlite3
from collections.abc import Iterable
from hashlib import blake2b

from msgspec.structs import replace

from extraction.corpus.document import Document

_SUFFIX = re.compile(r"~\d+$")


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()


def scratch_database(schema: str) -> sqlite3.Connection:
    """Temporary, and on disk once it is large, so that memory stays flat."""
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode=OFF; {schema}")
    return database


class Identities:
    def __init__(self) -> None:
        self._known = scratch_database(
            "CREATE TABLE ids (id TEXT PRIMARY KEY, base TEXT, digest TEXT, clashes DEFAULT 1) WITHOUT ROWID;"
            "CREATE INDEX texts ON ids (digest)"
        )

    def remember(self, documents: Iterable[tuple[str, str]]) -> None:
        """Ids, with the digests of their texts."""
        rows = ((id_, _SUFFIX.sub("", id_), own) for id_, own in documents)
        self._known.executemany(
            "INSERT OR IGNORE INTO ids (id, base, digest) VALUES (?, ?, ?)", rows
        )

    def admit(self, document: Document) -> tuple[Document, bool]:
        """The document under its id in this corpus, and whether it is new to it."""
        id_, text_digest, ask = document.id, digest(document.text), self._known.execute
        same = "SELECT id FROM ids WHERE digest = ?2 AND ?1 IN (id, base) ORDER BY id != ?1"
        if known := ask(same, (id_, text_digest)).fetchone():
            return replace(document, id=known[0]), False
        while ask("SELECT 1 FROM ids WHERE id = ?", (id_,)).fetchone():
            (number,) = ask(
                "UPDATE ids SET clashes = clashes + 1 WHERE id = ? RETURNING clashes",
                (document.id,),
            ).fetchone()
            id_ = f"{document.id}~{number}"
        self.remember([(id_, text_digest)])
        return replace(document, id=id_), True

    def close(self) -> None:
        self._known.close()
