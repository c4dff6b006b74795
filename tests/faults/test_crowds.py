"""Many connections, slow clients and a process that hangs: annotators are served all the same."""

import json
import resource
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection, IncompleteRead

import pytest
import requests

from kpweb.server import front
from tests.processes import KPWEB, Server, until
from tests.scripts import Crowd, Script


def connect(server):
    return closing(HTTPConnection("127.0.0.1", server.port, timeout=60))


def status(connection, path):
    connection.request("GET", path)
    (response := connection.getresponse()).read()
    return response.status


def test_500_browsers_keep_six_connections_each_under_a_shells_usual_limit(home):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    limited = ["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh", *KPWEB]
    with Server(limited) as server, ExitStack() as stack:
        connections = [stack.enter_context(connect(server)) for _ in range(3000)]
        assert {status(connection, "/healthz") for connection in connections} == {200}
        assert {status(connection, "/login/") for connection in connections[::30]} == {200}


def test_annotators_work_while_the_researchers_process_hangs_and_after_it_dies(server):
    script = Script(server.url)
    with Crowd(script, script.corpus("Many", 200), 2) as crowd, ThreadPoolExecutor(20) as pool:
        (research := server.child("research")).suspend()
        asking = [pool.submit(requests.get, f"{server.url}/api/v1/jobs/") for _ in range(20)]
        crowd.advance()
        assert not any(future.done() for future in asking)
        research.kill()
        assert {future.result().status_code for future in asking} <= {401, 503}
        assert script.get("corpora/")["count"] == 1
    assert (crowd.refusals, crowd.missing()) == ({}, [])


def test_a_process_that_cannot_start_again_gives_an_error_and_no_hang(server, home):
    assert requests.get(f"{server.url}/login/").status_code == 200
    (home / "secret-key").unlink()
    (home / "secret-key").mkdir()
    server.child("research").kill()
    assert requests.get(f"{server.url}/login/", timeout=60).status_code == 503
    (home / "secret-key").rmdir()
    until(lambda: requests.get(f"{server.url}/login/", timeout=60).ok)
    server.log.clear()


def test_clients_that_stop_half_way_hold_up_nobody(server):
    with ExitStack() as stack:
        for _ in range(5 * front.THREADS):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stalled.sendall(
                b"POST /label/1/answers/1/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
            )
        assert status(stack.enter_context(connect(server)), "/healthz") == 200


def test_a_download_that_breaks_off_does_not_look_whole(server):
    script = Script(server.url)
    corpus = script.post("corpora/", name="Large")["id"]
    for batch in range(8):
        documents = [{"id": f"{batch}-{n}", "text": "tide " * 200_000} for n in range(8)]
        script.post(f"corpora/{corpus}/documents/", documents=documents)
    with connect(server) as connection:
        connection.request(
            "GET", f"/api/v1/corpora/{corpus}/export/", headers=script.session.headers
        )
        (download := connection.getresponse()).read(100)
        server.child("research").kill()
        with pytest.raises((IncompleteRead, ConnectionError)):
            download.read()


@pytest.mark.parametrize("route", ["extract/", "labelling/join/"])
def test_a_body_may_come_in_chunks(server, route):
    script = Script(server.url)
    campaign = script.post("campaigns/", corpus=script.corpus("Few", 3), name="Pilot")["id"]
    bodies = {
        "extract/": {"text": "Tides shape bays."},
        "labelling/join/": {"invite": script.post("invites/", campaign=campaign)["secret"]},
    }
    encoded = json.dumps(bodies[route]).encode()
    chunks, kind = iter([encoded[:5], encoded[5:]]), {"Content-Type": "application/json"}
    assert script.ask("POST", route, data=chunks, headers=kind).ok


def test_an_annotators_body_past_the_limit_is_refused_by_name(server):
    refused = requests.post(f"{server.url}/api/v1/labelling/join/", data=b" " * (11 << 20))
    assert (refused.status_code, refused.json()["error"]["code"]) == (413, "too_large")


def test_the_rate_limit_is_exact_over_many_connections(home, monkeypatch):
    monkeypatch.setenv("KPWEB_RATE_LIMIT", "25/hour")
    with Server() as server, ThreadPoolExecutor(20) as pool:
        headers = Script(server.url).session.headers
        url = f"{server.url}/api/v1/jobs/"
        statuses = [*pool.map(lambda _: requests.get(url, headers=headers).status_code, range(60))]
    assert (statuses.count(200), statuses.count(429)) == (25, 35)


def test_a_client_cannot_name_its_own_address_to_get_past_the_rate_limit(home, monkeypatch):
    monkeypatch.setenv("KPWEB_RATE_LIMIT", "2/hour")
    with Server() as server:
        for route in ("schema/", "labelling/join/"):
            statuses = [
                requests.request(
                    "GET" if route == "schema/" else "POST",
                    f"{server.url}/api/v1/{route}",
                    headers={"X-Forwarded-For": f"192.0.2.{n}"},
                ).status_code
                for n in range(3)
            ]
            assert statuses[-1] == 429


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_survives_the_workers_processes(server, ending):
    script = Script(server.url)
    job = script.start_run(corpus := script.corpus("Many", 1500))
    until(lambda: script.get(f"jobs/{job}/")["progress"] > 0)
    worker = server.child("worker")
    for process in worker.children():
        process.send_signal(ending)
    assert len(script.rankings(corpus, job).splitlines()) == 1500
    assert server.child("worker") == worker
