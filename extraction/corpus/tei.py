"""TEI P4 and P5: letters with their writer, recipients, date and places, and papers with their abstract."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from extraction.corpus import dates
from extraction.corpus.columns import MISSING
from extraction.corpus.document import Document, titled
from extraction.corpus.files import File
from extraction.corpus.shelf import Record, Shelf, each, fail
from extraction.errors import InputError

# The editor's words, and the readings that an editor has rejected.
_NOT_THE_TEXT = " | ".join(
    [
        f".//*[starts-with(name(), 'div')][@type='{kind}']"
        for kind in ("summary", "abstract", "editorial", "notes")
    ]
    + [
        f".//{name}"
        for name in "note del fw figDesc rdg listBibl choice/sic choice/abbr choice/orig".split()
    ]
)
_BLOCKS = {
    "p",
    "head",
    "ab",
    "l",
    "item",
    "row",
    "opener",
    "closer",
    "dateline",
    "salute",
    "signed",
    "postscript",
    "addrLine",
}
_SENT, _RECEIVED = (f".//correspAction[@type='{kind}']" for kind in ("sent", "received"))
# For each fact, where it may be, the best first.
_PEOPLE = {
    "authors": (
        f"{_SENT}/*[self::persName or self::orgName or self::name]",
        ".//titleStmt/author/persName",
        ".//analytic/author/persName",
        ".//titleStmt/author",
    ),
    "recipients": (
        f"{_RECEIVED}/*[self::persName or self::orgName or self::name]",
        ".//persName[@type='recipient']",
    ),
}
_PLACES = {
    "place": (
        f"{_SENT}/*[self::placeName or self::settlement]",
        ".//placeName[@type='origin']",
        ".//origPlace",
        ".//creation/placeName",
    ),
    "destination": (
        f"{_RECEIVED}/*[self::placeName or self::settlement]",
        ".//placeName[@type='destination']",
    ),
}
_DATES = (f"{_SENT}/date", ".//creation/date", ".//origDate", ".//sourceDesc//imprint/date")
_BREAK = "\ue000"  # stands for a paragraph break while white space is folded


def records(shelf: Shelf) -> Iterator[Record]:
    return each(shelf.take_all(".xml", ".tei"), _texts)


def _texts(file: File) -> Iterator[Record]:
    from lxml import etree

    # Only entities that the file itself defines are resolved, so nothing is fetched or read from disk.
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(file.content(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML ({error.msg})") from error
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
    if not (texts := [*root.iter("TEI", "TEI.2")]):
        fail(f"it is XML, but not TEI: its root is <{root.tag}>")
    return (Record(str(file.path), partial(_read, file, own)) for own in texts)


def _read(file: File, tei: Any) -> Document:
    header = (
        tei.find("teiHeader") if tei.find("teiHeader") is not None else tei.makeelement("teiHeader")
    )
    meta: dict[str, Any] = {
        name: own for name, paths in _PEOPLE.items() if (own := _first(header, paths))
    }
    meta |= {name: own[0] for name, paths in _PLACES.items() if (own := _first(header, paths))}
    written = (
        own.get("when")
        or own.get("value")
        or own.get("from")
        or own.get("notBefore")
        or own.text
        or ""
        for path in _DATES
        for own in header.xpath(path)
    )
    meta |= {"date": date} if (date := next(filter(None, map(dates.parse, written)), None)) else {}
    title, text = (
        "".join(_first(header, [".//titleStmt/title"])[:1]),
        _prose(tei.xpath("text//body[not(ancestor::body)]")),
    )
    # A paper's title and abstract are its author's; a letter's are its editor's.
    if (
        not header.xpath(".//correspDesc")
        and "recipients" not in meta
        and header.xpath(".//analytic | .//profileDesc/abstract")
    ):
        text = titled(title, titled(_prose(header.xpath(".//profileDesc/abstract")), text))
    if not text and not title:
        fail("it has no text and no title")
    id_ = tei.get("{http://www.w3.org/XML/1998/namespace}id") or tei.get("id") or file.path.stem
    return Document(
        id_,
        text,
        title,
        file.split,
        _first(header, [".//keywords[not(@scheme) or @scheme='author']/term"]) or None,
        meta=meta,
    )


def _first(header: Any, paths: Any) -> list[str]:
    for path in paths:
        names = (" ".join(" ".join(own.itertext()).split()) for own in header.xpath(path))
        if found := [name for name in dict.fromkeys(names) if name.lower() not in MISSING]:
            return found
    return []


def _prose(parts: list[Any]) -> str:
    for part in parts:
        for element in part.xpath(_NOT_THE_TEXT):
            element.clear(keep_tail=True)
        for element in part.iter(*_BLOCKS):
            element.text, element.tail = (
                _BREAK + (element.text or ""),
                _BREAK + (element.tail or ""),
            )
        for element in part.iter("lb", "pb", "cell"):
            element.tail = (
                "\ue001" + (element.tail or "")
                if element.get("break") == "no"
                else " " + (element.tail or "")
            )
    whole = re.sub(r"\s*\ue001\s*", "", _BREAK.join("".join(part.itertext()) for part in parts))
    return "\n\n".join(filter(None, (" ".join(own.split()) for own in whole.split(_BREAK))))
