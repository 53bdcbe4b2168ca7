"""How far answers to one item agree with the respondents' own, and how far guesses without a model do.

Answers are `shares`: a row for each respondent and a column for each possible answer. A row sums to 1, or to 0 where
there is no answer. The first `steps` columns are the item's scale, in order; an unordered item has 0 steps.
"""

from typing import Final, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from silab.stats.paired import DIGITS, Floats

MEASURES: Final = ("exact_match", "within_one", "mean_error")
DRAWS = 200
KAPPA_PRIORS = (0.5, 2)  # in answers
KAPPA_DRAWS = 4000


class Credit(NamedTuple):
    """What each answer earned on one measure, and how much it counts: 0 where the measure does not apply."""

    value: Floats
    weight: Floats


def ratio(top: Floats, bottom: Floats, otherwise: float = 0) -> Floats:
    result: Floats = np.divide(top, bottom, out=np.full(top.shape, otherwise, dtype=float), where=bottom > 0)
    return result


def normalised(counts: Floats) -> Floats:
    return ratio(counts, counts.sum(axis=1, keepdims=True))


def credit(shares: Floats, truth: Floats, steps: int) -> dict[str, Credit]:
    """Each measure's expected value. Those of distance count by the probability that both answers are on the scale."""
    said, true = shares[:, :steps], truth[:, :steps]
    apart = abs(np.subtract.outer(np.arange(steps), np.arange(steps)))
    on_scale = said.sum(axis=1) * true.sum(axis=1)
    return {
        "exact_match": Credit((shares * truth).sum(axis=1), shares.sum(axis=1) * truth.sum(axis=1)),
        "within_one": Credit(ratio((said @ (apart <= 1) * true).sum(axis=1), on_scale), on_scale),
        "mean_error": Credit(ratio((said @ apart * true).sum(axis=1), on_scale), on_scale),
    }


def persona_means(values: Floats, weights: Floats) -> Floats:
    """From personas by items to one figure a persona; NaN where nothing counts."""
    return ratio((values * weights).sum(axis=1), weights.sum(axis=1), np.nan)


def likeliest(counts: Floats) -> Floats:
    """Each row's commonest answer. Ties share the guess equally, so a row with no counts is a uniform guess."""
    rounded = counts.round(DIGITS)
    return normalised((rounded == rounded.max(axis=1, keepdims=True, initial=0)).astype(float))


def guess_credit(counts: Floats, fallback: Floats, truth: Floats, steps: int) -> dict[str, Floats]:
    """What guessing the commonest answer in `counts` earns, or the commonest in `fallback` where a row has none.

    For distances the guess is the commonest answer on the scale, so that it has a figure wherever a subject has one.
    """

    def earned(columns: int) -> dict[str, Credit]:
        own = counts[:, :columns]
        guess = likeliest(np.where(own.any(axis=1, keepdims=True), own, fallback[:, :columns]))
        return credit(guess, truth[:, :columns], steps)

    earnings = {**earned(steps), "exact_match": earned(truth.shape[1])["exact_match"]}
    return {measure: earning.value for measure, earning in earnings.items()}


def mutual_variance(counts: Floats, truth: Floats, parts: Floats) -> float:
    """The variance that a mean of guesses' credit gains because each respondent is guessed from the others.

    Where answers nearly tie for the commonest, two respondents each decide the other's guess. Their covariance is the
    product of what each one's credit owes to the other. `parts` is each row's weight in the mean.
    """
    close = (counts >= counts.max() - 2) & (counts > 0)
    counts, truth = counts[close], truth[:, close]
    identity = np.eye(len(counts))
    with_other = likeliest(counts - identity).diagonal()
    owed = with_other[:, None] - np.array([likeliest(counts - own - identity) @ own for own in identity]).reshape(
        identity.shape
    )
    pairs = np.outer(parts @ truth, parts @ truth) - np.diag(parts**2 @ truth)
    return max(0.0, float((pairs * owed * owed.T).sum()))


def distance(first: Floats, second: Floats) -> Floats:
    """Total variation: the share of answers that would have to change for two distributions to be the same."""
    return np.asarray(abs(first - second).sum(axis=-1) / 2)


def strangers_distance(real: Floats, others: Floats, n: int) -> float:
    """The mean distance from `real` of n people drawn from the distribution `others`."""
    return float(distance(np.random.default_rng(0).multinomial(n, others, size=DRAWS) / n, real).mean())


def positions(shares: Floats, steps: int, power: int = 1) -> Floats:
    """Each respondent's expected place on the scale, from 0 to 1, given that the answer is on it."""
    return normalised(shares[:, :steps]) @ np.linspace(0, 1, steps) ** power


def variance(shares: Floats, steps: int, weights: Floats) -> float:
    """Half the expected squared distance between two different respondents, on a scale from 0 to 1.

    For single answers this is the usual variance with n - 1, and it is as unbiased for probabilities.
    """
    first, second = positions(shares, steps), positions(shares, steps, 2)
    partners = weights * (weights.sum() - weights)
    products = (weights @ first) ** 2 - weights**2 @ first**2
    return max(0.0, round(float((partners @ second - products) / partners.sum()), DIGITS))


class Kappa(TypedDict):
    n: int
    agreed: float  # the share
    kappa: float | None  # None where both gave everything the same label
    interval: list[float] | None


def kappa(pairs: NDArray[np.int64]) -> Kappa:
    """Cohen's, from a row of two coders' labels for each thing coded.

    The usual interval has no width at perfect agreement, and is too narrow for a rare label. This one spans the
    middle 95% of two Dirichlet posteriors on their table, since a prior that suits a low kappa pulls a high one down.
    """
    used, places = np.unique(pairs, return_inverse=True)
    table = np.zeros((len(used), len(used)))
    np.add.at(table, tuple(places.reshape(pairs.shape).T), 1)
    agreed = float(table.trace() / len(pairs))
    if len(used) < 2:
        return Kappa(n=len(pairs), agreed=agreed, kappa=None, interval=None)
    point = float(_kappa_of(table))
    ends, draw = [point], np.random.default_rng(0)
    for prior in KAPPA_PRIORS:
        drawn = draw.gamma(table + prior / table.size, size=(KAPPA_DRAWS, *table.shape))
        ends += np.quantile(_kappa_of(drawn), [0.025, 0.975]).tolist()
    return Kappa(n=len(pairs), agreed=agreed, kappa=point, interval=[min(ends), max(ends)])


def _kappa_of(tables: Floats) -> Floats:
    shares = tables / tables.sum(axis=(-2, -1), keepdims=True)
    chance = (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
    found: Floats = (np.einsum("...ii", shares) - chance) / (1 - chance)
    return found
