"""Finds a method by name. A method's module is imported only when it is asked for."""

from collections.abc import Mapping
from importlib import import_module

import msgspec

from extraction.errors import ParameterError
from extraction.methods.base import Method
from extraction.methods.parameters import parameters
from extraction.version import __version__

METHODS = {
    "phraserank": "extraction.methods.phraserank:PhraseRank",
    "phraserank-tuned": "extraction.methods.phraserank_tuned:TunedPhraseRank",
    "chains": "extraction.methods.chains:LexicalChains",
    "textrank": "extraction.methods.textrank:TextRank",
}
DEFAULT_METHOD = "phraserank-tuned"


def method_class(name: str) -> type[Method]:
    if name not in METHODS:
        raise ParameterError(f'Unknown method "{name}". Choose from: {", ".join(METHODS)}.')
    module, _, attribute = METHODS[name].partition(":")
    found: type[Method] = getattr(import_module(module), attribute)
    return found


def configure(name: str, values: Mapping[str, object] | None = None) -> Method:
    """A method that is ready to run. Values may be typed, or strings as from a command line."""
    kind = method_class(name)
    known = {parameter.name: parameter for parameter in parameters(kind)}
    parsed = {}
    for key, value in (values or {}).items():
        if key not in known:
            raise ParameterError(
                f'{name} has no parameter "{key}". Choose from: {", ".join(known)}.'
            )
        parsed[key] = known[key].parse(value)
    method = kind(**parsed).pinned()
    method.versions()
    return method


def full_label(method: Method) -> str:
    """Its label and the parameters that differ from the defaults, to tell two runs of it apart."""
    label, defaults = method.label(), msgspec.structs.asdict(type(method)().pinned())
    changed = [
        f"{name}={value}"
        for name, value in msgspec.structs.asdict(method).items()
        if value != defaults[name] and f"({value})" not in label.lower()
    ]
    return ", ".join([label, *changed])


def provenance(method: Method) -> dict[str, object]:
    """How a run was made."""
    return {
        "method": method.name,
        "label": method.label(),
        "parameters": msgspec.structs.asdict(method),
        "versions": versions(method),
    }


def versions(method: Method) -> dict[str, str]:
    return {"kpweb": __version__, **method.versions()}
