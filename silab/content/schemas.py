"""The JSON schema that a provider holds a reply to."""

from typing import Any

from silab.content.answers import Answer, Choice, Fields, MultiChoice, Number
from silab.content.rules import Elicitation


def reply_schema(answer: Answer, elicit: Elicitation) -> dict[str, Any]:
    """Closed sets are enums, with no value for declining. Ranges are checked on reading, as providers ignore them."""
    if elicit == "distribution":
        labels = enumerate(answer.support(), start=1)
        return _object({f"p{place}": {"type": "number", "description": label} for place, label in labels})
    if isinstance(answer, Fields):
        return _object({name: _part(part) for name, part in answer.fields.items()})
    return _object({"answer": _part(answer)})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _part(answer: Answer) -> dict[str, Any]:
    if isinstance(answer, Choice):
        return {"type": "string", "enum": list(answer.options)}
    if isinstance(answer, MultiChoice):
        return {"type": "array", "items": {"type": "string", "enum": [*answer.options, *answer.off_scale]}}
    if isinstance(answer, Number):
        return {"type": "integer" if answer.whole else "number"}
    return {"type": "string"}
