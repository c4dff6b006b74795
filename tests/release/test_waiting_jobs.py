"""Promise 2: a run, an import, a sweep and a training that were waiting at the upgrade finish.

Two of the run's chunks are done, one is held by a worker that has died, and the rest wait.
"""

from statistics import mean

import pytest

from tests.release import waiting
from tests.release.client import Client
from tests.release.comparing import changes, ranking_changes
from tests.release.stored import answers, keys

# The documents in the chunks that the release had done.
ALREADY_RANKED = 8


@pytest.mark.parametrize("source", ["upgraded", "restored"])
def test_waiting_jobs_finish_with_the_right_results(source, request):
    with request.getfixturevalue(source).serving(jobs=1) as url:
        api = Client(url, keys()["tokens"]["administrator"])
        current = waiting.outcomes(api, keys()["waiting"])
        # Workers empty the bin, and must spare what is not yet due.
        for path in ("deleted-corpora/", "deleted-campaigns/"):
            assert [*changes(answers()["stored"][path], api.read(path))] == []

    recorded = answers()["finished"]
    for name in ("import", "model", "sweep's choice"):
        assert [*changes(recorded[name], current[name], name)] == []
    for name in ("f1 by run", "sweep's percent by setting"):
        assert current[name] == pytest.approx(recorded[name], rel=0.4)
    assert [*ranking_changes(recorded["model's phrases"], current["model's phrases"])] == []
    for recorded_run, current_run in zip(recorded["rankings"], current["rankings"], strict=True):
        check_run(recorded_run, current_run)


def check_run(recorded, current):
    assert [*changes(recorded[:ALREADY_RANKED], current[:ALREADY_RANKED])] == []
    assert [*map(outline, current)] == [*map(outline, recorded)]
    are_alike = [
        not any(ranking_changes(phrases(before), phrases(now)))
        for before, now in zip(recorded[ALREADY_RANKED:], current[ALREADY_RANKED:], strict=True)
    ]
    assert mean(are_alike) >= 0.75


def outline(ranking):
    return ranking["name"], bool(ranking["keyphrases"]), bool(ranking["refusal"])


def phrases(ranking):
    return [phrase["text"] for phrase in ranking["keyphrases"]]
