"""How an answer of today may differ from the release's. Each function yields what is wrong."""

import math
import re

# Enough for sums in another order, and too little for a score that was stored less precisely.
ROUNDING = 1e-11
# Methods may improve, so a fresh result need only keep this share of the release's.
MOSTLY = 0.6


def changes(recorded, current, place=""):
    """Nothing may be missing or changed. An object may have new fields."""
    if isinstance(recorded, dict) and isinstance(current, dict):
        for name, value in recorded.items():
            if name in current:
                yield from changes(value, current[name], f"{place} > {name}")
            else:
                yield f"{place} > {name} is missing"
    elif isinstance(recorded, list) and isinstance(current, list):
        if len(recorded) != len(current):
            yield f"{place} had {len(recorded)} items, and has {len(current)}"
        for position, pair in enumerate(zip(recorded, current, strict=False)):
            yield from changes(*pair, f"{place} > {position}")
    elif not _is_same_value(recorded, current):
        yield f"{place} was {recorded!r:.200}, and is {current!r:.200}"


def large_changes(recorded, current, place=""):
    """For what is computed afresh: every field is still there, and most of the words."""
    for field in sorted(_fields(recorded) - _fields(current)):
        yield f"{place}{field} is missing"
    words = _words(recorded)
    lost = words - _words(current)
    if len(lost) > (1 - MOSTLY) * len(words):
        yield f"{place} lost {len(lost)} of {len(words)} words, such as {sorted(lost)[:10]}"


def ranking_changes(recorded, current, place=""):
    """Most of the release's top five phrases are still in the top ten."""
    best = {phrase.casefold() for phrase in recorded[:5]}
    kept = best & {phrase.casefold() for phrase in current[:10]}
    if len(kept) < MOSTLY * len(best):
        yield f"{place} began with {recorded[:5]}, and begins with {current[:10]}"


def _is_same_value(recorded, current):
    if {type(recorded), type(current)} in ({float}, {float, int}):
        return math.isclose(recorded, current, rel_tol=ROUNDING, abs_tol=1e-14)
    return type(recorded) is type(current) and recorded == current


def _fields(value, path=""):
    if isinstance(value, list):
        return {field for item in value for field in _fields(item, path)}
    if isinstance(value, dict):
        paths = {f"{path} > {name}": item for name, item in value.items()}
        return {*paths}.union(*(_fields(item, inner) for inner, item in paths.items()))
    return set()


def _words(value):
    if isinstance(value, dict):
        return _words([*value.values()])
    if isinstance(value, list):
        return {word for item in value for word in _words(item)}
    if isinstance(value, str):
        return set(re.findall(r"[^\W\d]+", value.casefold()))
    return set()
