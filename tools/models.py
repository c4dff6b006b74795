"""Trains the tagger and the chunker. Settings were chosen on the last tenth of CoNLL's training set."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from nltk.chunk import ChunkScore, conlltags2tree

from extraction.text import DATA, chunker, tagger
from tools import training, treebanks
from tools.treebanks import Sentence


def train_tagger(sentences: Sequence[Sentence], path: Path, iterations: int = 150) -> None:
    words = [sentence.words for sentence in sentences]
    described = training.attributes(tagger.columns(words), [*map(len, words)], tagger.FEATURES)
    tags = [sentence.tags for sentence in sentences]
    training.train(described, tags, path, c1=0.2, c2=1.5, max_iterations=iterations)


def train_chunker(sentences: Sequence[Sentence], path: Path) -> None:
    words = [word for sentence in sentences for word in sentence.words]
    tags = [tag for sentence in sentences for tag in sentence.tags]
    lengths = [len(sentence.words) for sentence in sentences]
    described = training.attributes(
        chunker.columns(words, tags, lengths), lengths, chunker.FEATURES
    )
    chunks = [sentence.chunks for sentence in sentences]
    training.train(described, chunks, path, c1=0.2, c2=1.0, max_iterations=200)


def build() -> None:
    conll = treebanks.conll("train")
    with TemporaryDirectory() as folder:
        trained = Path(folder, "model.crfsuite")
        train_tagger(conll + treebanks.masc(), trained)
        training.export(trained, DATA / "tagger.npz")
        train_chunker(conll, trained)
        training.export(trained, DATA / "chunker.npz")


def score(sentences: Sequence[Sentence]) -> tuple[float, float]:
    """The packaged tagger's accuracy, and the chunker's noun-phrase F1 over that tagger's tags."""
    words, true_tags, true_chunks = ([*chain(*column)] for column in zip(*sentences, strict=True))
    tags = tagger.tag([sentence.words for sentence in sentences])
    chunks = chunker.chunk(words, tags, [len(sentence.words) for sentence in sentences])
    noun_phrases = ChunkScore(chunk_label="NP")
    noun_phrases.score(
        *(conlltags2tree(zip(words, words, c, strict=True)) for c in (true_chunks, chunks))
    )
    right = sum(guess == truth for guess, truth in zip(tags, true_tags, strict=True))
    return right / len(tags), noun_phrases.f_measure()
