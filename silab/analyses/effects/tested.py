"""The measures that a study is about: those that it registers, and is sized for."""

from collections.abc import Sequence, Set

from silab.analyses.effects.estimands import Estimand
from silab.designs.plan.roles import asks_for_a_fact


def tested(estimands: Sequence[Estimand]) -> list[Estimand]:
    """The declared outcomes, or else all that has an effect, or else all. Facts about a person are the last resort."""
    compared = [estimand for estimand in estimands if estimand.contrasts or estimand.of_profiles]
    outcomes = {item.question.id for own in compared if own.outcome for item in own.variable.items}
    # With predictors, each condition within subjects is an outcome. The study is still about how those differ.
    declared = [own for own in compared if own.outcome or own.of_profiles or _compares(own, outcomes)]
    candidates = compared or [*estimands]
    return declared or [estimand for estimand in candidates if not _is_fact(estimand)] or candidates


def _compares(estimand: Estimand, questions: Set[str]) -> bool:
    variable = estimand.variable
    return bool(variable.own_factors) and all(item.question.id in questions for item in variable.items)


def _is_fact(estimand: Estimand) -> bool:
    items = estimand.variable.items
    return len(items) == 1 and asks_for_a_fact(items[0].question.text)
