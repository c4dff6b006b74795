"""Hit, near miss or miss, for showing one document's ranking beside its gold."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from extraction.evaluation.protocols import Protocol, Variants, stems
from extraction.text.stopwords import STOP_WORDS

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
    predictions, spelling = protocol.distinct(ranking, top, gold), protocol.distinct(gold)
    forms = protocol.gold(gold)
    gold_stems = {phrase: _content_stems(phrase) for phrase in gold}
    verdicts = []
    for phrase, match in zip(
        predictions.values(), protocol.match([*predictions], forms), strict=True
    ):
        if match is not None:
            verdicts.append(Verdict(phrase, "hit", spelling[forms[match]]))
            continue
        own = _content_stems(phrase)
        nested = [
            g
            for g, theirs in gold_stems.items()
            if own and theirs and (own <= theirs or theirs <= own)
        ]
        nearest = min(nested, key=lambda g: len(own ^ gold_stems[g]), default=None)
        verdicts.append(Verdict(phrase, "near" if nearest else "miss", nearest))
    return verdicts


def _content_stems(phrase: str) -> set[str]:
    return set(stems(" ".join(word for word in phrase.split() if word.lower() not in STOP_WORDS)))
