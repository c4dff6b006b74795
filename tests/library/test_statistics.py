"""Metrics against trec_eval, and tests and intervals against scipy."""

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from extraction import Document, evaluate
from extraction.evaluation import statistics
from extraction.evaluation.metrics import Measured
from extraction.evaluation.summary import Column, Summary

words = st.sampled_from("oak ash elm fir yew box bay fig".split())
documents = st.tuples(
    st.dictionaries(words, st.integers(1, 9), min_size=1), st.lists(words, min_size=1, unique=True)
)
TREC = {"map": "map", "Rprec": "r_precision", "set_F": "f1@m", "ndcg_cut_3": "ndcg@3"}
TREC |= {"P_3": "precision@3", "recall_3": "recall@3"}
COLUMN = Column("c", "C", "own", "precision@1")


@given(st.lists(documents, min_size=1, max_size=4))
def test_metrics_are_those_of_trec_eval(pairs):
    gold, runs = ({str(n): own for n, own in enumerate(side)} for side in zip(*pairs, strict=True))
    ours = evaluate([Document(n, "", keyphrases=[*v], votes=v) for n, v in gold.items()], runs)
    scored = {n: {word: -float(rank) for rank, word in enumerate(own)} for n, own in runs.items()}
    theirs = pytrec_eval.RelevanceEvaluator(gold, set(TREC)).evaluate(scored)
    for name, metric in TREC.items():
        assert ours.values(metric) == pytest.approx([theirs[n][name] for n in gold]), metric


@pytest.fixture
def samples():
    random = np.random.default_rng(1)
    base = random.random(60)
    return [base, *(base + random.normal(shift, 0.2, 60) for shift in (0.03, 0.09))]


def summary(samples, **options):
    runs = [
        (f"r{n}", {"own": Measured([""] * len(v), v, np.ones(len(v)))})
        for n, v in enumerate(samples)
    ]
    return Summary([COLUMN], runs, **options)


def permuted(a, b):
    return stats.permutation_test((a - b,), np.mean, permutation_type="samples", rng=0)


@pytest.mark.parametrize(
    ("name", "reference", "within"),
    [
        ("t", stats.ttest_rel, 1e-9),
        ("wilcoxon", stats.wilcoxon, 1e-9),
        ("randomisation", permuted, 0.02),
    ],
)
def test_p_values_are_scipys_after_holms_correction(samples, name, reference, within):
    weak, strong = (reference(own, samples[0]).pvalue for own in samples[1:])
    assert strong < weak
    ours = [row.cells[0].against.p for row in summary(samples, test=name).rows[1:]]
    assert ours == pytest.approx([max(weak, 2 * strong), 2 * strong], abs=within)


def test_holms_correction_keeps_the_order():
    assert statistics.holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx(
        [0.09, 0.04, 0.09, 0.6]
    )


def test_an_interval_is_scipys_percentile_bootstrap(samples):
    theirs = stats.bootstrap((samples[0],), np.mean, method="percentile", rng=0).confidence_interval
    assert summary(samples).rows[0].cells[0].interval == pytest.approx(theirs, abs=0.01)


def test_wins_and_relative_gain_are_against_the_chosen_baseline():
    ours = summary([np.array([0.5, 0.5, 0.2, 0.3]), np.array([0.1, 0.5, 0.3, 0.1])], baseline=1)
    assert ours.contrast_table(COLUMN)[1] == [
        "r0",
        "37.5",
        "–",
        "+12.5",
        "+50.0%",
        "–",
        "2 / 1 / 1",
    ]
    assert "need at least 10 documents" in ours.method


@pytest.mark.parametrize("test", statistics.TESTS)
def test_equal_runs_do_not_differ(samples, test):
    assert summary([samples[0]] * 2, test=test).rows[1].cells[0].against.p == 1
