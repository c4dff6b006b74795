"""Flattens an OpenAPI schema into what a client may rely on, and what it must send."""

from typing import NamedTuple


class Contract(NamedTuple):
    offered: set[str]  # operations, parameters, fields, their types and their choices
    demanded: set[tuple[str, str]]  # a place in a request, and a name that must be there


def contract_of(schema):
    contract = Contract(set(), set())

    def add_shape(shape, place, is_request):
        if "$ref" in shape:
            shape = schema["components"]["schemas"][shape["$ref"].rpartition("/")[2]]
        contract.offered.add(place)
        if "type" in shape:
            contract.offered.add(f"{place} is of type {shape['type']}")
        contract.offered.update(f"{place} may be {choice!r}" for choice in shape.get("enum", []))
        for name in shape.get("required", []):
            if is_request:
                contract.demanded.add((place, name))
            else:
                contract.offered.add(f"{place} always has {name}")
        for name, field in shape.get("properties", {}).items():
            add_shape(field, f"{place}.{name}", is_request)
        for part in shape.get("allOf", []) + shape.get("oneOf", []):
            add_shape(part, place, is_request)
        for members in (shape.get("items"), shape.get("additionalProperties")):
            if isinstance(members, dict):
                add_shape(members, f"{place}[]", is_request)

    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            place = f"{method.upper()} {path}"
            contract.offered.update([place, f"{place} is named {operation['operationId']}"])
            for parameter in operation.get("parameters", []):
                add_shape(parameter["schema"], f"{place} ?{parameter['name']}", is_request=True)
                if parameter.get("required"):
                    contract.demanded.add((place, parameter["name"]))
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                add_shape(body["schema"], f"{place} takes {media} ", is_request=True)
            for status, response in operation["responses"].items():
                contract.offered.add(f"{place} answers {status}")
                for media, body in response.get("content", {}).items():
                    add_shape(body["schema"], f"{place} {status} {media} ", is_request=False)
    return contract
