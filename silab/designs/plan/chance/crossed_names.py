"""Arms are a factorial's cells if their names cross, as RepGain, RepLoss, DemGain and DemLoss do, or their parts do."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from silab.designs.flows.model import Arm, Block, Set
from silab.designs.flows.words import NOTHING, distinct_names, first_differences, is_short, plain_text, shared_words

MOST_ARMS = 12  # more are likelier to be messages of several kinds, which are to be ranked
BLOCK = "\0"  # begins no field's name

_SEPARATOR = re.compile(r"\s+[-x+&\u00d7\u2013]\s+|\s*[,;/|_]\s*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|[$€£]?\d+(?:\.\d+)?%?")

Column = tuple[str, ...]  # a part of each arm's name


def crossed_in(names: Sequence[str], fields: Mapping[str, Mapping[str, str]]) -> list[tuple[str, Column]]:
    """Each factor that the arms cross, with its name if anything shows that. `fields` has each arm's parts."""
    ways: list[Callable[[str], list[str]]] = [_SEPARATOR.split, _WORD.findall]
    found = (_columns(list(map(split, names))) for split in ways)
    if len(names) > MOST_ARMS:
        return []
    if not (columns := next(filter(_are_crossed, found), [])):
        return _crossed_parts(names, fields)
    return [(shared_words(list(dict.fromkeys(own))) or _field_like(own, names, fields), own) for own in columns]


def _crossed_parts(names: Sequence[str], fields: Mapping[str, Mapping[str, str]]) -> list[tuple[str, Column]]:
    """Whatever they are called, as where each arm has one of two openings and one of two endings."""
    found: dict[tuple[int, ...], tuple[str, Column]] = {}
    for field in fields.get(names[0], ()):
        values = [fields.get(name, {}).get(field, "") for name in names]
        texts = list(dict.fromkeys(values))
        if 1 < len(texts) < len(names):
            level_of = dict(zip(texts, _levels_of(texts), strict=True))
            name = shared_words(list(level_of.values())) if field.startswith(BLOCK) else field
            found.setdefault(_grouping(values), (name, tuple(map(level_of.__getitem__, values))))
    return list(found.values()) if _fill_every_cell([column for _, column in found.values()]) else []


def _levels_of(values: Sequence[str]) -> list[str]:
    texts = list(map(plain_text, values))

    def short_texts() -> list[str]:
        return [text if is_short(text) else "" for text in texts]

    def differing_words() -> list[str]:
        return [words or NOTHING for words in first_differences(texts)]

    return distinct_names(len(texts), short_texts, differing_words)


def parts_of_arm(arm: Arm) -> dict[str, str]:
    """Its fields, and by their places the names of its blocks."""
    fields = dict(pair for step in arm.steps if isinstance(step, Set) for pair in step.fields)
    blocks = (step for step in arm.steps if isinstance(step, Block))
    return fields | {f"{BLOCK}{place}": block.name.strip() for place, block in enumerate(blocks)}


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
    return all(map(all, columns)) and not any(map(_only_counts, columns)) and _fill_every_cell(columns)


def _fill_every_cell(columns: Sequence[Column]) -> bool:
    if len(columns) < 2:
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
        if not name.startswith(BLOCK) and _grouping([fields.get(arm, {}).get(name, "") for arm in arms]) == _grouping(
            column
        ):
            return name
    return ""
