"""A script and annotators that use a real server by REST."""

import json
from collections import Counter
from contextlib import suppress
from itertools import count, cycle, islice
from threading import Event, Thread

import requests

from tests.processes import kpweb, until
from tests.texts import SAMPLE


def records(size):
    """Corpus JSONL of different documents, each with gold and an answer."""
    samples = islice(cycle(map(json.loads, SAMPLE.read_text().splitlines())), size)
    answers = [{"annotator": "a1", "keyphrases": ["note"]}]
    return "".join(
        json.dumps(
            own | {"id": f"d{n}", "text": f"{own['text']} Note {n}.", "annotations": answers}
        )
        + "\n"
        for n, own in enumerate(samples)
    )


class Script:
    def __init__(self, url, token=None):
        self.url, self.session = url, requests.Session()
        token = kpweb("token", "script", "--create").stdout.strip() if token is None else token
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"

    def ask(self, method, route, **more):
        response = self.session.request(method, f"{self.url}/api/v1/{route}", timeout=90, **more)
        response.raise_for_status()
        return response

    def get(self, route):
        return self.ask("GET", route).json()

    def post(self, route, **body):
        response = self.ask("POST", route, json=body)
        return response.json() if response.content else None

    def start_import(self, name, content):
        return self.ask("POST", "imports/", files={"files": (f"{name}.jsonl", content)}).json()[
            "id"
        ]

    def start_run(self, corpus, method="phraserank"):
        return self.post("runs/", corpus=corpus, methods=[{"method": method}])["id"]

    def result(self, job):
        until(lambda: self.get(f"jobs/{job}/?wait=1")["state"] != "active")
        ended = self.get(f"jobs/{job}/")
        assert ended["state"] == "done", ended
        return ended["result"]

    def corpus(self, name, size):
        key = self.post("corpora/", name=name)["id"]
        self.post(
            f"corpora/{key}/documents/", documents=[*map(json.loads, records(size).splitlines())]
        )
        return key

    def export(self, corpus, content="all"):
        return self.ask("GET", f"corpora/{corpus}/export/?content={content}").text

    def rankings(self, corpus, job):
        return self.export(corpus, f"run:{self.result(job)['runs'][0]}")


class Crowd:
    """People who save and submit without pause, and carry on after errors."""

    def __init__(self, script, corpus, size=4):
        self.campaign = script.post(
            "campaigns/", corpus=corpus, name="Load", answers_per_document=size
        )["id"]
        secret = script.post("invites/", campaign=self.campaign)["secret"]
        self.people = [
            Script(script.url, script.post("labelling/join/", invite=secret)["token"])
            for _ in range(size)
        ]
        # By answer: the number in the last phrase that the server acknowledged, and what was asked.
        self.acknowledged, self.refusals, self.lost = {}, Counter(), []
        self._numbers, self._stop = count(), Event()
        self._threads = [Thread(target=self._work, args=[own]) for own in self.people]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def advance(self, answers=10):
        before = len(self.acknowledged)
        until(lambda: len(self.acknowledged) >= before + answers)

    def missing(self, acknowledged=None):
        """Answers that are older on the server than what it has acknowledged."""
        stored = {}
        for person in self.people:
            for offset in range(0, person.get("labelling/?limit=1")["count"], 1000):
                page = person.get(f"labelling/?limit=1000&offset={offset}")["results"]
                stored |= {own["id"]: own for own in page}
        return self.lost + [
            key
            for key, own in (acknowledged or self.acknowledged).items()
            if key not in stored or _lacks(stored[key], *own)
        ]

    def _work(self, person):
        while not self._stop.wait(0.01):
            with suppress(requests.RequestException):
                try:
                    self._answer(person)
                except requests.HTTPError as error:
                    self.refusals[
                        error.response.status_code, error.response.json()["error"]["message"]
                    ] += 1

    def _answer(self, person):
        if not (answer := person.post("labelling/next/")):
            return
        key = answer["id"]
        if key in self.acknowledged and _lacks(answer, *self.acknowledged[key]):
            self.lost.append(key)
        for action in ("save", "submit"):
            phrases = [{"text": f"phrase {(number := next(self._numbers))}"}]
            change = {"action": action, "keyphrases": phrases, "revision": answer["revision"]}
            answer = person.ask("PUT", f"labelling/{key}/", json=change).json()
            self.acknowledged[key] = number, action


def _lacks(answer, number, action):
    stored = max((int(own["text"].split()[1]) for own in answer["keyphrases"]), default=-1)
    return stored < number or (action == "submit" and answer["state"] != "submitted")
