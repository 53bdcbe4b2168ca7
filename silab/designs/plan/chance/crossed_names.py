"""Arms whose names cross, as RepGain, RepLoss, DemGain and DemLoss do, are the cells of a factorial."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from silab.designs.flows.words import shared_words

MOST_ARMS = 12  # more are likelier to be messages of several kinds, which are to be ranked

_SEPARATOR = re.compile(r"\s+[-x+&\u00d7\u2013]\s+|\s*[,;/|_]\s*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|[$€£]?\d+(?:\.\d+)?%?")

Column = tuple[str, ...]  # a part of each arm's name


def crossed_in(names: Sequence[str], fields: Mapping[str, Mapping[str, str]]) -> list[tuple[str, Column]]:
    """Each factor that the arms cross, with its name if anything shows that. `fields` has those that each arm sets."""
    ways: list[Callable[[str], list[str]]] = [_SEPARATOR.split, _WORD.findall]
    found = (_columns(list(map(split, names))) for split in ways)
    columns = next(filter(_are_crossed, found), []) if len(names) <= MOST_ARMS else []
    return [(shared_words(list(dict.fromkeys(own))) or _field_like(own, names, fields), own) for own in columns]


def _grouping(column: Sequence[str]) -> tuple[int, ...]:
    return tuple(map(column.index, column))


def _columns(names: Sequence[Sequence[str]]) -> list[Column]:
    """The parts that vary. Those that vary together are one."""
    if len(set(map(len, names))) > 1:
        return []
    together: dict[tuple[int, ...], list[Column]] = {}
    for column in zip(*names, strict=True):
        if len(set(column)) > 1:
            together.setdefault(_grouping(column), []).append(column)
    return [tuple(map(" ".join, zip(*own, strict=True))) for own in together.values()]


def _are_crossed(columns: Sequence[Column]) -> bool:
    if len(columns) < 2 or not all(map(all, columns)) or any(map(_only_counts, columns)):
        return False
    cell_count = math.prod(len(set(column)) for column in columns)
    return cell_count == len(set(zip(*columns, strict=True))) == len(columns[0])


def _only_counts(column: Column) -> bool:
    """As the numbers of Fear 1, Fear 2, Hope 1 and Hope 2 do. Fear 1 and Hope 1 need have nothing in common."""
    parts = sorted({part.casefold() for part in column})
    ends = "".join(part[-1] for part in parts)
    return len({part[:-1] for part in parts}) == 1 and ("123456".startswith(ends) or "abcdef".startswith(ends))


def _field_like(column: Column, arms: Sequence[str], fields: Mapping[str, Mapping[str, str]]) -> str:
    """The first whose value changes just where it does."""
    for name in fields.get(arms[0], ()):
        if _grouping([fields.get(arm, {}).get(name, "") for arm in arms]) == _grouping(column):
            return name
    return ""
