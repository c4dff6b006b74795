import os
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from hypothesis import settings

import extraction
from annotation.jobs.queue import HUEY
from extraction.knowledge.wikipedia.build import build_index
from extraction.training import Training
from tests.dumps import SMALL_WIKI, dump
from tests.encoders import write_encoder
from tests.processes import Server
from tests.texts import SAMPLE

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _tiny_encoder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KPWEB_ENCODER", str(write_encoder(tmp_path_factory.mktemp("encoder"))))
        yield


@pytest.fixture(autouse=True)
def _empty_queue(request):
    if "transactional_db" in request.fixturenames:
        HUEY.storage.initialize_schema()
        HUEY.flush()


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """By method: the file of a model that was trained on the sample."""
    paths = {method: tmp_path_factory.mktemp("models") / method for method in ("learned", "kea")}
    for method, path in paths.items():
        Training(extraction.read_corpus(SAMPLE), method).model().save(path)
    return paths


@pytest.fixture
def home(request, tmp_path, monkeypatch):
    """An installation of the test's own, with a new database where the suite runs on PostgreSQL."""
    monkeypatch.setenv("KPWEB_HOME", str(tmp_path / "home"))
    if os.environ["DATABASE_URL"] and "transactional_db" not in request.fixturenames:
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue("postgresql"))
    return tmp_path / "home"


@pytest.fixture
def postgresql():
    """The URL of an empty database."""
    url, name = os.environ.get("KPWEB_TEST_DATABASE_URL"), f"test_{uuid4().hex}"
    assert url, "Set KPWEB_TEST_DATABASE_URL, or run the suite under .ci/with-services."
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield urlsplit(url)._replace(path=name).geturl()
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def small_dump(tmp_path):
    path = tmp_path / "small.xml"
    path.write_bytes(dump(SMALL_WIKI))
    return path


@pytest.fixture
def index(home, small_dump):
    return build_index([str(small_dump)], jobs=1)


@pytest.fixture
def server(home):
    with Server() as running:
        yield running
