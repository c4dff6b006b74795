import io
import json

import networkx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

import extraction
from annotation.accounts.models import Token
from annotation.accounts.tokens import create_token
from annotation.rest.base import RateLimit
from tests.site.helpers import work


class Script(Client):
    def __init__(self, token=""):
        super().__init__(headers={"Authorization": f"Bearer {token}"} if token else {})

    def ask(self, method, route, body=None, status=None):
        response = self.generic(
            method,
            f"/api/v1/{route}",
            json.dumps(body) if body is not None else "",
            "application/json",
        )
        assert response.status_code == status if status else response.status_code < 300, (
            response.getvalue()
        )
        return json.loads(content) if (content := response.getvalue()) else None


@pytest.fixture
def script(owner):
    return Script(create_token(owner.user, "Test"))


def test_a_token_is_shown_once_stored_hashed_and_revocable(owner):
    secret = owner.post("/tokens/", {"name": "Mine", "read_only": "on"}).context["secret"]
    assert secret not in owner.get("/tokens/").text + str(Token.objects.values().get())
    own = Script(secret)
    assert own.ask("POST", "extract/", {"text": "Tides."})["keyphrases"][0]["text"] == "Tides"
    assert (
        own.ask("POST", "corpora/", {"name": "A"}, 403)["error"]["message"]
        == "This token is read-only."
    )
    own.ask("GET", "invites/", status=403)
    owner.post("/tokens/", {"revoke": Token.objects.get().pk})
    own.ask("GET", "corpora/", status=401)


def test_extraction_is_the_librarys(script):
    texts = ["Heat pumps warm cold houses.", "太阳能发展很快。"]
    first, second = script.ask(
        "POST",
        "extract/batch/",
        {"texts": texts, "method": "textrank", "parameters": {"window": 3}},
    )["results"]
    assert [own["text"] for own in first["keyphrases"]] == [
        own.text for own in extraction.extract(texts[0], "textrank", window=3)
    ]
    assert second == {"keyphrases": [], "refusal": "TextRank cannot read Chinese"}


@pytest.mark.parametrize(
    ("route", "body", "status", "message"),
    [
        ("extract/", {"txt": "a"}, 400, "txt: There is no such field"),
        ("extract/", {"text": 1}, 400, "text: It has the wrong type"),
        ("extract/", {"text": "a", "parameters": {"x": 1}}, 409, 'no parameter "x"'),
        (
            "extract/",
            {"text": "a", "method": "semantic", "parameters": {"model": "folder"}},
            409,
            "cannot be set here",
        ),
        ("extract/", {"text": "a" * 11 * 2**20}, 413, "too large"),
        ("nowhere/", {}, 404, "no such route"),
    ],
    ids=range(6),
)
def test_errors_have_one_shape(script, route, body, status, message):
    error = script.ask("POST", route, body, status)["error"]
    assert (set(error), message in error["message"]) == ({"code", "message", "by_field"}, True)


def test_too_many_requests_are_told_to_wait(script, monkeypatch):
    monkeypatch.setattr(RateLimit, "THROTTLE_RATES", {"requests": "2/minute"})
    RateLimit.cache.clear()
    assert [script.get("/api/v1/jobs/").status_code for _ in range(3)] == [200, 200, 429]
    RateLimit.cache.clear()


def test_from_files_through_labelling_to_scores_and_graphs(script, outsider):
    files = [
        SimpleUploadedFile(
            "a.csv", b"Wording\nHeat pumps are quiet machines.\nGas boilers are noisy machines."
        )
    ]
    job = script.post("/api/v1/imports/", {"files": files, "columns": "text=Wording"}).json()
    work()
    corpus = script.ask("GET", f"jobs/{job['id']}/")["result"]["corpus"]
    page = script.ask("GET", f"documents/?corpus={corpus}&limit=1")
    assert (page["count"], "offset=1" in page["next"]) == (2, True)

    campaign = script.ask(
        "POST", "campaigns/", {"corpus": corpus, "name": "Pilot", "answers_per_document": 2}
    )["id"]
    invite = script.ask("POST", "invites/", {"campaign": campaign})["secret"]
    people = [
        Script(Script().ask("POST", "labelling/join/", {"invite": invite, "name": name})["token"])
        for name in ("Ada", "Bo")
    ]
    for person in people:
        while answer := person.ask("POST", "labelling/next/"):
            person.ask(
                "PUT",
                f"labelling/{answer['id']}/",
                {"keyphrases": [{"text": " ".join(answer["text"].split()[:2])}]},
            )
            last = answer["id"]
    people[0].ask("PUT", f"labelling/{last}/", {"keyphrases": []}, 404)
    assert (
        "changed in another"
        in people[1].ask("PUT", f"labelling/{last}/", {"keyphrases": []}, 409)["error"]["message"]
    )
    people[0].ask("GET", f"campaigns/{campaign}/answers/", status=401)
    assert script.ask("GET", f"campaigns/{campaign}/agreement/")["dice"] == 1
    assert [
        own["name"] for own in script.ask("GET", f"campaigns/{campaign}/annotators/")["results"]
    ] == [None, None]
    script.ask("POST", f"campaigns/{campaign}/gold/", {"kind": "votes", "threshold": 2})

    job = script.ask("POST", "runs/", {"corpus": corpus, "methods": [{"method": "singlerank"}]})
    work()
    made = script.ask("GET", f"jobs/{job['id']}/")["result"]
    assert (
        script.ask("GET", f"comparisons/{made['comparison']}/scores/")["runs"][0]["metrics"][
            "recall@10"
        ]
        == 1
    )
    script.ask("GET", f"comparisons/{made['comparison']}/scores/?split=test", status=409)
    graph = f"runs/{made['runs'][0]}/graph/?document={page['results'][0]['id']}"
    cytoscape = networkx.cytoscape_graph(script.ask("GET", graph))
    graphml = networkx.read_graphml(
        io.BytesIO(script.get(f"/api/v1/{graph}&format=graphml").getvalue())
    )
    assert set(cytoscape.edges) == set(graphml.edges) != set()

    other = Script(create_token(outsider.user, "Test"))
    for route in (f"corpora/{corpus}/export/", f"campaigns/{campaign}/answers/", graph):
        other.ask("GET", route, status=404)
    assert other.ask("GET", "documents/")["count"] == 0


def test_uploaded_files_of_one_name_are_all_imported(script):
    files = [SimpleUploadedFile("letter.txt", text) for text in (b"Dear Ada", b"Dear Bo")]
    script.post("/api/v1/imports/", {"files": files})
    work()
    found = [(own["name"], own["text"]) for own in script.ask("GET", "documents/")["results"]]
    assert found == [("letter", "Dear Ada"), ("letter~2", "Dear Bo")]


def test_a_deleted_corpus_is_restored(script, corpus):
    script.ask("DELETE", f"corpora/{corpus.pk}/")
    script.ask("GET", f"corpora/{corpus.pk}/", status=404)
    assert script.ask("GET", "deleted-corpora/")["results"][0]["name"] == "Sample"
    script.ask("POST", f"deleted-corpora/{corpus.pk}/restore/")
    assert script.ask("GET", f"corpora/{corpus.pk}/")["documents"] == 12
