"""What the wide export gains from the analysis: scores, the plan's factors, fields, and the R script."""

import math
from collections.abc import Iterator
from pathlib import Path

from silab.analyses.base import Case
from silab.analyses.effects.estimands import as_answered, estimands_of
from silab.analyses.effects.measurements import drawn_values
from silab.analyses.effects.samples import Samples
from silab.analyses.effects.script import ScriptWriter, attach_profiles, by_subject
from silab.analyses.effects.variable import Variable, variable_of, variables_named
from silab.analyses.toplines.tally import QuestionTally
from silab.designs.flows.words import some
from silab.designs.measures import measure_name
from silab.designs.plan import plan_of
from silab.designs.variables import Variables
from silab.display.r_script import RScript, call
from silab.display.wide import Column, Value, Wide, field_of, free
from silab.populations.selection import folded


def add_planned(case: Case, table: Wide) -> None:
    variables, taken = Variables(case.designs[0]), {column.name.casefold() for column in table.columns}
    rows: list[tuple[Value, Value]] = [
        (subject, samples.strategy) for samples in case.samples for subject in samples.own.subjects["id"]
    ]
    for variable, label in _scores(variables):
        heading = free(f"{variable.name}_score" if variable.name.casefold() in taken else variable.name, taken)
        scores = (score for samples in case.samples for score in drawn_values(samples.own, variable).tolist())
        cells: dict[tuple[Value, Value], Value] = {
            row: score for row, score in zip(rows, scores, strict=True) if not math.isnan(score)
        }
        table.add(Column(heading, label, holds=("score", variable.name)), cells)
    for factor in (factor for factor in variables.plan.factors if not factor.is_dealt):
        levels = (level for samples in case.samples for level in samples.own.planned[factor.name].tolist())
        cells = {row: level for row, level in zip(rows, levels, strict=True) if isinstance(level, str)}
        heading = free(f"{factor.name}_level" if factor.name.casefold() in taken else factor.name, taken)
        table.add(Column(heading, "A factor of the plan", holds=("level", factor.name)), cells)
    traits = {folded(column.holds[1]) for column in table.columns if column.holds[:1] == ("field",)}
    for name in case.samples[0].own.fields:
        if folded(name) not in traits:
            values = (value for samples in case.samples for value in samples.own.fields[name])
            table.add(field_of(name, taken), dict(zip(rows, values, strict=True)))


def _scores(variables: Variables) -> Iterator[tuple[Variable, str]]:
    """Each scale, and each other measure that gives a subject one value from several questions, with its label."""
    for name, scale in variables.declared.scales.items():
        (variable,) = variables_named(variables, name)
        items = ", ".join(f"{item} (reversed)" if item in scale.reverse else item for item in scale.items)
        yield variable, f"The {scale.score} of {items}. Blank with under {variable.least} answers on the scale"
    between = (experiment for experiment in variables.plan.experiments if not experiment.within)
    for measure, experiment in {measure: own for own in between for measure in own.measures}.items():
        if len(measure.parts) > 1 and not (measure.is_scale or measure.is_list):
            yield variable_of(experiment, measure), f"From those that it answered of {some(measure.questions)}"


def write_script(case: Case, table: Wide, folder: Path) -> list[Path]:
    (design,) = case.designs
    script, estimands = RScript(table, design.factors), estimands_of(design)
    script.assign(case.answers)
    attach_profiles(script, case.samples)
    for samples in (samples for samples in case.samples if len(samples.own)):
        writer = ScriptWriter(script, design, samples.strategy, samples)
        for estimand in estimands:
            writer.add(as_answered(estimand, samples.own))
        if not design.factors and not any(own.factors for own in plan_of(design).experiments):
            _add_toplines(script, samples)
    return script.write(folder)


def _add_toplines(script: RScript, samples: Samples) -> None:
    """With no factors, they are the main table."""
    for ask in samples.own.design.without_tasks().asks:
        question, tally = ask.question, QuestionTally(samples.own, ask.question)
        if not tally.answered.usable.any():
            continue
        measures = {label: tally.share_of_all(label) for label in tally.labels}
        values = tally.values(weighted=True)
        for label, scores in [(None, values), *measures.items()] if question.has_mean else measures.items():
            measure = script.measure(samples.strategy, ask, label, by_subject(samples.own, scores), weighted=True)
            span = question.span if label is None else (0, 1)
            shape = {"range": span, "ends": scores.ends, "amount": bool(question.number) or None}
            script.add(samples.strategy, call("between", measure_name(question.id, label), measure, {}, **shape))
