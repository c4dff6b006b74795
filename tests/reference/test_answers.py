import json

import pytest
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance

import extraction
from benchmarks.careless import CLEAN, HABITS, recovery, with_careless
from extraction.evaluation.quality import standings_of
from extraction.evaluation.voting import Rule, aggregate
from extraction.text.keys import phrase_key
from tests.processes import kpweb


@pytest.fixture(scope="module")
def wiki20(data):
    return extraction.read_corpus(data / "wiki20.tar.gz")


def test_agreement_on_wiki20(data, wiki20):
    found = json.loads(
        kpweb(
            "agreement", data / "wiki20.tar.gz", "--match", "lowercase", "--format", "json"
        ).stdout
    )
    assert (round(found["dice"], 3), round(found["alpha"], 3)) == (0.301, 0.059)
    rows = [
        (who, d.id, frozenset(map(str.lower, own)))
        for d in wiki20
        for who, own in d.answers().items()
    ]
    assert found["alpha"] == pytest.approx(AnnotationTask(rows, masi_distance).alpha())


@pytest.mark.parametrize(("levels", "files"), [(2, 461), (1, 39)])
def test_top_vote_levels_rebuild_kpcrowds_key_files(kpcrowd, levels, files):
    same = [
        {*map(phrase_key, given.keyphrases)} == {*map(phrase_key, made.keyphrases)}
        for given, made in zip(kpcrowd, aggregate(kpcrowd, Rule("levels", levels)), strict=True)
    ]
    assert sum(same) == files


def test_careless_annotators_are_flagged_and_outweighed(wiki20):
    noisy = with_careless(wiki20, [*HABITS] * 2, seed=100)
    flagged = {person for person, standing in standings_of(noisy).items() if standing.flags}
    assert flagged == {f"simulated {n}" for n in range(8)}
    assert recovery(wiki20, noisy, Rule("weighted", 20)) > 0.95 > recovery(wiki20, noisy, CLEAN)
