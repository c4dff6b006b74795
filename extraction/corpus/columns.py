"""From a record's named fields to a document: for tables, JSON and bibliographies alike."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from extraction.corpus import dates
from extraction.corpus.document import Document, identifier, split_name, titled
from extraction.corpus.files import File
from extraction.corpus.shelf import Options, Report, Shelf, cell_phrases
from extraction.errors import InputError, ParameterError

# For each role, the keys of the column names that suggest it, the likeliest first.
_NAMES = {
    "text": "text fulltext abstract body content document transcription transcript article abstractnote "
    "bodytext articletext letter summary description message review resumen résumé resumo",
    "title": "title articletitle documenttitle papertitle headline titel titre título titulo",
    "id": "id docid documentid textid paperid articleid identifier eid utuniquewosid pmid key filename doi",
    "keyphrases": "keyphrases authorkeywords keywords keyphrase keyword goldkeyphrases gold phrases "
    "keyterms manualtags tags subjects",
    "split": "split set partition subset",
    "date": "date datesent sent published datepublished year publicationyear pubyear publicationdate",
    "authors": "authors author writer sender from creator",
    "recipients": "recipients recipient addressee to",
    "place": "place origin location city",
    "destination": "destination",
    "language": "language lang",
    "heading": "heading",  # a title that is not part of the text
}
ROLES = {role: names.split() for role, names in _NAMES.items()}
KNOWN = frozenset(name for names in ROLES.values() for name in names)
MISSING = frozenset(
    {"", "unknown", "n/a", "na", "nan", "none", "null", "?", "-", "[no author name available]"}
)

_NO_ABSTRACT = re.compile(r"\[?no abstract( available)?\.?\]?", re.IGNORECASE)
# From the start of the first notice that begins a sentence, or has a year, near the end.
_COPYRIGHT = re.compile(
    r"(?:(?:Crown )?Copyright:? ?)?(?:©|\([Cc]\)(?=,? ?(?:Copyright )?(?:19|20)\d\d))"
    r"|(?<=[.!?] )(?:Copyright:? (?:19|20)\d\d|Published by Elsevier|All rights reserved)"
)
_NOTICE_LENGTH = 700


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def without_notices(abstract: str) -> str:
    """An abstract as a database exports it, less what is not the author's."""
    if _NO_ABSTRACT.fullmatch(abstract := abstract.strip()):
        return ""
    found = _COPYRIGHT.search(abstract, max(len(abstract) - _NOTICE_LENGTH, 0))
    return abstract[: found.start()].rstrip() if found else abstract


