"""Refit the generator from the ANES 2020 file, and draw the bundled pack again: `fit_generator.py FILE`.

The fit is weighted shares, and a Gaussian copula for each group.
"""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cyclopts
import numpy as np
from numpy.typing import NDArray
from scipy.stats import norm

from silab.base.files import bundled
from silab.cli.output import tell
from silab.populations.making.build import SurveyCells, read_survey
from silab.populations.making.generate import BUNDLED_SEED, BUNDLED_SIZE, generate
from silab.populations.making.mapping import SurveyMapping, code_of, load_mapping
from silab.populations.making.recipe import (
    ABSENT,
    FACTOR_SCALE,
    GeneratorRecipe,
    LatentChoice,
    LatentGroup,
    Levels,
    Statistics,
    load_recipe,
)
from silab.populations.making.writing import write_pack

FEWEST_FOR_A_NUMBER = 10  # rarer numbers could point to a respondent
FEWEST_FOR_A_PAIR = 30
HERMITE_TERMS = 40
STRONGEST = 0.98
HALVINGS = 16
PROJECTIONS = 300
LEAST_EIGENVALUE = 0.01

Floats = NDArray[np.float64]


def leaves(split: object) -> Iterator[object]:
    if isinstance(split, list):
        for entry in split:
            yield from leaves(entry)
    else:
        yield split


def choices_in(column: str, split: list[Any], start: int = 0) -> Iterator[LatentChoice]:
    """A split's choices, each before those inside it."""
    edges = np.cumsum([start, *(len(list(leaves(entry))) for entry in split)]).tolist()
    yield LatentChoice(column=column, edges=edges)
    for entry, edge in zip(split, edges, strict=False):
        if isinstance(entry, list):
            yield from choices_in(column, entry, edge)


def _splits(recipe: GeneratorRecipe, mapping: SurveyMapping, survey: SurveyCells) -> dict[str, list[Any]]:
    splits: dict[str, list[Any]] = {}
    for coding in mapping.codings():
        if coding.column in splits:
            continue
        if coding.number:
            seen = Counter(code_of(str(cells.get(coding.column))) for cells in survey.respondents)
            common = (code for code, count in seen.items() if count >= FEWEST_FOR_A_NUMBER)
            splits[coding.column] = sorted(filter(coding.number.holds, common), key=float)
        else:
            splits[coding.column] = recipe.splits.get(coding.column, list(coding.values))
    return splits


def real_levels(survey: SurveyCells, codes: Mapping[str, Sequence[str]]) -> Levels:
    people = {}
    for column, listed in codes.items():
        place = {code: level for level, code in enumerate(listed)}
        found = [place.get(code_of(str(cells.get(column))), ABSENT) for cells in survey.respondents]
        people[column] = np.array(found, dtype=np.int16)
    return people


def entries(people: Levels, choices: Sequence[LatentChoice]) -> Floats:
    """People by choices: the entry that each took, or NaN for those who did not reach the choice."""
    taken = np.full((len(people[choices[0].column]), len(choices)), np.nan)
    for place, choice in enumerate(choices):
        levels = people[choice.column]
        reached = (choice.edges[0] <= levels) & (levels < choice.edges[-1])
        taken[reached, place] = np.searchsorted(choice.edges, levels[reached], side="right") - 1
    return taken


