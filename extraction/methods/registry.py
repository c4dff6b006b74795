"""Finds a method by name. A method's module is imported only when it is asked for."""

import logging
from collections.abc import Mapping
from importlib import import_module
from textwrap import shorten

import msgspec

from extraction.errors import ParameterError, ResourceError
from extraction.methods.base import Method
from extraction.methods.parameters import parameters
from extraction.version import __version__

METHODS = {
    "fast": "extraction.methods.fast:Fast",
    "semantic": "extraction.methods.fast:Semantic",
    "learned": "extraction.methods.learning.learned:Learned",
    "phraserank": "extraction.methods.phraserank:PhraseRank",
    "phraserank-tuned": "extraction.methods.phraserank_tuned:TunedPhraseRank",
    "chains": "extraction.methods.chains:LexicalChains",
    "textrank": "extraction.methods.textrank:TextRank",
    "singlerank": "extraction.methods.singlerank:SingleRank",
    "positionrank": "extraction.methods.singlerank:PositionRank",
    "multipartiterank": "extraction.methods.multipartiterank:MultipartiteRank",
    "tfidf": "extraction.methods.counting:TfIdf",
    "first": "extraction.methods.counting:FirstPhrases",
    "frequency": "extraction.methods.counting:NounFrequency",
    "kea": "extraction.methods.learning.kea:Kea",
}
DEFAULT_METHOD = "fast"
ENTRY_POINTS = "kpweb.methods"


def all_methods() -> dict[str, str]:
    """Ours, and then those that other installed packages add."""
    from importlib.metadata import entry_points  # slow, so our own methods are found without it

    return METHODS | {
        e.name: e.value for e in entry_points(group=ENTRY_POINTS) if e.name not in METHODS
    }


def method_class(name: str) -> type[Method]:
    if not (place := METHODS.get(name) or all_methods().get(name)):
        raise ParameterError(f'Unknown method "{name}". Choose from: {", ".join(all_methods())}.')
    module, _, attribute = place.partition(":")
    try:
        found: type[Method] = getattr(import_module(module), attribute)
        parameters(found)
        if not (issubclass(found, Method) and found.name == name and found.title and found.summary):
            raise TypeError(f'it must be a Method whose name is "{name}"')
    except Exception as error:
        raise ResourceError(f"The method {name} ({place}) cannot be loaded: {error}") from error
    return found


def usable_methods() -> list[type[Method]]:
    """A broken package is logged, and does not take the other methods down."""
    found = []
    for name in all_methods():
        try:
            found.append(method_class(name))
        except ResourceError as error:
            logging.getLogger("extraction").warning(error)
    return found


def configure(name: str, values: Mapping[str, object] | None = None) -> Method:
    """A method that is ready to run. Values may be typed, or strings as from a command line."""
    kind = method_class(name)
    known = {parameter.name: parameter for parameter in parameters(kind)}
    parsed = {}
    for key, value in (values or {}).items():
        if key not in known:
            raise ParameterError(
                f'{name} has no parameter "{key}". Choose from: {", ".join(known) or "none"}.'
            )
        parsed[key] = known[key].parse(value)
    method = kind(**parsed).pinned()
    method.versions()
    return method


def full_label(method: Method) -> str:
    """Its label and the parameters that differ from the defaults, to tell two runs of it apart."""
    label, defaults = method.label(), msgspec.structs.asdict(type(method)()) | method.implied()
    changed = [
        f"{name}={shorten(str(value), 40, placeholder='…') if ',' in str(value) else value}"
        for name, value in ((p.name, getattr(method, p.name)) for p in parameters(type(method)))
        if value != defaults[name]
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
