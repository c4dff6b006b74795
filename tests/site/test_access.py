"""Every route, as each kind of person. `tests/site/world.py` states the rules."""

import json
from copy import deepcopy
from itertools import product

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotation.accounts.tokens import create_token
from tests.site.crowd import Person, campaign_of
from tests.site.world import MARK, STATED, populate, routes, url_of

MEMBERS = {"owner", "administrator"}
RESEARCHERS = MEMBERS | {"no member"}
LET_IN = {
    "anyone": RESEARCHERS | {"outsider", "annotator", "other annotator"},
    "nobody": set(),
    "administrators": {"administrator"},
    "researchers": RESEARCHERS,
    "members": MEMBERS,
    "the annotator": {"annotator"},
    "the uploader": {"owner"},
}


def bodies(corpus, campaign, run, gold, invitation, document, **others):
    """Well-formed requests for the routes that name their object in the body."""
    return {
        "/label/*/answers/*/": {
            "action": "save",
            "keyphrases": [],
            "revision": 0,
            "tab": "a",
            "sequence": 9,
            "guidelines": 1,
        },
        "/api/v1/campaigns/": {"corpus": corpus, "name": "A"},
        "/api/v1/campaigns/*/decisions/": {
            "document": document,
            "verdict": "accept",
            "phrases": ["a"],
        },
        "/api/v1/campaigns/*/gold/": {"kind": "union"},
        "/api/v1/annotators/*/": {"excluded": True},
        "/api/v1/comparisons/*/sharing/": {"shared": False},
        "/api/v1/labelling/*/": {"keyphrases": []},
        "/api/v1/labelling/join/": {"invite": invitation},
        "/api/v1/invites/": {"campaign": campaign},
        "/api/v1/runs/": {"corpus": corpus, "methods": [{}]},
        "/api/v1/runs/preset/": {"corpus": corpus, "preset": "chains"},
        "/api/v1/runs/upload/": {
            "corpus": corpus,
            "file": SimpleUploadedFile("a.csv", b"id,keyphrase\n1,a"),
        },
        "/api/v1/imports/": {"corpus": corpus, "files": SimpleUploadedFile("a.txt", b"Tides.")},
        "/api/v1/comparisons/": {"runs": [run]},
        "/api/v1/sweeps/": {"gold": gold, "method": "textrank", "values": {"window": [2, 3]}},
        "/api/v1/models/": {"gold": gold, "name": "A"},
        "/api/v1/topics/": {"corpus": corpus, "name": "A", "terms": "a"},
        "/api/v1/merges/": {"corpus": corpus, "kind": "person", "spelling": "a", "into": "b"},
    }


def ask(client, token, method, url, body):
    """The status, the content and the writes. Nothing lasts."""
    visitor, options = Client(headers={"Authorization": f"Bearer {token}"} if token else {}), {}
    visitor.cookies = deepcopy(client.cookies)
    if (
        method != "get"
        and (url.startswith("/api/") or "tab" in body)
        and not {"file", "files"} & body.keys()
    ):
        options = {"data": json.dumps(body), "content_type": "application/json"}
    elif method != "get":
        options = {"data": body}
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(visitor, method)(url, **options)
        content = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    writes = [
        q["sql"]
        for q in queries
        if q["sql"].startswith(("INSERT", "UPDATE", "DELETE")) and "accounts_token" not in q["sql"]
    ]
    to_login = response.get("Location", "").startswith("/login/?next=")
    return 401 if to_login else response.status_code, content, writes


def test_every_route_keeps_its_rule(owner, outsider, administrator):
    assert {route for route, _ in routes()} == STATED.keys()
    world = populate(owner.user)
    outsider.post("/corpora/sample/")
    stranger = Person(campaign_of(outsider.user.corpora.get()))
    people = {
        "outsider": (Client(), ""),
        "annotator": (world.annotator, world.annotator.secret),
        "other annotator": (stranger, stranger.secret),
    } | {
        name: (own, create_token(own.user, "Test"))
        for name, own in {
            "no member": outsider,
            "owner": owner,
            "administrator": administrator,
        }.items()
    }
    faults = []
    for route, methods in routes():
        rule, template = STATED[route]
        for method, (name, person) in product({*methods} - {"head"}, people.items()):
            own = rule if rule != "listed" else "researchers" if method == "get" else "members"
            # These two serve any annotator, with their own answers.
            let_in = LET_IN[own] | (
                {"other annotator"}
                if route in {"/api/v1/labelling/", "/api/v1/labelling/next/"}
                else set()
            )
            status, content, writes = ask(
                *person, method, url_of(template, world), bodies(**world.values).get(route, {})
            )
            if name in let_in:
                wrong = status in {401, 403, 404} or (
                    own == "researchers" and name == "no member" and MARK in content
                )
            else:
                wrong = status not in {401, 403, 404, 405} or MARK in content or writes
            faults += [(method, route, name, status)] * bool(wrong)
    assert not faults, "\n".join(map(str, faults))
