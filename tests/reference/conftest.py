"""Tests on public data, which KPWEB_DATA points to. docs/benchmarks.md lists what it holds."""

import os
import tarfile
from pathlib import Path

import nltk
import pytest

import extraction


@pytest.fixture(scope="session")
def data():
    assert "KPWEB_DATA" in os.environ, "Set KPWEB_DATA to the folder of reference data."
    return Path(os.environ["KPWEB_DATA"]).resolve(strict=True)


@pytest.fixture(scope="session")
def nltk_data(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nltk")
    with tarfile.open(data / "nltk_data.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    nltk.data.path.insert(0, str(folder / "nltk_data"))


@pytest.fixture(scope="session")
def inspec(data):
    return extraction.read_corpus(data / "Hulth2003.tar.gz")


@pytest.fixture(scope="session")
def kpcrowd(data):
    return extraction.read_corpus(data / "500N-KPCrowd.zip")
