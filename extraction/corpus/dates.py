"""Dates as "1825", "1825-01" or "1825-01-31"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

_ISO = re.compile(
    r"(\d{4})(?:\.0|[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?|(\d{4})(\d\d)(\d\d)", re.ASCII
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ])\s*(\d\d?)\2\s*(\d{4})(?:[, ].*)?", re.ASCII)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)", re.ASCII)
_SHORT = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)")


def needs_order(text: str) -> bool:
    return bool(_YEAR_LAST.fullmatch(text.strip()))


def order_of(column: Iterable[str]) -> str:
    """ "dmy" or "mdy" if the column shows which, and "" if it does not or has both."""
    orders = set()
    for found in filter(None, (_YEAR_LAST.fullmatch(text.strip()) for text in column)):
        if int(found[1]) > 12 or found[2] == ".":
            orders.add("dmy")
        if int(found[3]) > 12:
            orders.add("mdy")
    return orders.pop() if len(orders) == 1 else ""


def parse(text: str, order: str = "") -> str | None:
    """None if it is no date, has no century, or needs an order that is not known."""
    with suppress(ValueError, OverflowError):
        if found := _ISO.fullmatch(text := text.strip()):
            return _written(*(int(part) for part in found.groups() if part))
        if found := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, found.group(1, 3, 4))
            if order or first == second:
                return _written(year, *((second, first) if order == "dmy" else (first, second)))
        elif len(_YEAR.findall(text)) == 1 and len(text) < 60 and not _SHORT.match(text):
            return _in_words(text)
    return None


def _in_words(text: str) -> str:
    from dateutil import parser

    # A part that follows the default is one that the text lacks.
    one, other = (
        parser.parse(text, default=datetime(2000, n, n), fuzzy=True, ignoretz=True) for n in (1, 3)
    )
    if one.year != int(_YEAR.findall(text)[0]):
        raise ValueError
    known = 1 if one.month != other.month else 2 if one.day != other.day else 3
    return _written(*(one.year, one.month, one.day)[:known])


def _written(*parts: int) -> str:
    """Archives write an unknown month or day as 00."""
    known = parts[: parts.index(0)] if 0 in parts[1:] else parts
    return date(*(*known, 1, 1)[:3]).isoformat()[: 1 + 3 * len(known)]
