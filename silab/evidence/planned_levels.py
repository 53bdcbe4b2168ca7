"""Each subject's or person's levels of the plan's factors."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas

from silab.designs.plan import Factor, Plan
from silab.designs.plan.chance.trees import draws_in, leaves_of

Arranged = Mapping[str, Sequence[str]]  # by randomizer, block or loop, the keys that one person was shown, in order


def planned_levels(
    plan: Plan, dealt: pandas.DataFrame, arranged: Sequence[Arranged] = (), answers: pandas.DataFrame | None = None
) -> pandas.DataFrame:
    """`dealt` has the levels of the flow's own factors, and `answers` tell by which questions they are to."""
    draws = frozenset().union(*(factor.draws for factor in plan.factors))
    names = [draw.name for draw in draws if not draw.place]
    places = [draw.place for draw in draws if draw.place]
    dealt_levels = dealt[names].astype(object).where(dealt[names].notna(), None).to_numpy().tolist()
    answered = _telling_questions(plan, answers, len(dealt))
    known: dict[object, Mapping[str, str]] = {}
    rows = []
    for person, levels in enumerate(dealt_levels):
        orders = {place: tuple(arranged[person].get(place, ())) for place in places} if arranged else {}
        key = (*levels, *orders.values(), answered[person])
        if key not in known:
            given = {name: level for name, level in zip(names, levels, strict=True) if level is not None}
            known[key] = plan.levels_of(given, orders, answered[person])
        rows.append(known[key])
    columns = {
        factor.name: pandas.Categorical([row.get(factor.name) for row in rows], _every_level(factor))
        for factor in plan.factors
    }
    return pandas.DataFrame(columns, index=range(len(dealt)))


def _every_level(factor: Factor) -> list[str]:
    """One experiment may have only some of them."""
    return [*factor.levels, *sorted(leaves_of(factor.level) - {"", *factor.levels})]


def _telling_questions(plan: Plan, answers: pandas.DataFrame | None, size: int) -> list[frozenset[str]]:
    """For each person, one question of each set that is asked under the same draws."""
    firsts = {asked: question for question, asked in plan.asked.items() if draws_in(asked)}
    found: list[set[str]] = [set() for _ in range(size)]
    if answers is not None and firsts and len(answers):
        subjects = answers["subject"].to_numpy()
        for question, rows in answers.groupby("question", observed=True).indices.items():
            if first := firsts.get(plan.asked.get(question, True)):
                for subject in np.unique(subjects[rows]).tolist():
                    found[subject].add(first)
    return list(map(frozenset, found))
