"""A trained model as one file of arrays and JSON. It holds no code, no pickle and none of its texts."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np

from extraction.errors import ResourceError
from extraction.knowledge.base import open_current
from extraction.tables import Array, Keys, Tables, fingerprint, write_tables
from extraction.version import __version__

# A change of features or arrays needs a new number, and a way to read the old one.
FORMAT = 1


class About(msgspec.Struct, kw_only=True):
    method: str
    name: str
    documents: int
    languages: list[str]
    encoder: str = ""
    encoder_digest: str = ""
    format: int = FORMAT
    kpweb: str = __version__


class Model:
    def __init__(self, about: About, arrays: Mapping[str, Array]) -> None:
        self.about, self.arrays = about, arrays
        checksum = sha256(msgspec.json.encode(about))
        for name in sorted(arrays):
            checksum.update(np.ascontiguousarray(arrays[name]).data)
        self.digest = checksum.hexdigest()[:16]
        self.version = f"{about.name} {self.digest[:8]}"

    def has_seen(self, text: str) -> bool:
        return Keys(self.arrays["seen"]).find(_plain(text)) is not None

    def save(self, path: Path) -> None:
        shapes = {name: own.shape for name, own in self.arrays.items()}
        write_tables(
            path,
            {"about": msgspec.to_builtins(self.about), "shapes": shapes, "digest": self.digest},
            self.arrays,
        )


def seen(texts: Iterable[str]) -> Array:
    return np.unique(np.array([fingerprint(_plain(text)) for text in texts], np.uint64))


def load(path: str) -> Model:
    if not (own := Path(path).expanduser()).is_file():
        raise ResourceError(
            f"There is no model at {path}. Train one with `kpweb train INPUT --out PATH`."
        )
    return open_current(_read, own)


def method_of_model(path: str) -> str:
    """A file is a trained model, and anything else can only be an encoder."""
    return load(path).about.method if Path(path).expanduser().is_file() else "semantic"


def _read(path: Path) -> Model:
    damaged = ResourceError(
        f"{path} is damaged, or is no kpweb model. Download it or train it again."
    )
    try:
        tables = Tables(path)
        version = tables.info["about"]["format"]
        if version <= FORMAT:
            arrays = {
                name: tables[name].reshape(shape) for name, shape in tables.info["shapes"].items()
            }
            model = Model(msgspec.convert(tables.info["about"], About), arrays)
    except (ResourceError, KeyError, TypeError, ValueError) as error:
        raise damaged from error
    if version > FORMAT:
        raise ResourceError(f"{path} is from a newer kpweb. Upgrade kpweb to use it.")
    if model.digest != tables.info.get("digest"):
        raise damaged
    return model


def _plain(text: str) -> str:
    """A text is the same after another export has changed its case or spacing."""
    return "".join(text.casefold().split())
