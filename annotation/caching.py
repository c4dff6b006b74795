"""What a process keeps in memory between requests: at most `settings.CACHE_BYTES` in all."""

import logging
import sys
from collections.abc import Callable, Hashable
from hashlib import blake2b
from threading import Condition
from typing import Any, NamedTuple

import cachetools
import numpy as np
import objsize
from django.conf import settings
from django.db.models import Model

logger = logging.getLogger(__name__)


class _Entry(NamedTuple):
    value: Any
    size: int


_entries: cachetools.LRUCache[Hashable, _Entry] = cachetools.LRUCache(
    settings.CACHE_BYTES, getsizeof=lambda entry: entry.size
)


def cached[T](make: Callable[[], T], *depends_on: object) -> T:
    """Callers share the value, so none may change it. Those who ask at once wait for one `make`."""
    value: T = _entry(key_of(*depends_on), make).value
    return value


def key_of(*depends_on: object) -> str:
    """Rows among `depends_on` must never change. A row's key may come again, so its time counts too."""
    parts = [
        (part._meta.label, part.pk, getattr(part, "created", None))
        if isinstance(part, Model)
        else part
        for part in depends_on
    ]
    return blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def clear() -> None:
    _entry.cache_clear()


@cachetools.cached(_entries, key=lambda key, make: key, condition=Condition())
def _entry(key: str, make: Callable[[], object]) -> _Entry:
    value = make()
    # Our values refer to no module, and listing all modules would cost more than measuring them.
    size = objsize.get_deep_size(value, get_size_func=_own_size, exclude_modules_globals=False)
    if size > _entries.maxsize > 0:
        logger.warning("A result of %d MB is too large to keep. Raise KPWEB_CACHE_MB.", size >> 20)
    return _Entry(value, size)


def _own_size(item: object) -> int:
    """An array that is a view reports none of the memory that it keeps alive."""
    return max(sys.getsizeof(item), item.nbytes if isinstance(item, np.ndarray) else 0)
