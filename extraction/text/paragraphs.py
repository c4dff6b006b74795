"""Paragraphs: the writer's own, and cuts at shifts of topic in text that has none.

The cuts follow the idea of TextTiling (Hearst 1997): a topic shifts where neighbouring sentences
share the fewest words.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extraction.text.stopwords import STOP_WORDS

# In tokens. A block longer than LONGEST is cut into pieces of SHORTEST to LONGEST.
SHORTEST, LONGEST = 100, 300


def split_paragraphs(
    keys: Sequence[str], sentences: Sequence[range], breaks: set[int]
) -> list[range]:
    """`keys` has one entry a token; `breaks` are the tokens that start a block of the writer's."""
    firsts = [i for i, sentence in enumerate(sentences) if i == 0 or sentence.start in breaks]
    return [
        paragraph
        for first, stop in pairwise([*firsts, len(sentences)])
        for paragraph in _segment(keys, sentences[first:stop])
    ]


def _segment(keys: Sequence[str], block: Sequence[range]) -> Iterator[range]:
    def topic(sentences: Sequence[range]) -> set[str]:
        words = keys[sentences[0].start : sentences[-1].stop]
        return {word for word in words if word[:1].isalpha()} - STOP_WORDS

    def cohesion(gap: int) -> float:
        before, after = topic(block[max(gap - 2, 0) : gap]), topic(block[gap : gap + 2])
        return len(before & after) / (len(before | after) or 1)

    first, end = 0, block[-1].stop
    while end - (start := block[first].start) > LONGEST:
        near = range(first + 1, min(first + LONGEST + 1, len(block)))
        gaps = [gap for gap in near if block[gap].start - start <= LONGEST]
        roomy = [g for g in gaps if min(block[g].start - start, end - block[g].start) >= SHORTEST]
        first = min(roomy, key=cohesion, default=gaps[-1])
        yield range(start, block[first].start)
    yield range(block[first].start, end)
