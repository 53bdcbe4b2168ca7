"""The order of a subject's conditions, and its conjoint's profiles. Analyses find both again without walking."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from silab.base.seeds import seeded
from silab.designs.flows.model import ProfileDraw, Rule

Profile = tuple[str, ...]  # a level of each attribute, in the written order
Tasks = dict[tuple[int, int], Profile]  # by task and profile, from 1


@cache
def balanced_orders(count: int) -> list[list[int]]:
    """Williams's Latin square: each condition stands in each place, and follows each other one, equally often."""
    first = [(place + 1) // 2 * (1 if place % 2 else -1) for place in range(count)]
    orders = [[(start + step) % count for step in first] for start in range(count)]
    return orders + [order[::-1] for order in orders] * (count % 2)


def order_at(turn: int, count: int, seed: int, *labels: object) -> list[int]:
    """Each block of subjects takes every order once, by lot."""
    block, place = divmod(turn, len(orders := balanced_orders(count)))
    return seeded(seed, "counterbalance", labels, block).sample(orders, len(orders))[place]


def breaks(profile: Mapping[str, str], rules: Sequence[Rule]) -> bool:
    return any(all(profile[name] in levels for name, levels in rule.items()) for rule in rules)


def any_profile(attributes: Mapping[str, Sequence[str]], draw: random.Random) -> dict[str, str]:
    return {name: levels[int(draw.random() * len(levels))] for name, levels in attributes.items()}


def allowed_profiles(step: ProfileDraw, draw: random.Random) -> Iterator[Profile]:
    """A forbidden one is drawn again whole, so all that are allowed are equally likely."""
    while True:
        if not breaks(profile := any_profile(step.attributes, draw), step.forbid):
            yield tuple(profile.values())


def tasks_of(step: ProfileDraw, seed: int, who: tuple[int, int]) -> Tasks:
    places = ((task + 1, profile + 1) for task in range(step.tasks) for profile in range(step.profiles))
    return dict(zip(places, allowed_profiles(step, seeded(seed, "profiles", who)), strict=False))


def fields_of(step: ProfileDraw, seed: int, who: tuple[int, int]) -> Iterator[tuple[str, str]]:
    """A subject has one order of attributes in all of its tasks."""
    names = [name.replace("_", " ") for name in step.attributes]
    rows = list(range(len(names)))
    if step.shuffled:
        seeded(seed, "attributes", who).shuffle(rows)
    for (task, profile), levels in tasks_of(step, seed, who).items():
        for row, attribute in enumerate(rows, start=1):
            if profile == 1:
                yield step.field(task, row), names[attribute]
            yield step.field(task, profile, row), levels[attribute]
