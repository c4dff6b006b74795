import os
import re
import time
from contextlib import suppress
from random import Random

import psutil
import requests

from extraction.knowledge.wikipedia.build import build_index
from extraction.knowledge.wikipedia.index import index_path, wikipedia
from tests.dumps import dump
from tests.processes import Server, until
from tests.scripts import Crowd, Script, records


def kill_the_worker(server, script, job):
    """The server starts another."""
    worker = server.child("worker")
    for process in [worker, *worker.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert script.get(f"jobs/{job}/")["state"] == "active"


def test_a_run_survives_its_worker(server):
    script = Script(server.url)
    job = script.start_run(corpus := script.corpus("Many", 1500))
    until(lambda: script.get(f"jobs/{job}/")["progress"] > 0)
    kill_the_worker(server, script, job)
    rankings = script.rankings(corpus, job)
    assert rankings == script.rankings(corpus, script.start_run(corpus))
    assert len(rankings.splitlines()) == 1500


def test_an_import_survives_its_worker(server):
    script, content = Script(server.url), records(10_000)
    job = script.start_import("killed", content)
    until(lambda: any(own["documents"] for own in script.get("corpora/")["results"]))
    kill_the_worker(server, script, job)
    killed, whole = script.result(job), script.result(script.start_import("whole", content))
    assert killed["counts"] == whole["counts"]
    assert killed["counts"] == {
        "documents": 10_000,
        "duplicates": 0,
        "skipped": 0,
        "gold": 10_000,
        "answers": 10_000,
    }
    assert script.export(killed["corpus"]) == script.export(whole["corpus"])
    assert script.get("gold-sets/")["count"] == 2


def test_a_build_survives_its_worker(server, tmp_path):
    random = Random(0)
    pages = {
        f"P{n}": " ".join(f"[[P{random.randrange(9999)}]]" for _ in range(40)) for n in range(9999)
    }
    (path := tmp_path / "wiki.xml").write_bytes(dump(pages))
    browser = requests.Session()

    def post(url, **fields):
        browser.get(url)
        return browser.post(url, fields | {"csrfmiddlewaretoken": browser.cookies["kpweb_csrf"]})

    post(server.setup_link, username="script", password1="correct horse", password2="correct horse")
    script = Script(server.url)
    job = re.search(
        r"/jobs/(\d+)/", post(f"{server.url}/resources/", action="build", dumps=str(path)).url
    )[1]
    until(lambda: script.get(f"jobs/{job}/")["stage"])
    kill_the_worker(server, script, job)
    assert not index_path().exists()
    script.result(job)
    survived = wikipedia().info
    assert survived | {"built": ""} == build_index([str(path)], jobs=1) | {"built": ""}


def test_a_killed_server_loses_no_acknowledged_save(home):
    random, kills = Random(0), int(os.environ.get("KPWEB_TEST_KILLS", 5))
    with Server(options=["--jobs=0"]) as server:
        script = Script(server.url)
        with Crowd(script, script.corpus("Many", 40 * kills)) as crowd:
            for _ in range(kills):
                crowd.advance(5)
                time.sleep(random.random() / 10)
                server.kill()
                server.restart()
        assert (crowd.missing(), crowd.refusals) == ([], {})
