import pytest
from hypothesis import settings

from extraction.knowledge.wikipedia.build import build_index
from tests.dumps import SMALL_WIKI, dump
from tests.processes import Server

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An installation of the test's own."""
    monkeypatch.setenv("KPWEB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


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
