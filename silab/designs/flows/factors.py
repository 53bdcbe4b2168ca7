"""Finding a flow's factors in its randomizers, and dealing subjects to their levels."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, groupby, product
from typing import NamedTuple

from silab.base.seeds import digest, seeded
from silab.designs.flows.model import Arm, Block, DealtFactor, Flow, Group, Set, Shuffle, Step, within
from silab.designs.flows.pipes import field_named, fields_in, fill, locators
from silab.designs.flows.reach import Explorer, exclude_each_other
from silab.designs.flows.words import arm_names, is_short, shared_words
from silab.questions.logic import ALWAYS, Condition

MOST_CROSSED = 64
UNNAMED = "condition"

MOST_RANDOM_VALUES = 101  # of a number whose ranges are arms

RANDOM = re.compile(r"\$\{rand://int/(-?\d{1,9}):(-?\d{1,9})\}")


class _Path(NamedTuple):
    """Where a step stands."""

    arms: Mapping[str, int] = {}  # by randomizer that shows one
    branches: tuple[Group, ...] = ()


def unused(name: str, taken: Container[str]) -> str:
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)


def _set_by(steps: Sequence[Step], given: Condition) -> dict[str, str]:
    fields: dict[str, str] = {}
    for step in steps:
        if isinstance(step, Set):
            fields |= dict(step.fields)
        elif isinstance(step, Group) and step.when in (ALWAYS, given):
            fields |= _set_by(step.steps, given)
    return fields


def _content(arm: Arm) -> str:
    """The same for two arms that show the same."""
    leaves = (step for step in within(arm.steps) if isinstance(step, Block | Set))
    return digest([step.id if isinstance(step, Block) else step.fields for step in leaves])


def _levels(step: Shuffle, flow: Flow, unnamed: str) -> dict[str, tuple[str, list[str]]]:
    """By a name for each factor, its field if it has one, and each arm's level."""
    set_by = [_set_by(arm.steps, arm.when) for arm in step.arms]
    columns = {name: [fields.get(name, "") for fields in set_by] for fields in set_by for name in fields}
    only_set = not any(isinstance(inner, Block | Shuffle) for arm in step.arms for inner in within(arm.steps))
    varied = {name: values for name, values in columns.items() if len(set(values)) > 1}
    if step.pick != 1 and not (step.pick and only_set and varied and all(map(all, varied.values()))):
        return {}
    contents = list(map(_content, step.arms))
    kinds = len(set(contents))
    short = {name: values for name, values in varied.items() if all(map(is_short, values))}
    for name, values in short.items():
        if len(set(values)) == kinds == len(set(zip(values, contents, strict=True))):
            return {name: (name, values)}
    # Four arms that set two fields are a 2 x 2.
    apart = {tuple(map(values.index, values)): name for name, values in reversed(short.items())}
    crossing = {name: (name, values) for name, values in short.items() if name in apart.values()}
    sizes = math.prod(len(set(values)) for _, values in crossing.values())
    if len(crossing) > 1 and sizes == kinds == len(set(zip(*(its for _, its in crossing.values()), strict=True))):
        return crossing
    different = {content: step.arms[contents.index(content)] for content in contents}
    names = dict(zip(different, arm_names([*different.values()], flow.items, html=flow.html), strict=True))
    common = [name for name, values in varied.items() if all(values)]
    name = f"{common[0]}_arm" if common and only_set else unnamed or _after_its_arms(list(names.values()), flow)
    return {name: ("", [names[content] for content in contents])} if kinds > 1 else {}


def _after_its_arms(names: Sequence[str], flow: Flow) -> str:
    """A name that a question's begins with is left to that question's measure."""
    name = shared_words(names)
    taken = (*flow.fields, *(item.name for item in flow.items.values() if item.boxes))
    return UNNAMED if not name or any(other.casefold().startswith(name) for other in taken) else name


