"""Asks the release everything that the tests ask the current code."""

import json
import shlex
import sys

from tests.release import commands, waiting
from tests.release.client import Client
from tests.release.contents import parse
from tests.release.making import routes
from tests.release.research import INPUTS, NOTES_NAME


def record(release, keys):
    answers = {
        "exports": _outputs(release, _export_commands(keys)),
        "exact commands": _outputs(release, commands.EXACT),
        "ranked commands": _outputs(release, commands.RANKED),
        "library": json.loads(release.run(sys.executable, INPUTS.with_name("library.py"))),
    }
    with release.serving(jobs=0) as url:
        api = Client(url, keys["tokens"]["administrator"])
        browser = Client(url, cookies={"kpweb_session": keys["session"]})
        answers |= {
            "schema": api.call("GET", "schema/?format=json"),
            "methods": api.get("methods/"),
            "stored": _read(api, routes.stored_routes(api, keys)),
            "recomputed": _read(api, routes.recomputed_routes(api, keys)),
            "relatedness": {path: api.get(path)["relatedness"] for path in routes.RELATEDNESS},
            "downloads": _read(browser, [f"/campaigns/{keys['campaign']}/annotators.csv"]),
            "pages": [*_read(browser, routes.pages(api, keys))],
            "own answers": {
                name: Client(url, token).read("labelling/")
                for name, token in keys["annotators"].items()
            },
        }
        api.post(f"deleted-corpora/{keys['deleted_corpus']}/restore/")
        api.post(f"deleted-campaigns/{keys['deleted_campaign']}/restore/")
        answers["restored"] = _read(api, routes.restored_routes(api, keys))
    with release.serving(jobs=1) as url:
        api = Client(url, keys["tokens"]["administrator"])
        answers["finished"] = waiting.outcomes(api, keys["waiting"])
    return answers


def _export_commands(keys):
    export = f"export {shlex.quote(NOTES_NAME)}"
    return [
        f"{export} --content all --names",
        f"{export} --format keys --content gold:{keys['frozen_gold']}",
        f"{export} --format csv --content answers:{keys['campaign']}",
        f"{export} --content run:{keys['run']} --split test",
    ]


def _outputs(release, lines):
    return {line: parse(release.kpweb(*shlex.split(line))) for line in lines}


def _read(client, paths):
    """Refusals are left out, since a later version may well answer."""
    answers = {}
    for path in paths:
        answer = client.read(path)
        if isinstance(answer, str):
            print(f"Left out {path}: {answer}", file=sys.stderr)
        else:
            answers[path] = answer
    return answers
