"""Reading the distributions that a forecaster states. A reply is whole, or it is not used."""

import json
import math
import re
from collections import Counter
from statistics import fmean

from silab.questions.forms import Line, Points, Shares
from silab.questions.shifting import squeezed, tilted

SUM_TOLERANCE = 0.03  # what rounding can explain
LARGEST_AMOUNT = 1e100

_ENTRY = re.compile(r"\{[^{}]*\}")
# What word processors and the copy buttons of chats make of JSON's own characters.
_AS_TYPED = str.maketrans(
    {"\u201c": '"', "\u201d": '"', "\u201e": '"', "\u00a0": " ", "\u2212": "-", "\\": None, "\u200b": None}
)
# What chats write that JSON does not allow, in the order in which it is taken out. None of it changes a number.
_NO_JSON = (
    re.compile(r"//.*|^[> ]+", re.MULTILINE),  # a comment, or the mark of a quotation
    re.compile(r"(?<=[\[,\s])\+(?=\d)|(?<=\d) ?%"),
    re.compile(r",(?=\s*[\]}])"),
)


class Incomplete(Exception):
    """The message names the entry at fault."""


def adds_up(total: float) -> bool:
    """As percentages or as shares of 1."""
    return any(round(abs(total / whole - 1), 9) <= SUM_TOLERANCE for whole in (100, 1))


def entries_in(text: str) -> dict[str, list[object]]:
    """The reply within a chat's message, whatever words and code fences stand around and between its entries."""
    entries: dict[str, object] = {}  # an entry that the chat says twice counts once
    for found in _ENTRY.findall(text):
        entry = _parsed(found) or _parsed(_as_json(found))
        if "id" in entry:
            entries[json.dumps(entry)] = entry
    return {"forecasts": list(entries.values())}


def _parsed(entry: str) -> dict[str, object]:
    try:
        return dict(json.loads(entry, parse_int=float))
    except (ValueError, RecursionError):
        return {}


def _as_json(entry: str) -> str:
    entry = entry.translate(_AS_TYPED)
    for pattern in _NO_JSON:
        entry = pattern.sub("", entry)
    return entry


def read_stated(form: Shares, data: object) -> dict[str, list[float]]:
    """By id: shares that add up to 1, shares of each, amounts, or doubts. `data` is JSON with floats for numbers."""
    given = _by_id(form, data)
    whole = {id_: line for id_, line in form.lines.items() if not line.baseline}
    stated = {id_: _distribution(id_, line.points, given[id_]) for id_, line in whole.items()}
    for id_, line in form.lines.items():
        if line.baseline:
            stated[id_] = _shifted(id_, line, stated[line.baseline], given[id_][0])
    in_points = {id_: given[id_] for id_ in form.checks}
    if in_points and all(0 <= mean <= 1 for numbers in in_points.values() for mean in numbers[:2]):
        raise Incomplete(f"{form.checks[0]} to {form.checks[-1]} may be shares of 1 and not points of 100")
    for id_, doubted in form.doubts.items():
        own = [name for name in doubted.lines if name in whole]
        if form.lines[own[0]].points.sort == "tenths":
            if not all(0 <= doubt < LARGEST_AMOUNT for doubt in given[id_]):
                raise Incomplete(f"the doubt {id_} is below zero, or too large")
            stated[id_] = given[id_]
        elif max(given[id_]) < 1 and all(max(given[name]) <= 1 for name in own):
            raise Incomplete(f"the doubt {id_} may be a share of 1 and not points of 100")
        else:
            in_points[id_] = given[id_]
    for id_, numbers in in_points.items():
        if not all(0 <= number <= 100 for number in numbers):
            raise Incomplete(f"{id_} has a number that is not from 0 to 100")
    return {**stated, **in_points}


def _by_id(form: Shares, data: object) -> dict[str, list[float]]:
    entries = data.get("forecasts") if isinstance(data, dict) else None
    if not isinstance(entries, list) or not entries or not all(isinstance(entry, dict) for entry in entries):
        raise Incomplete('the reply is not JSON with a list of "forecasts"')
    sizes = form.sizes
    ids = [str(entry.get("id")).strip().upper() for entry in entries]
    if missing := [id_ for id_ in sizes if id_ not in ids]:
        more = " and more" if len(missing) > 10 else ""
        raise Incomplete(f"the reply lacks {', '.join(missing[:10])}{more}")
    for id_, count in Counter(ids).items():
        if count > 1 or id_ not in sizes:
            raise Incomplete(f"the reply gives {id_[:20]!a} {'twice' if count > 1 else 'unasked'}")
    given = {}
    for id_, entry in zip(ids, entries, strict=True):
        numbers = entry.get("numbers")
        if not isinstance(numbers, list) or len(numbers) != sizes[id_] or not all(map(_is_number, numbers)):
            raise Incomplete(f"{id_} does not have {sizes[id_]} numbers")
        given[id_] = numbers
    return given


def _shifted(id_: str, line: Line, baseline: list[float], difference: float) -> list[float]:
    """The baseline's distribution, with its mean moved by the difference."""
    beyond = Incomplete(f"the difference {id_} takes the mean out of the answers' range")
    if line.points.sort == "tenths":
        assert line.points.number
        possible, mean = line.points.number.model_copy(update={"whole": False}), fmean(baseline)
        if not possible.allows(mean + difference) or abs(difference) >= LARGEST_AMOUNT:
            raise beyond
        span = None if possible.min is None or possible.max is None else (possible.min, possible.max)
        return squeezed(baseline, mean, mean + difference, span)
    on_scale = [(value, share) for value, share in zip(line.in_points, baseline, strict=True) if value is not None]
    values, shares = zip(*on_scale, strict=True)
    if not sum(shares):
        return baseline
    target = fmean(values, shares) + difference
    if not -100 * SUM_TOLERANCE <= target <= 100 * (1 + SUM_TOLERANCE):
        raise beyond
    return tilted(baseline, line.in_points, target)


def _is_number(given: object) -> bool:
    return isinstance(given, float) and math.isfinite(given)


def _distribution(id_: str, points: Points, numbers: list[float]) -> list[float]:
    if points.sort == "tenths":
        assert points.number
        possible = points.number.model_copy(update={"whole": False})
        if numbers != sorted(numbers) or not all(
            possible.allows(amount) and abs(amount) < LARGEST_AMOUNT for amount in numbers
        ):
            raise Incomplete(f"the amounts of {id_} do not rise, or are out of range")
        return numbers
    if not all(0 <= percent <= 100 for percent in numbers):
        raise Incomplete(f"{id_} has a percentage that is not from 0 to 100")
    if points.sort == "each":
        if 0 < max(numbers) < 1:
            raise Incomplete(f"{id_} may be shares of 1 and not percentages")
        return [percent / 100 for percent in numbers]
    total = math.fsum(numbers)
    if not adds_up(total):
        raise Incomplete(f"the percentages of {id_} add up to {total:g}, not 100")
    return [percent / total for percent in numbers]
