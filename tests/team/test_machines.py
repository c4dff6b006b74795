"""A server and workers that share PostgreSQL and Redis, and no folder."""

import os
import shutil
from contextlib import contextmanager

import psycopg
import pytest
from redis import Redis

from annotation import outages
from annotation.jobs.queue import REDIS_AWAY as AWAY
from tests.processes import KPWEB, Server, free_port, kpweb, listens, running, until
from tests.scripts import Crowd, Script, records
from tests.texts import SAMPLE


@pytest.fixture(autouse=True)
def _on_postgresql(home, postgresql, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgresql)


def worker(home):
    return running(*KPWEB, "worker", "--jobs=1", KPWEB_HOME=str(home))


def test_workers_elsewhere_import_train_and_share_a_run(tmp_path):
    with Server(options=["--jobs=0"]) as server, worker(tmp_path / "a"):
        script = Script(server.url)
        small = script.result(script.start_import("small", SAMPLE.read_text()))["corpus"]
        gold = script.get(f"gold-sets/?corpus={small}")["results"][0]["id"]
        model = script.result(script.post("models/", gold=gold, name="Mine", method="kea")["id"])[
            "model"
        ]
        corpus = script.result(script.start_import("large", records(2000)))["corpus"]

        def run():
            return script.rankings(
                corpus, script.post("runs/", corpus=corpus, methods=[{"model": model}])["id"]
            )

        alone = run()
        with worker(tmp_path / "b") as second:
            until(lambda: second.log)
            assert run() == alone
    assert [*(tmp_path / "b/models").iterdir()]  # it fetched the model, so it took part


def test_postgresql_alone_is_enough(home, tmp_path, monkeypatch):
    monkeypatch.setenv("REDIS_URL", "")
    with Server(options=["--jobs=0"]) as server:
        script = Script(server.url)
        job = script.start_run(corpus := script.corpus("Few", 12))
        with psycopg.connect(os.environ["DATABASE_URL"]) as database:
            assert database.execute("SELECT count(*) FROM huey_task").fetchone() == (1,)
        with worker(tmp_path / "a"):
            assert len(script.rankings(corpus, job).splitlines()) == 12
    assert [*tmp_path.glob("*/*.sqlite3")] == []


@pytest.mark.parametrize("command", [("serve", "--port=0", "--jobs=0"), ("worker", "--jobs=1")])
def test_restore_refuses_while_another_machine_is_idle_on_the_database(tmp_path, command):
    kpweb("backup", backup := tmp_path / "empty.zip")
    with running(*KPWEB, *command, KPWEB_HOME=str(tmp_path / "elsewhere")) as other:
        until(lambda: other.log)
        assert "Stop the server" in kpweb("restore", backup).stderr
    assert "Corpora: 0" in kpweb("restore", backup).stderr


def test_a_worker_refuses_a_run_until_it_has_the_same_index(home, index, tmp_path):
    with Server(options=["--jobs=0"]) as server, worker(tmp_path / "a"):
        script = Script(server.url)
        job = script.start_run(corpus := script.corpus("Few", 12))
        assert "no Wikipedia index" in until(lambda: script.get(f"jobs/{job}/")["obstacle"])
        shutil.copy(home / "wikipedia.tables", tmp_path / "copy")
        (tmp_path / "copy").rename(tmp_path / "a/wikipedia.tables")
        assert index["version"] in script.rankings(corpus, job)


def test_jobs_go_on_when_redis_goes_away(monkeypatch):
    port = free_port()
    redis = ("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "")
    monkeypatch.setenv("REDIS_URL", f"redis://127.0.0.1:{port}")
    with running(*redis) as first:
        until(lambda: listens(port))
        with Server() as server:
            script = Script(server.url)
            corpus = script.corpus("Few", 12)
            rankings = script.rankings(corpus, script.start_run(corpus))
            assert not any(AWAY in line for line in server.log)
            assert "cmdstat_zadd" in Redis("127.0.0.1", port).info("commandstats")
            first.kill()
            assert script.rankings(corpus, script.start_run(corpus)) == rankings
            assert any(AWAY in line for line in server.log)
            with running(*redis):
                until(lambda: listens(port))
                said = len(server.log)
                assert script.rankings(corpus, script.start_run(corpus)) == rankings
                assert not any(f"{AWAY} (" in line for line in server.log[said:])


@contextmanager
def closed(database):
    """Its connections are cut, and new ones refused."""
    name = database.rpartition("/")[2]
    with psycopg.connect(os.environ["KPWEB_TEST_DATABASE_URL"], autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        yield
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_labelling_and_a_run_go_on_after_the_database_was_away(postgresql):
    with Server() as server:
        script = Script(server.url)
        corpus = script.corpus("Many", 2000)
        rankings = script.rankings(corpus, script.start_run(corpus))
        with Crowd(script, corpus, 2) as crowd:
            crowd.advance()
            job = script.start_run(corpus)
            until(lambda: script.get(f"jobs/{job}/")["progress"])
            with closed(postgresql):
                until(lambda: crowd.refusals.total() > 100)
            crowd.advance()
        assert ({*crowd.refusals}, crowd.missing()) == ({(503, outages.AWAY)}, [])
        assert script.rankings(corpus, job) == rankings


def test_an_sqlite_installation_moves_with_all_its_data(postgresql, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "")
    with Server() as server:
        script = Script(server.url)
        job = script.start_run(corpus := script.corpus("Many", 100))
        with Crowd(script, corpus, 2) as crowd:
            crowd.advance()

        def everything():
            scores = script.get(f"comparisons/{script.result(job)['comparison']}/scores/")
            return (
                scores,
                script.export(corpus),
                script.rankings(corpus, job),
                script.get("campaigns/"),
            )

        before = everything()
        server.kill()
        kpweb("backup", tmp_path / "all.zip")
        monkeypatch.setenv("DATABASE_URL", postgresql)
        assert "Corpora: 1" in kpweb("restore", tmp_path / "all.zip").stderr
        (tmp_path / "home/kpweb.sqlite3").unlink()
        server.restart()
        assert (everything(), crowd.missing()) == (before, [])
        assert script.corpus("New", 3) > corpus
