"""Which language a text is in, by its commonest words."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from extraction.errors import ParameterError
from extraction.text import DATA
from extraction.text.stopwords import FUNCTION_WORDS
from extraction.text.tagger import word_classes

ENGLISH, UNKNOWN = "en", "und"
_NAMED = """
    en English es Spanish fr French de German pt Portuguese it Italian nl Dutch ca Catalan ro Romanian
    da Danish nb Norwegian sv Swedish is Icelandic fi Finnish hu Hungarian tr Turkish pl Polish cs Czech
    sk Slovak sl Slovene sh Serbo-Croatian lt Lithuanian lv Latvian ru Russian uk Ukrainian bg Bulgarian
    mk Macedonian el Greek id Indonesian fil Filipino ar Arabic fa Persian ur Urdu he Hebrew hi Hindi
    bn Bengali ta Tamil vi Vietnamese ko Korean
""".split()
# Those that we have word lists for.
LANGUAGES = dict(zip(_NAMED[::2], _NAMED[1::2], strict=True))
_UNSPACED = {"ja": r"[\p{Hiragana}\p{Katakana}]", "zh": r"\p{Han}", "th": r"\p{Thai}"}
NAMES = LANGUAGES | {
    "ja": "Japanese",
    "zh": "Chinese",
    "th": "Thai",
    UNKNOWN: "an unknown language",
}

_PLAINLY_ENGLISH = frozenset("the of and with that is are from this by for".split())
_SAMPLED = 400
# English uses these, and their words are common in the Romance languages.
_LATIN_TAGS = regex.compile(
    r"\b(?:de (?:novo|facto|jure)|per (?:se|capita)|in (?:vitro|vivo|situ|silico)"
    r"|a (?:priori|posteriori)|et al|ad hoc)\b"
)


def detect(words: Sequence[str]) -> str:
    """A text that is too short or too technical to tell is taken for English."""
    sample = words[:: len(words) // _SAMPLED + 1]
    if sum(map(_PLAINLY_ENGLISH.__contains__, sample)) > 0.08 * len(sample) + 1:
        return ENGLISH
    letters = "".join(filter(str.isalpha, "".join(sample)))
    foreign_script = (
        not letters.isascii()
        and len(regex.findall(r"\p{Latin}|\p{Math}", letters)) < len(letters) / 2
    )
    if foreign_script and (unspaced := _unspaced(letters)):
        return unspaced
    # A capital within a sentence marks a name, such as "La Paz", which says nothing of the text.
    counted = [
        w.lower()
        for before, w in zip([".", *sample], sample, strict=False)
        if before in ".!?" or not w.istitle()
    ]
    counted = _LATIN_TAGS.sub("", " ".join(counted)).split()
    scores, markers = Counter[str](), defaultdict(set)
    for word in counted:
        for language, weight in _markers().get(word, ()):
            scores[language] += weight  # type: ignore[assignment]
            markers[language].add(word)
    best = max(scores, key=scores.__getitem__, default=ENGLISH)
    own = markers[best] - markers[ENGLISH]
    # English borrows words, so a few prove little.
    enough = 3 if markers[ENGLISH] else 2
    if len(own) >= enough and scores[best] > 1.5 * scores[ENGLISH] + len(counted) / 4:
        return best
    plain = [word for word in counted if word.isalpha()]
    return UNKNOWN if foreign_script or (len(plain) > 30 and _unlike_english(plain)) else ENGLISH


def language_code(name: object) -> str | None:
    """For a code such as "fr" or "pt-BR", or a name in English."""
    given = str(name).strip().lower()
    by_name = {own.lower(): code for code, own in NAMES.items()}
    return by_name.get(given) or next(
        (c for c in NAMES if c == regex.split("[-_]", given)[0]), None
    )


def get_language(name: str) -> str:
    if not (code := language_code(name)):
        raise ParameterError(f'Unknown language "{name}". Choose from: {", ".join(LANGUAGES)}.')
    return code


@cache
def word_lists() -> dict[str, Any]:
    """By language: its "common" words, the commonest first, and its "stop" words."""
    lists: dict[str, Any] = json.loads((DATA / "languages.json").read_bytes())
    return lists


@cache
def _markers() -> dict[str, list[tuple[str, float]]]:
    found = defaultdict(list)
    for language, lists in word_lists().items():
        common = lists["common"].split()
        for rank, word in enumerate(common, 1):
            if len(word) > 1 or word in "aeiouyàé" or not word.isascii():
                found[word].append((language, 2 + math.log(len(common) / rank)))
    return dict(found)


def _unspaced(letters: str) -> str | None:
    return next(
        (c for c, own in _UNSPACED.items() if len(regex.findall(own, letters)) > len(letters) / 10),
        None,
    )


def _unlike_english(words: Sequence[str]) -> bool:

    return (
        sum(word in FUNCTION_WORDS or bool(word_classes(word)) for word in words) < len(words) / 3
    )
