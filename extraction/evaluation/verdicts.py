"""One document's ranking beside its gold: what each phrase is, and why each gold phrase was missed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from extraction.evaluation.protocols import PROTOCOLS, Protocol, Variants, singulars
from extraction.text.stems import Words, stems
from extraction.text.stopwords import STOP_WORDS

CAUSES = {
    "absent": "Absent from the text",
    "no-candidate": "Not a candidate",
    "boundaries": "Wrong boundaries",
    "low": "Ranked too low",
}
Outcome = Literal["hit", "near", "miss"]


class Verdict(NamedTuple):
    phrase: str
    outcome: Outcome
    gold: str | None  # the gold phrase that it hit or nearly hit


def judge(ranking: Sequence[str], gold: Variants, protocol: Protocol, top: int) -> list[Verdict]:
    """The first `top` different phrases, matched as the metrics match them at that cut-off.

    `gold` has each phrase with its accepted variants. A near miss is no hit, but has all the stems
    of a gold phrase, or only stems of one.
    """
    predictions = dict(islice(protocol.spellings(ranking, gold).items(), top))
    spelling, forms = protocol.spellings(gold, {}), protocol.gold(gold)
    verdicts = []
    for phrase, match in zip(
        predictions.values(), protocol.match([*predictions], forms), strict=True
    ):
        if match is not None:
            verdicts.append(Verdict(phrase, "hit", spelling[forms[match]]))
        else:
            nearest = _nearest(phrase, gold)
            verdicts.append(Verdict(phrase, "near" if nearest else "miss", nearest))
    return verdicts


class Miss(NamedTuple):
    gold: str
    cause: str  # one of CAUSES
    detail: str = ""  # its rank, or the candidate with other boundaries


def misses(
    ranking: Sequence[str], gold: Variants, present: Sequence[Words], protocol: Protocol, top: int
) -> list[Miss]:
    """The gold that the first `top` phrases do not match. The whole ranking stands for the candidates."""
    predictions, spelling = protocol.spellings(ranking, gold), protocol.spellings(gold, {})
    forms = protocol.gold(gold)
    ranks = {
        match: rank
        for rank, match in reversed([*enumerate(protocol.credit([*predictions], forms))])
    }

    def miss(number: int, form: Words) -> Miss:
        if number in ranks:
            return Miss(spelling[form], "low", f"rank {ranks[number] + 1}")
        if form not in present:
            return Miss(spelling[form], "absent")
        nearest = _nearest(spelling[form], predictions.values())
        return Miss(spelling[form], "boundaries" if nearest else "no-candidate", nearest or "")

    return [
        miss(number, form) for number, form in enumerate(forms) if ranks.get(number, top) >= top
    ]


def match_kinds(ranking: Sequence[str], gold: Sequence[Words], variants: Variants) -> list[str]:
    """Each match in the first R, as the thesis's tables count it: "exact", "longer" or "morph"."""
    protocol = PROTOCOLS["approximate"]
    predictions = protocol.forms(ranking, variants)[: len(gold)]
    pairs = zip(predictions, protocol.match(predictions, gold), strict=True)
    return [
        "exact" if own == gold[n] else "morph" if singulars(own) == singulars(gold[n]) else "longer"
        for own, n in pairs
        if n is not None
    ]


def _nearest(phrase: str, others: Iterable[str]) -> str | None:
    own = _content_stems(phrase)
    nested = [
        o
        for o in others
        if own and (theirs := _content_stems(o)) and (own <= theirs or theirs <= own)
    ]
    return min(nested, key=lambda other: len(own ^ _content_stems(other)), default=None)


@lru_cache(maxsize=1 << 17)
def _content_stems(phrase: str) -> frozenset[str]:
    return frozenset(stems(" ".join(w for w in phrase.split() if w.lower() not in STOP_WORDS)))
