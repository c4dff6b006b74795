"""A method's parameters as plain descriptions, for forms, help and error messages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from extraction.errors import ParameterError
from extraction.methods.base import ON_THE_SERVER, Method


@dataclass(frozen=True)
class Parameter:
    name: str
    type: type  # bool, int, float, or str: one of its choices, a list with commas, or a file's name
    default: Any
    description: str
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    on_the_server: bool = False

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        if self.type is str:
            return "a name or path" if self.on_the_server else "a list with commas"
        if self.type is bool:
            return "true or false"
        kind = "a whole number" if self.type is int else "a number"
        return f"{kind} from {self.minimum:g} to {self.maximum:g}"

    def parse(self, value: object) -> Any:
        wrong = ParameterError(f'{self.name} must be {self.allowed}, not "{value}".')
        if self.choices:
            by_case = {choice.lower(): choice for choice in self.choices}
            if str(value).lower() not in by_case:
                raise wrong
            return by_case[str(value).lower()]
        if self.on_the_server:
            return str(value)
        if self.type is str:
            items = (
                map(str, value)
                if isinstance(value, Iterable) and not isinstance(value, str)
                else [str(value)]
            )
            return ", ".join(
                filter(None, (" ".join(own.split()) for own in re.split("[,;\n]", ",".join(items))))
            )
        try:
            # float() reads ".5" and numpy's numbers, which msgspec refuses.
            given = value if self.type is bool or isinstance(value, bool) else float(str(value))
            limits = msgspec.Meta(ge=self.minimum, le=self.maximum)
            return msgspec.convert(given, Annotated[self.type, limits], strict=False)
        except ValueError as error:
            raise wrong from error


@cache
def parameters(method: type[Method]) -> list[Parameter]:
    described = []
    for field in msgspec.structs.fields(method):
        kind, meta = get_args(field.type)
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        kind = str if choices else kind
        described.append(
            Parameter(
                field.name,
                kind,
                field.default,
                meta.description,
                choices,
                meta.ge,
                meta.le,
                meta.extra == ON_THE_SERVER,
            )
        )
    # Those that all methods have go last.
    return sorted(described, key=lambda own: own.name in Method.__struct_fields__)
