"""What changed between two gold sets, by phrase key."""

from typing import NamedTuple

from annotation.gold.models import GoldSet
from extraction.text.keys import phrase_key


class Change(NamedTuple):
    document_id: int
    name: str
    added: list[str]
    removed: list[str]
    kept: int


class Difference:
    def __init__(self, old: GoldSet, new: GoldSet) -> None:
        before, after = _phrases(old), _phrases(new)
        shared = [document for document in after if document in before]
        every = [_change(document, before[document], after[document]) for document in shared]
        self.shared = len(shared)
        self.only_old, self.only_new = len(before) - len(shared), len(after) - len(shared)
        self.kept = sum(change.kept for change in every)
        self.added = sum(len(change.added) for change in every)
        self.removed = sum(len(change.removed) for change in every)
        self.changes = [change for change in every if change.added or change.removed]
        self.changes.sort(key=lambda change: -len(change.added + change.removed))


def _phrases(gold: GoldSet) -> dict[tuple[int, str], dict[str, str]]:
    rows = gold.entries.order_by("document_id").values_list(
        "document", "document__name", "keyphrases"
    )
    return {(key, name): {phrase_key(p): p for p in phrases} for key, name, phrases in rows}


def _change(document: tuple[int, str], old: dict[str, str], new: dict[str, str]) -> Change:
    added = [phrase for key, phrase in new.items() if key not in old]
    removed = [phrase for key, phrase in old.items() if key not in new]
    return Change(*document, added, removed, len(new) - len(added))
