"""Files that are one document each, and only their prose: Markdown, PDF, Word and HTML."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from threading import Lock
from zipfile import BadZipFile

from extraction.corpus.document import MAX_CHARACTERS, Document, titled
from extraction.corpus.files import File
from extraction.corpus.keyfiles import read_keys
from extraction.corpus.shelf import Record, Shelf
from extraction.errors import InputError

_FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(.*?)\n---\n", re.DOTALL)
_PDFIUM = Lock()  # it is not thread-safe


def records(shelf: Shelf) -> Iterator[Record]:
    for file in shelf.take_all(*_READERS):
        yield Record(
            str(file.path), partial(_read, file, shelf.take(file.path.with_suffix(".key")))
        )


def _read(file: File, gold: File | None) -> Document:
    title, text = _READERS[file.suffix](file)
    if not text.startswith(title):
        text = titled(title, text)
    return Document(file.path.stem, text, title, file.split, read_keys(gold) if gold else None)


def _markdown(file: File) -> tuple[str, str]:
    from markdown_it import MarkdownIt

    source = file.text()
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    blocks = [
        "".join(
            own.content if own.type in {"text", "code_inline"} else " " * own.type.endswith("break")
            for own in token.children or ()
        ).strip()
        for token in tokens
        if token.type == "inline"
    ]
    named = front and re.search(r"(?m)^title:\s*[\"']?(.*?)[\"']?\s*$", front[1])
    title = named[1] if named else blocks[0] if tokens and tokens[0].tag == "h1" else ""
    return title, "\n\n".join(filter(None, blocks))


def _pdf(file: File) -> tuple[str, str]:
    import pypdfium2

    data, pages, size = file.content(), [], 0
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            for page in document:
                pages.append(page.get_textpage().get_text_range())
                page.close()
                if (size := size + len(pages[-1])) > 2 * MAX_CHARACTERS:
                    break  # it is refused as too long
    except pypdfium2.PdfiumError as error:
        is_locked = re.search("password|security", str(error), re.IGNORECASE)
        raise InputError(
            "the PDF is encrypted; save a copy without a password"
            if is_locked
            else "the PDF is damaged"
        ) from error
    # A scan may still have a page number or a stamp as text.
    if (letters := sum(map(str.isalpha, "".join(pages)))) == 0 or (
        len(pages) > 2 and letters < 15 * len(pages)
    ):
        raise InputError("the PDF has no text, and is probably scanned; run OCR on it first")
    # PDFium marks a hyphen that only breaks a line.
    text = re.sub("[\x02\ufffe](\r\n)?|[\0-\x08\x0b-\x1f]", "", "\n".join(pages))
    return "", re.sub(" +\n", "\n", text.translate(_LIGATURES)).strip()


def _word(file: File) -> tuple[str, str]:
    import docx
    from lxml.etree import XMLSyntaxError

    if (package := file.package()).read(4) == b"\xd0\xcf\x11\xe0":
        raise InputError("it is encrypted or in Word's old format; save it as a plain .docx")
    try:
        body = docx.Document(package).element.body
    except (BadZipFile, KeyError, ValueError, XMLSyntaxError) as error:
        raise InputError("it is damaged, or is no Word document") from error
    # By runs, so that tables, content controls and tracked insertions count too.
    paragraphs = [
        (
            own.style or "",
            "".join(
                run.text
                for run in own.xpath(".//w:r[not(ancestor::w:moveFrom or ancestor::w:txbxContent)]")
            ).strip(),
        )
        for own in body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
    ]
    filled = [(style, text) for style, text in paragraphs if text]
    title = filled[0][1] if filled and filled[0][0] in {"Title", "Heading1"} else ""
    return title, "\n\n".join(text for _, text in filled)


def _html(file: File) -> tuple[str, str]:
    """The page's main text, without menus and footers."""
    import trafilatura

    source = re.sub(r"\A\s*<\?xml.*?\?>", "", file.text())
    source = source if re.search("(?i)<html", source) else f"<html><body>{source}</body></html>"
    found = trafilatura.extract(source, include_comments=False) or trafilatura.html2txt(source)
    title = trafilatura.extract_metadata(source, extensive=False).title or ""
    return " ".join(title.split()), "\n\n".join(filter(None, map(str.strip, found.split("\n"))))


_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_READERS: dict[str, Callable[[File], tuple[str, str]]] = {
    **dict.fromkeys((".md", ".markdown"), _markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    **dict.fromkeys((".docx", ".doc"), _word),
    ".pdf": _pdf,
}
