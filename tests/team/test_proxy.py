"""The manual's set-up behind nginx."""

import re
import subprocess
from pathlib import Path

import pytest
import requests

from tests.processes import Server, free_port, kpweb, listens, running, until
from tests.scripts import Script, records

MANUAL = (Path(__file__).parents[2] / "docs/team.md").read_text()


@pytest.fixture
def proxied(home, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("KPWEB_URL", f"https://localhost:{port}")
    key = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout kpweb.key -out kpweb.pem"
    subprocess.run(["openssl", *key.split()], cwd=tmp_path, check=True, capture_output=True)
    with Server() as server:
        site = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
        ours = {"443": f"127.0.0.1:{port}", "8000": server.port, "/etc/ssl/private": tmp_path}
        site = re.sub("|".join(ours), lambda found: str(ours[found[0]]), site)
        folders = "".join(
            f"{kind}_temp_path {tmp_path}/{kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {folders} {site} }}"
        )
        with running("nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"):
            until(lambda: listens(port))
            server.public, server.certificate = (
                f"https://localhost:{port}",
                str(tmp_path / "kpweb.pem"),
            )
            yield server


def test_a_team_works_through_the_proxy(proxied):
    assert "no issues" in kpweb("manage", "check", "--deploy").stdout
    browser, link = requests.Session(), proxied.setup_link
    browser.verify, browser.trust_env, browser.headers["Origin"] = (
        proxied.certificate,
        False,
        proxied.public,
    )
    assert link.startswith(proxied.public)
    browser.get(link)
    fields = {"username": "script", "password1": "correct horse", "password2": "correct horse"}
    page = browser.post(link, fields | {"csrfmiddlewaretoken": browser.cookies["kpweb_csrf"]})
    assert page.url == f"{proxied.public}/corpora/"
    assert page.headers["Strict-Transport-Security"] == "max-age=2592000"
    assert {cookie.secure for cookie in browser.cookies} == {True}

    script = Script(proxied.public)
    script.session.verify = proxied.certificate
    corpus = script.result(script.start_import("Larger than nginx's default", records(3000)))[
        "corpus"
    ]
    campaign = script.post("campaigns/", corpus=corpus, name="Pilot")["id"]
    assert script.post("invites/", campaign=campaign)["link"].startswith(f"{proxied.public}/join/")

    plain = requests.get(f"{proxied.url}/login/", allow_redirects=False)
    assert plain.headers["Location"] == f"{proxied.public}/login/"
    assert requests.get(f"{proxied.url}/healthz", allow_redirects=False).status_code == 200
