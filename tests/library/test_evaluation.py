import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction import Document, evaluate
from extraction.errors import InputError, ParameterError
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.tables import as_latex
from extraction.evaluation.verdicts import judge
from extraction.spreadsheets import as_csv

GOLD = ["heat pump", "Defrost cycles", "compressor", "cold-climate housing"]
DOCUMENT = Document("a", "A heat pump has a compressor and defrost cycles.", keyphrases=GOLD)
RANKING = ["Heat-pump", "heat pump", "defrost cycle", "scroll compressor", "cold", "compressors"]


@pytest.mark.parametrize(
    ("protocol", "at_5", "r_precision"),
    # The second phrase repeats the first, so "compressors" is the fifth.
    [
        ("exact", 1 / 5, 1 / 4),
        ("approximate", 3 / 5, 3 / 4),
        ("stemmed", 3 / 5, 2 / 4),
        ("word", 4 / 5, None),
    ],
)
def test_each_protocol_on_one_ranking(protocol, at_5, r_precision):
    metrics = evaluate([DOCUMENT], {"a": RANKING}, protocol).metrics
    assert (metrics["precision@5"], metrics.get("r_precision")) == (at_5, r_precision)
    assert metrics["precision@10"] == at_5 / 2


def test_recall_and_f1():
    metrics = evaluate([DOCUMENT], {"a": RANKING}).metrics
    assert metrics["recall@5"] == 3 / 4
    assert metrics["f1@5"] == pytest.approx(2 * 0.6 * 0.75 / (0.6 + 0.75))


def test_absent_gold_counts_unless_it_is_dropped():
    assert evaluate([DOCUMENT], {"a": RANKING}, present_only=True).metrics["recall@5"] == 1


def test_exact_matches_are_assigned_before_approximate_ones():
    document = Document("a", "", keyphrases=["heat pump", "fan"])
    metrics = evaluate([document], {"a": ["heat pump fan", "heat pump"]}, "approximate").metrics
    assert metrics["r_precision"] == 1


def test_a_missing_document_scores_zero_in_micro_and_macro_averages():
    documents = [
        Document("a", "", keyphrases=["x"]),
        Document("b", "", keyphrases=["x", "y", "z"]),
        Document("c", ""),
    ]
    micro, macro = (
        evaluate(documents, {"a": ["x"], "d": []}, name) for name in ("exact", "stemmed")
    )
    assert (micro.metrics["r_precision"], macro.metrics["r_precision"]) == (1 / 4, 1 / 2)
    assert (macro.missing, macro.unknown, macro.without_gold) == (["b"], ["d"], ["c"])


def test_a_run_that_shares_no_id_and_an_unknown_protocol_are_refused():
    with pytest.raises(InputError, match=r'shares no id .* gold has "a"; the run has "a.txt"'):
        evaluate([DOCUMENT], {"a.txt": RANKING})
    with pytest.raises(ParameterError, match="Unknown protocol"):
        evaluate([DOCUMENT], {"a": RANKING}, "fuzzy")


phrase_lists = st.lists(st.sampled_from([*GOLD, *RANKING, "pump", "fan"]), min_size=1)


@given(phrase_lists, phrase_lists, st.sampled_from(list(PROTOCOLS)))
def test_scores_are_shares_that_repetition_cannot_raise(gold, ranking, protocol):
    gold = dict.fromkeys(gold, ())
    documents = [Document("a", "", keyphrases=[*gold])]
    metrics = evaluate(documents, {"a": ranking}, protocol).metrics
    assert all(0 <= value <= 1 for value in metrics.values())
    doubled = [phrase for phrase in ranking for _ in range(2)]
    assert evaluate(documents, {"a": doubled}, protocol).metrics == metrics
    hits = [v for v in judge(ranking, gold, PROTOCOLS[protocol], 5) if v.outcome == "hit"]
    assert len(hits) / 5 == metrics["precision@5"]


def test_hit_near_miss_and_miss():
    assert judge(
        ["heat pumps", "scroll compressor", "fan"], dict.fromkeys(GOLD, ()), PROTOCOLS["stemmed"], 3
    ) == [
        ("heat pumps", "hit", "heat pump"),
        ("scroll compressor", "near", "compressor"),
        ("fan", "miss", None),
    ]


def test_text_stays_text_in_spreadsheets_and_latex():
    assert next(csv.reader(io.StringIO(as_csv([["=SUM(A1)", "@a", "a,b", -1]])))) == [
        "'=SUM(A1)",
        "'@a",
        "a,b",
        "-1",
    ]
    assert r"R\&D 5\% \{a\}\_1 \textbackslash{}x" in as_latex([["Run"], [r"R&D 5% {a}_1 \x"]], "")
