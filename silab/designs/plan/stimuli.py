"""What tells apart many questions in the same words: the attributes in their texts, or the kinds in their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from silab.designs.flows.model import Lap
from silab.designs.flows.words import is_short
from silab.designs.plan.chance.tracing import TracedQuestion

MOST_KINDS = 8

Levels = dict[str, list[TracedQuestion]]


def attributes_of(profiles: Sequence[TracedQuestion]) -> dict[str, Levels]:
    """Those that every profile has, and whose levels recur."""
    stated = [_stated(profile.question.text) for profile in profiles]
    attributes = {}
    for name in (name for name in stated[0] if all(name in own for own in stated)):
        levels = _grouped(profiles, [own[name] for own in stated])
        if 1 < len(levels) <= len(profiles) // 2:
            attributes[name] = levels
    return attributes


def _stated(text: str) -> dict[str, str]:
    """From a table with a row of headings, or from lines such as `Price: $5`."""
    rows = [line.split(" | " if " | " in line else ": ") for line in text.splitlines()]
    stated = {row[0]: row[1] for row in rows if len(row) == 2}
    for headings, values in pairwise(rows):
        if len(headings) == len(values) > 2:
            return dict(zip(headings, values, strict=True))
    return stated


def kinds_of(stimuli: Sequence[TracedQuestion]) -> list[Levels]:
    """Each part of their ids that varies: 2p-Neg1, 2p-Pos1, 3p-Neg1 and so on have two. Fillers have fewer parts."""
    parts = {stimulus: _parts(stimulus.question.id) for stimulus in stimuli}
    usual = mode(map(len, parts.values()))
    alike = [stimulus for stimulus in stimuli if len(parts[stimulus]) == usual]
    found = []
    for place in range(usual):
        spelt = {parts[stimulus][place].casefold(): parts[stimulus][place] for stimulus in reversed(alike)}
        kinds = _grouped(alike, [spelt[parts[stimulus][place].casefold()] for stimulus in alike])
        kinds = {name: own for name, own in kinds.items() if len(own) > 1}
        if 1 < len(kinds) <= MOST_KINDS:
            found.append(_named_by_blocks(kinds))
    return found


def kinds_of_laps(questions: Sequence[TracedQuestion]) -> Levels:
    """By the first of a loop's fields whose few short values recur, as true and false do beside headlines."""
    fields = [(asked.showings[0].block.laps or {}).get(asked.lap, Lap()).fields for asked in questions]
    for name in fields[0]:
        kinds = _grouped(questions, [own.get(name, "").strip() for own in fields])
        if 1 < len(kinds) <= min(MOST_KINDS, len(questions) // 2) and all(map(is_short, kinds)):
            return kinds
    return {}


def _parts(name: str) -> list[str]:
    """Without the numbers that count stimuli, such as the 12 of Neg12, but not the 3 of 3p."""
    return [part for part in re.findall(r"(?:(?<![^\W_])\d+)?[^\W\d_]+", name) if part not in ("Q", "QID")]


def _named_by_blocks(kinds: Levels) -> Levels:
    """By the words that all of a kind's blocks have, and no other's."""
    blocks = [[_parts(stimulus.showings[0].block.name) for stimulus in own] for own in kinds.values()]
    names = []
    for own in blocks:
        others = {part for kind in blocks if kind is not own for parts in kind for part in parts}
        shared = [part for part in own[0] if all(part in parts for parts in own if parts)]
        names.append(" ".join(part for part in shared if part not in others))
    return dict(zip(names, kinds.values(), strict=True)) if all(names) else kinds


def _grouped(questions: Sequence[TracedQuestion], names: Sequence[str]) -> Levels:
    groups: Levels = defaultdict(list)
    for name, question in zip(names, questions, strict=True):
        groups[name].append(question)
    return groups
