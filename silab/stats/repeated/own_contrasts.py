"""The mean of each subject's own contrast, summed over groups: a paired t test, and its kin in mixed designs."""

from collections.abc import Sequence

import numpy as np

from silab.stats.cells import Inference, Measured, contrast
from silab.stats.paired import ALPHA
from silab.stats.student import noise_of, satterthwaite


def paired_contrast(groups: Sequence[Measured], step: float = 0, alpha: float = ALPHA) -> Inference:
    """Student's interval, longer only on the side of a marked tail.

    `step` is how far one point of the scale moves a subject's contrast. Where hardly any subject's answers differ,
    the interval allows for one whose do. `contrast` allows for the whole range, which for differences is far too much.
    """
    groups = [group.where(group.weights > 0) for group in groups]
    found, sizes = contrast([(1, group) for group in groups]), [len(np.unique(group.clusters)) for group in groups]
    if found["estimate"] is None or found["se"] is None or not (found["se"] or step):
        return {**found, "interval": None, "p": None}
    parts = [group.weights * (group.values - group.mean()) / group.weights.sum() for group in groups]
    clusters = np.unique(np.concatenate([group.clusters for group in groups]), return_inverse=True)[1]
    errors = np.bincount(clusters, np.concatenate(parts)).astype(np.float64)
    errors *= found["se"] / (np.linalg.norm(errors) or 1)
    variances = [float(part @ part) for part in parts]
    if not found["se"]:
        variances = [1 / size for size in sizes]
    degrees = min(satterthwaite(variances, [size - 1 for size in sizes]), len(errors) - 1)
    noise = noise_of(errors, degrees, (step / min(sizes),) * 2)
    p = noise.p(found["estimate"]) if found["se"] or found["estimate"] else 1.0
    return {**found, "interval": noise.interval(found["estimate"], alpha=alpha), "p": p}
