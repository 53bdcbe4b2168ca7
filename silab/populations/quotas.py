"""An order of personas in which every beginning fills their pack's quotas, as nearly as its length allows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from silab.base.seeds import seeded
from silab.populations.packs import Member

MOST_KINDS_COMPARED = 300
# Beside the quotas, these count for little: that each kind of person keeps its share, and chance.
KIND_WEIGHT, CHANCE_WEIGHT = 0.1, 0.05


def quota_order(members: Sequence[Member], seed: int, strata: Sequence[str]) -> Iterator[Member]:
    """Each place goes to the kind of person whose categories are furthest behind their shares.

    A kind is those with the same quotas and the same traits in `strata`.
    """
    draw = seeded(seed, "quota order")
    by_kind: dict[tuple[object, ...], list[Member]] = defaultdict(list)
    for member in draw.sample(members, len(members)):
        by_kind[member.quotas, *map(member.traits.get, strata)].append(member)
    waiting = list(by_kind.values())
    sizes = np.array(list(map(len, waiting)))
    # By kind and quota, its category. No two quotas share a number.
    columns = zip(*(alike[0].quotas for alike in waiting), strict=False)
    categories = np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])
    widths = categories.max(axis=0) + 1
    categories += np.cumsum(widths) - widths
    shares = np.bincount(categories.ravel(), np.repeat(sizes, len(widths))) / len(members)
    taken, placed = np.zeros(len(shares)), np.zeros(len(sizes))
    chance = np.random.RandomState(draw.getrandbits(32))  # whose stream numpy never changes
    open_kinds = np.arange(len(sizes))
    for length in range(1, len(members) + 1):
        kinds = open_kinds
        if len(kinds) > MOST_KINDS_COMPARED:
            kinds = kinds[chance.randint(len(kinds), size=MOST_KINDS_COMPARED)]
        excess = taken - length * shares
        worsening = (excess + 1) ** 4 - excess**4  # so that one quota far out counts for more than several a little
        own_excess = placed[kinds] - length * sizes[kinds] / len(members)
        cost = worsening[categories[kinds]].sum(axis=1) + KIND_WEIGHT * own_excess
        kind = kinds[np.argmin((cost + CHANCE_WEIGHT * chance.random_sample(len(kinds))).round(9))]
        taken[categories[kind]] += 1
        placed[kind] += 1
        yield waiting[kind].pop()
        if not waiting[kind]:
            open_kinds = open_kinds[open_kinds != kind]
