"""A sentence encoder in ONNX: a model on Hugging Face, which is fetched once, or a folder."""

import os
import re
import shutil
from collections.abc import Sequence
from functools import lru_cache
from hashlib import file_digest
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from extraction.errors import ResourceError
from extraction.home import home, make_home
from extraction.tables import Array

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# In order of preference: eight-bit weights are nearly three times as fast, and rank as well.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# Word pieces that are read at once; with the two special ones, the length that such encoders are trained on.
WINDOW = 254


class Encoder:
    """It reads one text at a time. In a batch, eight-bit arithmetic would depend on the other texts."""

    def __init__(self, name: str, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            with (weights := _weights_in(folder) or folder / _WEIGHTS[-1]).open("rb") as file:
                self.digest = file_digest(file, "sha256").hexdigest()[:8]
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._special = self._tokenizer.encode("").ids
            self._inputs = [own.name for own in self._session.get_inputs()]
            _, self.size = self._read([0]).shape
        except Exception as error:  # both libraries raise plain exceptions
            cause = str(error).partition("\n")[0][:200]
            raise ResourceError(
                f"The encoder in {folder} cannot be loaded ({cause}). It needs {_TOKENIZER} and "
                "model.onnx; if it was fetched, delete the folder to fetch it again."
            ) from error
        self.name, self.version = name, f"{Path(name).name} {self.digest}"
        # English encoders have 30,000 to 50,000 word pieces, and multilingual ones over 100,000.
        self.multilingual = self._tokenizer.get_vocab_size() > 80_000
        self.embed = lru_cache(1 << 16)(self._embed)

    def states(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Each word's vector in its context, and its number of word pieces."""
        pieces = [self._pieces(word) for word in words]
        ids = [*chain.from_iterable(pieces)]
        counts = np.array([*map(len, pieces)], int)
        owners = np.repeat(np.arange(len(words)), counts)
        sums = np.zeros((len(words), self.size), np.float32)
        for start, stop in pairwise(
            np.linspace(0, len(ids), -(-len(ids) // WINDOW) + 1).astype(int)
        ):
            own, firsts = np.unique(owners[start:stop], return_index=True)
            sums[own] += np.add.reduceat(self._read(ids[start:stop]), firsts)
        sums /= np.maximum(counts, 1)[:, None]
        return sums, counts

    def _pieces(self, word: str) -> list[int]:
        valid = word.encode(errors="replace").decode()
        return self._tokenizer.encode(valid, add_special_tokens=False).ids

    def _embed(self, phrase: str) -> Array:
        """Of length 1, and with no context."""
        vectors, counts = self.states(phrase.split())
        return unit(counts @ vectors)

    def _read(self, ids: list[int]) -> Array:
        before, after = self._special[:1], self._special[1:]
        given = np.array([before + ids + after], np.int64)
        feed = {"input_ids": given, "attention_mask": given * 0 + 1, "token_type_ids": given * 0}
        states: Array = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return states[len(before) : len(before) + len(ids)]


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def default_encoder() -> str:
    return os.environ.get("KPWEB_ENCODER") or DEFAULT_ENCODER


def encoder(name: str = "") -> Encoder:
    name = name or default_encoder()
    if not is_at_hand(name):
        _fetch(name)
    return _loaded(name, _folder(name))


def is_at_hand(name: str) -> bool:
    return _folder(name).is_dir()


@lru_cache(maxsize=2)
def _loaded(name: str, folder: Path) -> Encoder:
    return Encoder(name, folder)


def _folder(name: str) -> Path:
    if (own := Path(name).expanduser()).is_dir() or not _HUB_NAME.fullmatch(name):
        return own.absolute()
    return home() / "encoders" / name.replace("/", "--")


def _weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


def _fetch(name: str) -> None:
    """The folder appears only once it is whole."""
    if not _HUB_NAME.fullmatch(name):
        raise ResourceError(
            f"The encoder {name} is neither a folder nor a name such as {DEFAULT_ENCODER}."
        )
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from filelock import FileLock

    with FileLock(make_home() / "encoders.lock"):
        if not is_at_hand(name):
            draft = _folder(name).with_name("fetching")
            draft.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(_download(name, [_TOKENIZER]), draft / _TOKENIZER)
            shutil.copyfile(_download(name, _WEIGHTS), draft / _WEIGHTS[-1])
            draft.rename(_folder(name))


def _download(name: str, choices: Sequence[str]) -> str:
    from huggingface_hub import hf_hub_download

    for file in choices:
        try:
            return hf_hub_download(name, file)
        except Exception as error:  # from the hub's client, or from the HTTP library under it
            cause = type(error).__name__
    raise ResourceError(
        f"The encoder {name} cannot be fetched from Hugging Face ({cause}). Check its name and the network, "
        f"or copy its {_TOKENIZER} and model.onnx to a folder and name that with --model or KPWEB_ENCODER."
    )
