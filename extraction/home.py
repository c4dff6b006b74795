"""The folder that holds all of an installation's state."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("KPWEB_HOME") or user_data_path("kpweb")).expanduser().absolute()


def make_home() -> Path:
    """The home folder, private to its owner because it holds the secret key and the corpora."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return home()
