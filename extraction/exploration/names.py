"""Spellings that are probably one person or one place. They are proposals: people decide."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher

from extraction.exploration.search import folded

_TITLES = frozenset("mr dr col gen capt maj hon don esq rev".split())
Parts = Sequence[str]


def proposals(counts: Mapping[str, int], kind: str) -> list[list[str]]:
    """Groups, each with its commonest spelling first. A spelling that fits several stays out."""
    parts_of, fits = (_person, _same_person) if kind == "person" else (_place, _same_place)
    blocks: dict[str, list[tuple[Parts, list[str]]]] = defaultdict(list)
    parted = {name: own for name in counts if (own := parts_of(name))}
    # The commonest spellings found the groups, and the rarer ones join them.
    for name in sorted(parted, key=lambda name: (-counts[name], name)):
        _join(blocks[parted[name][0][:3]], name, parted[name], fits)
    groups = [group for block in blocks.values() for _, group in block if len(group) > 1]
    return sorted(groups, key=lambda group: -sum(map(counts.__getitem__, group)))


def _join(
    groups: list[tuple[Parts, list[str]]],
    name: str,
    parts: Parts,
    fits: Callable[[Parts, Parts], bool],
) -> None:
    fitting = [own for own in groups if own[0] == parts] or [
        own for own in groups if fits(own[0], parts)
    ]
    if len(fitting) == 1:
        fitting[0][1].append(name)
    else:
        groups.append((parts, [name]))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


def _person(name: str) -> Parts:
    """The surname, and then the given names; "Austin, Stephen" is read as "Stephen Austin"."""
    if re.search(r"(?i) (and|&|y) ", name):  # several people, or a firm
        return []
    before, comma, after = name.partition(",")
    is_reversed = comma and _words(after) not in (["jr"], ["sr"], ["esq"])
    words = [
        word for word in _words(f"{after} {before}" if is_reversed else name) if word not in _TITLES
    ]
    if is_reversed:
        return ["".join(_words(before)), *_words(after)]
    # Scopus writes "Austin S.F."; Jr. and Sr. are other people, so they stay with the surname.
    if len(words) > 1 and len(words[0]) > 1 and all(len(word) == 1 for word in words[1:]):
        return words
    cut = -2 if words[-1:] in (["jr"], ["sr"]) else -1
    return ["".join(words[cut:]), *words[:cut]] if words else []


def _same_person(a: Parts, b: Parts) -> bool:
    if (
        not _alike(a[0], b[0])
        or a[0].endswith("jr") != b[0].endswith("jr")
        or min(len(a), len(b)) < 2
    ):
        return False
    return all(
        _alike(x, y) or (x[0] == y[0] and 1 in (len(x), len(y)))
        for x, y in zip(a[1:], b[1:], strict=False)
    )


def _place(name: str) -> Parts:
    return [own for part in name.split(",") if (own := "".join(_words(part)))]


def _same_place(a: Parts, b: Parts) -> bool:
    """The region may be missing or abbreviated."""
    short, long = sorted((a[-1], b[-1]), key=len)
    abbreviates = (
        len(short) < 6 and short[0] == long[0] and re.search(".*".join(map(re.escape, short)), long)
    )
    return _alike(a[0], b[0]) and (
        1 in (len(a), len(b)) or _alike(short, long) or bool(abbreviates)
    )


def _alike(a: str, b: str) -> bool:
    return a == b or (abs(len(a) - len(b)) < 3 and SequenceMatcher(None, a, b).ratio() > 0.87)
