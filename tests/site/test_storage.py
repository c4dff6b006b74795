"""What a run stores, and what the site keeps in memory."""

import json
import math
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pytest
from django.conf import settings
from hypothesis import given
from hypothesis import strategies as st

import extraction
from annotation import caching
from annotation.corpora.services import make_splits
from annotation.experiments.models import Ranking
from annotation.experiments.packing import Unpacked, pack, pack_texts
from annotation.experiments.queries import finished_runs, run_lines
from annotation.experiments.services import start_runs
from annotation.jobs.services import cancel
from annotation.transfer.importing import import_documents
from extraction.methods.base import Keyphrase
from extraction.methods.registry import configure
from tests.scripts import records
from tests.site.helpers import work
from tests.texts import SAMPLE_TEXTS

TEXT = "Tides  shape\nnarrow bays 🌊 twice a day."
spans = st.tuples(st.integers(0, len(TEXT)), st.integers(0, len(TEXT)))
scores = st.floats(allow_nan=False) | st.floats(0, 1).map(lambda score: round(score, 9))
texts = st.text() | st.sampled_from(["Tides shape", ""])
keyphrases = st.builds(Keyphrase, texts, scores, st.lists(spans), st.booleans(), st.booleans())


@given(st.lists(keyphrases), st.none() | st.integers(0, 5))
def test_any_ranking_comes_back_as_it_was(ranking, top):
    unpacked = Unpacked(pack(ranking, TEXT), TEXT)
    assert unpacked.keyphrases(top) == ranking[:top]
    assert unpacked.texts(top) == [phrase.text for phrase in ranking[:top]]


@given(st.lists(st.text()))
def test_an_uploaded_ranking_gains_no_scores(phrases):
    assert Unpacked(pack_texts(phrases), TEXT).records() == [{"text": text} for text in phrases]


def test_a_score_that_is_no_number_stays_so():
    (phrase,) = Unpacked(pack([Keyphrase("x", math.nan, [])], TEXT), TEXT).keyphrases()
    assert math.isnan(phrase.score)


@pytest.mark.parametrize("method", ["fast", "phraserank", "chains", "tfidf"])
def test_real_rankings_come_back_from_under_a_quarter_of_their_json(method):
    rankings = extraction.extract_many(SAMPLE_TEXTS, method, None)
    packed = [*map(pack, rankings, SAMPLE_TEXTS, strict=True)]
    assert [
        own.keyphrases() for own in map(Unpacked, packed, SAMPLE_TEXTS, strict=True)
    ] == rankings
    assert 4 * sum(map(len, packed)) < len(msgspec.json.encode(rankings))


def exported(run):
    return {line["id"]: line["keyphrases"] for line in map(json.loads, run_lines(run))}


def ranked_afresh(documents, **parameters):
    return {
        document.name: json.loads(
            msgspec.json.encode(extraction.extract(document.text, "tfidf", None, **parameters))
        )
        for document in documents
    }


def run_tfidf(corpus, owner, split="", **parameters):
    start_runs(corpus, split, [configure("tfidf", parameters)], owner.user)
    work()
    return finished_runs(corpus).last()


def test_asking_for_a_baseline_stores_it_once(corpus, owner):
    for _ in range(2):
        assert exported(run_tfidf(corpus, owner)) == ranked_afresh(corpus.documents.all())
        assert Ranking.objects.count() == 2 * corpus.size
    rows = owner.get(corpus.comparisons.first().get_absolute_url()).context["report"].summary
    assert [row.name for row in rows.context_rows if "baseline" in row.name] == [
        "Plain baseline: Noun frequency"
    ]


def test_a_baseline_on_one_split_has_only_that_splits_rankings(owner, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(records(10))
    corpus = import_documents([path], "Ten", owner.user).corpus
    corpus.sizes = {"": corpus.documents.update(split="")}
    corpus.save()
    run_tfidf(corpus, owner)
    make_splits(corpus, 1)
    run = run_tfidf(corpus, owner, "test")
    assert exported(run) == ranked_afresh(corpus.documents.filter(split="test"))
    assert (len(exported(run)), Ranking.objects.count()) == (2, 20)


def test_other_parameters_or_more_documents_are_ranked_anew(corpus, owner, tmp_path):
    first = run_tfidf(corpus, owner)
    run = run_tfidf(corpus, owner, stop_words="heat")
    assert exported(run) == ranked_afresh(corpus.documents.all(), stop_words="heat")
    (path := tmp_path / "more.txt").write_text("Tides shape narrow bays.")
    corpus = import_documents([path], corpus.name, owner.user).corpus
    assert (len(exported(run_tfidf(corpus, owner))), len(exported(first))) == (13, 12)


def test_a_run_does_not_rest_on_a_baseline_that_can_still_be_cancelled(corpus, owner):
    other = start_runs(corpus, "", [configure("first")], owner.user)
    start_runs(corpus, "", [configure("tfidf")], owner.user)
    cancel(other)
    work()
    assert len(exported(finished_runs(corpus).get())) == corpus.size


@pytest.mark.parametrize(
    "large",
    [
        lambda size: b"x" * size,
        lambda size: {"deep": [np.zeros(size // 8)]},
        lambda size: np.zeros((2, size // 16)).T,
    ],
    ids=["bytes", "nested", "a view"],
)
def test_the_cache_forgets_the_oldest_once_it_holds_its_bytes(large):
    made = []

    def ask(number):
        caching.cached(lambda: made.append(number) or large(settings.CACHE_BYTES * 2 // 5), number)

    for number in (1, 2, 1, 3, 1, 2):
        ask(number)
    assert made == [1, 2, 3, 2]


def test_those_who_ask_at_once_share_one_result():
    def slow():
        time.sleep(0.1)
        return object()

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: caching.cached(slow, "one"), range(8)))) == 1
