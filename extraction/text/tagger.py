"""Part-of-speech tags by a conditional random field (thesis 2.4.1)."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice

from extraction.tables import Keys, Tables
from extraction.text import DATA
from extraction.text.crf import Columns, Crf, neighbours
from extraction.text.keys import singular
from extraction.text.stopwords import FUNCTION_WORDS

# Our tags, each with the Penn Treebank tags that it stands for.
TAG_SET = {
    "NOUN": "NN NNS FW",
    "NAME": "NNP NNPS",
    "ADJ": "JJ JJR JJS",
    "VERB": "VB VBD VBP VBZ MD",
    "GERUND": "VBG",
    "PARTICIPLE": "VBN",
    "ADV": "RB RBR RBS RP WRB UH",
    "DET": "DT PDT PRP$ WP$",
    "PRON": "PRP EX WP WDT",
    "PREP": "IN",
    "TO": "TO",
    "CONJ": "CC",
    "NUM": "CD LS $ #",
    "POSSESSIVE": "POS",
    "PUNCT": ". , : ( ) `` '' SYM - ... \" '",
}
NOUNS = frozenset({"NOUN", "NAME"})
_AFTER_A_VERB = frozenset({"ADV", "DET", "PRON", "NAME"})

# Typographic marks and Treebank spellings, as the one form that the models see.
_PLAIN = {"“": '"', "”": '"', "``": '"', "''": '"', "‘": "'", "`": "'", "’": "'", "…": "..."}
_PLAIN |= {"[": "(", "{": "(", "]": ")", "}": ")", "£": "$", "€": "$"}
_KNOWN_MARKS = frozenset(".,;:!?()\"'$#%&")
_ENDING = re.compile("(?:ing|ed|ss|s)$")
_RUNS = re.compile(r"(.)\1+")


def tag(sentences: Sequence[Sequence[str]]) -> list[str]:
    """The tags of all the words of all the sentences, in one list."""
    labels = iter(_model().label(columns(sentences), [len(sentence) for sentence in sentences]))
    return [
        tag for words in sentences for tag in _restore_verb(words, list(islice(labels, len(words))))
    ]


@cache
def _model() -> Crf:
    return Crf(DATA / "tagger.npz", FEATURES)


def _restore_verb(words: Sequence[str], tags: list[str]) -> list[str]:
    """A full sentence needs a verb, which a chain of neighbours cannot know. If it has none, take the
    noun that can be one, agrees with the noun before it and is followed as verbs are: "Wines age well."
    """
    if words[-1] == "." and "VERB" not in tags:
        for place in range(1, len(words) - 1):
            before, own, after = tags[place - 1 : place + 2]
            if before in NOUNS and own == "NOUN" and after in _AFTER_A_VERB:
                subject, word = words[place - 1].lower(), words[place]
                agrees = (singular(subject) == subject) != (singular(word) == word)
                if agrees and "v" in word_classes(word):
                    return [*tags[:place], "VERB", *tags[place + 1 :]]
    return tags


def columns(sentences: Sequence[Sequence[str]]) -> Columns:
    words = [word for sentence in sentences for word in true_case(sentence)]
    kinds = list(map(_kind, words))
    before, after = neighbours(kinds, [len(sentence) for sentence in sentences])
    return [words, list(zip(before, kinds, after, strict=True))]


def true_case(sentence: Sequence[str]) -> list[str]:
    """Without the capitals of a sentence's start or of a headline, which would pass for names."""
    words = [*sentence, "."]
    if _is_headline(sentence):
        shouted = "".join(sentence).isupper()
        for place, word in enumerate(sentence):
            in_name = word_classes(words[place + 1].lower()).startswith("p")  # "New York"
            if (shouted or word.istitle()) and _is_common(word) and not in_name:
                words[place] = word.lower()
    else:
        place = next((place for place, word in enumerate(words) if word[0].isalnum()), 0)
        word = words[place]
        in_name = words[place + 1][0].isupper() and word.lower() not in FUNCTION_WORDS
        if word[1:] == word[1:].lower() and _is_common(word) and not in_name:
            words[place] = word.lower()
    return words[:-1]


def _is_headline(sentence: Sequence[str]) -> bool:
    for word in sentence:
        if len(word) > 4 and word.islower():
            return False
    return sum(len(word) > 2 and word[0].isupper() and _is_common(word) for word in sentence) > 2


def _is_common(word: str) -> bool:
    word = word.lower()
    return word in FUNCTION_WORDS or word_classes(word.rpartition("-")[2])[:1] not in {"", "p"}


@lru_cache(maxsize=1 << 15)
def plain(word: str) -> str:
    """A word as the models know it. Bullets, emoji and other rare marks all act like a dash."""
    word = _PLAIN.get(word) or word.replace("’", "'").lower()
    return word if word[0].isalnum() or word[0] in _KNOWN_MARKS else "--"


@cache
def _lexicon() -> tuple[Keys, Sequence[int], list[str]]:
    tables = Tables(DATA / "lexicon.tables")
    return tables.keys("words"), tables["classes"].data, tables.info["classes"]


@lru_cache(maxsize=1 << 15)
def word_classes(word: str) -> str:
    """What WordNet allows a lower-case word to be, the likeliest first: "nv" is a noun or a verb."""
    words, classes, names = _lexicon()
    row = words.find(word)
    return "" if row is None else names[classes[row]]


@lru_cache(maxsize=1 << 15)
def _kind(written: str) -> str:
    """A rough class for pairing with the neighbours': function words stand for themselves."""
    word = plain(written)
    if written[0].isupper() and written != "I":
        return "Name"
    if word[0].isdigit():
        return "0"
    if word in FUNCTION_WORDS or not word[0].isalpha():
        return word
    ending = found[0] if (found := _ENDING.search(word, len(word) - 3)) else ""
    classes = word_classes(word.rpartition("-")[2])
    return f"{classes[:1]}{'v' * ('v' in classes[1:])}+{ending}"


def _word_features(written: str) -> list[str]:
    word = plain(written)
    shape = "x" if written.isalpha() and written.islower() else _shape(written)
    classes = word_classes(word) or "-" + word_classes(word.rpartition("-")[2])
    if len(written) > 1 and written.isupper():
        word = "ACRONYM"  # WHO and US are not who and us
    return [
        f"word {word}",
        f"shape {shape}",
        f"classes {classes}",
        f"kind {_kind(written)}",
        f"end2 {word[-2:]}",
        f"own-shape-classes {shape[:3]} {classes}",
        f"own-classes-end {classes} {word[-1] if word[-1] == 's' else word[-2:]}",
        f"own-end3 {word[-3:]}",
        f"own-end4 {word[-4:]}",
        f"own-start2 {word[:2]}",
    ]


def _shape(written: str) -> str:
    letters = (
        "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c
        for c in written[:12]
    )
    return _RUNS.sub(r"\1", "".join(letters)) if written[0].isalnum() else "."


def _context_features(context: tuple[str, str, str]) -> list[str]:
    before, kind, after = context
    return [
        f"before {before} {kind}",
        f"own-after {kind} {after}",
        f"own-around {before} {kind} {after}",
        f"own-between {before} {after}",
    ]


FEATURES = (_word_features, _context_features)
