"""`Observations` of made-up subjects, straight from arrays."""

from collections.abc import Mapping

import numpy as np
import pandas
from numpy.typing import ArrayLike

from silab.designs.model import Design
from silab.designs.plan import plan_of
from silab.evidence.observations import UNKNOWN, Observations, as_objects, levels_table
from silab.evidence.planned_levels import planned_levels
from silab.stats.paired import Floats


def observations_of(
    design: Design,
    levels: Mapping[str, ArrayLike],
    values: Mapping[str, Floats],
    *,
    clusters: ArrayLike | None = None,
    weights: ArrayLike = 1.0,
    fields: Mapping[str, ArrayLike] | None = None,
    places: Mapping[str, np.ndarray] | None = None,
) -> Observations:
    """`levels` has the place of each subject's level, and `values` its answer to each question, or NaN if not asked."""
    size, questions = len(next(iter(values.values()))), list(values)
    subjects = {"id": range(size), "persona": None, "cluster": range(size) if clusters is None else clusters}
    every = np.array(list(values.values()), dtype=float)
    question, subject = np.nonzero(np.isfinite(every))
    answers = pandas.DataFrame(
        {
            "subject": subject,
            "question": pandas.Categorical.from_codes(question, questions),
            "status": pandas.Categorical.from_codes(np.zeros_like(subject), ["ok"]),
            "chosen": as_objects([()] * len(subject)),
            "value": every[question, subject],
            "first_shown": UNKNOWN,
        }
    )
    return Observations(
        design,
        subjects=pandas.DataFrame({**subjects, "weight": weights}),
        levels=(dealt := levels_table(design, size, levels)),
        planned=planned_levels(plan_of(design), dealt),
        fields=pandas.DataFrame(fields, range(size), dtype=object),
        answers=answers,
        stated=answers[:0],
        places=places or {},
    )
