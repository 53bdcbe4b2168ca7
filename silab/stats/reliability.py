"""How well a scale's items hang together. Each function takes a row a subject and a column an item, with no gaps."""

import math
from typing import NamedTuple

import numpy as np

from silab.stats.cells import FLOAT_NOISE, Ints
from silab.stats.paired import ALPHA, Floats

FEWEST_SUBJECTS = 10  # for an interval, or a factor
LEAST_UNIQUE = 1e-4  # of an item's variance


class Alpha(NamedTuple):
    estimate: float
    log_se: float | None  # the jackknife's, of log(1 - alpha)
    interval: list[float] | None


def alpha_of(items: Floats) -> float | None:
    """Cronbach's."""
    if min(items.shape) < 2 or (total := items.sum(axis=1).var()) < FLOAT_NOISE:
        return None
    k = items.shape[1]
    return min(1.0, float(k / (k - 1) * (1 - items.var(axis=0).sum() / total)))


def alpha_with_interval(items: Floats, clusters: Ints) -> Alpha | None:
    """Each persona is left out in turn. Feldt's interval would need normal answers, one a persona."""
    from scipy.special import stdtrit

    if (alpha := alpha_of(items)) is None:
        return None
    (n, k), places = items.shape, np.unique(clusters, return_inverse=True)[1]
    if (count := int(places.max()) + 1) < FEWEST_SUBJECTS:
        return Alpha(alpha, None, None)
    centred, left = items - items.mean(axis=0), n - np.bincount(places)
    columns = [*centred.T, centred.sum(axis=1)]
    *each, total = (
        column @ column - np.bincount(places, column**2) - np.bincount(places, column) ** 2 / left for column in columns
    )
    if total.min() < 1e-9 or (rest := (k * sum(each) / total - 1) / (k - 1)).min() < 1e-9:
        return Alpha(alpha, None, None)
    se = math.sqrt((count - 1) * np.log(rest).var())
    margin = math.exp(min(50, se * float(stdtrit(count - 1, 1 - ALPHA / 2))))
    return Alpha(alpha, se, [1 - (1 - alpha) * margin, 1 - (1 - alpha) / margin])


def item_rest_correlations(items: Floats) -> list[float | None]:
    """The corrected item-total correlations: each item with the sum of the others."""
    pairs = ((item, items.sum(axis=1) - item) for item in items.T)
    return [
        float(np.corrcoef(item, rest)[0, 1]) if len(item) > 2 and min(item.var(), rest.var()) > FLOAT_NOISE else None
        for item, rest in pairs
    ]


def between_items(alpha: float, k: int) -> float:
    """The correlation of k like items that have this alpha. Unlike alpha, it does not rise with their number."""
    return alpha / (k - (k - 1) * alpha)


def omega_of(items: Floats) -> float | None:
    """McDonald's, of the plain sum, from one factor fitted by maximum likelihood. That needs three distinct items."""
    from scipy.optimize import minimize

    n, k = items.shape
    if k < 3 or n < max(FEWEST_SUBJECTS, k + 1) or (sds := items.std(axis=0)).min() ** 2 < FLOAT_NOISE:
        return None
    correlations = np.corrcoef(items.T)
    if np.linalg.eigvalsh(correlations)[0] < 1e-8:
        return None

    def misfit(logs: Floats) -> tuple[float, Floats, Floats]:
        """Jöreskog's discrepancy at these log uniquenesses, its gradient, and the best loadings for them."""
        roots = np.exp(logs / 2)
        values, vectors = np.linalg.eigh(correlations / np.outer(roots, roots))
        loadings = roots * vectors[:, -1] * math.sqrt(max(values[-1] - 1, 0))
        others = values[:-1]
        return float((others - np.log(others) - 1).sum()), vectors[:, :-1] ** 2 @ (1 - others), loadings

    start = np.log(np.maximum((1 - 0.5 / k) / np.diag(np.linalg.inv(correlations)), LEAST_UNIQUE))
    bounds = [(math.log(LEAST_UNIQUE), 0)] * k
    best = minimize(lambda logs: misfit(logs)[:2], start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x
    common = float(misfit(best)[2] @ sds) ** 2
    return common / (common + float(np.exp(best) @ sds**2))
