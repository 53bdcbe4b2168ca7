"""The JSON schema that a provider holds a reply to.

Anthropic compiles only so many new schemas a minute, so a schema never depends on the order that the prompt shows.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import count
from typing import TypedDict

from silab.prompts.rules import Elicitation
from silab.questions.forms import Answer, Choice, Fields, MultiChoice, Number, Page, Report, Shares

_ESCAPED_IN_JSON = re.compile(r'["\\\x00-\x1f]')
_STAND_INS = {'"': "'", "\\": "/"}


class JsonSchema(TypedDict, total=False):
    """As much of JSON Schema as replies and the subject tools use."""

    type: str
    description: str
    enum: list[str]
    items: "JsonSchema"
    properties: dict[str, "JsonSchema"]
    required: list[str]
    additionalProperties: bool


def reply_schema(answer: Answer, elicit: Elicitation, model: str) -> JsonSchema:
    """Closed sets are enums, with no value for declining. Ranges are checked on reading, as providers ignore them."""
    if isinstance(answer, Shares):
        entry = _object({"id": {"type": "string"}, "numbers": {"type": "array", "items": {"type": "number"}}})
        reasoning: dict[str, JsonSchema] = {"reasoning": {"type": "string"}} if answer.is_reasoned else {}
        return _object({**reasoning, "forecasts": {"type": "array", "items": entry}})
    if isinstance(answer, Report):
        return _object({name: _entries(fields) for name, fields in answer.lists.items()})
    if isinstance(answer, Page):
        # The same for every page, since a change of schema would void the cache of the earlier pages.
        entry = _object({"id": {"type": "string"}, "answer": {"type": "array", "items": {"type": "string"}}})
        return _object({"answers": {"type": "array", "items": entry}})
    if elicit == "distribution":
        return _object({f"p{place}": {"type": "number"} for place in range(1, len(answer.support()) + 1)})
    if isinstance(answer, Fields):
        # Each of a forum's feeds has its own targets, and Claude would compile a schema for each.
        unlisted = answer.dependent_fields if "claude" in model else set()
        return _object({name: _part(part, listed=name not in unlisted) for name, part in answer.fields.items()})
    return _object({"answer": _part(answer)})


def spellings(options: Iterable[str]) -> dict[str, str]:
    """Each option as a reply spells it. OpenAI's strict mode rejects a quote or a line break in an enum."""
    spelt = {option: option for option in sorted(options)}
    for option in filter(_ESCAPED_IN_JSON.search, spelt):
        plain = " ".join(_ESCAPED_IN_JSON.sub(lambda found: _STAND_INS.get(found[0], " "), option).split())
        taken = {other.strip().casefold() for other in spelt.values()}
        candidates = (plain if place == 1 else f"{plain} ({place})".strip() for place in count(1))
        spelt[option] = next(candidate for candidate in candidates if candidate and candidate.casefold() not in taken)
    return spelt


def _object(properties: dict[str, JsonSchema]) -> JsonSchema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _part(answer: Answer, *, listed: bool = True) -> JsonSchema:
    if isinstance(answer, Choice) and listed:
        return _one_of(answer.options)
    if isinstance(answer, MultiChoice):
        return {"type": "array", "items": _one_of(answer.options + answer.off_scale)}
    if isinstance(answer, Number):
        return {"type": "integer" if answer.whole else "number"}
    return {"type": "string"}


def _entries(fields: Mapping[str, str | tuple[str, ...]]) -> JsonSchema:
    return {"type": "array", "items": _object({name: _field(holds) for name, holds in fields.items()})}


def _field(holds: str | tuple[str, ...]) -> JsonSchema:
    if isinstance(holds, tuple):
        return _one_of(holds)
    return {"type": "array", "items": {"type": "string"}} if holds == "texts" else {"type": "string"}


def _one_of(options: Iterable[str]) -> JsonSchema:
    return {"type": "string", "enum": list(spellings(options).values())}
