"""A document, analysed once for all methods."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from extraction.text.chunker import chunk
from extraction.text.keys import word_key
from extraction.text.paragraphs import split_paragraphs
from extraction.text.sentences import line_starts, split_sentences
from extraction.text.stopwords import ALSO_NOUNS, STOP_WORDS
from extraction.text.tagger import tag
from extraction.text.tokens import Tokens, tokenize

T = TypeVar("T")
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
    _shared: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def tags(self) -> list[str]:
        return self._batch.tags[self._place]

    @cached_property
    def chunks(self) -> list[str]:
        return self._batch.chunks[self._place]

    @cached_property
    def keys(self) -> list[str]:
        return list(map(word_key, self.tokens.words))

    @cached_property
    def content(self) -> list[bool]:
        """Whether a token is a word that can start or end a phrase."""
        return list(map(_is_content, self.tokens.words, self.tags))

    @cached_property
    def paragraphs(self) -> list[range]:
        return split_paragraphs(self.keys, self.sentences, set(line_starts(self.text, self.tokens)))

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several methods, or several settings of one, need only once."""
        if key not in self._shared:
            self._shared[key] = compute()
        found: T = self._shared[key]
        return found

    def span(self, tokens: range) -> Span:
        return self.tokens.starts[tokens.start], self.tokens.ends[tokens.stop - 1]


def analyse(texts: Sequence[str]) -> list[Analysis]:
    """A text's analysis does not depend on the others in the batch."""
    tokens = [tokenize(text) for text in texts]
    sentences = [split_sentences(*pair) for pair in zip(texts, tokens, strict=True)]
    batch = _Batch(
        [t.words[s.start : s.stop] for t, own in zip(tokens, sentences, strict=True) for s in own]
    )
    analyses, start = [], 0
    for text, own_tokens, own_sentences in zip(texts, tokens, sentences, strict=True):
        place = slice(start, start := start + len(own_tokens.words))
        analyses.append(Analysis(text, own_tokens, own_sentences, batch, place))
    return analyses


@lru_cache(maxsize=1 << 16)
def _is_content(word: str, tag: str) -> bool:
    if len(word) > MAX_WORD_LENGTH or word.startswith(("http:", "https:", "www.")):
        return False
    if not word[0].isalnum() or not any(map(str.isalpha, word)):
        return False
    if word.lower() in STOP_WORDS:
        # Capitals can make another word of it: WHO, US, May, New York, vitamin A.
        named = (
            word[0].isupper() and word[-1] != "."
            if tag == "NAME"
            else tag == "NOUN" and word.isupper()
        )
        return named or (tag == "NOUN" and word.lower() in ALSO_NOUNS)
    return len(word) > 1 or not word.islower()
