"""What the release stored and answered. The secrets open nothing but this test data."""

import json
import lzma
import shutil
import tarfile
from functools import cache
from pathlib import Path

import extraction
from tests.release.installation import ON_SQLITE, Installation
from tests.release.research import INPUTS

DATA = Path(__file__).with_name("data")
PASSWORD = "marée haute 🌊 42"
# In the recorded answers, this stands where kpweb names the version that is running.
RUNNING_VERSION = "9.8.7"


@cache
def keys():
    """Tokens, the secrets of links, and the ids of the main things."""
    return json.loads((DATA / "keys.json").read_bytes())


@cache
def answers():
    recorded = lzma.decompress((DATA / "answers.json.xz").read_bytes()).decode()
    return json.loads(recorded.replace(RUNNING_VERSION, extraction.__version__))


def unpack(folder):
    """The current code over the release's home folder, beside its model files and the inputs."""
    shutil.copytree(INPUTS, folder, dirs_exist_ok=True)
    for name in ("home", "models"):
        with tarfile.open(DATA / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return Installation(folder, **ON_SQLITE)


def unpack_resources(folder):
    """Only the indexes and the encoder of the release's home folder."""
    with tarfile.open(DATA / "home.tar.xz") as archive:
        resources = [
            member
            for member in archive
            if member.name.endswith(".tables") or "/encoders/" in member.name
        ]
        archive.extractall(folder, resources, filter="data")
