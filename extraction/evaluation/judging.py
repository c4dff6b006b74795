"""Manual evaluation (thesis 5.1.1): people judge the runs' phrases, without knowing whose they are."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from statistics import fmean

import numpy as np

from extraction.evaluation.metrics import Measured
from extraction.text.keys import phrase_key


def pool(rankings: Iterable[Sequence[str]], top: int) -> list[str]:
    """Each phrase once, in lower case and in the order of the alphabet, so that nothing hints at a run."""
    found = {key: text for own in rankings for key, text in _first(own, top).items()}
    return sorted(" ".join(text.lower().split()) for text in found.values())


def judged_precision(
    rankings: Mapping[str, Sequence[str]], accepted: Mapping[str, Sequence[Iterable[str]]], top: int
) -> Measured:
    """The share of the first `top` that a judge accepts: a mean over judges, and then over documents."""
    shares = []
    for id_, answers in accepted.items():
        own = _first(rankings.get(id_, ()), top).keys()
        shares.append(fmean(len(own & map(phrase_key, answer)) for answer in answers) / top)
    return Measured([*accepted], np.array(shares), np.ones(len(shares)))


def _first(ranking: Sequence[str], top: int) -> dict[str, str]:
    found: dict[str, str] = {}
    for phrase in ranking:
        if key := phrase_key(phrase):
            found.setdefault(key, phrase)
    return dict(islice(found.items(), top))
