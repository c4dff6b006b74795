"""What holds for every method: the language check, users' stop words, and variety in the top ten."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from extraction.methods.base import Keyphrase, Method, Ranking, Reasons
from extraction.text.analysis import Analysis
from extraction.text.keys import phrase_key
from extraction.text.languages import NAMES
from extraction.text.stems import stems

VARIED = 10
# With `top`, this many more are ranked, to stand in for those that are dropped or moved.
_SPARE = 15


def apply(
    method: Method, documents: Sequence[Analysis], top: int | None = None
) -> Iterator[Ranking]:
    """The ranking of each document. One in a language that the method cannot read has a refusal."""
    words, phrases = _keys(method.stop_words), _keys(method.stop_phrases)
    reads = {language: method.reads(language) for language in {d.language for d in documents}}
    readable = [d.without(words) if words else d for d in documents if reads[d.language]]
    rankings = (
        method.rank_many(readable, top and max(top, VARIED) + _SPARE + len(phrases))
        if readable
        else iter(())
    )
    for document in documents:
        if not reads[document.language]:
            yield Ranking([], refusal=f"{method.label()} cannot read {NAMES[document.language]}")
            continue
        ranking = next(rankings)
        kept = (
            [p for p in ranking.keyphrases if phrase_key(p.text) not in phrases]
            if phrases
            else ranking.keyphrases
        )
        kept, moved = _varied(kept) if method.variety else (kept, {})
        yield Ranking(kept[:top], ranking.graph, partial(_explain, ranking, moved))


@lru_cache(maxsize=16)
def _keys(listed: str) -> frozenset[str]:
    return frozenset(filter(None, map(phrase_key, listed.split(","))))


def _varied(ranking: list[Keyphrase]) -> tuple[list[Keyphrase], dict[str, str]]:
    """Near-duplicates of better phrases move below the top ten, or go if there are no ten others."""
    kept: list[tuple[Keyphrase, frozenset[str]]] = []
    moved, like, used = list[Keyphrase](), dict[str, str](), set[str]()
    for place, phrase in enumerate(ranking):
        if len(kept) == VARIED:
            lowered = [replace(own, score=kept[-1][0].score) for own in moved]
            return [
                *(own for own, _ in kept),
                *lowered,
                *ranking[place:],
            ] if moved else ranking, like
        own = _stem_set(phrase.text)
        if not used.isdisjoint(own) and (original := _original(phrase, own, kept)):
            moved.append(phrase)
            like[phrase.text] = original.text
        else:
            kept.append((phrase, own))
            used |= own
    return [own for own, _ in kept], like


def _original(
    phrase: Keyphrase, own: frozenset[str], kept: list[tuple[Keyphrase, frozenset[str]]]
) -> Keyphrase | None:
    """A better phrase with the same stems, or in the same places; or the second that it nests with."""
    nested = 0
    for other, theirs in kept:
        if not own.isdisjoint(theirs):
            nested += own <= theirs or theirs <= own
            is_variant = own == theirs and _marks(phrase.text) == _marks(other.text)
            if is_variant or nested > 1 or _coincide(phrase, other):
                return other
    return None


def _coincide(a: Keyphrase, b: Keyphrase) -> bool:
    return len(a.spans) == len(b.spans) > 0 and all(
        start < other_end and other_start < end
        for (start, end), (other_start, other_end) in zip(a.spans, b.spans, strict=True)
    )


def _marks(text: str) -> list[str]:
    """C, C++ and C# have one stem."""
    return [mark for mark in text if mark in "+#"]


@lru_cache(maxsize=1 << 14)
def _stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def _explain(ranking: Ranking, moved: dict[str, str], phrase: Keyphrase) -> Reasons:
    if phrase.filled:
        return Reasons(
            "Not the method's own choice: it fills a lower rank",
            [("Occurrences", len(phrase.spans))],
        )
    reasons = ranking.explain(phrase)
    if phrase.text in moved:
        return reasons._replace(
            heading=f"Moved down, as too like “{moved[phrase.text]}”. {reasons.heading}"
        )
    return reasons
