"""Fills a home folder with one of everything."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.encoders import write_encoder
from tests.release import labelling, research
from tests.release.client import Client
from tests.release.installation import ENCODER
from tests.release.stored import PASSWORD

# Django and django-axes make these tables, and kpweb never writes to them.
UNUSED_TABLES = {
    "accounts_user_groups",
    "accounts_user_user_permissions",
    "auth_group",
    "auth_group_permissions",
    "axes_accessattemptexpiration",
    "axes_accessfailurelog",
}


def fill(release):
    """Returns the secrets and ids that the tests need."""
    write_encoder(release.home / "encoders" / ENCODER.replace("/", "--"))
    release.kpweb("bnc", "bnc.txt")
    keys = {"tokens": _make_accounts(release)}

    with release.serving(jobs=1) as url:
        browser = _log_in_as_administrator(url)
        keys["session"] = browser.session.cookies["kpweb_session"]
        api = Client(url, keys["tokens"]["administrator"])
        browser.submit("/resources/", action="build", dumps="wiki.xml")
        api.result(api.results("jobs/")[0])

        keys |= research.study_notes(api)
        keys |= labelling.run_open_campaign(api, keys)
        keys["deleted_campaign"] = labelling.run_other_campaigns(api, keys)
        keys["deleted_corpus"] = research.delete_a_corpus(api)
        research.cross_validate(api)
        assert research.fail_an_import(api)["state"] == "failed"
        preview = browser.submit("/corpora/upload/", files=research.upload("files", "letters.csv"))
        keys["upload_page"] = preview.url.removeprefix(url)

    _run_inside(release, "interrupt_a_run.py")
    with release.serving(jobs=0) as url:
        keys["waiting"] = _leave_jobs_waiting(Client(url, keys["tokens"]["administrator"]), keys)
    _run_inside(release, "postpone_expiry.py")

    assert _empty_tables(release.home / "kpweb.sqlite3") <= UNUSED_TABLES
    assert "task" not in _empty_tables(release.home / "queue.sqlite3")
    return keys


def train_models(release):
    (release.folder / "models").mkdir()
    for name, options in {
        "learned": ["--encoder", "none"],
        "learned-with-encoder": ["--encoder", ENCODER],
        "kea": ["--method", "kea"],
    }.items():
        release.kpweb("train", "notes.jsonl", "--out", f"models/{name}.model", *options)


def _make_accounts(release):
    tokens = {
        "administrator": release.new_token("administrator", "--name", "Nightly script"),
        "read-only": release.new_token("administrator", "--name", "Dashboard", "--read-only"),
        "researcher": release.new_token("researcher", "--create"),
        "no access": release.new_token("former", "--create"),
    }
    for user in ("administrator", "researcher", "former"):
        release.kpweb("manage", "changepassword", user, stdin=f"{PASSWORD}\n{PASSWORD}\n")
    return tokens


def _log_in_as_administrator(url):
    """On the way, it leaves a failed login and an account with no access."""
    browser = Client(url)
    browser.submit("/login/", username="former", password="wrong")
    browser.submit("/login/", username="administrator", password=PASSWORD)
    accounts = browser.submit("/accounts/", user=3, role="no access")
    assert re.search(r"selected[^>]*>no access", accounts.text)
    return browser


def _leave_jobs_waiting(api, keys):
    run = api.results("jobs/?state=active")[0]
    cancelled = api.post("runs/", corpus=keys["corpus"], methods=[{"method": "first"}])
    api.post(f"jobs/{cancelled['id']}/cancel/")
    jobs = {
        "run": run,
        "import": research.start_letters_import(api, name="Letters"),
        "sweep": api.post(
            "sweeps/", gold=keys["gold"], method="singlerank", values={"longest": [1, 3]}
        ),
        "training": api.post("models/", gold=keys["gold"], name="Notes", method="kea"),
    }
    return {kind: job["id"] for kind, job in jobs.items()}


def _run_inside(release, script):
    source = Path(__file__).with_name(script).read_text()
    release.kpweb("manage", "shell", "--no-imports", "--command", source)


def _empty_tables(path):
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name for (name,) in tables if not database.execute(f'SELECT 1 FROM "{name}"').fetchall()
        }
