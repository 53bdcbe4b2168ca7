"""Reading a report: lists of entries in JSON, within whatever a chat says around it. It is whole, or it is not used."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from silab.questions.forms import Report
from silab.questions.stated import Incomplete

OTHER = "other"  # where a field may be this word, it stands for any that is not listed
MOST_STARTS = 20  # places at which the JSON is looked for
MOST_ENTRIES = 5_000

Entry = dict[str, Any]  # by field, a text or a list of texts
Reported = dict[str, list[Entry]]

_OPENING = re.compile(r"\{\s*\"")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_AS_TYPED = str.maketrans({"\u201c": '"', "\u201d": '"', "\u00a0": " "})
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=str)


def read_report(form: Report, text: str) -> Reported:
    """Every list, and in each entry every field. What the reply leaves out is empty."""
    first = next(iter(form.lists))
    data = next((found for found in _objects(form, text) if first in found), None)
    if data is None:
        raise Incomplete(f'the reply has no whole JSON with a list of "{first}", so it may be cut off or broken')
    report: Reported = {}
    for name in form.lists:
        entries = data.get(name) or []
        if not isinstance(entries, list) or len(entries) > MOST_ENTRIES:
            raise Incomplete(f'"{name}" is not a list of at most {MOST_ENTRIES:,} entries')
        report[name] = [_entry(form, name, place, entry) for place, entry in enumerate(entries, start=1)]
    return report


def _objects(form: Report, text: str) -> Iterator[dict[str, object]]:
    """The last comes first, since a chat that corrects itself means its last word."""
    keys = tuple(f'{name}"' for name in ("code", *form.lists))
    for spelling in _spellings(text):
        starts = [found.start() for found in _OPENING.finditer(spelling) if spelling.startswith(keys, found.end())]
        for start in [*reversed(starts[-MOST_STARTS:]), max(0, spelling.find("{"))]:
            with suppress(ValueError, RecursionError):
                found, _ = _DECODER.raw_decode(spelling, start)
                if isinstance(found, dict):
                    yield found


def _spellings(text: str) -> Iterator[str]:
    """As it is, and then without what Markdown and word processors make of JSON's own characters."""
    yield text
    unescaped = _ESCAPE.sub(lambda found: found[0] if found[1] in '"\\/bfnrtu' else found[1], text)
    yield unescaped.replace("\u00a0", " ")
    yield unescaped.translate(_AS_TYPED)


def _entry(form: Report, name: str, place: int, given: object) -> Entry:
    where = f'entry {place} of "{name}"'
    if not isinstance(given, dict):
        raise Incomplete(f"{where} is not a JSON object")
    entry: Entry = {}
    for field, holds in form.lists[name].items():
        value, about = given.get(field), f'"{field}" in {where}'
        if holds == "texts":
            texts = [_text(part, about) for part in (value if isinstance(value, list) else [value])]
            entry[field] = list(filter(None, texts))
        elif holds == "text":
            entry[field] = _text(value, about)
        else:
            entry[field] = _word(_text(value, about), holds, about)
        if field in form.required and not re.search(r"\w", str(entry[field])):
            raise Incomplete(f"{about} is empty")
    return entry


def _text(value: object, about: str) -> str:
    if value is not None and not isinstance(value, str):
        raise Incomplete(f"{about} is not a text in quotes")
    # A lone surrogate from a JSON escape cannot be stored.
    return (value or "").strip().encode(errors="replace").decode()


def _word(text: str, words: tuple[str, ...], about: str) -> str:
    word = re.sub(r"[ -]", "_", text.casefold())
    if word in words:
        return word
    if OTHER not in words:
        raise Incomplete(f"{about} is not one of {', '.join(words)}")
    return OTHER
