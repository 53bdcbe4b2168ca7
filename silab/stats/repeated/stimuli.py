"""Contrasts whose errors allow for a sample of stimuli as well as of people: Cameron, Gelbach and Miller (2011)."""

import math
from dataclasses import replace

import numpy as np

from silab.stats.cells import Inference, Ints, Measured, contrast
from silab.stats.paired import ALPHA, Floats
from silab.stats.student import Noise, satterthwaite


def contrast_over_stimuli(
    scores: Measured, cells: Ints, stimuli: Ints, coefficients: Floats, alpha: float = ALPHA
) -> Inference:
    """`scores` has a row for each person, cell and stimulus. Stimuli may be nested in cells, or crossed with them.

    The variance is that by person plus that by stimulus, less that of single rows, which both hold. It is never less
    than either of the first two. An interval needs two people and two stimuli in each cell.
    """
    rows_of_cells = {cell: (cells == cell) & (scores.weights > 0) for cell in np.flatnonzero(coefficients)}

    def clustered_by(clusters: Ints) -> Inference:
        clustered = replace(scores, clusters=clusters, long_tail=False)
        return contrast([(coefficients[cell], clustered.where(rows)) for cell, rows in rows_of_cells.items()])

    def degrees(clusters: Ints) -> float:
        """If each cell has clusters of its own, those of Welch's test; and never more than all clusters allow."""
        counts = np.array([len(np.unique(clusters[rows])) for rows in rows_of_cells.values()])
        shares = coefficients[list(rows_of_cells)] ** 2 / counts
        every = len(np.unique(clusters[np.any(list(rows_of_cells.values()), axis=0)]))
        return min(satterthwaite(shares.tolist(), (counts - 1).tolist()), every - 1)

    by_person, by_stimulus = clustered_by(scores.clusters), clustered_by(stimuli)
    estimate = by_person["estimate"]
    if estimate is None or by_person["se"] is None or by_stimulus["se"] is None:
        return Inference(estimate=estimate, se=None, interval=None, p=None)
    of_people, of_stimuli = by_person["se"] ** 2, by_stimulus["se"] ** 2
    of_rows = (clustered_by(np.arange(len(cells)))["se"] or 0) ** 2
    variance = max(of_people + of_stimuli - of_rows, of_people, of_stimuli)
    if not variance:
        return Inference(estimate=estimate, se=0.0, interval=None, p=None)
    noise = Noise(variance, min(degrees(scores.clusters), degrees(stimuli)))
    return Inference(
        estimate=estimate, se=math.sqrt(variance), interval=noise.interval(estimate, alpha=alpha), p=noise.p(estimate)
    )
