"""Both promises from Python: the release's calls, with its model files and indexes."""

import json
import sys
from pathlib import Path

import pytest

import extraction
from tests.release import stored
from tests.release.comparing import changes, ranking_changes
from tests.release.stored import answers


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    installation = stored.unpack(tmp_path_factory.mktemp("upgraded"))
    return json.loads(installation.run(sys.executable, Path(__file__).with_name("library.py")))


@pytest.mark.parametrize(
    "part", ["documents", "table", "scores", "batch", "seen", "imports django"]
)
def test_reading_and_scoring_give_what_they_gave(results, part):
    assert [*changes(answers()["library"][part], results[part])] == []


@pytest.mark.parametrize("part", ["methods", "models", "indexes"])
def test_rankings_are_mostly_the_releases(results, part):
    assert [
        change
        for name, recorded in answers()["library"][part].items()
        for change in ranking_changes(recorded, results[part][name], name)
    ] == []


def test_the_stored_bnc_list_decides_what_is_rare(results):
    # The tiny list makes "inflation" a rare word, and "tractor" one of the commonest.
    assert "inflation" in results["indexes"]["bnc"][:6]
    assert "tractor" not in results["indexes"]["bnc"]


def test_bad_input_raises_the_documented_error():
    with pytest.raises(extraction.KpwebError):
        extraction.extract("Tides shape narrow bays.", method="no such method")
