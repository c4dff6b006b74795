"""A method's parameters as plain descriptions, for forms, help and error messages."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from extraction.errors import ParameterError
from extraction.methods.base import Method


@dataclass(frozen=True)
class Parameter:
    name: str
    type: type  # bool, int, float, or str with choices
    default: Any
    description: str
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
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
            Parameter(field.name, kind, field.default, meta.description, choices, meta.ge, meta.le)
        )
    return described
