import os
from datetime import timedelta

import pytest
from django.utils import timezone
from huey.utils import utcnow

from annotation.deleted.services import ErasingHandler
from annotation.experiments import services as experiments
from annotation.experiments.models import Ranking, Run
from annotation.jobs import heartbeat, progress, services, tasks
from annotation.jobs.models import Job, Worker
from annotation.jobs.queue import HUEY
from extraction.knowledge.wikipedia.index import index_path
from extraction.methods.registry import configure
from tests.site.helpers import work


@pytest.fixture
def job(corpus, owner, monkeypatch):
    """A run of twelve chunks."""
    monkeypatch.setattr(experiments, "CHUNK_CHARACTERS", 1)
    return experiments.start_runs(corpus, "", [configure("chains")], owner.user)


def test_the_page_shows_progress_and_then_goes_to_the_result(job, owner):
    assert "No worker is running" in (page := owner.get(job.get_absolute_url()).text)
    assert "<p>Waiting." in page
    work(3)
    page = owner.get(job.get_absolute_url()).text
    assert "25%" in page
    assert "No worker is running" not in page
    work()
    response = owner.get(job.get_absolute_url(), headers={"HX-Request": "true"})
    assert response["HX-Redirect"].startswith("/comparisons/")


def test_a_cancelled_run_leaves_nothing(job, owner, outsider):
    work(3)
    assert outsider.post(f"/jobs/{job.pk}/cancel/").status_code == 404
    assert Ranking.objects.filter(run__is_context=False).count() == 3
    owner.post(f"/jobs/{job.pk}/cancel/")
    work()
    assert (Job.objects.get().state, Run.objects.count(), Ranking.objects.count()) == (
        "cancelled",
        0,
        0,
    )


@pytest.mark.parametrize("clock_change", [timedelta(0), timedelta(days=-1), timedelta(days=1)])
def test_a_dead_workers_chunks_are_done_again_whatever_the_clock_did(job, clock_change):
    work(2)
    dead = Worker.objects.create(name="dead", seen=timezone.now() - clock_change)
    job.chunks.update(done=False, worker=dead)
    work()
    watcher = heartbeat.Heartbeat()
    for _ in range(heartbeat.MISSED_BEATS + 1):
        assert job.chunks.filter(worker=dead).count() == 12
        watcher.beat([os.getpid()])
    work()
    assert (Job.objects.get().state, Ranking.objects.count()) == ("done", 12 * Run.objects.count())


def test_a_worker_that_beats_keeps_its_chunk_while_the_clock_goes_back(job):
    job.chunks.update(worker=Worker.objects.create(name="busy"))
    watcher = heartbeat.Heartbeat()
    for hours in range(3 * heartbeat.MISSED_BEATS):
        Worker.objects.filter(name="busy").update(seen=timezone.now() - timedelta(hours=hours))
        watcher.beat([])
    assert job.chunks.filter(worker="busy").count() == 12


def test_a_beat_from_before_the_clock_was_set_back_is_no_running_worker(job, owner):
    Worker.objects.create(name="dead", seen=timezone.now() + timedelta(days=1))
    assert "No worker is running" in owner.get(job.get_absolute_url()).text


def test_the_consumer_frees_the_chunk_of_its_own_dead_process_at_once(job):
    progress.claim(job.chunks.first().pk, heartbeat.worker_name(111))
    heartbeat.Heartbeat().beat([222])
    assert progress.waiting_chunks().count() == 12


def test_lost_messages_are_sent_again_and_others_are_not(job):
    for _ in range(5):
        HUEY.dequeue()
    for _ in range(2):
        tasks.requeue_lost()
        assert sorted(task.args[0] for task in HUEY.pending()) == sorted(
            job.chunks.values_list("pk", flat=True)
        )


def test_a_retry_that_the_clock_has_left_behind_is_sent_again(job):
    for delay in (1, 3600):
        (task := HUEY.dequeue()).eta = utcnow() + timedelta(seconds=delay)
        HUEY.add_schedule(task)
    tasks.requeue_lost()
    assert HUEY.pending_count() == 11


def test_a_message_that_comes_twice_does_its_chunk_once(job):
    tasks.enqueue(job.chunks.values_list("pk", flat=True))
    work()
    assert (Job.objects.get().state, {chunk.attempts for chunk in job.chunks.all()}) == (
        "done",
        {1},
    )


def test_a_short_job_goes_before_the_rest_of_a_long_one(job, owner):
    work(2)
    short = services.start(ErasingHandler, "Short", owner.user, {})
    work(1)
    assert [*Job.objects.filter(state="done")] == [short]


def test_a_remote_worker_puts_off_an_older_versions_job_until_the_server_adopts_it(job, settings):
    settings.IS_REMOTE_WORKER = True
    Job.objects.update(version="0.0.1")
    HUEY.execute(HUEY.dequeue())
    assert "It needs kpweb 0.0.1" in Job.objects.get().obstacle
    assert (HUEY.scheduled_count(), {chunk.attempts for chunk in job.chunks.all()}) == (1, {0})
    services.adopt_waiting()
    HUEY.enqueue_scheduled(utcnow() + tasks.RETRY_DELAY)
    work()
    assert (Job.objects.get().state, Job.objects.get().obstacle) == ("done", "")


def test_a_job_fails_even_if_its_handler_is_gone(job):
    Job.objects.update(handler="annotation.gone.Handler")
    work()
    assert Job.objects.get().state == "failed"


def test_a_chunk_that_keeps_killing_workers_fails_the_job(job):
    job.chunks.update(attempts=tasks.MAX_ATTEMPTS)
    work()
    assert "The worker died 3 times" in Job.objects.get().error
    assert not Run.objects.exists()


def test_an_administrator_builds_the_index_from_the_page(administrator, small_dump):
    def build(path):
        response = administrator.post(
            "/resources/", {"action": "build", "dumps": f'"{path}"'}, follow=True
        )
        work()
        return response

    assert "neither a file nor" in build("nowhere.xml").text
    (cut := small_dump.with_name("cut.xml")).write_bytes(small_dump.read_bytes()[:-99])
    build(cut)
    assert "cut short" in Job.objects.get().error
    assert not index_path().exists()
    build(small_dump)
    assert "10 articles, 4 redirects" in administrator.get("/resources/").text
