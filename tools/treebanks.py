"""CoNLL-2000 and MASC, in our tags and chunk labels."""

from typing import NamedTuple

from nltk.corpus import conll2000, masc_tagged

from extraction.text.chunker import CHUNK_TYPES
from extraction.text.tagger import TAG_SET, plain, true_case

TAGS = {penn: tag for tag, members in TAG_SET.items() for penn in members.split()}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]
    chunks: list[str]


def conll(split: str) -> list[Sentence]:
    return [
        Sentence(
            [_BRACKETS.get(word, word).replace("\\/", "/") for word, _, _ in rows],
            [TAGS[tag] for _, tag, _ in rows],
            [chunk if chunk[2:] in CHUNK_TYPES else "O" for _, _, chunk in rows],
        )
        for rows in conll2000.iob_sents(f"{split}.txt")
    ]


def masc() -> list[Sentence]:
    """The written part. A program tagged it, so sentences with its usual slips are left out."""
    written = [name for name in masc_tagged.fileids() if name.startswith("written/")]
    sentences = (
        Sentence([word for word, _ in rows], [TAGS[tag] for _, tag in rows], [])
        for rows in masc_tagged.tagged_sents(written)
        if rows and all(word and tag in TAGS for word, tag in rows)
    )
    return [
        sentence
        for sentence in sentences
        if not any(map(_is_slip, true_case(sentence.words), sentence.tags, strict=True))
    ]


def _is_slip(word: str, tag: str) -> bool:
    """It takes a capitalised common word for a name, and an odd mark for a noun."""
    return (tag == "NAME" and word.islower()) or (plain(word) == "--" and tag != "PUNCT")
