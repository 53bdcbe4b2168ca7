"""Validation errors in words for people who do not program."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, PydanticUserError, ValidationError
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import ErrorDetails

from silab.base.errors import MOST_NAMES_LISTED

MOST_FAULTS = 5
MOST_SHOWN = 60

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_WANTED = {
    "string_type": "text",
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    **dict.fromkeys(("list_type", "tuple_type", "set_type", "frozen_set_type"), "a list, such as [a, b]"),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type", "dataclass_type"), "`key: value` pairs"),
}


def _alternatives(schema: object, root: JsonSchemaValue) -> Iterator[JsonSchemaValue]:
    if isinstance(schema, dict):
        yield schema
        referred = [root["$defs"][schema["$ref"].rpartition("/")[2]]] if "$ref" in schema else []
        for other in (*referred, *schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from _alternatives(other, root)


def _valid_keys(model: type[BaseModel], path: Sequence[int | str]) -> list[str]:
    try:
        root = model.model_json_schema()
    except PydanticUserError:  # a field that JSON cannot describe
        return [] if path else list(model.model_fields)
    schemas = list(_alternatives(root, root))
    for step in path:
        below = [
            schema.get("properties", {}).get(step)
            or schema.get("items")
            or schema.get("additionalProperties")
            or next(iter(schema.get("patternProperties", {}).values()), None)
            for schema in schemas
        ]
        # A step that leads nowhere names a member of a union.
        schemas = [found for schema in below for found in _alternatives(schema, root)] or schemas
    return list(dict.fromkeys(key for schema in schemas for key in schema.get("properties", ())))


def _place(path: Sequence[int | str], data: Any) -> str:
    """The keys down to a fault, with items counted from 1 and named by their id."""
    steps = []
    for step in path:
        if isinstance(data, Mapping) and step in data:
            data = data[step]
            steps.append(str(step)[:MOST_SHOWN])
        elif isinstance(data, list | tuple) and isinstance(step, int) and step < len(data):
            data = data[step]
            name = data.get("id") if isinstance(data, Mapping) else None
            steps.append(f"item {step + 1}" + (f" ({str(name)[:MOST_SHOWN]})" if name else ""))
    return " > ".join(steps)


def _found(value: object) -> str:
    if isinstance(value, Mapping):
        return "`key: value` pairs"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, str):
        return repr(value[:MOST_SHOWN])
    return "blank" if value is None else repr(value)[:MOST_SHOWN]


def _problem(fault: ErrorDetails, model: type[BaseModel]) -> str:
    kind, context = fault["type"], fault.get("ctx", {})
    if kind in _UNKNOWN_KEY:
        key, valid = str(fault["loc"][-1])[:MOST_SHOWN], _valid_keys(model, fault["loc"][:-1])
        nearest = get_close_matches(key.lower(), valid, n=1)
        hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Valid: {', '.join(valid[:MOST_NAMES_LISTED])}."
        return f"unknown key {key!r}. {hint if valid else 'Remove it.'}"
    if kind == "missing":
        return f"{fault['loc'][-1]!r} is missing." if isinstance(fault["loc"][-1], str) else "has too few items."
    if wanted := _WANTED.get(kind) or _WANTED.get(kind.partition("_")[0]):
        hint = " Put quotes around it." if wanted == "text" and fault["input"] is not None else ""
        if not fault["loc"] and isinstance(fault["input"], str) and not hint:
            return f"must be {wanted}, not plain text."  # a wrong file may hold people's rows, so it is not quoted
        return f"must be {wanted}, not {_found(fault['input'])}.{hint}"
    if kind in ("too_short", "string_too_short") and context["min_length"] == 1:
        return "must not be empty."
    if kind in ("too_short", "too_long"):
        bound = f"least {context['min_length']}" if kind == "too_short" else f"most {context['max_length']:,}"
        return f"must have at {bound} items."
    message = fault["msg"].removeprefix("Value error, ")
    if message.startswith("Input should"):
        return f"must{message.removeprefix('Input should')}, not {_found(fault['input'])}."
    return message if message.endswith((".", "?")) else f"{message}."


def describe(error: ValidationError, model: type[BaseModel], data: object) -> str:
    faults = error.errors(include_url=False)
    # A list whose items failed is also reported as too short.
    parents = {fault["loc"][:length] for fault in faults for length in range(len(fault["loc"]))}
    faults = [fault for fault in faults if fault["type"] != "too_short" or fault["loc"] not in parents]
    faults.sort(key=lambda fault: fault["type"] not in _UNKNOWN_KEY)  # a misspelt key explains a missing one
    lines = []
    for fault in faults[:MOST_FAULTS]:
        place = _place(fault["loc"][:-1] if fault["type"] in _UNKNOWN_KEY else fault["loc"], data)
        lines.append(f"{place}: {_problem(fault, model)}" if place else _problem(fault, model))
    rest = f" There are {len(faults) - MOST_FAULTS:,} more faults." if len(faults) > MOST_FAULTS else ""
    return " ".join(dict.fromkeys(lines)) + rest
