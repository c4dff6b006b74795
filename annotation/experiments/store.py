"""Results that take long to work out are kept in the database, where every process finds them."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import msgspec
import numpy as np
from django.db import OperationalError
from django.db.models import QuerySet

from annotation.caching import key_of
from annotation.corpora.models import Corpus
from annotation.experiments.models import StoredResult
from extraction.version import __version__

Progress = Callable[[float], None]
_RENEWED = ("stamp", "content", "created")
_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
_finding_a_lock = Lock()


class NotReadyError(Exception):
    """A result is missing, and is too much work for a page."""


class Need[T](NamedTuple):
    """A result, and how to get it if it is not stored."""

    key: str
    make: Callable[[], T]
    stamp: str = ""  # for what rests on rows that change: a stored result with another is stale
    characters: Callable[[], int] = lambda: 0  # that `make` would read


def result_key(*depends_on: object) -> str:
    """Another version of kpweb may store other fields."""
    return key_of(__version__, *depends_on)


class Store:
    """For one request or one job."""

    def __init__(
        self, corpus: Corpus, allowance: int | None = None, progress: Progress | None = None
    ) -> None:
        """A page has an `allowance`: how many characters it may read. A job reports `progress`."""
        self._corpus, self._allowance, self._progress = corpus, allowance, progress
        self._unsaved: dict[str, bytes] = {}

    def fill(self, needs: Sequence[Need[Any]]) -> None:
        """Work out those that are not stored, or else raise NotReadyError and do nothing."""
        missing = _missing(needs)
        if self._allowance is not None:
            for need in missing:
                self._allowance -= need.characters()
                if self._allowance < 0:
                    raise NotReadyError
        # A job starts at the first and a request at the last, so that they share the work.
        for done, need in enumerate(missing if self._progress else reversed(missing)):
            if self._progress:
                self._progress(done / len(missing))
            with _lock_for(need.key):
                if _missing([need]):
                    self._save(need, zlib.compress(_ENCODER.encode(need.make())))

    def read[T](self, needs: Sequence[Need[T]], kind: Any) -> list[T]:
        """Results of the type `kind`, after `fill`."""
        contents = dict(_rows(need.key for need in needs).values_list("key", "content"))
        contents |= self._unsaved
        decode = msgspec.msgpack.Decoder(kind, dec_hook=_to_array).decode
        return [
            decode(zlib.decompress(contents[need.key])) if need.key in contents else need.make()
            for need in needs
        ]

    def get[T](self, need: Need[T], kind: Any) -> T:
        self.fill([need])
        return self.read([need], kind)[0]

    def _save(self, need: Need[Any], content: bytes) -> None:
        row = StoredResult(key=need.key, stamp=need.stamp, corpus=self._corpus, content=content)
        try:
            StoredResult.objects.bulk_create(
                [row], update_conflicts=True, unique_fields=["key"], update_fields=_RENEWED
            )
        except OperationalError:
            if self._progress:
                raise
            self._unsaved[need.key] = content  # a report can be read while the disk is full


def _lock_for(key: str) -> Lock:
    """So that requests that need one result work it out once. A lock goes with its last user."""
    with _finding_a_lock:
        return _locks.setdefault(key, Lock())


def _missing(needs: Sequence[Need[Any]]) -> list[Need[Any]]:
    stored = set(_rows(need.key for need in needs).values_list("key", "stamp"))
    return [need for need in needs if (need.key, need.stamp) not in stored]


def _rows(keys: Iterable[str]) -> QuerySet[StoredResult]:
    return StoredResult.objects.filter(key__in=[*keys])


def _from_numpy(value: Any) -> object:
    """Our arrays hold counts and ranks, and need 32 bits at most."""
    if isinstance(value, np.ndarray):
        return value.astype("<i4", casting="same_kind").tobytes()
    return value.item()


def _to_array(kind: type, stored: bytes) -> object:
    return np.frombuffer(stored, "<i4")


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_from_numpy)
