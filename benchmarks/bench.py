"""Runs whole processes and measures them."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import psutil

CORPORA = {"Inspec": "Hulth2003.tar.gz", "KPCrowd": "500N-KPCrowd.zip"}
ABSTRACTS = "suite/acm-en.jsonl.xz"
ROOT = Path(__file__).parent.parent
PEERS = ROOT / ".venv-peers"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak, summed over the process and its children


@dataclass
class Bench:
    data: Path
    folder: Path

    @property
    def dumps(self) -> list[Path]:
        return sorted(self.data.glob("wikipedia/sample-pages-articles*.bz2"))

    def kpweb(self, *arguments: object, out: Path | None = None) -> Cost:
        return self.run(sys.executable, "-m", "kpweb", *arguments, out=out)

    def apart[T](self, work: Callable[[Bench, int], T], size: int) -> T:
        """In a new process, over a new installation."""
        with (
            TemporaryDirectory(dir=self.folder) as folder,
            patch.dict(os.environ, KPWEB_HOME=folder),
            ProcessPoolExecutor(1, get_context("spawn")) as pool,
        ):
            return pool.submit(work, Bench(self.data, Path(folder)), size).result()

    def run(self, *command: object, out: Path | None = None) -> Cost:
        # Every tool gets one thread of linear algebra, and cached bytecode as after an install.
        env = os.environ | {
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            "PYTHONDONTWRITEBYTECODE": "",
        }
        log, before, started, peak = self.folder / "log", os.times(), time.perf_counter(), 0
        with (out or Path(os.devnull)).open("wb") as stdout, log.open("wb") as stderr:
            process = psutil.Popen(list(map(str, command)), stdout=stdout, stderr=stderr, env=env)
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(0.02)
        seconds, after = time.perf_counter() - started, os.times()
        if process.returncode:
            raise subprocess.SubprocessError(log.read_text())
        cpu = (
            after.children_user
            + after.children_system
            - before.children_user
            - before.children_system
        )
        return Cost(seconds, cpu, peak / 2**20)


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def peer(*requirements: str, version: str = "3.14") -> Path:
    """The Python of an environment for this tool alone, in a `version` that the tool supports."""
    python = PEERS / requirements[0].partition("=")[0] / "bin/python"
    if not python.exists():
        base = subprocess.check_output([ROOT / "tools/find-python", version], text=True).strip()
        subprocess.run([base, "-m", "venv", python.parent.parent], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
    return python


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
