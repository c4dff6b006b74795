"""A document, analysed once for all methods."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import Any

from extraction.text.chunker import chunk
from extraction.text.grammars import CONTENT_TAGS, tag_by_rules
from extraction.text.keys import word_key
from extraction.text.languages import ENGLISH, detect
from extraction.text.paragraphs import split_paragraphs
from extraction.text.sentences import line_starts, split_sentences
from extraction.text.stopwords import ALSO_NOUNS, STOP_WORDS
from extraction.text.tagger import tag
from extraction.text.tokens import Tokens, tokenize, without_elisions

Span = tuple[int, int]

# Anything longer is a path, a formula or data.
MAX_WORD_LENGTH = 60


class _Batch:
    """Texts are tagged together, which is much faster, and chunked only if a method asks."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self._sentences = sentences
        self.tags = tag(sentences)

    @cached_property
    def chunks(self) -> list[str]:
        words = [word for sentence in self._sentences for word in sentence]
        return chunk(words, self.tags, [len(sentence) for sentence in self._sentences])


@dataclass
class Analysis:
    """Each list has one entry a token. Sentences and paragraphs are ranges of token numbers."""

    text: str
    tokens: Tokens
    sentences: list[range]
    _batch: _Batch
    _place: slice
    language: str = ENGLISH
    barred: Sequence[int] = ()  # tokens that are the user's stop words
    _shared: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def tags(self) -> list[str]:
        if self.language == ENGLISH:
            return self._batch.tags[self._place]
        words = self.tokens.words
        return [
            tag
            for own in self.sentences
            for tag in tag_by_rules(words[own.start : own.stop], self.language)
        ]

    @cached_property
    def chunks(self) -> list[str]:
        return self._batch.chunks[self._place]

    @cached_property
    def keys(self) -> list[str]:
        return list(map(word_key, self.tokens.words))

    @cached_property
    def content(self) -> list[bool]:
        """Whether a token is a word that can start or end a phrase."""
        content = list(map(_is_english_content, self.tokens.words, self.tags, strict=True))
        for token in self.barred:
            content[token] = False
        return content

    @cached_property
    def paragraphs(self) -> list[range]:
        return split_paragraphs(self.keys, self.sentences, set(line_starts(self.text, self.tokens)))

    def shared[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several methods, or several settings of one, need only once."""
        if key not in self._shared:
            self._shared[key] = compute()
        found: T = self._shared[key]
        return found

    def forget(self) -> None:
        """Free what the methods have shared."""
        self._shared.clear()

    def without(self, stop_keys: frozenset[str]) -> Analysis:
        """The same text, in which no phrase can hold these words or runs of words."""

        def bar() -> Analysis:
            longest, keys = max(key.count(" ") for key in stop_keys) + 1, self.keys
            runs = (
                range(start, start + n)
                for n in range(1, longest + 1)
                for start in range(len(keys) - n + 1)
            )
            barred = {
                token
                for run in runs
                if " ".join(keys[run.start : run.stop]) in stop_keys
                for token in run
            }
            return replace(self, barred=sorted(barred), _shared={})

        return self.shared(stop_keys, bar)

    def span(self, tokens: range) -> Span:
        return self.tokens.starts[tokens.start], self.tokens.ends[tokens.stop - 1]


def analyse(texts: Sequence[str], languages: Sequence[str | None] = ()) -> list[Analysis]:
    """A text's analysis does not depend on the others in the batch. A language not given is recognised."""
    read = [_read(text, language) for text, language in zip_longest(texts, languages)]
    english = ((tokens.words, own) for tokens, own, language in read if language == ENGLISH)
    batch = _Batch([words[s.start : s.stop] for words, own in english for s in own])
    analyses, start = [], 0
    for text, (tokens, sentences, language) in zip(texts, read, strict=True):
        place = slice(start, start := start + len(tokens.words) * (language == ENGLISH))
        analyses.append(Analysis(text, tokens, sentences, batch, place, language))
    return analyses


def sentences_of(text: str) -> tuple[Tokens, list[range]]:
    return _read(text, None)[:2]


def _read(text: str, language: str | None) -> tuple[Tokens, list[range], str]:
    tokens = tokenize(text)
    if (language := language or detect(tokens.words)) != ENGLISH:
        tokens = without_elisions(tokens)
    return tokens, split_sentences(text, tokens), language


def is_content(word: str, tag: str, language: str) -> bool:
    if language == ENGLISH:
        return _is_english_content(word, tag)
    return tag in CONTENT_TAGS and _is_word(word)


@lru_cache(maxsize=1 << 15)
def _is_english_content(word: str, tag: str) -> bool:
    if not _is_word(word):
        return False
    if word.lower() in STOP_WORDS:
        # Capitals can make another word of it: WHO, US, May, New York, vitamin A.
        named = (
            word[0].isupper() and word[-1] != "."
            if tag == "NAME"
            else tag == "NOUN" and word.isupper()
        )
        return named or (tag == "NOUN" and word.lower() in ALSO_NOUNS)
    return True


def _is_word(word: str) -> bool:
    if len(word) > MAX_WORD_LENGTH or word.startswith(("http:", "https:", "www.")):
        return False
    return (
        word[0].isalnum() and any(map(str.isalpha, word)) and (len(word) > 1 or not word.islower())
    )
