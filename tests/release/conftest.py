import shutil

import pytest

from tests.release import stored
from tests.release.installation import Installation
from tests.release.research import INPUTS


@pytest.fixture
def upgraded(tmp_path):
    """The release's home folder."""
    return stored.unpack(tmp_path)


@pytest.fixture
def empty(home):
    """A new installation beside a copy of inputs/; on PostgreSQL where the suite runs on it."""
    return Installation(shutil.copytree(INPUTS, home.parent, dirs_exist_ok=True))


@pytest.fixture
def restored(empty):
    empty.kpweb("restore", stored.DATA / "backup.zip")
    return empty
