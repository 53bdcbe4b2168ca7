"""The lines of R that give a declared outcome's means and effects, for all subjects."""

from collections.abc import Sequence

import numpy as np

from silab.analyses.declared.predictors import Predictor
from silab.analyses.declared.samples import Sample
from silab.designs.variables import Outcome
from silab.display.r_script import Code, Counted, Script, call
from silab.stats.paired import Floats


def add_outcome(
    script: Script, strategy: str, sample: Sample, name: str, outcome: Outcome, covariates: Sequence[Predictor] = ()
) -> None:
    if not len(sample):
        return
    variables, measured = sample.variables, sample.measured(outcome)
    asks, counted = (
        {ask.question.id: ask for ask in variables.design.asks},
        _by_subject(sample, measured.values, measured.weights),
    )
    cells = [variables.design.cells[place] for place in outcome.cells]
    if outcome.id in variables.declared.lists:  # the control list is the reference, wherever it was written
        lists = variables.lists(outcome.id)
        cells.sort(key=lambda cell: cell[lists.factor] != lists.control)
        measure = script.computed_measure(strategy, outcome.name, counted)
    elif outcome.id in asks:
        measure = script.measure(strategy, asks[outcome.id], outcome.share_of, counted)
    else:
        measure = _score(script, strategy, sample, outcome.id)
    columns = [
        script.computed(strategy, f"covariate {one.name} {at}", dict(zip(_ids(sample), column.tolist(), strict=True)))
        for one in covariates
        for at, column in enumerate(one.columns(sample), start=1)
    ]
    further = call("list", *columns) if columns else None
    shape = {"range": outcome.span, "ends": measured.ends, "long_tail": measured.long_tail or None}
    line = call("outcome", name, measure, script.factors(cells), **shape, covariates=further)
    script.add(strategy, line, "outcomes")


def _score(script: Script, strategy: str, sample: Sample, name: str) -> Code:
    declared, items = sample.variables.declared, list[Code]()
    scale = declared.scales[name]
    for item in scale.items:
        values = sample.values(item)
        items.append(
            script.numbers(strategy, item, _by_subject(sample, np.nan_to_num(values), np.isfinite(values) * 1.0))
        )
    return call(
        "score",
        call("list", *items),
        reverse=[at for at, item in enumerate(scale.items, start=1) if item in scale.reverse] or None,
        range=sample.variables.questions[scale.items[0]].span,
        least=scale.least,
        times=scale.times if scale.times > 1 else None,
        w=script.cells("about", "weight") if declared.analysis.weighted else None,
    )


def _ids(sample: Sample) -> list[str]:
    return [one.id for one in sample.subjects]


def _by_subject(sample: Sample, values: Floats, weights: Floats) -> Counted:
    return dict(zip(_ids(sample), zip(values.tolist(), weights.tolist(), strict=True), strict=True))