def _ranges(field: str, value: str, flow: Flow) -> dict[int, str]:
    """By each value of a random number that only branches and logic read, the range of those that lead the same way."""
    low, high = map(int, found.groups()) if (found := RANDOM.fullmatch(value.strip())) else (0, 0)
    is_set_once = sum(name == field for name, _ in flow.settings) == 1
    if not (is_set_once and 0 < high - low < MOST_RANDOM_VALUES):
        return {}
    texts = [*(text for item in flow.items.values() for text in item.texts()), *(text for _, text in flow.settings)]
    every_test = [test for condition in flow.conditions() for test in condition.tests()]
    tests = [test for test in every_test if field in map(field_named, locators(test.left + test.right))]
    are_plain = all(len(locators(test.left + test.right)) == 1 for test in tests)
    if not are_plain or any(field in fields_in(text) for text in texts):
        return {}

    def way(number: int) -> list[bool]:
        with_number = partial(fill, read=lambda _: str(number))
        return [test.holds(with_number) for test in tests]

    runs = [list(run) for _, run in groupby(range(low, high + 1), way)]
    return {number: f"{run[0]} to {run[-1]}" for run in runs for number in run} if len(runs) > 1 else {}


class _Finder:
    def __init__(self, taken: set[str], flow: Flow, unnamed: str) -> None:
        self._flow, self._taken, self._fields = flow, taken, set(map(str.casefold, flow.fields))
        self._unnamed = unnamed
        self.factors: dict[str, DealtFactor] = {}
        # By what twins have in common: where they stand, and each arm's levels.
        self._seen: dict[str, list[tuple[list[_Path], dict[str, dict[str, str]]]]] = {}

    def steps(self, steps: Sequence[Step], path: _Path) -> tuple[Step, ...]:
        return tuple(self._step(step, path) for step in steps)

    def _step(self, step: Step, path: _Path) -> Step:
        if isinstance(step, Group):
            inside = self.steps(step.steps, path._replace(branches=(*path.branches, step)))
            return step.model_copy(update={"steps": inside})
        if isinstance(step, Set) and len(step.fields) == 1:
            return self._by_ranges(*step.fields[0]) or step
        if not isinstance(step, Shuffle):
            return step
        arms = []
        for at, (arm, levels) in enumerate(zip(step.arms, self._named(step, path), strict=True)):
            inside = self.steps(arm.steps, path._replace(arms={**path.arms, step.id: at}) if step.pick == 1 else path)
            arms.append(arm.model_copy(update={"steps": inside, "levels": levels}))
        return step.model_copy(update={"arms": tuple(arms)})

    def _by_ranges(self, field: str, value: str) -> Shuffle | None:
        if not (ranges := _ranges(field, value, self._flow)):
            return None
        sizes = Counter(ranges.values())
        shares = {level: size // math.gcd(*sizes.values()) for level, size in sizes.items()}
        name = self._add(f"{field}_range", DealtFactor(shares=shares))
        arms = (
            Arm(name=str(number), levels={name: level}, steps=(Set(fields=((field, str(number)),)),))
            for number, level in ranges.items()
        )
        return Shuffle(id=name, arms=tuple(arms), pick=1)

    def _add(self, wanted: str, factor: DealtFactor) -> str:
        name = unused(wanted, self._taken | (self._fields - {factor.field.casefold()}))
        self._taken.add(name.casefold())
        self.factors[name] = factor
        return name

    def _named(self, step: Shuffle, path: _Path) -> list[dict[str, str]]:
        """Each arm's levels. Randomizers of which nobody meets two are one factor, if they set or show the same."""
        if not (found := _levels(step, self._flow, self._unnamed)):
            return [{} for _ in step.arms]
        cells = list(zip(*(values for _, values in found.values()), strict=True))
        fields = [field for field, _ in found.values()]
        keys = list(map(digest, cells)) if all(fields) else list(map(_content, step.arms))
        twins = self._seen.setdefault(digest(fields, sorted(keys)), [])
        apart = (twin for twin in twins if all(self._are_apart(other, path) for other in twin[0]))
        paths, levels = next(apart, ([], {}))
        if not levels:
            factors = {
                name: DealtFactor(shares=Counter(values), field=field) for name, (field, values) in found.items()
            }
            names = [self._add(wanted, factor) for wanted, factor in factors.items()]
            levels = {key: dict(zip(names, cell, strict=True)) for key, cell in zip(keys, cells, strict=True)}
            twins.append((paths, levels))
        paths.append(path)
        return [levels[key] for key in keys]

    def _are_apart(self, first: _Path, second: _Path) -> bool:
        in_other_arms = any(first.arms.get(name, at) != at for name, at in second.arms.items())
        return in_other_arms or exclude_each_other(self._flow, first.branches, second.branches)


def with_factors(flow: Flow, unnamed: str = "") -> Flow:
    """A randomizer that shows one of its arms is a factor. One with no field is named by its arms, or `unnamed`."""
    taken = {box.id.casefold() for item in flow.items.values() for box in item.boxes}
    finder = _Finder(taken, flow, unnamed)
    return flow.changed(steps=finder.steps(flow.steps, _Path()), factors=finder.factors)


def cells_of(flow: Flow, names: Sequence[str]) -> list[dict[str, str]]:
    return [dict(zip(names, levels, strict=True)) for levels in product(*(flow.factors[name].shares for name in names))]


def with_crossing(flow: Flow) -> Flow:
    """Subjects are dealt in full cells of the factors that everyone meets, as many as make few enough cells.

    Where those are many, they are separate experiments. Only the first then makes cells, and the rest are even in each.
    """
    explorer, free = Explorer(flow), [name for name in flow.factors if name not in flow.fixed_levels]
    crossed = [name for name in free if flow.factors[name].crossed]
    while True:
        cells = cells_of(flow, crossed)
        reached = [explorer.reach(cell) for cell in cells]
        sure = set.intersection(*(reach.sure_factors for reach in reached))
        room = MOST_CROSSED // len(cells)
        more = [name for name in free if name in sure - {*crossed} and len(flow.factors[name].shares) <= room]
        if not more or (crossed and 2 ** len(sure) > MOST_CROSSED):
            break
        crossed.append(more[0])
    factors = {}
    for name in dict.fromkeys([*filter(crossed.__contains__, free), *flow.factors]):
        places = {step.id for step in flow.shuffles if name in step.factors}
        meeting = [cell for cell, reach in zip(cells, reached, strict=True) if reach.shuffles & places]
        factors[name] = flow.factors[name].model_copy(update={"crossed": name in crossed, "only": only(flow, meeting)})
    return flow.changed(factors=factors)


def only(flow: Flow, cells: Sequence[Mapping[str, str]]) -> dict[str, tuple[str, ...]]:
    """The levels of these cells, for each factor of which they leave some out."""
    if not cells:
        return {}
    levels = {name: tuple(dict.fromkeys(cell[name] for cell in cells)) for name in cells[0]}
    return {name: its for name, its in levels.items() if len(its) < len(flow.factors[name].shares)}


def dealt(flow: Flow, seed: int) -> Iterator[dict[str, str]]:
    """Each subject's levels in turn. Crossed factors fill every cell before any is filled again."""
    if flow.in_blocks:
        return (levels for number in count() for levels in dealt_block(flow, seed, number))
    return _dealt_to_least_used(flow, seed)


def dealt_block(flow: Flow, seed: int, number: int) -> list[dict[str, str]]:
    """Every cell once, in a seeded order."""
    cells = cells_of(flow, [name for name in flow.factors if name not in flow.fixed_levels])
    seeded(seed, "cells", number).shuffle(cells)
    return [flow.fixed_levels | cell for cell in cells]


def _dealt_to_least_used(flow: Flow, seed: int) -> Iterator[dict[str, str]]:
    """Another factor's levels are even among those who meet it. What is still open goes by lot."""
    used: Counter[object] = Counter()
    for position in count():
        draw, levels = seeded(seed, "levels", position), dict(flow.fixed_levels)
        for name, factor in flow.factors.items():
            if name in levels:
                continue
            meets = all(levels.get(other) in its for other, its in factor.only.items())
            cell = tuple(level for other, level in levels.items() if flow.factors[other].crossed)
            scopes: list[object] = [cell, meets] if factor.crossed else [meets, cell]
            ranks = {
                level: ([(used[name, scope, level] // share) for scope in scopes], draw.random() ** share)
                for level, share in factor.shares.items()
            }
            levels[name] = min(ranks, key=ranks.__getitem__)
            used.update((name, scope, levels[name]) for scope in scopes)
        yield levels
