"""Scripted annotators for kpweb and for Label Studio. Each sends what the tool's own page sends."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from random import Random
from tempfile import mkdtemp
from typing import Any
from uuid import uuid4

from benchmarks.bench import Bench, peer
from benchmarks.web import Browser, serving

LABEL_STUDIO = "label-studio==1.23.2"
PHRASES = 10
_NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
CONFIG = """<View><Labels name="label" toName="text"><Label value="key"/></Labels>
<Text name="text" value="$text"/></View>"""


def marks(text: str, random: Random) -> list[re.Match[str]]:
    words = list(islice(re.finditer(r"\b[a-zA-Z]{5,}\b", text), 60))
    return random.sample(words, min(PHRASES, len(words)))


class KpwebAnnotator:
    def __init__(self, port: int, invite: str, number: int) -> None:
        self.browser, self.random = Browser(port), Random(number)
        self.browser.get(invite)
        self.browser.fill(invite, secret=uuid4().hex, name=f"simulated {number}")
        self.browser.get(self.browser.location.removesuffix("welcome/"))
        page = self.browser.get(self.browser.location).decode()
        self.task = json.loads(re.findall(r'application/json">(.*?)</script>', page)[0])[
            "assignment"
        ]
        for asset in re.findall(r'(?:src|href)="(/static/[^"]+)"', page):
            self.browser.get(asset)
        self.acknowledged: dict[str, list[Any]] = {}

    def autosave(self) -> None:
        self._send("save", 3)

    def submit(self) -> None:
        reply = self._send("submit", PHRASES)
        self.acknowledged[self.task["url"]] = reply["saved"]["keyphrases"]
        self.task = reply["next"]

    def _send(self, action: str, phrases: int) -> Any:
        found = marks(self.task["text"], self.random)[:phrases]
        labels = [{"text": match[0], "spans": [match.span()]} for match in found]
        change = {"revision": 0, "tab": "only", "guidelines": 1, "seconds": 1, "sequence": 1}
        return self.browser.send(
            self.task["url"], change | {"action": action, "keyphrases": labels}
        )


class LabelStudioAnnotator:
    def __init__(self, port: int, project: int, number: int) -> None:
        self.browser, self.random = signed_up(port, number), Random(number)
        self.next = f"/api/projects/{project}/next/"
        self.task = json.loads(self.browser.get(self.next))

    def submit(self) -> None:
        result = [
            {"from_name": "label", "to_name": "text", "type": "labels"}
            | {"value": {"start": m.start(), "end": m.end(), "text": m[0], "labels": ["key"]}}
            for m in marks(self.task["data"]["text"], self.random)
        ]
        self.browser.send(
            f"/api/tasks/{self.task['id']}/annotations/", {"result": result, "lead_time": 1}
        )
        self.task = json.loads(self.browser.get(self.next))


@contextmanager
def label_studio(
    bench: Bench, texts: Sequence[str], people: int
) -> Iterator[list[LabelStudioAnnotator]]:
    with label_studio_server(bench) as port:
        owner = signed_up(port, people)
        settings = {"title": "Benchmark", "label_config": CONFIG, "maximum_annotations": people}
        project = owner.send("/api/projects/", settings)["id"]
        owner.send(f"/api/projects/{project}/import", [{"text": text} for text in texts])
        yield [LabelStudioAnnotator(port, project, number) for number in range(people)]


def label_studio_server(bench: Bench) -> AbstractContextManager[int]:
    """As its `start` command serves it, on its default SQLite."""
    program = peer(LABEL_STUDIO, version="3.13").with_name("label-studio")
    options = ["--no-browser", "--internal-host", "127.0.0.1", "--log-level", "ERROR"]
    folders = ("LABEL_STUDIO_BASE_DATA_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
    env = _NO_CALLS_HOME | dict.fromkeys(folders, mkdtemp(dir=bench.folder))
    log = bench.folder / "label-studio.log"
    return serving(lambda port: [program, "start", *options, "--port", port], log, env)


def signed_up(port: int, number: int) -> Browser:
    browser = Browser(port)
    browser.get("/user/signup/")
    browser.fill("/user/signup/", email=f"simulated{number}@example.org", password=uuid4().hex)
    return browser
