"""Promise 2: the release's home folder shows all that it held. Nothing here changes it."""

import html
import shlex

import pytest

from tests.release import stored
from tests.release.client import ADDRESS, Client
from tests.release.comparing import changes, large_changes
from tests.release.contents import parse
from tests.release.labelling import DRAFT
from tests.release.research import NOTES_NAME
from tests.release.stored import PASSWORD, answers, keys


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return stored.unpack(tmp_path_factory.mktemp("upgraded"))


@pytest.fixture(scope="module")
def url(installation):
    # With no worker, the waiting jobs stay as they were recorded.
    with installation.serving(jobs=0) as url:
        yield url


@pytest.fixture
def api(url):
    return Client(url, keys()["tokens"]["administrator"])


@pytest.fixture
def browser(url):
    """The administrator's, which logged in before the upgrade."""
    return Client(url, cookies={"kpweb_session": keys()["session"]})


def text_of(client, path):
    return html.unescape(client.page(path).text)


def test_lists_exports_and_scores_are_as_the_release_gave_them(api):
    recorded = answers()["stored"]
    assert [*changes(recorded, api.read_each(recorded))] == []


def test_graphs_and_explorations_are_mostly_as_the_release_gave_them(api):
    recorded = answers()["recomputed"]
    assert [
        change
        for path in recorded
        for change in large_changes(recorded[path], api.read(path), path)
    ] == []


def test_the_wikipedia_index_relates_concepts_as_it_did(api):
    recorded = answers()["relatedness"]
    current = {path: api.get(path)["relatedness"] for path in recorded}
    assert current == pytest.approx(recorded, rel=1e-4)


def test_the_export_command_writes_what_it_wrote(installation):
    recorded = answers()["exports"]
    current = {line: parse(installation.kpweb(*shlex.split(line))) for line in recorded}
    assert [*changes(recorded, current)] == []


def test_every_page_opens_in_the_stored_session(browser):
    paths = answers()["pages"]
    statuses = {path: browser.request("GET", path).status_code for path in paths}
    assert statuses == dict.fromkeys(paths, 200)


def test_pages_show_what_rest_does_not(browser):
    assert "Nightly script" in text_of(browser, "/tokens/")
    assert "former" in text_of(browser, "/accounts/")
    assert "noteswiki" in text_of(browser, "/resources/")
    assert "sluice gate at the mill is stuck 🔧" in text_of(browser, keys()["upload_page"])
    recorded = answers()["downloads"]
    assert [*changes(recorded, browser.read_each(recorded))] == []


def test_a_researcher_logs_in_with_their_password_and_is_no_administrator(url):
    researcher = Client(url)
    landing = researcher.submit("/login/", username="researcher", password=PASSWORD)
    assert NOTES_NAME in html.unescape(landing.text)
    assert researcher.request("GET", "/accounts/").status_code in {403, 404}


def test_an_account_with_no_access_still_has_none(url):
    former = Client(url)
    former.submit("/login/", username="former", password=PASSWORD)
    assert former.request("GET", "/corpora/").status_code == 302
    assert Client(url, keys()["tokens"]["no access"]).read("corpora/") == "status 401"


def test_a_researchers_token_opens_only_their_corpora(url):
    corpora = Client(url, keys()["tokens"]["researcher"]).results("corpora/")
    assert [corpus["name"] for corpus in corpora] == [NOTES_NAME]


def test_a_read_only_token_reads_and_cannot_write(url):
    dashboard = Client(url, keys()["tokens"]["read-only"])
    assert dashboard.get(f"corpora/{keys()['corpus']}/")["name"] == NOTES_NAME
    assert dashboard.request("POST", "corpora/", json={"name": "New"}).status_code == 403


def test_annotators_have_their_answers_and_drafts(url):
    tokens = keys()["annotators"]
    current = {name: Client(url, token).read("labelling/") for name, token in tokens.items()}
    assert [*changes(answers()["own answers"], current)] == []
    assert all(page["results"][-1]["keyphrases"] == DRAFT for page in current.values())


def test_the_share_link_opens_the_scores_to_anyone(url):
    report = f"comparisons/{keys()['shared_comparison']}/"
    link = answers()["stored"][report]["link"].removeprefix(ADDRESS)
    visitor = Client(url)
    assert "PhraseRank" in text_of(visitor, link)
    recorded = answers()["stored"][f"{report}export/?format=csv"]
    assert [*changes(recorded, visitor.read(f"{link}scores.csv"))] == []
