"""The readers and the evaluator against published counts and scores, and the methods against the papers."""

from collections import Counter

import pytest

import extraction
from extraction.corpus.files import file_at
from extraction.corpus.runs import read_run
from extraction.knowledge.wikipedia.build import build_index


def split_test(documents):
    return [document for document in documents if document.split == "test"]


def gold_by_split(documents):
    return Counter(document.split for document in documents for _ in document.keyphrases)


def precisions(documents, run, protocol):
    metrics = extraction.evaluate(documents, run, protocol).metrics
    return [100 * metrics[f"precision@{k}"] for k in (1, 5, 10, 15)]


def r_precisions(documents, run):
    return [
        extraction.evaluate(documents, run, p).metrics["r_precision"]
        for p in ("exact", "approximate")
    ]


def run_of(documents, method):
    rankings = extraction.extract_many([document.text for document in documents], method, None)
    return {document.id: ranking for document, ranking in zip(documents, rankings, strict=True)}


def test_corpora_are_read_whole(data, inspec, kpcrowd):
    assert (len(inspec), len(kpcrowd)) == (2000, 500)
    assert gold_by_split(inspec) == {"train": 9788, "validation": 4575, "test": 4913}
    assert gold_by_split(kpcrowd) == {"train": 22298, "test": 2310}
    assert len(extraction.read_corpus(data / "Nguyen2007.zip")) == 209


def test_the_gold_that_is_present_in_inspec(inspec):
    assert extraction.evaluate(split_test(inspec), {"4": []}, "exact", True).sizes.sum() == 3874


@pytest.mark.parametrize(
    ("tool", "r_precision", "f1"),
    [
        ("pke-textrank", [0.372, 0.456], [27.0, 33.8]),
        ("pke-singlerank", [0.361, 0.436], [27.8, 34.1]),
        ("pke-multipartiterank", [0.304, 0.343], [24.8, 29.0]),
        ("yake3", [0.187, 0.212], [17.9, 19.8]),
        ("keybert", [0.094, 0.191], [8.1, 10.3]),
    ],
)
def test_an_independent_scorers_figures_on_inspec(data, inspec, tool, r_precision, f1):
    run = read_run(file_at(data / f"runs/inspec-test.{tool}.jsonl")).rankings
    assert r_precisions(split_test(inspec), run) == pytest.approx(r_precision, abs=0.005)
    metrics = extraction.evaluate(split_test(inspec), run).metrics
    assert [100 * metrics["f1@5"], 100 * metrics["f1@10"]] == pytest.approx(f1, abs=0.5)


@pytest.mark.parametrize(
    ("tool", "protocol", "expected"),
    [
        ("pke-multipartiterank", "stemmed", [56.0, 47.2, 40.4, 35.5]),
        ("yake1", "stemmed", [58.0, 52.4, 47.2, 42.0]),
        ("yake1", "word", [88.0, 83.6, 75.4, 71.3]),
    ],
)
def test_an_independent_scorers_figures_on_kpcrowd(data, kpcrowd, tool, protocol, expected):
    run = read_run(file_at(data / f"runs/kpcrowd-test.{tool}.jsonl")).rankings
    assert precisions(split_test(kpcrowd), run, protocol) == pytest.approx(expected, abs=0.5)


def test_phraserank_reaches_the_thesis(data, inspec, home):
    info = build_index([str(path) for path in data.glob("wikipedia/sample-*.bz2")])
    assert (info["articles"], info["redirects"]) == (29942, 8308)
    for method, floors in {
        "phraserank": (0.2902, 0.4113),
        "phraserank-tuned": (0.35, 0.42),
    }.items():
        scores = r_precisions(split_test(inspec), run_of(split_test(inspec), method))
        assert all(score >= floor for score, floor in zip(scores, floors, strict=True)), (
            method,
            scores,
        )


def test_chains_reach_their_paper(kpcrowd):
    scores = precisions(split_test(kpcrowd), run_of(split_test(kpcrowd), "chains"), "word")
    assert all(
        score >= floor for score, floor in zip(scores, (66.7, 56.0, 52.8, 48.8), strict=True)
    ), scores


@pytest.mark.parametrize(
    ("method", "pke"), [("singlerank", 34.1), ("positionrank", 32.9), ("multipartiterank", 29.0)]
)
def test_a_baseline_is_as_good_as_pkes(inspec, method, pke):
    documents = split_test(inspec)
    assert 100 * extraction.evaluate(documents, run_of(documents, method)).mean("f1@10") >= pke - 1


def test_our_methods_keep_their_accuracy(data, inspec, home, monkeypatch):
    """With the real encoder, which this fetches."""
    monkeypatch.delenv("KPWEB_ENCODER")
    corpora = [
        split_test(inspec),
        *(extraction.read_corpus(data / n) for n in ("duc2001-third.jsonl", "WikiNews-fr.zip")),
    ]
    for method, floors in {"fast": (38, 31, 30.4), "semantic": (42, 33)}.items():
        for documents, floor in zip(corpora, floors, strict=False):
            assert (
                100 * extraction.evaluate(documents, run_of(documents, method)).mean("f1@10")
                > floor
            )
