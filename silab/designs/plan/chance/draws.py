"""Finding what each randomizer, block and loop leaves to chance."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

from silab.designs.flows.factors import unused
from silab.designs.flows.model import FROM_POOL, Arm, Block, Flow, Item, Order, Set, Shuffle, within
from silab.designs.flows.words import (
    NOTHING,
    arm_names,
    distinct_names,
    first_differences,
    is_telling,
    lap_names,
    some,
    words_of,
)
from silab.designs.plan.chance.trees import Draw

MOST_SUBSETS = 10  # with more ways to pick, what a person gets is a sample and no version
MOST_ORDERED = 10  # with more parts, which comes first says little

Names = Callable[[], Sequence[str]]


class Draws:
    """A flow's draws. A step that stands in several places has the same in each."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._known: dict[tuple[str, str], Draw] = {}
        boxes = (box.id for item in flow.items.values() for box in item.boxes)
        self._taken = {name.casefold() for name in (*flow.factors, *flow.fields, *boxes)}

    @property
    def all(self) -> tuple[Draw, ...]:
        return tuple(self._known.values())

    def dealt(self, factor: str) -> Draw:
        if ("dealt", factor) not in self._known:
            flow = self._flow
            arms = [arm for step in flow.shuffles for arm in step.arms if factor in arm.levels]
            aliases = {alias: arm.levels[factor] for arm in arms for alias in (arm.name, arm.export_name) if alias}
            levels = tuple(flow.factors[factor].shares)
            text = f"Each person gets one of these at random: {some(levels)}."
            settings = list(map(_settings, arms))
            varied = (
                name for own in settings for name, value in own if any((name, value) not in other for other in settings)
            )
            values = {tuple(sorted(value for _, value in own)) for own in settings}
            self._known["dealt", factor] = Draw(
                factor,
                "arm",
                levels,
                len(self._known),
                text,
                flow.has_declared_factors,
                aliases,
                fields=tuple(dict.fromkeys(varied)),
                swaps=len(values) == 1 and all(values),
                shares=tuple(flow.factors[factor].shares.values()),
            )
        return self._known["dealt", factor]

    def of_arms(self, step: Shuffle) -> Draw:
        keys = [str(position) for position in range(len(step.arms))]
        order = Order.at_random(keys, step.pick)

        def names() -> list[str]:
            return arm_names(step.arms, self._flow.items, html=self._flow.html)

        aliases = [arm.name for arm in step.arms]
        if order.pool:
            return self._subset(step.id, keys, order, keys, names, aliases)
        return self._order(step.id, keys, order, keys, names, aliases)

    def of_items(self, block: Block, order: Order, *, pool: bool) -> Draw | None:
        """Which of its pool a block shows, or in which order it shows the rest."""
        keys = [name for name in block.items if name]
        items = [self._flow.items[name] for name in (order.pool if pool else order.shuffled) if name in keys]
        items = [item for item in items if item.text or item.boxes]
        drawn = [item.id for item in items]
        if len(items) < 2:
            return None

        def names() -> list[str]:
            return self._item_names(items)

        aliases = [item.name for item in items]
        if pool and order.places.count(FROM_POOL) < len(items):
            return self._subset(block.id, keys, order, drawn, names, aliases)
        return self._order(block.id, keys, order, drawn, names, aliases)

    def of_laps(self, block: Block) -> Draw | None:
        laps, order = block.laps or {}, block.lap_order
        if order is None or len(laps) < 2:
            return None

        def names() -> list[str]:
            return lap_names(laps, html=self._flow.html)

        keys = list(laps)
        if order.pool:
            return self._subset(f"{block.id} laps", keys, order, keys, names, keys, only_one=True)
        return self._order(f"{block.id} laps", keys, order, keys, names, keys)

    def _item_names(self, items: Sequence[Item]) -> list[str]:
        def differing_words() -> list[str]:
            texts = [words_of([item], html=self._flow.html) for item in items]
            return [name or NOTHING for name in first_differences(texts)]

        def question_names() -> list[str]:
            return [item.name if item.boxes and is_telling(item.name) else "" for item in items]

        return distinct_names(len(items), question_names, differing_words, lambda: [item.name for item in items])

    def _order(
        self, place: str, keys: list[str], order: Order, drawn: list[str], names: Names, aliases: list[str]
    ) -> Draw:
        if ("order", place) in self._known:
            return self._known["order", place]
        named = names() if len(drawn) <= MOST_ORDERED else []
        picks = {f"{name} first": (key,) for name, key in zip(named, drawn, strict=False)}
        by_alias = dict(zip(aliases, picks, strict=False))
        # A treatment is written before its outcome, so the other order is the control.
        levels = tuple(reversed(picks)) if len(picks) == 2 else tuple(picks)
        text = f"These come in random order: {some(named)}." if named else f"{len(drawn):,} parts come in random order."
        name, rank = self._name("order"), len(self._known)
        draw = Draw(name, "order", levels, rank, text, False, by_alias, place, tuple(keys), order, picks)
        return self._known.setdefault(("order", place), draw)

    def _subset(
        self,
        place: str,
        keys: list[str],
        order: Order,
        drawn: list[str],
        names: Names,
        aliases: list[str],
        *,
        only_one: bool = False,
    ) -> Draw:
        if ("subset", place) in self._known:
            return self._known["subset", place]
        pick = order.places.count(FROM_POOL)
        has_versions = pick == 1 or (not only_one and pick > 0 and math.comb(len(drawn), pick) <= MOST_SUBSETS)
        picks: dict[str, tuple[str, ...]] = {}
        text = f"Each person gets {pick:,} of {len(drawn):,} at random."
        if has_versions:
            name_of = dict(zip(drawn, names(), strict=True))
            picks = {" + ".join(map(name_of.__getitem__, picked)): picked for picked in combinations(drawn, pick)}
            text = f"Each person gets {pick:,} of these {len(drawn):,} at random: {some(name_of.values())}."
        by_alias = dict(zip(aliases, picks, strict=False)) if pick == 1 else {}
        name, rank = self._name("version" if pick == 1 else "subset"), len(self._known)
        draw = Draw(
            name,
            "arm" if pick == 1 else "subset",
            tuple(picks),
            rank,
            text,
            False,
            by_alias,
            place,
            tuple(keys),
            order,
            picks,
        )
        return self._known.setdefault(("subset", place), draw)

    def _name(self, wanted: str) -> str:
        name = unused(wanted, self._taken)
        self._taken.add(name.casefold())
        return name


def _settings(arm: Arm) -> dict[tuple[str, str], None]:
    return dict.fromkeys(pair for step in within(arm.steps) if isinstance(step, Set) for pair in step.fields)
