"""Gold that comes with files. A set is hidden until it is whole, and is dropped if it changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import batched
from typing import Any
from uuid import uuid4

import msgspec
from django.db import transaction
from django.utils import timezone

from annotation.bulk import BATCH, insert, last_key
from annotation.corpora.models import Corpus
from annotation.corpora.services import lock
from annotation.gold.models import GoldEntry, GoldSet
from extraction.corpus.document import Document, Gold
from extraction.errors import KpwebError
from extraction.evaluation.voting import Rule

IMPORTED = "Imported gold"
_LABELS = ("keyphrases", "votes", "variants")
_PLAIN = Gold(IMPORTED, 0)  # where a file names no set


class GoldImport:
    def __init__(self, corpus: Corpus, files: Sequence[str]) -> None:
        self._corpus, self._files = corpus, files
        self._drafts: dict[tuple[str, int], GoldSet] = {}

    def add(self, documents: Mapping[int, Document]) -> None:
        rows = defaultdict(list)
        for key, document in documents.items():
            for gold in document.gold_sets or [_PLAIN]:
                own = document if gold.keyphrases is None else gold
                if own.keyphrases is not None or own.votes:
                    rows[self._draft(gold)].append(
                        (key, own.keyphrases or [], own.votes, own.variants)
                    )
        for draft, listed in rows.items():
            with transaction.atomic():
                lock(self._corpus)
                insert(GoldEntry, "document keyphrases votes variants", listed, gold_set=draft)

    def finish(self) -> int:
        """The number of documents in the latest set that is new."""
        size = 0
        for (name, version), draft in sorted(
            self._drafts.items(), key=lambda own: own[1].rule.pop("order", 0)
        ):
            size = self._publish(draft, name, version) or size
        return size

    def _publish(self, draft: GoldSet, name: str, version: int) -> int:
        """Its size, or 0 if it changes nothing."""
        earlier = self._corpus.gold_sets.filter(name=name)
        own = last_key(GoldEntry)  # what the draft gains after it is carried over
        while True:
            last = earlier.first()
            if last and not version:
                self._carry_over(last, draft)
            rivals = [*earlier.all()] if version else [last] if last else []
            if rivals and _content(draft) in map(_content, rivals):
                draft.delete()
                return 0
            draft.size = draft.entries.count()
            draft.has_votes = draft.entries.exclude(votes={}).exists()
            with transaction.atomic():
                lock(self._corpus)
                if earlier.first() == last:
                    taken = [*earlier.values_list("version", flat=True)]
                    draft.name, draft.created = name, timezone.now()
                    draft.version = (
                        version if version and version not in taken else max(taken, default=0) + 1
                    )
                    draft.save()
                    return draft.size
            # Another import has ended meanwhile, so its gold is the one to add to.
            draft.entries.filter(pk__gt=own).delete()

    def _draft(self, gold: Gold) -> GoldSet:
        if (key := (gold.name, max(min(gold.version, 10**6), 0))) not in self._drafts:
            self._drafts[key] = GoldSet.with_drafts.create(
                corpus=self._corpus, name=uuid4().hex, version=0, rule=self._rule(gold.rule)
            )
        return self._drafts[key]

    def _rule(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A file may say anything, and pages rely on a rule's kind and threshold."""
        order = {"order": given["order"]} if isinstance(given.get("order"), int) else {}
        with suppress(KpwebError, KeyError, TypeError):
            Rule(given["kind"], given["threshold"])
            return {
                name: value for name, value in given.items() if name not in {"campaign_id", "order"}
            } | order
        files = given["files"] if isinstance(given.get("files"), list) else self._files
        return {"kind": "imported", "files": [*map(str, files)]} | order

    def _carry_over(self, last: GoldSet, draft: GoldSet) -> None:
        """More gold adds to the imported gold that there was."""
        draft.rule["files"] = [*last.rule.get("files", ()), *self._files]
        for batch in batched(last.entries.values_list("pk", flat=True), BATCH):
            with transaction.atomic():
                rows = GoldEntry.objects.filter(pk__in=batch).values_list("document", *_LABELS)
                insert(GoldEntry, "document keyphrases votes variants", rows, gold_set=draft)


def _content(gold: GoldSet) -> bytes:
    checksum = blake2b()
    for row in gold.entries.order_by("document_id").values_list("document", *_LABELS).iterator():
        checksum.update(msgspec.json.encode(row, order="sorted"))
    return checksum.digest()
