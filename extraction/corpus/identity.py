"""Ids within one corpus: a duplicate has the same id and text, and a clash gets a suffix."""

import re
from collections import Counter
from hashlib import blake2b

from msgspec.structs import replace

from extraction.corpus.document import Document

_SUFFIX = re.compile(r"~\d+$")


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()


class Identities:
    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._known: dict[tuple[str, str], str] = {}
        self._clashes: Counter[str] = Counter()

    def remember(self, id_: str, text_digest: str) -> None:
        self._ids.add(id_)
        self._known[id_, text_digest] = id_
        self._known.setdefault((_SUFFIX.sub("", id_), text_digest), id_)

    def admit(self, document: Document) -> tuple[Document, bool]:
        """The document under its id in this corpus, and whether it is new to it."""
        id_, text_digest = document.id, digest(document.text)
        if (id_, text_digest) in self._known:
            return replace(document, id=self._known[id_, text_digest]), False
        while id_ in self._ids:
            self._clashes[document.id] += 1
            id_ = f"{document.id}~{self._clashes[document.id] + 1}"
        self.remember(id_, text_digest)
        return replace(document, id=id_), True
