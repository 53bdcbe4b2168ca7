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
        self._weights = weights
        _, self._clusters = np.unique(clusters, return_inverse=True)
        root_weights = np.sqrt(weights)
        basis, singular_values, axes = np.linalg.svd(terms * root_weights[:, None], full_matrices=False)
        kept = singular_values > RANK_NOISE * singular_values.max(initial=0)
        self._basis, self._singular_values, self._axes = basis[:, kept], singular_values[kept], axes[kept]
        self._projection = self._basis.T @ (values * root_weights)
        self._residuals = values * root_weights - self._basis @ self._projection
        self._adjusted_basis, self._single_cluster_directions = _adjusted_for_leverage(self._basis, self._clusters)

    def contrast(self, coefficients: Floats, alpha: float = ALPHA) -> Inference:
        from scipy.special import stdtr, stdtrit

        along_axes = self._axes @ coefficients
        is_determined = np.allclose(self._axes.T @ along_axes, coefficients, atol=1e-6 * np.linalg.norm(coefficients))
        if not is_determined:
            return Inference(estimate=None, se=None, interval=None, p=None)
        direction = along_axes / self._singular_values
        estimate = round(float(direction @ self._projection), DIGITS) + 0.0
        if np.linalg.norm(self._single_cluster_directions @ direction) > 1e-6 * np.linalg.norm(direction):
            return Inference(estimate=estimate, se=None, interval=None, p=None)
        influence = self._adjusted_basis @ direction  # of each row's residual on the estimate
        se = float(np.linalg.norm(np.bincount(self._clusters, influence * self._residuals)))
        if se <= FLOAT_NOISE * max(1.0, abs(estimate)):
            return Inference(estimate=estimate, se=0.0, interval=None, p=None)
        degrees = self._degrees(influence)
        margin = se * float(stdtrit(degrees, 1 - alpha / 2))
        p = float(2 * stdtr(degrees, -abs(estimate) / se))
        return Inference(estimate=estimate, se=se, interval=[estimate - margin, estimate + margin], p=p)

    def _degrees(self, influence: Floats) -> float:
        """tr(V)² / tr(V²), where V is the covariance of the clusters' errors if all answers had one spread.

        V is a diagonal plus `left @ right.T`, which has a low rank. So it is never formed.
        """
        basis, weights = self._basis, self._weights
        diagonal = np.bincount(self._clusters, weights * influence**2)
        by_row = np.hstack([basis * influence[:, None], basis * (influence * weights)[:, None]])
        right = np.zeros((len(diagonal), by_row.shape[1]))
        np.add.at(right, self._clusters, by_row)
        weighted_gram, identity = basis.T @ (basis * weights[:, None]), np.eye(basis.shape[1])
        left = right @ np.block([[weighted_gram, -identity], [-identity, 0 * identity]])
        low_rank_diagonal, product = (left * right).sum(axis=1), right.T @ left
        trace = (diagonal + low_rank_diagonal).sum()
        trace_of_square = diagonal @ diagonal + 2 * diagonal @ low_rank_diagonal + (product * product.T).sum()
        return max(1.0, float(trace**2 / trace_of_square))


def _adjusted_for_leverage(basis: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """The basis times (I - H)^(-1/2) within each cluster; and the directions that rest on a single cluster."""
    adjusted, single_cluster = np.zeros_like(basis), [np.zeros((0, basis.shape[1]))]
    order, cluster_sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    for size in np.unique(cluster_sizes):
        rows = order[cluster_sizes[clusters[order]] == size].reshape(-1, size)
        left, singular_values, right = np.linalg.svd(basis[rows], full_matrices=False)
        leverage = singular_values**2
        is_full = 1 - leverage < RANK_NOISE
        stretched = singular_values * ~is_full / np.sqrt(np.where(is_full, 1, 1 - leverage))
        adjusted[rows] = left * stretched[:, None, :] @ right
        single_cluster.append(right[is_full])
    return adjusted, np.vstack(single_cluster)
