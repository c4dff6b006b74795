"""Promise 2: work that was under way in the release's home folder can go on."""

import pytest

from tests.release import stored
from tests.release.client import Client
from tests.release.comparing import changes
from tests.release.labelling import DRAFT, VOTING_RULE, Annotator
from tests.release.stored import answers, keys


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """The tests share it, so none may change what another reads."""
    with stored.unpack(tmp_path_factory.mktemp("upgraded")).serving(jobs=0) as url:
        yield url


@pytest.fixture
def api(url):
    return Client(url, keys()["tokens"]["administrator"])


def test_a_deleted_corpus_and_campaign_come_back_whole(api):
    api.post(f"deleted-corpora/{keys()['deleted_corpus']}/restore/")
    api.post(f"deleted-campaigns/{keys()['deleted_campaign']}/restore/")
    recorded = answers()["restored"]
    assert [*changes(recorded, api.read_each(recorded))] == []


def test_the_stored_answers_and_decisions_freeze_as_the_same_gold(api):
    frozen_again = api.post(f"campaigns/{keys()['campaign']}/gold/", **VOTING_RULE)
    recorded = answers()["stored"][f"gold-sets/{keys()['frozen_gold']}/entries/"]
    assert [*changes(recorded, api.get(f"gold-sets/{frozen_again['id']}/entries/"))] == []


def test_a_personal_link_leads_to_the_draft_and_the_latest_guidelines(url):
    browser = Client(url)
    assert "brouillon" in browser.page(f"/back/{keys()['annotators']['second']}/").text
    welcome = browser.page(f"/label/{keys()['campaign']}/welcome/")
    assert "<strong>whole</strong> phrases 🖍" in welcome.text


def test_an_annotator_submits_the_draft_that_they_had_in_hand(upgraded):
    with upgraded.serving(jobs=0) as url:
        annotator = Client(url, keys()["annotators"]["second"])
        answer = annotator.post("labelling/next/")
        change = {"keyphrases": answer["keyphrases"], "revision": answer["revision"]}
        submitted = annotator.call("PUT", f"labelling/{answer['id']}/", json=change)
    assert (submitted["state"], submitted["keyphrases"]) == ("submitted", DRAFT)


def test_an_open_invite_lets_a_newcomer_practise_and_a_revoked_one_does_not(url):
    newcomer = Annotator(url, {"secret": keys()["invite"]}, name="annotator 5")
    assert newcomer.label(1, slice(0, 2))["solution"]
    refused = Client(url).request("GET", f"/join/{keys()['revoked_invite']}/")
    assert refused.status_code == 403
