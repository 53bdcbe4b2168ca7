"""The lines of R that give the means of each condition and the contrasts within subjects."""

from silab.analyses.base import Case
from silab.analyses.within.asked import RepeatedQuestion, repeated_questions
from silab.analyses.within.figures import step_of
from silab.analyses.within.samples import Taker, sample_of, subjects
from silab.analyses.within.scales import repeated_scales, with_scores
from silab.designs.measures import Measure, measures_of
from silab.designs.model import Design
from silab.display.r_script import Code, Script, call


def add_within(case: Case, design: Design, script: Script) -> None:
    takers = with_scores(subjects(case, design), design)
    for strategy in case.spec.strategies:
        for asked in (one for one in (*repeated_scales(design), *repeated_questions(design)) if one.is_crossed):
            own = [one for one in takers if one.who.strategy == strategy and one.group in asked.groups]
            for measure in measures_of(asked.question):
                script.add(strategy, _line(script, strategy, own, asked, measure), "within")


def _line(script: Script, strategy: str, takers: list[Taker], asked: RepeatedQuestion, measure: Measure) -> Code:
    sample, conditions = sample_of(takers, asked, measure.share_of), asked.conditions
    levels = {name: list(dict.fromkeys(one[name] for one in conditions)) for name in conditions[0]}
    order = sorted(
        range(len(conditions)), key=lambda at: [its.index(conditions[at][name]) for name, its in levels.items()]
    )
    columns = []
    for at in order:
        rows = zip(takers, sample.values[:, at].tolist(), sample.counted[:, at].tolist(), strict=True)
        counted = {taker.who.subject_id: (value, weight) for taker, value, weight in rows}
        columns.append(script.measure(strategy, asked.asks[at], measure.share_of, counted))
    return call(
        "repeated",
        measure.name,
        call("list", *columns),
        script.factors(asked.groups),
        levels,
        range=measure.span,
        ends=measure.span if measure.question.choices else None,
        step=step_of(measure),
    )
