"""Large reports are scored block by block, once, and not while a page waits."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

import extraction
from annotation import caching
from annotation.accounts.tokens import create_token
from annotation.campaigns.services.gold import freeze
from annotation.experiments import blocks, people, preparing, services
from annotation.experiments.models import StoredResult
from annotation.experiments.services import set_shared, start_runs
from annotation.jobs.models import Job, Worker
from annotation.jobs.services import cancel
from extraction.evaluation.protocols import PROTOCOLS
from extraction.evaluation.voting import Rule
from extraction.methods.registry import configure
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import work
from tests.texts import SAMPLE

POLL = {"data": {"progress": ""}, "headers": {"HX-Request": "true"}}


@pytest.fixture(autouse=True)
def _all_is_large(monkeypatch):
    """The sample is three or four blocks and twelve chunks, and a page may score none of it."""
    for module in (blocks, people):
        monkeypatch.setattr(module, "BLOCK_KEYS", 4)
    monkeypatch.setattr(services, "CHUNK_CHARACTERS", 1)
    monkeypatch.setattr(preparing, "PAGE_CHARACTERS", 0)
    Worker.objects.create(name="alive", seen=timezone.now() + timedelta(seconds=9))


@pytest.fixture
def scored(monkeypatch):
    """How often each document has been scored for each run."""
    counts, rankings = Counter(), blocks.BlockGold.rankings

    def counted(gold, run):
        counts.update((run.pk, document.id) for document in gold.documents)
        return rankings(gold, run)

    monkeypatch.setattr(blocks.BlockGold, "rankings", counted)
    return counts


def by_rest(owner, comparison, route):
    token = create_token(owner.user, "test")
    path = f"/api/v1/comparisons/{comparison.pk}/{route}"
    return lambda: Client().get(path, headers={"Authorization": f"Bearer {token}"})


def test_a_finished_run_is_scored_already_and_as_the_library_scores_it(comparison, owner, scored):
    caching.clear()
    report = owner.get(comparison.get_absolute_url()).context["report"]
    assert not scored
    documents = extraction.read_corpus(SAMPLE)
    rankings = {d.id: extraction.extract(d.text, "phraserank", None) for d in documents}
    for protocol in PROTOCOLS:
        expected = extraction.evaluate(documents, rankings, protocol)
        assert report.evaluations[0][protocol].metrics == expected.metrics
        assert report.evaluations[0][protocol].ids == expected.ids


@pytest.mark.parametrize("tab", ["?gold=present", "misses/", "charts/?gold=present"])
def test_a_page_shows_the_progress_of_one_job_and_then_its_scores(comparison, owner, tab, scored):
    url = comparison.get_absolute_url() + tab
    assert [owner.get(url).status_code for _ in range(3)] == [202] * 3
    assert (Job.objects.filter(state="active").count(), scored) == (1, {})
    assert "<progress" in owner.get(url, **POLL).text
    work()
    assert owner.get(url, **POLL)["HX-Refresh"] == "true"
    done = scored.copy()
    assert (owner.get(url).status_code, scored) == (200, done)
    assert set(done.values()) == {1}


def test_a_reader_of_a_shared_link_sees_the_progress_too(comparison):
    set_shared(comparison, True)
    url = f"/shared/{comparison.secret}/?gold=present"
    assert (page := Client().get(url)).status_code == 202
    assert "Log out" not in page.text
    work()
    assert Client().get(url).status_code == 200


def test_a_cancelled_scoring_says_so_and_can_be_tried_again(comparison, owner):
    owner.get(url := f"{comparison.get_absolute_url()}misses/")
    cancel(Job.objects.get(state="active"))
    assert "was cancelled" in owner.get(url, **POLL).text
    owner.get(url)
    work()
    assert owner.get(url).status_code == 200


def test_a_page_does_not_wait_long_for_a_worker_that_is_busy(comparison, owner):
    assert owner.get(url := f"{comparison.get_absolute_url()}misses/").status_code == 202
    Job.objects.update(created=timezone.now() - 2 * preparing.LONGEST_WAIT)
    assert owner.get(url, **POLL)["HX-Refresh"] == "true"
    assert owner.get(url).status_code == 200


def test_a_script_can_follow_a_job_that_a_colleague_started(comparison, owner, outsider):
    comparison.corpus.members.add(outsider.user)
    outsider.get(f"{comparison.get_absolute_url()}misses/")
    job = by_rest(owner, comparison, "misses/?background=true")().json()["id"]
    assert (Job.objects.get(pk=job).owner, owner.get(f"/jobs/{job}/").status_code) == (
        outsider.user,
        200,
    )


def test_with_no_worker_the_page_scores_for_itself(comparison, owner):
    Worker.objects.all().delete()
    assert owner.get(f"{comparison.get_absolute_url()}misses/").status_code == 200


def test_eight_scripts_that_ask_at_once_score_each_document_once(comparison, owner, scored):
    ask = by_rest(owner, comparison, "scores/?gold=present")

    def in_a_thread(_):
        try:
            return ask().content
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        (answer,) = set(pool.map(in_a_thread, range(8)))
    assert (b"f1@10" in answer, len(scored), set(scored.values())) == (True, 4 * 12, {1})


@pytest.mark.parametrize("route", ["scores/", "misses/", "figures/", "documents/", "export/"])
def test_a_script_can_have_a_job_in_place_of_a_wait(comparison, owner, route, scored):
    ask = by_rest(owner, comparison, f"{route}?gold=present&background=true")
    assert (ask().status_code, ask().json()["state"], scored) == (202, "active", {})
    work()
    assert ask().status_code == 200


def test_results_that_were_tidied_away_come_back_the_same(comparison, owner):
    before = by_rest(owner, comparison, "scores/")().json()
    StoredResult.objects.all().delete()
    caching.clear()
    assert by_rest(owner, comparison, "scores/")().json() == before


def test_a_block_with_no_gold_is_no_error_and_humans_follow_their_answers(corpus, owner):
    campaign = campaign_of(corpus, answers_per_document=3)
    for name in "ab":
        Person(campaign, name).submit("energy", "water")
    gold = freeze(campaign, Rule("votes", 1), 2)
    start_runs(corpus, "", [configure("first")], owner.user, gold)
    work()
    ask = by_rest(owner, corpus.comparisons.get(), "scores/")
    assert ask().json()["runs"][-1]["metrics"]["recall@10"] == 1
    kept = StoredResult.objects.count()
    Person(campaign, "c").submit("ice")
    assert ask().json()["runs"][-1]["metrics"]["recall@10"] == pytest.approx(4 / 9)
    assert StoredResult.objects.count() == kept
