"""Tokens, cut as in the Penn Treebank, with their offsets in code points."""

from itertools import accumulate, chain
from typing import NamedTuple

import regex

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Rev|Col|Capt|Lt|Sgt|Inc|Corp|Co|Ltd|Bros"
    "|Jan|Feb|Aug|Sept|Oct|Nov|Dec|Fig|Eq|Vol|vs|cf|pp"
)
# "F." in "Stephen F. Austin" is an initial; "D." in "vitamin D. The" ends a sentence.
_OPENERS = "The|This|These|That|There|It|Its|In|We|He|She|They|An?|As|For|But|And|If|However"
_CLITIC = r"(?i:['’](?:s|re|ve|ll|d|m)|n['’]t)(?![\p{L}\p{N}])"
_PART = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*"
_TOKEN = regex.compile(
    rf"""\G (\s*+) (
      [a-z]++(?=[ ,;])                          # most tokens, before the costlier rules
    | (?:https?://|www\.)[^\s<>"]*[\w/]
    | (?:\p{{L}}\.){{2,8}}(?!\p{{L}})          # U.S., e.g.
    | (?:{_ABBREVIATIONS})\.(?!\p{{L}})
    | \p{{Lu}}\.(?=[ ](?!(?:{_OPENERS})\b)\p{{Lu}})
    | {_CLITIC}
    | \p{{L}}{{1,9}}(?=n['’]t\b)                # the "do" of "don't"
    | {_PART}
      (?:(?: [-‐‑&/_@]
           | (?!{_CLITIC})['’]                  # O'Neill
           | \.(?=[\p{{Ll}}\p{{N}}])            # 3.5, Amazon.com
           | (?<=\d)[,:](?=\d)
         ){_PART}){{0,50}}
      (?:(?<=\p{{L}})(?:\+\+|\#)(?!\w))?        # C++, C#
    | \.{{2,}} | -{{2,}} | `` | '' | \X
    )""",
    regex.VERBOSE,
)
ELISION = regex.compile(
    r"(?i)(?:[ldjmnstc]|\w*qu|(?:de|a|ne|da|su)ll|un)['’](?=[aeiouhyéèêàâîôœ]\p{L}*)"
)


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]


def tokenize(text: str) -> Tokens:
    # Offsets are sums of lengths, which costs far less than a match object for each token.
    pieces = list(chain.from_iterable(_TOKEN.findall(text)))
    offsets = list(accumulate(map(len, pieces)))
    return Tokens(pieces[1::2], offsets[::2], offsets[1::2])


def without_elisions(tokens: Tokens) -> Tokens:
    """In French and Italian, "l'avion" is two words."""
    split = Tokens([], [], [])
    for word, start, end in zip(*tokens, strict=True):
        cut = start + (found.end() if (found := ELISION.match(word)) else 0)
        for low, high in ((start, cut), (cut, end)) if cut > start else ((start, end),):
            split.words.append(word[low - start : high - start])
            split.starts.append(low)
            split.ends.append(high)
    return split