def correlations(scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weighted correlations over the people who have both values (else NaN), and how many they are."""
    seen = (~np.isnan(scores)).astype(float)
    values = np.nan_to_num(scores)
    with np.errstate(divide="ignore", invalid="ignore"):
        total = (seen.T * weights) @ seen
        mean = (values.T * weights) @ seen / total
        variance = (values.T**2 * weights) @ seen / total - mean**2
        covariance = (values.T * weights) @ values / total - mean * mean.T
        varies = (variance > 1e-9) & (variance.T > 1e-9)
        return np.where(varies, covariance / np.sqrt(variance * variance.T), np.nan), seen.T @ seen


def _midranks(shares: Floats) -> Floats:
    return np.cumsum(shares) - shares / 2


def _hermite(shares: Floats) -> Floats:
    """The coefficients of a variable's standardised midranks, as a function of its latent normal.

    Two variables whose latents correlate r then correlate sum(a[k] * b[k] * r ** (k + 1)), by Mehler's formula.
    """
    ranks = _midranks(shares)
    spread = np.sqrt(shares @ (ranks - 0.5) ** 2)
    if spread < 1e-6:
        return np.zeros(HERMITE_TERMS)
    cuts = norm.ppf(np.cumsum(shares)[:-1].clip(1e-12, 1 - 1e-12))
    steps = np.diff(ranks) * norm.pdf(cuts) / spread
    terms, before, polynomial = [], np.zeros_like(cuts), np.ones_like(cuts)
    for order in range(1, HERMITE_TERMS + 1):
        terms.append(steps @ polynomial / np.sqrt(order))
        before, polynomial = polynomial, (cuts * polynomial - np.sqrt(order - 1) * before) / np.sqrt(order)
    return np.array(terms)


def latent_correlations(taken: Floats, weights: Floats, shares: Sequence[Floats]) -> Floats:
    """The normal correlations that, once cut into these shares, give the observed rank correlations."""
    ranks = np.column_stack(
        [np.interp(column, range(len(own)), _midranks(own)) for column, own in zip(taken.T, shares, strict=True)]
    )
    observed, pairs = correlations(ranks, weights)
    terms = np.array([_hermite(own) for own in shares])
    series = np.einsum("ik,jk->kij", terms, terms)
    low, high = np.full(observed.shape, -STRONGEST), np.full(observed.shape, STRONGEST)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        below = middle * np.polynomial.polynomial.polyval(middle, series, tensor=False) < observed
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    known = ~np.isnan(observed) & (pairs >= FEWEST_FOR_A_PAIR)
    # A pair of rare answers, or one that few people reach, says little about its latent correlation.
    trust = np.where(known, series[0] * np.sqrt(pairs / pairs.max()), 0)
    return _nearest_valid(np.where(known, (low + high) / 2, 0), trust / trust.max())


def _nearest_valid(target: Floats, trust: Floats) -> Floats:
    """A positive definite correlation matrix that stays closest to `target` where `trust` is high."""
    matrix = target.copy()
    for _ in range(PROJECTIONS):
        matrix += trust * (target - matrix)
        np.fill_diagonal(matrix, 1)
        values, vectors = np.linalg.eigh(matrix)
        matrix = (vectors * values.clip(LEAST_EIGENVALUE)) @ vectors.T
    spread = np.sqrt(np.diag(matrix))
    return np.asarray(matrix / np.outer(spread, spread))


def _shares(taken: Floats, weights: Floats, choice: LatentChoice) -> Floats:
    seen = ~np.isnan(taken)
    totals = np.bincount(taken[seen].astype(int), weights[seen], minlength=len(choice.edges) - 1)
    return np.asarray(totals / totals.sum() if seen.any() else np.ones(len(totals)) / len(totals))


def _shares_by_age(taken: Floats, weights: Floats, overall: Floats, bands: Floats, count: int) -> list[list[float]]:
    """Each band gains one person's worth of the overall shares, so that none is empty."""
    seen = ~np.isnan(taken) & ~np.isnan(bands)
    totals = np.tile(overall, (count, 1))
    np.add.at(totals, (bands[seen].astype(int), taken[seen].astype(int)), weights[seen])
    return list((totals / totals.sum(axis=1, keepdims=True)).round(3).tolist())


def fit(recipe: GeneratorRecipe, mapping: SurveyMapping, survey: SurveyCells) -> Statistics:
    splits = _splits(recipe, mapping, survey)
    codes = {column: [code_of(str(code)) for code in leaves(split)] for column, split in splits.items()}
    choices = [choice for column, split in splits.items() for choice in choices_in(column, split)]
    people = real_levels(survey, codes)
    counts = {name: np.bincount(own[own != ABSENT], minlength=len(codes[name])) for name, own in people.items()}

    home, raised = recipe.home, recipe.home.raised_codes(mapping)
    own_state = np.array([codes[home.grew_up].index(raised[code]) for code in codes[home.state]])[people[home.state]]
    stayed = (people[home.state] != ABSENT) & (people[home.grew_up] == own_state)
    people[home.grew_up][stayed] = codes[home.grew_up].index(home.same)
    for rule in recipe.rules:
        if rule.among is None:
            people[rule.column][rule.applies(people, codes)] = ABSENT

    grouping = mapping.traits[recipe.group]
    names = np.array([*(grouping.values[code] for code in codes[grouping.column]), ""])[people[grouping.column]]
    everyone, all_weights = entries(people, choices), np.array(survey.weights)
    course = recipe.life_course
    bands = np.append(course.bands(codes[home.age]), np.nan)[people[home.age]]
    groups = []
    for name in dict.fromkeys(grouping.values.values()):
        taken, weights = everyone[names == name], all_weights[names == name]
        shares = [_shares(column, weights, choice) for column, choice in zip(taken.T, choices, strict=True)]
        factor = np.rint(np.linalg.cholesky(latent_correlations(taken, weights, shares)) * FACTOR_SCALE).astype(int)
        groups.append(
            LatentGroup(
                name=name,
                share=round(weights.sum() / all_weights[names != ""].sum(), 4),
                shares=[own.round(4).tolist() for own in shares],
                shares_by_age={
                    place: _shares_by_age(
                        taken[:, place], weights, shares[place], bands[names == name], len(course.bands_from) + 1
                    )
                    for place, choice in enumerate(choices)
                    if choice.column in course.columns
                },
                factor=[row[: place + 1].tolist() for place, row in enumerate(factor)],
            )
        )
    return Statistics(
        respondents=len(survey.respondents),
        codes=codes,
        counts={name: own.tolist() for name, own in counts.items()},
        choices=choices,
        groups=groups,
    )


def refit(file: Path, /) -> None:
    recipe = load_recipe()
    mapping = load_mapping(recipe.mapping)
    survey = read_survey(mapping, file)
    for warning in survey.warnings:
        tell(warning)
    statistics = fit(recipe, mapping, survey)
    (bundled("personas") / "generator" / "statistics.json").write_bytes(f"{statistics.model_dump_json()}\n".encode())
    made = generate(BUNDLED_SIZE, BUNDLED_SEED)
    with TemporaryDirectory() as scratch:
        write_pack(Path(scratch), made.info, made.personas)
        for written in Path(scratch).iterdir():
            shutil.copyfile(written, bundled("personas") / written.name)


if __name__ == "__main__":
    cyclopts.run(refit)
