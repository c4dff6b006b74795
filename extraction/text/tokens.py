"""Tokens, cut as in the Penn Treebank, with their offsets in code points."""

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
    rf"""
      [a-z]++(?=[ ,;])                          # most tokens, before the costlier rules
    | (?:https?://|www\.)[^\s<>"]*[\w/]
    | (?:\p{{L}}\.){{2,}}(?!\p{{L}})            # U.S., e.g.
    | (?:{_ABBREVIATIONS})\.(?!\p{{L}})
    | \p{{Lu}}\.(?=[ ](?!(?:{_OPENERS})\b)\p{{Lu}})
    | {_CLITIC}
    | \p{{L}}{{1,9}}(?=n['’]t\b)                # the "do" of "don't"
    | {_PART}
      (?:(?: [-‐‑&/_@]
           | (?!{_CLITIC})['’]                  # O'Neill
           | \.(?=[\p{{Ll}}\p{{N}}])            # 3.5, Amazon.com
           | (?<=\d)[,:](?=\d)
         ){_PART})*
      (?:(?<=\p{{L}})(?:\+\+|\#)(?!\w))?        # C++, C#
    | \.{{2,}} | -{{2,}} | `` | '' | \X(?<=\S)
    """,
    regex.VERBOSE,
)


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]


def tokenize(text: str) -> Tokens:
    spans = [match.span() for match in _TOKEN.finditer(text)]
    return Tokens(
        [text[start:end] for start, end in spans],
        [start for start, _ in spans],
        [end for _, end in spans],
    )