class Columns:
    """`values` gives all that a column holds. It is called only if a guess needs it."""

    def __init__(
        self,
        names: Sequence[str],
        file: File,
        shelf: Shelf,
        values: Callable[[str], Iterable[object]],
    ) -> None:
        self._file, self._shelf, self._values = file, shelf, values
        by_key = {column_key(name): name for name in reversed(names)}
        chosen = {
            role: by_key.get(column_key(name), "") if name else ""
            for role, name in shelf.options.columns.items()
        }
        for role, name in shelf.options.columns.items():
            if role not in ROLES:
                raise ParameterError(
                    f'Unknown column role "{role}". Choose from: {", ".join(ROLES)}.'
                )
            if name and not chosen[role]:
                raise InputError(f'it has no column "{name}" (it has: {", ".join(names)[:200]})')
        free = {key: name for key, name in by_key.items() if name not in chosen.values()}
        guessed = {
            role: next((free[key] for key in keys if key in free), "")
            for role, keys in ROLES.items()
        }
        self.roles = {role: name for role, name in (guessed | chosen).items() if name}
        if "text" not in self.roles and "text" not in chosen and (longest := self._wordiest(names)):
            self.roles["text"] = longest
            shelf.report.note(f"{file.path.name}: took the column “{longest}” for the text.")
        if not shelf.report.header:
            shelf.report.header, shelf.report.columns = [*names], self.roles
        self._others = [name for name in names if name and name not in self.roles.values()]
        self._text_key = column_key(self.roles.get("text", ""))

    def document(self, fields: Mapping[str, Any], as_given: bool = False) -> Document:
        """With `as_given`, the title is not put before the text."""
        own = {
            role: fields[name] for role, name in self.roles.items() if fields.get(name) is not None
        }
        if not isinstance(text := own.get("text", ""), str) or isinstance(
            own.get("title"), list | dict
        ):
            raise InputError("its text or title is not a string")
        title = str(own.get("title", ""))
        if not as_given:
            title = " ".join(title.split())
            text = without_notices(text) if "abstract" in self._text_key else text.strip()
            # A letter's title is its editor's.
            text = (
                text
                if text.startswith(title) or (text and "recipients" in self.roles)
                else titled(title, text)
            )
        if not text and not (as_given and "text" in own):
            raise InputError(f"it has no text{' and no title' * ('title' in self.roles)}")
        meta = {name: fields[name] for name in self._others if fields.get(name) not in (None, "")}
        return Document(
            id=identifier(own.get("id", "")) or self._file.path.stem,
            text=text,
            title=title or str(own.get("heading", "")),
            split=split_name(str(own.get("split", ""))) or self._file.split,
            keyphrases=self._keyphrases(own.get("keyphrases")),
            meta=self._facts(own) | meta,
        )

    def _keyphrases(self, given: object) -> list[str] | None:
        if isinstance(given, str):
            return cell_phrases(given, self._commas_separate) if given.strip() else None
        if given is None or (
            isinstance(given, list) and all(isinstance(own, str) for own in given)
        ):
            return given
        if isinstance(given, list) and all(isinstance(own, dict) for own in given):
            return [str(text) for own in given if (text := own.get("label") or own.get("text"))]
        raise InputError("its keyphrases are not a list of strings")

    def _facts(self, own: Mapping[str, Any]) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        for role in ("authors", "recipients", "place", "destination", "language"):
            if not (names := own.get(role)):
                continue
            if role in {"authors", "recipients"} and not isinstance(names, list):
                names = cell_phrases(str(names), commas=False)
            if isinstance(names, list):
                names = [name for name in names if str(name).lower() not in MISSING]
            if (
                names
                and (names := names.strip() if isinstance(names, str) else names)
                and str(names).lower() not in MISSING
            ):
                facts[role] = names
        if (written := identifier(own.get("date", ""))).lower() not in MISSING:
            order = self._date_order if dates.needs_order(written) else ""
            facts |= (
                {"date": date}
                if (date := dates.parse(written, order))
                else self._unread(written, order)
            )
        return facts

    def _unread(self, written: str, order: str) -> dict[str, str]:
        column = f"{self._file.path.name}: the column “{self.roles['date']}”"
        if dates.needs_order(written) and not order:
            self._shelf.report.asks_date_order = True
            self._shelf.report.note(
                f"{column} does not show whether the day or the month comes first, so its dates are unknown. "
                "Say which, in the preview or with --dates dmy or --dates mdy."
            )
        else:
            self._shelf.report.note(
                f"{column} has values that are no date with a full year; those are unknown."
            )
        return {"date as written": written}

    @cached_property
    def _date_order(self) -> str:
        return self._shelf.options.dates or dates.order_of(
            map(str, self._values(self.roles["date"]))
        )

    @cached_property
    def _commas_separate(self) -> bool:
        """Not if other cells use semicolons: "Washington, D.C." is then one phrase."""
        return not any(";" in str(cell) for cell in self._values(self.roles["keyphrases"]))

    def _wordiest(self, names: Sequence[str]) -> str:
        def words(name: str) -> float:
            cells = [
                str(cell or "") for cell, _ in zip(self._values(name), range(30), strict=False)
            ]
            return sum(len(cell.split()) for cell in cells) / max(len(cells), 1)

        counts = {name: words(name) for name in names[:100] if name not in self.roles.values()}
        best = max(counts, key=counts.__getitem__, default="")
        # Beside a title, only a column of real prose is a text.
        return best if counts.get(best, 0) >= (40 if "title" in self.roles else 3) else ""


def bibliographic(
    shelf: Shelf, file: File, fields: Mapping[str, Any], names: Sequence[str]
) -> Document:
    """An entry whose fields a reader has named as the roles are, so that there is nothing to correct."""
    fixed = Shelf((), Report(notes=shelf.report.notes), Options())
    return Columns(names, file, fixed, lambda name: [fields.get(name)]).document(fields)
