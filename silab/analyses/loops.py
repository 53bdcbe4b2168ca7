"""A loop's fields, such as {Field/1} in an option, written out for display. Stored labels keep the field's name."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

LoopFields = dict[str, dict[str, str]]  # by question or measure, the words that each field stands for
Figures = TypeVar("Figures")

LOOP_FIELD = re.compile(r"\{Field/(\w+)\}")


def filled(figures: Figures, fields: LoopFields) -> Figures:
    """A copy in which questions and options are worded as people read them."""
    return cast(Figures, _filled(figures, fields, {}))


def _filled(part: Any, fields: LoopFields, words: Mapping[str, str]) -> Any:
    """`words` are those of the question or measure that this part is about."""
    if isinstance(part, list):
        return [_filled(entry, fields, words) for entry in part]
    if not isinstance(part, dict):
        return part
    if isinstance(part.get("id"), str):
        words = fields.get(part["id"], {})
    copy = {key: _filled(value, fields, words) for key, value in part.items() if key != "loop_fields"}
    for key in ("share_of", "text"):
        if isinstance(copy.get(key), str):
            copy[key] = _written_out(copy[key], words)
    if isinstance(shares := copy.get("shares"), dict):
        copy["shares"] = dict(zip(_kept_apart(shares, words), shares.values(), strict=True))
    if isinstance(wording := copy.get("wording"), dict):
        copy["wording"] = {name: _written_out(text, fields.get(name, {})) for name, text in wording.items()}
    return copy


def _written_out(text: str, words: Mapping[str, str]) -> str:
    return LOOP_FIELD.sub(lambda field: words.get(field[1], field[0]), text)


def _kept_apart(labels: Iterable[str], words: Mapping[str, str]) -> Iterable[str]:
    shown = [_written_out(label, words) for label in labels]
    return shown if len(set(shown)) == len(shown) else labels
