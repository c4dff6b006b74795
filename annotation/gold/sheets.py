"""What a voting rule makes of each document, for the preview and for freezing alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotation.corpora.models import Document
from annotation.corpora.queries import listed
from extraction.evaluation.voting import NEED_ANSWERS, Ballot, Option, Rule
from extraction.text.keys import phrase_key

PREVIEWED = 5


@dataclass
class Sheet:
    """One document's ballot, and what adjudicators made of it."""

    document_id: int
    ballot: Ballot
    verdicts: Mapping[str, bool] = field(default_factory=dict)  # by phrase: accepted or rejected
    merged: Mapping[str, str] = field(default_factory=dict)

    def options(self) -> list[Option]:
        """The ballot's, and accepted phrases that nobody gave."""
        accepted = [
            Option(phrase_key(text), text, 0, 0) for text, yes in self.verdicts.items() if yes
        ]
        return self.ballot.options + [o for o in accepted if o.key not in self.ballot.voters]

    def verdict_by_key(self) -> dict[str, bool]:
        return {phrase_key(text): accepted for text, accepted in self.verdicts.items()}

    def kept(self, rule: Rule) -> list[Option]:
        if not self.verdicts:
            return rule.keep(self.ballot)
        stays = (
            dict.fromkeys((option.key for option in rule.keep(self.ballot)), True)
            | self.verdict_by_key()
        )
        return [option for option in self.options() if stays.get(option.key)]


class Yield(NamedTuple):
    rule: Rule
    phrases: int
    mean: float
    empty: int  # documents left with no phrase


def preview(sheets: Sequence[Sheet], rule: Rule) -> dict[str, Any]:
    """What the rule keeps, beside its other thresholds, and the first documents in full."""
    most = max(
        (sheet.ballot.options[0].votes for sheet in sheets if sheet.ballot.options), default=1
    )
    steps: Sequence[float] = (
        [10, 20, 30, 50, 75, 100] if rule.kind in NEED_ANSWERS else range(1, min(most, 10) + 1)
    )
    thresholds = [rule.threshold] if rule.kind == "union" else sorted({rule.threshold, *steps})
    first = sheets[:PREVIEWED]
    names = {
        row["pk"]: row
        for row in listed(Document.objects.filter(pk__in=[s.document_id for s in first]))
    }

    def example(sheet: Sheet) -> dict[str, Any]:
        kept = sheet.kept(rule)
        dropped = [option for option in sheet.options() if option not in kept]
        return {
            "sheet": sheet,
            "document": names[sheet.document_id],
            "kept": kept,
            "dropped": dropped,
        }

    return {
        "rule": rule,
        "documents": len(sheets),
        "yields": [_yield(sheets, Rule(rule.kind, threshold)) for threshold in thresholds],
        "examples": [*map(example, first)],
    }


def _yield(sheets: Sequence[Sheet], rule: Rule) -> Yield:
    sizes = [len(sheet.kept(rule)) for sheet in sheets]
    return Yield(rule, sum(sizes), sum(sizes) / max(len(sizes), 1), sizes.count(0))
