"""Researchers and scripts that keep the server busy with eight slow requests of each kind."""

import json
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from statistics import median
from threading import Lock
from typing import Any

import requests

from benchmarks.bench import seconds
from extraction.corpus.document import Document

AT_ONCE = 8
PAUSE_SECONDS = 20  # of a download


class Researchers:
    """Each method is one round of one kind of work, on a corpus of these documents."""

    def __init__(self, port: int, token: str, corpus: int, documents: Sequence[Document]) -> None:
        self._site, self._token, self._corpus = f"http://127.0.0.1:{port}", token, corpus
        self._texts = [document.text for document in documents[:1000]]
        # Another tool's run. Each upload of it makes a report that nobody has opened.
        self._run = "".join(
            json.dumps({"id": document.id, "keyphrases": document.text.split()[:30]}) + "\n"
            for document in documents
        )
        self._job, self._restarting = 0, Lock()

    def keep_busy(self, seconds: float) -> dict[str, tuple[int, float]]:
        """By kind: how many requests ended, and their median seconds. An error is raised."""
        deadline = time.monotonic() + seconds
        self._start_run()

        def repeat(action: Callable[[], list[float]]) -> list[float]:
            times = []
            while time.monotonic() < deadline:
                times += action()
            return times

        kinds = {
            "First openings of a report": [self._open_new_report],
            "Paused downloads": [self._download_with_a_pause] * AT_ONCE,
            "`extract/batch/`": [self._extract_batch] * AT_ONCE,
            "`?wait=5`": [self._wait_for_run] * AT_ONCE,
            "A list of documents, meanwhile": [self._list_documents],
        }
        with ThreadPoolExecutor(sum(map(len, kinds.values()))) as pool:
            futures = {
                kind: [pool.submit(repeat, one) for one in all_] for kind, all_ in kinds.items()
            }
        times = {kind: [t for one in all_ for t in one.result()] for kind, all_ in futures.items()}
        return {kind: (len(spent), median(spent)) for kind, spent in times.items()}

    def _ask(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"Authorization": f"Bearer {self._token}"}
        response = requests.request(method, self._site + path, headers=headers, **options)
        response.raise_for_status()
        return response

    def _timed(self, method: str, path: str, **options: Any) -> list[float]:
        return [seconds(lambda: self._ask(method, path, **options))]

    def _open_new_report(self) -> list[float]:
        """Half open its page, and half ask for its scores by REST."""
        upload = {"data": {"corpus": self._corpus}, "files": {"file": ("other.jsonl", self._run)}}
        run = self._ask("POST", "/api/v1/runs/upload/", **upload).json()["id"]
        key = self._ask("POST", "/api/v1/comparisons/", json={"runs": [run]}).json()["id"]
        route = f"/api/v1/comparisons/{key}/"
        link = self._ask("PUT", f"{route}sharing/", json={"shared": True}).json()["link"]

        def open_page() -> None:
            while (
                self._ask("GET", link.removeprefix(self._site)).status_code == HTTPStatus.ACCEPTED
            ):
                time.sleep(1)

        openers = [open_page, lambda: self._ask("GET", f"{route}scores/")] * (AT_ONCE // 2)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            return [*pool.map(seconds, openers)]

    def _download_with_a_pause(self) -> list[float]:
        def download() -> None:
            path = f"/api/v1/corpora/{self._corpus}/export/"
            parts = self._ask("GET", path, stream=True).iter_content(1 << 16)
            next(parts)
            time.sleep(PAUSE_SECONDS)
            deque(parts, maxlen=0)

        return [seconds(download)]

    def _extract_batch(self) -> list[float]:
        return self._timed("POST", "/api/v1/extract/batch/", json={"texts": self._texts})

    def _start_run(self) -> None:
        run = {"corpus": self._corpus, "methods": [{"method": "phraserank"}]}
        self._job = self._ask("POST", "/api/v1/runs/", json=run).json()["id"]

    def _wait_for_run(self) -> list[float]:
        started, job = time.perf_counter(), self._job
        state = self._ask("GET", f"/api/v1/jobs/{job}/?wait=5").json()["state"]
        spent = time.perf_counter() - started
        with self._restarting:
            if state != "active" and job == self._job:
                self._start_run()
        return [spent]

    def _list_documents(self) -> list[float]:
        time.sleep(1)
        return self._timed("GET", f"/api/v1/documents/?corpus={self._corpus}&limit=50")
