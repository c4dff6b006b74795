"""Links to articles in wikitext, in any language edition."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

# Every edition understands the English namespace names, and the prefixes of the sister projects.
_ELSEWHERE = frozenset(
    """media special talk user wikipedia project wp wt file image mediawiki template help category
    portal draft module wikt wiktionary wikisource wikiquote wikibooks wikinews wikiversity
    wikivoyage wikispecies wikidata commons meta species mw w s q b n v m c d doi""".split()
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_MEDIA = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|ogg|ogv|webm|webp|pdf)$", re.IGNORECASE)

_HIDDEN = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(nowiki|pre|math|chem|source|syntaxhighlight|timeline|score)\b[^<>]*(?<!/)>.*?(?:</\1\s*>|\Z))",
    re.DOTALL | re.IGNORECASE,
)
# The innermost links only: a picture's caption may hold links, but a picture is none.
_LINK = re.compile(
    r"\[\[([^\[\]|{}<>\n]++)(?:\|((?:[^\[\]]++|\[(?!\[)|\](?!\]))*+))?\]\]([a-zß-öø-ÿа-яё]*)"
)
_FORMATTING = re.compile(r"'{2,}|<[^<>]*>")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u202d\u202e"))


@dataclass(frozen=True)
class Site:
    """What a dump's header says about its wiki."""

    name: str
    language: str
    namespaces: frozenset[str]
    capitalises: bool

    def article(self, target: str) -> str | None:
        """The title that a link target stands for, or None if it is no article of this wiki."""
        if "&" in target or "%" in target:
            target = unquote(html.unescape(target))
        if not target.isascii():
            target = target.translate(_DIRECTION_MARKS)
        title = " ".join(target.partition("#")[0].replace("_", " ").split()).lstrip(": ")
        if not title or "|" in title or not title.isprintable() or len(title) > 255:
            return None
        if ":" in title and self._is_elsewhere(title):
            return None
        capital = title[0].upper()
        return capital + title[1:] if self.capitalises and len(capital) == 1 else title

    def _is_elsewhere(self, title: str) -> bool:
        prefix = title.partition(":")[0].strip()
        space = prefix.lower().removesuffix(" talk")
        # A header lists no aliases, such as "Bild" for "Datei", so media is also told by its ending.
        return (
            space in self.namespaces
            or space in _ELSEWHERE
            or bool(_LANGUAGE.fullmatch(prefix) or _MEDIA.search(title))
        )


def raw_links(wikitext: str) -> Iterator[tuple[str, str]]:
    """Each link's target as written, and the text that a reader sees: [[bus]]es shows "buses"."""
    for target, anchor, trail in _LINK.findall(_HIDDEN.sub("", wikitext)):
        yield target, (anchor or target) + trail


def plain_anchor(anchor: str) -> str:
    """An anchor without its formatting, or nothing if a template would fill it in."""
    return "" if "{{" in anchor else html.unescape(_FORMATTING.sub("", anchor))
