"""Sentences, as ranges of token numbers."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import regex

from extraction.text.tokens import Tokens

# Text with no full stops is cut here, which bounds the work on any one sentence.
MAX_TOKENS = 150
# The lengths of lines that a program wrapped. A shorter or longer one was ended by its writer.
WRAPPED_LINE = range(45, 101)

_END = regex.compile(
    r"""(?:[.!?…]["'”’)\]]*+\s++(?!\p{Ll})|[.!?](?=\p{Lu}\p{Ll})|\s(?=[•▪‣◦])|[。！？])"""
)
_LINE_BREAK = regex.compile(r"(?:\r\n?|[\n\f\u2028\u2029])\s*")


def split_sentences(text: str, tokens: Tokens) -> list[range]:
    cuts = {0, len(tokens.words), *line_starts(text, tokens)}
    for end in _END.finditer(text):
        # A full stop that is not a token of its own belongs to an abbreviation.
        stop = bisect_left(tokens.ends, end.start() + 1)
        if end[0].isspace() or not tokens.words[stop][0].isalnum():
            cuts.add(bisect_left(tokens.starts, end.end()))
    return [
        range(start, min(start + MAX_TOKENS, stop))
        for first, stop in pairwise(sorted(cuts))
        for start in range(first, stop, MAX_TOKENS)
    ]


def line_starts(text: str, tokens: Tokens) -> Iterator[int]:
    """The tokens that follow a line break which the writer meant: headings and paragraphs."""
    line_start = 0
    for gap in _LINE_BREAK.finditer(text):
        blank_line = len((gap[0] + ".").splitlines()) > 2
        ended_by_writer = gap.start() - line_start not in WRAPPED_LINE or line_start == 0
        if blank_line or (ended_by_writer and not text[gap.end() : gap.end() + 1].islower()):
            yield bisect_left(tokens.starts, gap.end())
        line_start = gap.end()
