"""Parses blocks of pages into rows on disk. Each process appends to files of its own.

pages-*.tsv    title, redirect target, link targets between "|"
labels-*.tsv   fingerprint of a phrase key, the title it names, uses as an anchor (0: it is the title)
"""

import os
import re
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zlib import crc32

from extraction.errors import InputError
from extraction.knowledge.wikipedia.dump import Block
from extraction.knowledge.wikipedia.wikitext import plain_anchor, raw_links
from extraction.tables import fingerprint
from extraction.text.keys import phrase_key

_QUALIFIER = re.compile(r" \([^()]*\)$")


class Spilled(NamedTuple):
    pages: int
    checksum: int


def spill(folder: Path, block: Block) -> Spilled:
    try:
        root = ElementTree.fromstring(b"<pages>" + block.xml + b"</pages>")
    except ElementTree.ParseError as error:
        raise InputError(f"{block.dump} is damaged: its XML is not well-formed.") from error
    article = cache(block.site.article)
    pages: list[str] = []
    titles: set[str] = set()
    anchors: Counter[tuple[str, str]] = Counter()
    for page in root:
        title = page.findtext("title", "")
        if page.findtext("ns") != "0" or not title or not title.isprintable():
            continue
        if (redirect := page.find("redirect")) is None:
            links = raw_links(page.findtext("revision[last()]/text", ""))
            found = [(target, anchor) for raw, anchor in links if (target := article(raw))]
            anchors.update(found)
            pages.append(f"{title}\t\t{'|'.join(target for target, _ in found)}\n")
        else:
            # A redirect out of the articles leads to itself, and is dropped as a loop.
            pages.append(f"{title}\t{article(redirect.get('title', '')) or title}\t\n")
            titles.add(article(redirect.get("title", "")) or title)
        titles.add(title)

    titles.update(target for target, _ in anchors)
    labels = [f"{_label(_QUALIFIER.sub('', title))}\t{title}\t0\n" for title in titles]
    labels += [
        f"{_label(anchor)}\t{target}\t{uses}\n" for (target, anchor), uses in anchors.items()
    ]
    for name, rows in (("pages", pages), ("labels", labels)):
        with (folder / f"{name}-{os.getpid()}.tsv").open("ab") as file:
            file.write("".join(rows).encode())
    return Spilled(len(pages), crc32(block.xml))


@lru_cache(maxsize=1 << 18)
def _label(text: str) -> str:
    key = phrase_key(plain_anchor(text))
    return str(fingerprint(key)) if key else ""
