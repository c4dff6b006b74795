"""Promise 1: the release's REST API."""

import math

import pytest

from tests.release import labelling, research, stored
from tests.release.client import Client
from tests.release.schemas import contract_of
from tests.release.stored import answers, keys

TEXT = "Heat pumps cut fuel bills in cold climates."


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with stored.unpack(tmp_path_factory.mktemp("upgraded")).serving(jobs=0) as url:
        yield Client(url, keys()["tokens"]["administrator"])


def test_the_schema_offers_all_that_it_did_and_demands_no_more(api):
    released = contract_of(answers()["schema"])
    current = contract_of(api.get("schema/?format=json"))
    assert sorted(released.offered - current.offered) == []
    new_demands = current.demanded - released.demanded
    assert [(place, name) for place, name in new_demands if place in released.offered] == []


def test_the_reference_page_is_served(api):
    assert api.request("GET", "docs/").status_code == 200


def test_every_method_still_takes_the_values_that_it_took(api):
    current = {method["name"]: method["parameters"] for method in api.results("methods/")}
    for method in answers()["methods"]["results"]:
        for name, released in method["parameters"]["properties"].items():
            allowed = current[method["name"]]["properties"][name]
            assert is_no_narrower(released, allowed), (method["name"], name)


def is_no_narrower(released, current):
    return (
        current.get("type") == released.get("type")
        and set(current.get("enum", [])) >= set(released.get("enum", []))
        and current.get("minimum", -math.inf) <= released.get("minimum", -math.inf)
        and current.get("maximum", math.inf) >= released.get("maximum", math.inf)
    )


def test_a_batch_is_extracted_and_an_import_previewed(api):
    batch = api.post("extract/batch/", texts=[TEXT, TEXT], method="first", top=1, language="en")
    assert "Heat pumps" in str(batch)
    preview = api.call("POST", "imports/preview/", files=research.upload("files", "notes.jsonl"))
    assert preview["documents"][0]["text"] == research.NOTES[0]["text"]


@pytest.mark.parametrize(
    ("method", "route", "body", "status"),
    [
        ("POST", "extract/", {"text": TEXT, "unknown": 1}, 400),
        ("POST", "extract/", {"text": 1}, 400),
        ("POST", "corpora/", {"name": "Unsplit notes"}, 409),
        ("GET", "corpora/999/", None, 404),
    ],
)
def test_errors_keep_their_status_and_their_form(api, method, route, body, status):
    response = api.request(method, route, json=body)
    assert response.status_code == status
    assert response.json()["error"].keys() >= {"code", "message", "by_field"}


def test_the_program_that_filled_the_stored_home_still_runs(empty):
    stored.unpack_resources(empty.folder)
    token = empty.new_token("administrator")
    empty.new_token("researcher", "--create")
    with empty.serving(jobs=1) as url:
        api = Client(url, token)
        ids = research.study_notes(api)
        ids |= labelling.run_open_campaign(api, ids)
        deleted_campaign = labelling.run_other_campaigns(api, ids)
        deleted_corpus = research.delete_a_corpus(api)
        research.cross_validate(api)
        assert research.fail_an_import(api)["state"] == "failed"
        for (
            name
        ) in "corpora documents gold-sets campaigns invites runs comparisons sweeps models".split():
            assert api.get(f"{name}/")["count"] == answers()["stored"][f"{name}/"]["count"], name

        annotator = api.results(f"campaigns/{ids['campaign']}/annotators/")[0]
        api.call("DELETE", f"annotators/{annotator['id']}/")
        assert Client(url, ids["annotators"]["first"]).read("labelling/") == "status 401"
        for name, key in {
            "topics": api.results("topics/")[0]["id"],
            "merges": api.results("merges/")[0]["id"],
            "deleted-campaigns": deleted_campaign,
            "deleted-corpora": deleted_corpus,
        }.items():
            api.call("DELETE", f"{name}/{key}/")
            assert api.results(f"{name}/") == []
