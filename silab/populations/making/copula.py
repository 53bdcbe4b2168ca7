"""Drawing people from the fitted statistics."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from silab.base.seeds import derive_seed
from silab.populations.making.mapping import Respondent, SurveyMapping, load_mapping
from silab.populations.making.recipe import (
    ABSENT,
    GeneratorRecipe,
    LatentGroup,
    Levels,
    Statistics,
    load_recipe,
    load_statistics,
)

BATCH = 5000
NOISE_SCALE = 1024


def stream(seed: int, purpose: str, *labels: object) -> np.random.RandomState:
    # NumPy promises that this older generator's numbers never change.
    return np.random.RandomState(divmod(derive_seed(seed, purpose, *labels), 2**32))


def _cuts(shares: list[float], spread: float) -> NDArray[np.float64]:
    running = np.cumsum(shares)
    return np.asarray(ndtri(running[:-1] / running[-1]) * spread)


class _GroupCopula:
    """`bands` gives the age band of each entry of the first choice, which is age."""

    def __init__(self, group: LatentGroup, bands: NDArray[np.intp]) -> None:
        self._bands = bands
        self._factor = np.zeros((len(group.factor),) * 2)
        for place, row in enumerate(group.factor):
            self._factor[place, : len(row)] = row
        # The first column is age's part in each choice. Life-course choices get that from their bands instead.
        self._factor[list(group.shares_by_age), 0] = 0
        spreads = np.sqrt((self._factor**2).sum(axis=1)) * NOISE_SCALE
        self._cuts = list(map(_cuts, group.shares, spreads))
        self._cuts_by_age = {
            place: np.array([_cuts(shares, spreads[place]) for shares in by_band])
            for place, by_band in group.shares_by_age.items()
        }

    def entries(self, noise: NDArray[np.float64]) -> NDArray[np.int16]:
        # Both sides hold whole numbers, so the product is exact, and the same under every BLAS.
        latent = self._factor @ noise.T
        taken = np.array([cuts.searchsorted(row) for cuts, row in zip(self._cuts, latent, strict=True)], dtype=np.int16)
        bands = self._bands[taken[0]]
        for place, cuts in self._cuts_by_age.items():
            taken[place] = (cuts[bands] < latent[place, :, np.newaxis]).sum(axis=1)
        return taken


class Generator:
    def __init__(self, recipe: GeneratorRecipe, mapping: SurveyMapping, statistics: Statistics) -> None:
        self.recipe = recipe
        self.mapping = mapping
        self.statistics = statistics
        bands = recipe.life_course.bands(statistics.codes[recipe.home.age])
        self._copulas = [_GroupCopula(group, bands) for group in statistics.groups]

    def batch(self, seed: int, number: int) -> Levels:
        """BATCH people, in proportion to the population. The same seed and number give the same people."""
        draw, choices, codes = stream(seed, "personas", number), self.statistics.choices, self.statistics.codes
        shares = np.cumsum([group.share for group in self.statistics.groups])
        groups = shares[:-1].searchsorted(draw.random_sample(BATCH) * shares[-1])
        noise = np.rint(draw.standard_normal((BATCH, len(choices))) * NOISE_SCALE)
        taken = np.empty((len(choices), BATCH), dtype=np.int16)
        for place, copula in enumerate(self._copulas):
            taken[:, groups == place] = copula.entries(noise[groups == place])
        people = {column: np.zeros(BATCH, dtype=np.int16) for column in codes}
        for choice, entry in zip(choices, taken, strict=True):
            levels = people[choice.column]
            np.copyto(levels, np.array(choice.edges, dtype=np.int16)[entry], where=levels == choice.edges[0])
        for rule in self.recipe.rules:
            level = ABSENT if rule.becomes is None else codes[rule.column].index(rule.becomes)
            people[rule.column][rule.applies(people, codes)] = level
        self._settle(people)
        return people

    def _settle(self, people: Levels) -> None:
        home, codes = self.recipe.home, self.statistics.codes
        age = np.array(codes[home.age], dtype=float)[people[home.age]]
        years = np.array(codes[home.years], dtype=float)
        people[home.years] = np.minimum(people[home.years], years.searchsorted(age, side="right") - 1).astype(np.int16)
        stayed = people[home.grew_up] == codes[home.grew_up].index(home.same)
        stayed |= age - years[people[home.years]] < home.childhood_ends
        raised = home.raised_codes(self.mapping)
        own_state = np.array([codes[home.grew_up].index(raised[code]) for code in codes[home.state]])
        people[home.grew_up][stayed] = own_state[people[home.state][stayed]]

    def cells(self, people: Levels) -> Iterator[Respondent]:
        codes = self.statistics.codes
        for levels in np.column_stack(list(people.values())):
            pairs = zip(people, levels.tolist(), strict=True)
            yield {column: codes[column][level] for column, level in pairs if level != ABSENT}


@cache
def load_generator() -> Generator:
    recipe = load_recipe()
    return Generator(recipe, load_mapping(recipe.mapping), load_statistics())
