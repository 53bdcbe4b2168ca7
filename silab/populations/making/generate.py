"""Choosing, from a pool of drawn people, a pack that meets its margins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from silab.base.errors import InputError
from silab.populations.making.copula import BATCH, Generator, load_generator, stream
from silab.populations.making.margins import CategoryShare, Margin, natural_margin, read_margins
from silab.populations.making.recipe import Levels
from silab.populations.making.render import Renderer
from silab.populations.packs import PackInfo, Persona

BUNDLED_SIZE, BUNDLED_SEED = 50, 2020
MOST_PERSONAS = 200_000
LEAST_POOL = 20_000
MOST_POOL = 1_300_000
RAKING_ROUNDS = 200
TOLERANCE = 0.002
MOST_CAPPED = 0.05  # of the pack may come from cells that the pool has run out of
ROUNDINGS = 200
FEW_RESPONDENTS = 100

Floats = NDArray[np.float64]
Wholes = NDArray[np.int64]


@dataclass(frozen=True)
class Generated:
    info: PackInfo
    personas: Iterator[Persona]
    shares: list[CategoryShare]
    warnings: list[str]


@dataclass(frozen=True)
class _Pool:
    """Drawn people, counted in cells: one cell for each combination of categories."""

    cells: Wholes  # margins by cells
    cell_of: Wholes
    sizes: Wholes

    def totals(self, place: int, margin: Margin, amounts: Floats | Wholes) -> Floats:
        return np.bincount(self.cells[place], amounts, minlength=len(margin.categories)).astype(float)


def _categories(people: Levels, margins: Sequence[Margin]) -> NDArray[np.int32]:
    return np.column_stack([margin.categories_of(people) for margin in margins])


def _pool(categories: NDArray[np.int32]) -> _Pool:
    key = np.zeros(len(categories), dtype=np.int64)
    for column in categories.T:
        key = np.unique(key * (int(column.max()) + 1) + column, return_inverse=True)[1]
    _, first, sizes = np.unique(key, return_index=True, return_counts=True)
    return _Pool(categories[first].T.astype(np.int64), key, sizes)


def _rake(pool: _Pool, margins: Sequence[Margin], n: int) -> tuple[Floats, float, str]:
    """How many to take from each cell, never more than it holds; then the worst miss of a target, and where."""
    quotas = pool.sizes * (n / pool.sizes.sum())
    targets = [(place, margin, np.array(margin.shares) * n) for place, margin in enumerate(margins) if margin.shares]
    worst = (0.0, "")
    for _ in range(RAKING_ROUNDS if targets else 0):
        for place, margin, wanted in targets:
            have = pool.totals(place, margin, quotas)
            factors = np.divide(wanted, have, out=np.zeros_like(have), where=have > 1e-12)
            quotas = np.minimum(quotas * factors[pool.cells[place]], pool.sizes)
        worst = max(
            (abs(miss) / n, margin.describe(at))
            for place, margin, wanted in targets
            for at, miss in enumerate(wanted - pool.totals(place, margin, quotas))
        )
        if worst[0] < TOLERANCE / 100:
            break
    return quotas, *worst


def _fill_pool(generator: Generator, margins: Sequence[Margin], n: int, seed: int) -> tuple[_Pool, Floats]:
    """Doubles the pool until it holds enough people of every kind that the margins ask for."""
    batches: list[NDArray[np.int32]] = []
    size, last_miss = max(LEAST_POOL, 2 * n), np.inf
    while True:
        while len(batches) * BATCH < size:
            batches.append(_categories(generator.batch(seed, len(batches)), margins))
        pool = _pool(np.concatenate(batches))
        quotas, miss, where = _rake(pool, margins, n)
        capped = quotas[quotas >= pool.sizes].sum() / n
        met = miss <= TOLERANCE and quotas.sum() > n * (1 - TOLERANCE)
        if met and (capped <= MOST_CAPPED or size >= MOST_POOL):
            return pool, quotas
        stuck = not met and not capped and miss > last_miss - TOLERANCE / 10
        if stuck or size >= MOST_POOL:
            cause = "conflicts with another target, or nobody has it" if stuck else "is too rare for so many personas"
            raise InputError(f"{where} {cause}. Change the targets, or lower --n.")
        size, last_miss = min(2 * size, MOST_POOL), miss


def _round(pool: _Pool, quotas: Floats, margins: Sequence[Margin], n: int, seed: int) -> Wholes:
    """Whole quotas that add up to n: of several systematic samples of the cells, the best balanced."""
    room = np.where(quotas > 0, pool.sizes - quotas, 0)
    short = n - quotas.sum()
    quotas = quotas + room * (short / room.sum()) if short > 1e-6 and room.any() else quotas
    running = np.cumsum(quotas)
    running *= n / running[-1]

    def sample(start: float) -> Wholes:
        return np.diff(np.floor(running + start), prepend=0).astype(np.int64)

    def imbalance(start: float) -> float:
        errors = sample(start) - quotas
        misses = [np.sum(pool.totals(place, margin, errors) ** 2) for place, margin in enumerate(margins)]
        return round(sum(miss * (10 if margin.shares else 1) for miss, margin in zip(misses, margins, strict=True)), 6)

    return sample(min(stream(seed, "quotas").uniform(0.001, 0.999, ROUNDINGS), key=imbalance))


def _chosen(generator: Generator, pool: _Pool, taken: Wholes, seed: int) -> Levels:
    """The first people of each cell, shuffled so that any part of the pack is a fair sample."""
    order = np.argsort(pool.cell_of, kind="stable")
    rank = np.arange(len(order)) - np.repeat(np.cumsum(pool.sizes) - pool.sizes, pool.sizes)
    chosen = np.sort(order[rank < np.repeat(taken, pool.sizes)])
    parts = []
    for number in np.unique(chosen // BATCH).tolist():
        rows = chosen[chosen // BATCH == number] % BATCH
        parts.append({column: levels[rows] for column, levels in generator.batch(seed, number).items()})
    shuffled = stream(seed, "order").permutation(len(chosen))
    return {column: np.concatenate([part[column] for part in parts])[shuffled] for column in parts[0]}


def _shares(generator: Generator, pool: _Pool, people: Levels, margins: Sequence[Margin]) -> Iterator[CategoryShare]:
    for at, (margin, categories) in enumerate(zip(margins, _categories(people, margins).T, strict=True)):
        size, statistics = len(margin.categories), generator.statistics
        achieved = np.bincount(categories, minlength=size) / len(categories)
        if len(margin.columns) == 1:
            real = np.bincount(margin.of_level[:-1], statistics.counts[min(margin.columns)], minlength=size)
        else:  # the statistics hold no crossed counts, so the pool estimates them
            real = pool.totals(at, margin, pool.sizes) * statistics.respondents / pool.sizes.sum()
        for place, target in enumerate(margin.shares or ()):
            if target or place < size - 1:
                yield CategoryShare(
                    margin.name, margin.categories[place], target, float(achieved[place]), int(real[place])
                )


def _warnings(shares: Sequence[CategoryShare], effective: float) -> Iterator[str]:
    for share in shares:
        if share.target and share.count < FEW_RESPONDENTS:
            yield f"{share.field} {share.category!r} rests on only {share.count} real respondents."
    if effective < FEW_RESPONDENTS:
        yield f"Together, these targets rest on the equivalent of about {max(effective, 1):.0f} real respondents."


def require_size(n: int) -> None:
    if not 1 <= n <= MOST_PERSONAS:
        raise InputError(f"--n must be from 1 to {MOST_PERSONAS:,}.")


def generate(n: int, seed: int, margins_file: Path | None = None) -> Generated:
    require_size(n)
    notes: list[str] = []
    generator = load_generator()
    mapping, codes = generator.mapping, generator.statistics.codes
    targets = read_margins(margins_file, mapping, codes, notes) if margins_file else []
    margins = [*targets, *(natural_margin(name, mapping, codes) for name in generator.recipe.balance)]
    pool, quotas = _fill_pool(generator, margins, n, seed)
    people = _chosen(generator, pool, _round(pool, quotas, margins, n, seed), seed)
    shares = list(_shares(generator, pool, people, margins))
    # Kish's effective sample size, had the real respondents been weighted to these targets.
    effective = generator.statistics.respondents * n**2 / (pool.sizes.sum() * np.sum(quotas**2 / pool.sizes))
    renderer = Renderer(mapping, n)
    matched = f", matched on {', '.join(margin.name for margin in targets)}" if targets else ""
    source = f"Generated with seed {seed}{matched}, from statistics of: {mapping.source}"
    personas = (renderer.persona(number, cells) for number, cells in enumerate(generator.cells(people), start=1))
    if targets:
        rows = zip(personas, _categories(people, targets).tolist(), strict=True)
        personas = (persona.model_copy(update={"quotas": tuple(quotas)}) for persona, quotas in rows)
    return Generated(
        renderer.info(set(codes), name=mapping.id_prefix, generated=True, source=source),
        personas,
        shares,
        [*notes, *_warnings(shares, effective)],
    )
