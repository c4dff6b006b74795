from itertools import chain

import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text import tagger
from extraction.text.analysis import analyse
from extraction.text.candidates import select
from extraction.text.crf import Crf
from extraction.text.paragraphs import LONGEST
from extraction.text.tokens import tokenize
from tests.texts import SAMPLE_TEXTS, odd_texts
from tools import training


def parts(text, kind):
    document = analyse([text])[0]
    return [text[slice(*document.span(tokens))] for tokens in getattr(document, kind)]


@given(odd_texts | st.text())
def test_tokens_cover_the_text_at_their_offsets(text):
    words, starts, ends = tokenize(text)
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == words
    assert "".join("".join(words).split()) == "".join(text.split())


@given(odd_texts)
def test_sentences_and_paragraphs_each_hold_every_token_once(text):
    document = analyse([text])[0]
    everything = list(range(len(document.tokens.words)))
    assert list(chain(*document.sentences)) == list(chain(*document.paragraphs)) == everything
    assert len(document.tags) == len(document.chunks) == len(everything)


def test_tokens_are_cut_as_in_the_treebank():
    words = tokenize("Dr. O'Neill's U.S. lab didn't pay $1,200.50--yet.").words
    assert " ".join(words) == "Dr. O'Neill 's U.S. lab did n't pay $ 1,200.50 -- yet ."


def test_abbreviations_and_initials_end_no_sentence():
    sentences = ["Mr. John F. Smith lacks vitamin D.", "The U.S. doctor agrees!", "Why?"]
    assert parts(" ".join(sentences), "sentences") == sentences


def test_a_wrapped_line_ends_no_sentence_but_a_heading_does():
    body = "The ferry that left the northern harbour early on Monday reached\nOslo at noon."
    assert parts(f"Ferries\n{body}", "sentences") == ["Ferries", body]


def test_text_with_no_paragraphs_is_cut_where_the_topic_changes():
    bees = "Bees carry pollen from each flower to the hive in spring. " * 15
    ships = "Ships unload cargo at the harbour under tall cranes daily. " * 15
    assert len(tokenize(bees + ships).words) > LONGEST
    assert parts(bees + ships, "paragraphs") == [bees.strip(), ships.strip()]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("The old pump leaks badly.", "DET ADJ NOUN VERB ADV PUNCT"),
        ("Cheeses age slowly.", "NOUN VERB ADV PUNCT"),
        ("Unesco funds Venice.", "NAME VERB NAME PUNCT"),
    ],
)
def test_tags(text, tags):
    assert analyse([text])[0].tags == tags.split()


def test_candidates_lose_their_determiners_and_keep_adjectives_only_as_chunks():
    document = analyse(["The linear constraints of a system are strict."])[0]
    nouns = ["linear constraints", "system"]
    assert [c.text for c in select(document, "chunks")] == [*nouns, "strict"]
    assert [c.text for c in select(document, "adjective-noun")] == nouns


def test_batched_decoding_gives_the_labels_of_crfsuite(tmp_path):
    sentences = [
        d.tokens.words[s.start : s.stop] for d in analyse(SAMPLE_TEXTS) for s in d.sentences
    ]
    taught, unseen = sentences[:40], sentences[40:]

    def described(some):
        return training.attributes(tagger.columns(some), [*map(len, some)], tagger.FEATURES)

    labels = [tagger.tag([sentence]) for sentence in taught]
    training.train(described(taught), labels, tmp_path / "model", c2=1.0, max_iterations=20)
    training.export(tmp_path / "model", tmp_path / "model.npz")
    reference = pycrfsuite.Tagger()
    reference.open(str(tmp_path / "model"))

    ours = Crf(tmp_path / "model.npz", tagger.FEATURES).label(
        tagger.columns(unseen), [*map(len, unseen)]
    )
    assert len(ours) > 1000
    assert ours == [label for sentence in described(unseen) for label in reference.tag(sentence)]
