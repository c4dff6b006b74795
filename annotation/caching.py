from collections.abc import Callable
from hashlib import blake2b

from django.core.cache import cache
from django.db.models import Model


def remembered[T](make: Callable[[], T], *depends_on: object) -> T:
    """Rows among `depends_on` must never change. A key may come again, so their time counts too."""
    parts = [(p.pk, getattr(p, "created", None)) if isinstance(p, Model) else p for p in depends_on]
    key = blake2b(repr(parts).encode(), digest_size=16).hexdigest()
    found: T = cache.get_or_set(key, make, timeout=6 * 3600)  # type: ignore[assignment]
    return found
