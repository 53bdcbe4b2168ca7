"""The generator's two content files: the recipe that a person writes, and the statistics fitted from it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from silab.base.files import Record, bundled, read_record, read_yaml
from silab.populations.making.mapping import Code, Numbers, SurveyMapping

ABSENT = -1  # the level of a person who has no value in a column
FACTOR_SCALE = 1000

Levels = dict[str, NDArray[np.int16]]
"""People by column: each one's position in that column's codes."""


class Rule(Record):
    when: dict[str, Numbers | tuple[Code, ...]]
    column: str
    among: tuple[Code, ...] | None = None
    becomes: Code | None = None

    def applies(self, people: Levels, codes: Mapping[str, Sequence[str]]) -> NDArray[np.bool_]:
        def holds(column: str, wanted: Numbers | tuple[str, ...]) -> NDArray[np.bool_]:
            fits = wanted.holds if isinstance(wanted, Numbers) else wanted.__contains__
            return np.array([*map(fits, codes[column]), False])[people[column]]

        tests = [*self.when.items(), *([(self.column, self.among)] if self.among else [])]
        return np.asarray(np.logical_and.reduce([holds(column, wanted) for column, wanted in tests]))


class Home(Record):
    state: str
    grew_up: str
    same: Code
    age: str
    years: str
    childhood_ends: int

    def raised_codes(self, mapping: SurveyMapping) -> dict[str, str]:
        """Each state's code in the column for where people grew up."""
        words = {coding.column: coding.values for coding in reversed(mapping.fields.values())}
        raised = {name: code for code, name in words[self.grew_up].items()}
        return {code: raised[name] for code, name in words[self.state].items()}


class LifeCourse(Record):
    bands_from: tuple[int, ...]
    columns: tuple[str, ...]

    def bands(self, ages: Sequence[str]) -> NDArray[np.intp]:
        return np.searchsorted(self.bands_from, np.array(ages, dtype=float), side="right")


class GeneratorRecipe(Record):
    format: Literal[1]
    mapping: str
    group: str
    balance: tuple[str, ...]
    splits: dict[str, list[Any]]
    life_course: LifeCourse
    home: Home
    rules: tuple[Rule, ...]


class LatentChoice(Record):
    """One latent variable: an ordered choice among runs of a column's codes, made by those who reach them."""

    column: str
    edges: tuple[int, ...]  # entry i covers the levels from edges[i] up to edges[i + 1]


class LatentGroup(Record):
    name: str
    share: float
    shares: list[list[float]]  # for each choice, of each entry
    shares_by_age: dict[int, list[list[float]]]  # for each life-course choice, in each age band
    factor: list[list[int]]  # the rows of the correlations' Cholesky factor, times FACTOR_SCALE


class Statistics(Record):
    format: Literal[1] = 1
    respondents: int
    codes: dict[str, list[str]]
    counts: dict[str, list[int]]  # real respondents, beside `codes`
    choices: list[LatentChoice]
    groups: list[LatentGroup]


def load_recipe() -> GeneratorRecipe:
    return read_yaml(GeneratorRecipe, bundled("personas") / "generator" / "recipe.yaml")


def load_statistics() -> Statistics:
    return read_record(Statistics, bundled("personas") / "generator" / "statistics.json")
