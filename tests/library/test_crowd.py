"""Agreement, voting and the signs of careless work."""

import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance

import extraction
from extraction.errors import ParameterError
from extraction.evaluation.agreement import Agreement
from extraction.evaluation.quality import answer_flags, credit
from extraction.evaluation.voting import Ballot, Rule
from tests.archives import write_files
from tests.texts import SAMPLE_TEXTS

answer_sets = st.frozensets(st.sampled_from("abcdef"), min_size=1)
crowds = st.dictionaries(
    st.integers(0, 5), st.dictionaries(st.integers(0, 4), answer_sets, min_size=2), min_size=2
)


@given(crowds)
def test_alpha_agrees_with_nltk(answers):
    rows = [(who, document, own) for document, each in answers.items() for who, own in each.items()]
    assume(len({own for _, _, own in rows}) > 1)
    expected = AnnotationTask(rows, masi_distance).alpha()
    assert Agreement(answers).overall().alpha == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("phrases", ["ab", ""])
def test_the_same_answers_agree_fully_even_when_empty(phrases):
    answers = {1: {"x": frozenset(phrases), "y": frozenset(phrases[::-1])}}
    assert Agreement(answers).overall() == (1, 1, 2)


def test_dice_by_person_and_document_leaves_out_lone_answers():
    agreement = Agreement(
        {
            1: {"x": frozenset("ab"), "y": frozenset("bc"), "z": frozenset()},
            2: {"x": frozenset("a")},
        }
    )
    assert {who: own.dice for who, own in agreement.by_person().items()} == {
        "x": 0.25,
        "y": 0.25,
        "z": 0,
    }
    assert {key: own.dice for key, own in agreement.by_document().items()} == {
        1: pytest.approx(1 / 6)
    }


ANSWERS = {1: ["banks", "Bank", "oil"], 2: ["bank", "oil"], 3: ["bank", "gas"], 4: []}


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        (Rule("union"), "bank oil gas"),
        (Rule("votes", 3), "bank"),
        (Rule("votes", 4), ""),
        (Rule("share", 50), "bank oil"),
        (Rule("share", 51), "bank"),
        (Rule("levels", 2), "bank oil"),
        (Rule("weighted", 40), "bank gas"),
    ],
)
def test_rules(rule, kept):
    ballot = Ballot.of_answers(ANSWERS, {1: 0.1, 2: 0.1, 3: 1, 4: 1})
    assert [option.text for option in rule.keep(ballot)] == kept.split()


def test_a_share_of_bare_counts_is_refused():
    with pytest.raises(ParameterError, match="only vote counts"):
        Rule("share", 50).keep(Ballot.of_counts({"oil": 3}))


@pytest.mark.parametrize(
    ("phrases", "flags"),
    [
        (SAMPLE_TEXTS[0].split()[:2] + SAMPLE_TEXTS[0].split()[3:5], ["first-words"]),
        (["those", "whether", "refrigerant"], ["stop-words"]),
        ([SAMPLE_TEXTS[0][-120:]], ["sentences"]),
        (["heat pumps", "refrigerant", "WHO", "IT"], []),
        ([], []),
    ],
)
def test_flags(phrases, flags):
    assert answer_flags(SAMPLE_TEXTS[0], phrases) == flags


def test_a_near_phrase_earns_partial_credit_once():
    assert credit(["Heat pumps"], ["heat pump"], 10) == 1
    assert credit(["pump"], ["heat pump"], 10) == pytest.approx(2 / 3)
    assert credit(["pump", "heat"], ["heat pump"], 10) == pytest.approx(4 / 9)


def test_indexers_folders_are_read_under_any_name(tmp_path):
    files = {
        "documents/7.txt": "Oil prices fall.",
        "taggers/north/7.key": "12: Oil price\r\n\r\n40: Market\r\n",
        "taggers/south/7.key": "oil prices\n",
    }
    [document] = extraction.read_corpus(write_files(tmp_path, files))
    assert document.answers() == {"north": ["Oil price", "Market"], "south": ["oil prices"]}


def test_a_span_outside_the_text_is_refused_by_name(tmp_path):
    record = {
        "text": "Oil",
        "annotations": [{"annotator": "a", "keyphrases": [{"text": "Oil", "spans": [[0, 9]]}]}],
    }
    with pytest.raises(extraction.KpwebError, match="outside the text"):
        extraction.read_corpus(write_files(tmp_path, {"a.jsonl": json.dumps(record)}))
