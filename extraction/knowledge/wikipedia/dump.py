"""Streams a `pages-articles` dump, from a path or a URL, as blocks of whole pages."""

import bz2
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from http.client import HTTPException
from pathlib import Path
from typing import IO, NamedTuple
from urllib.request import Request, urlopen
from xml.etree import ElementTree

import indexed_bzip2

from extraction.errors import InputError
from extraction.knowledge.wikipedia.wikitext import Site

BLOCK_BYTES = 4 << 20
# Wikipedia caps a revision at 2 MB, so a longer page is a history of revisions.
MAX_PAGE_BYTES = 32 << 20

_HEADER = re.compile(rb"<mediawiki\b.*?</siteinfo>", re.DOTALL)
_PAGE_END, _DUMP_END = b"</page>", b"</mediawiki>"
# indexed_bzip2 reports damage as RuntimeError and ValueError.
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, HTTPException)


class Block(NamedTuple):
    dump: str
    site: Site
    xml: bytes
    share_read: float  # how far through its dump, or 0 if a server gave no length


def is_url(dump: str) -> bool:
    return dump.lower().startswith(("http://", "https://"))


def check_exists(dump: str) -> None:
    if not is_url(dump) and not Path(dump).expanduser().is_file():
        raise InputError(f"{dump} is neither a file nor an http(s) URL.")


def read_blocks(dump: str, jobs: int) -> Iterator[Block]:
    with ExitStack() as stack:
        try:
            stream, share_read = (
                _download(dump, stack) if is_url(dump) else _open(dump, jobs, stack)
            )
        except _DAMAGE as error:
            raise InputError(f"{dump} cannot be opened ({error}).") from error

        def read() -> bytes:
            try:
                return stream.read(BLOCK_BYTES)
            except _DAMAGE as error:
                raise InputError(f"{dump} is cut short or damaged ({error}).") from error

        data = read()
        site, rest = _split_header(dump, data)
        while data:
            pages, end, rest = rest.rpartition(_PAGE_END)
            if end:
                yield Block(dump, site, pages + end, share_read())
            if len(rest) > MAX_PAGE_BYTES:
                raise InputError(
                    f"{dump} has a page of over {MAX_PAGE_BYTES >> 20} MB; use a pages-articles dump."
                )
            rest += (data := read())
        if rest.strip() != _DUMP_END:
            raise InputError(f"{dump} is cut short: it does not end with </mediawiki>.")


def _open(dump: str, jobs: int, stack: ExitStack) -> tuple[IO[bytes], Callable[[], float]]:
    path = Path(dump).expanduser()
    file, size = stack.enter_context(path.open("rb")), path.stat().st_size
    if not file.peek(3).startswith(b"BZh"):
        return file, lambda: file.tell() / size
    # Unlike bz2, it decompresses a single stream on every core; but it needs to seek.
    stream = stack.enter_context(indexed_bzip2.open(str(path), parallelization=jobs))
    return stream, lambda: stream.tell_compressed() / 8 / size


def _download(url: str, stack: ExitStack) -> tuple[IO[bytes], Callable[[], float]]:
    # Wikimedia refuses requests that do not name their program.
    request = Request(url, headers={"User-Agent": "kpweb (Wikipedia index builder)"})
    response = stack.enter_context(urlopen(request, timeout=120))
    size = response.length
    stream = bz2.open(response) if response.peek(3).startswith(b"BZh") else response  # noqa: SIM115
    return stream, lambda: 1 - response.length / size if size else 0


def _split_header(dump: str, data: bytes) -> tuple[Site, bytes]:
    header = _HEADER.search(data)
    try:
        root = ElementTree.fromstring((header[0] if header else b"") + _DUMP_END)
    except ElementTree.ParseError as error:
        raise InputError(f"{dump} is not a MediaWiki XML dump (.xml or .bz2).") from error
    site = Site(
        name=root.findtext(".//{*}dbname") or root.findtext(".//{*}sitename", "wiki"),
        language=root.get("{http://www.w3.org/XML/1998/namespace}lang", ""),
        namespaces=frozenset(n.text.lower() for n in root.iterfind(".//{*}namespace") if n.text),
        capitalises=root.findtext(".//{*}case") != "case-sensitive",
    )
    return site, data[header.end() if header else 0 :]
