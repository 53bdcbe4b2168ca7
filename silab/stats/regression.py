"""Weighted least squares, with errors that are robust to unequal spread and count a persona once.

The errors are CR2 with Satterthwaite's degrees of freedom: Bell and McCaffrey (2002), Survey Methodology 28(2).
With one subject to a persona they are HC2.
"""

import numpy as np

from silab.stats.cells import FLOAT_NOISE, Inference, Ints
from silab.stats.paired import ALPHA, DIGITS, Floats

RANK_NOISE = 1e-8


class Regression:
    """Terms may be redundant. A contrast that the data do not determine has no estimate."""

    def __init__(self, terms: Floats, values: Floats, weights: Floats, clusters: Ints) -> None:
        self._weights, self._clusters = weights, np.unique(clusters, return_inverse=True)[1]
        roots = np.sqrt(weights)
        basis, sizes, axes = np.linalg.svd(terms * roots[:, None], full_matrices=False)
        kept = sizes > RANK_NOISE * sizes.max(initial=0)
        self._basis, self._sizes, self._axes = basis[:, kept], sizes[kept], axes[kept]
        self._fit = self._basis.T @ (values * roots)
        self._residuals = values * roots - self._basis @ self._fit
        self._spread = self._basis.T @ (self._basis * weights[:, None])
        self._corrected, self._blind = _corrected(self._basis, self._clusters)

    def contrast(self, coefficients: Floats, alpha: float = ALPHA) -> Inference:
        from scipy.special import stdtr, stdtrit

        along = self._axes @ coefficients
        if not np.allclose(self._axes.T @ along, coefficients, atol=1e-6 * np.linalg.norm(coefficients)):
            return Inference(estimate=None, se=None, interval=None, p=None)
        direction = along / self._sizes
        estimate = round(float(direction @ self._fit), DIGITS) + 0.0
        if np.linalg.norm(self._blind @ direction) > 1e-6 * np.linalg.norm(direction):
            return Inference(estimate=estimate, se=None, interval=None, p=None)
        reach = self._corrected @ direction
        se = float(np.linalg.norm(np.bincount(self._clusters, reach * self._residuals)))
        if se <= FLOAT_NOISE * max(1.0, abs(estimate)):
            return Inference(estimate=estimate, se=0.0, interval=None, p=None)
        degrees = self._degrees(reach)
        margin, p = se * float(stdtrit(degrees, 1 - alpha / 2)), float(2 * stdtr(degrees, -abs(estimate) / se))
        return Inference(estimate=estimate, se=se, interval=[estimate - margin, estimate + margin], p=p)

    def _degrees(self, reach: Floats) -> float:
        """Of the clusters' errors, if all answers had one spread. Their covariance is a diagonal plus a low rank."""
        own = np.bincount(self._clusters, self._weights * reach**2)
        rows = np.hstack([self._basis * reach[:, None], self._basis * (reach * self._weights)[:, None]])
        sums, one = np.zeros((len(own), rows.shape[1])), np.eye(len(self._spread))
        np.add.at(sums, self._clusters, rows)
        mixed = sums @ np.block([[self._spread, -one], [-one, 0 * one]])
        shared, square = (mixed * sums).sum(axis=1), sums.T @ mixed
        return max(1.0, float((own + shared).sum() ** 2 / (own @ own + 2 * own @ shared + (square * square.T).sum())))


def _corrected(basis: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """The basis, stretched for each cluster's leverage; and the directions that rest on a single cluster."""
    corrected, blind = np.zeros_like(basis), [np.zeros((0, basis.shape[1]))]
    order, counts = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    for count in np.unique(counts):
        rows = order[counts[clusters[order]] == count].reshape(-1, count)
        left, sizes, right = np.linalg.svd(basis[rows], full_matrices=False)
        alone = 1 - sizes**2 < RANK_NOISE
        stretched = sizes * ~alone / np.sqrt(np.where(alone, 1, 1 - sizes**2))
        corrected[rows] = left * stretched[:, None, :] @ right
        blind.append(right[alone])
    return corrected, np.vstack(blind)
