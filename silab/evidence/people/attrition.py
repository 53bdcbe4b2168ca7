"""Whether more people lack an answer in one arm than in another, by leaving, by a screen or by display logic."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pandas

from silab.designs.flows.words import few
from silab.designs.plan import Factor, plan_of
from silab.designs.plan.chance.trees import Tree, draws_in, given
from silab.designs.plan.model import asked_of
from silab.evidence.observations import Observations
from silab.stats.cells import Mask
from silab.stats.shares import LOSS_FALSE_ALARMS, unequal_loss_p

MOST_NAMED = 3


def unequal_attrition(people: Observations, what: str = "Missing answers") -> Iterator[str]:
    """One sentence for all measures, with the figures of the clearest case."""
    rows = people.answers.groupby("question", observed=True).indices
    subjects = people.answers["subject"].to_numpy()
    due_to_answer = cache(partial(drawn_to_be_asked, people.levels))
    tests: dict[tuple[str, str], tuple[float, str]] = {}
    for experiment in plan_of(people.design).experiments:
        levels = {factor: _levels(people, factor) for factor in experiment.factors}
        for measure in {measure.id: measure for measure in experiment.measures}.values():
            answered = np.zeros(len(people), dtype=bool)
            for question in rows.keys() & set(measure.questions):
                answered[subjects[rows[question]]] = True
            for factor in experiment.factors if answered.any() else ():
                due = levels[factor].where(due_to_answer(asked_of(measure)))
                tests[measure.id, factor.name] = _tested(factor, due, answered)
    if unequal := [key for key, (p, _) in tests.items() if p < LOSS_FALSE_ALARMS / len(tests)]:
        clearest = min(unequal, key=tests.__getitem__)
        names = dict.fromkeys(name for name, _ in (clearest, *unequal))
        yield (
            f"{what} differ between arms, on {few(list(names), MOST_NAMED)}: {tests[clearest][1]}. Those who"
            " are left are no longer alike, so an effect may come from who left or was not asked."
        )


def drawn_to_be_asked(levels: pandas.DataFrame, asked: Tree[bool]) -> Mask:
    """Whose draws are known to lead to it. One who drew other questions lacks nothing."""
    draws = [draw for draw in draws_in(asked) if not draw.place and draw.name in levels]
    if not draws:
        return np.full(len(levels), asked is True)
    positions = [pandas.Index(draw.levels).get_indexer(levels[draw.name].astype(object)) for draw in draws]
    cells, cell_of_person = np.unique(np.column_stack(positions), axis=0, return_inverse=True)
    is_due = []
    for cell in cells.tolist():
        own = asked
        for draw, position in zip(draws, cell, strict=True):
            own = own if position < 0 else given(own, draw, position)
        is_due.append(own is True)
    return np.asarray(np.array(is_due)[cell_of_person.ravel()])


def _levels(people: Observations, factor: Factor) -> "pandas.Series[str]":
    """Where the factor is made of questions, by the arm that asks them, since those who left answered none."""
    if factor.kind != "questions":
        return people.planned[factor.name]
    draw, *others = factor.draws
    if others or draw.name not in people.levels:
        return pandas.Series([None] * len(people))
    by_arm = {arm: given(factor.level, draw, position) for position, arm in enumerate(draw.levels)}
    return people.levels[draw.name].astype(object).map(by_arm)


def _tested(factor: Factor, levels: "pandas.Series[str]", answered: Mask) -> tuple[float, str]:
    """The p of equal loss, and the two levels that differ most."""
    members = {level: (levels == level).to_numpy() for level in factor.levels}
    sizes = {level: int(own.sum()) for level, own in members.items() if own.any()}
    lost = {level: int((members[level] & ~answered).sum()) for level in sizes}
    if len(sizes) < 2:
        return 1.0, ""
    least, *_, most = sorted(sizes, key=lambda level: lost[level] / sizes[level])
    counts = f"{lost[most]:,} of {sizes[most]:,} in {most} have none, against {lost[least]:,} of {sizes[least]:,}"
    return unequal_loss_p(list(lost.values()), list(sizes.values())), f"{counts} in {least}"
