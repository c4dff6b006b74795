import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.keys import phrase_key
from extraction.text.locate import locate


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Heat  Pumps", "heat\r\npump"),
        ("heat-pump", "heat\u00a0pump"),
        ("café", "cafe\u0301"),
        ("Ada’s engine", "Ada's engine"),
        ("ﬁbre", "FIBRE"),
        ("Straße", "STRASSE"),
        ("cities", "city"),
        ("mice", "mouse"),
        ("analyses", "analysis"),
        ("movies", "movie"),
        ("“tides”", "tide"),
    ],
)
def test_spellings_of_one_phrase_share_a_key(one, other):
    assert phrase_key(one) == phrase_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("universe", "university"),
        ("news", "new"),
        ("C++", "C#"),
        ("C++", "C"),
        ("physics", "physic"),
        ("résumé", "resume"),
    ],
)
def test_different_phrases_keep_different_keys(one, other):
    assert phrase_key(one) != phrase_key(other)


@given(st.text())
def test_a_key_ignores_unicode_form_and_outer_space(text):
    assert phrase_key(f" {unicodedata.normalize('NFD', text)}\n") == phrase_key(text)


def found(text, phrase):
    return [text[start:end] for start, end in locate(text, [phrase])[phrase]]


def test_a_phrase_is_found_as_whole_words_in_any_spelling():
    assert found("Art at the party; the Arts.", "art") == ["Art", "Arts"]
    assert found("A heat\r\npump, and heat-pumps", "heat pump") == ["heat\r\npump", "heat-pumps"]


def test_a_phrase_is_not_found_across_a_sentence_or_paragraph():
    assert found("We lost heat. Pumps failed in the heat\n\nPumps again", "heat pump") == []
