"""Which of a factor's many levels are likely to do best, and which few to field."""

from collections.abc import Iterator, Sequence

import numpy as np

from silab.analyses.effects.effect import MAIN_EFFECT, TREND, Effect, LevelRanking, RankedArm
from silab.stats.forecasts.ranking import ArmErrors, how_many_best, possible_levels, ranked

FEWEST_ARMS = 4  # besides the control


def rankings(effects: Sequence[Effect], errors: ArmErrors) -> Iterator[LevelRanking]:
    """For each measure and factor, from its effects against the first level. Amounts have a curve instead."""
    curves = {(effect["id"], *effect["levels"]) for effect in effects if effect["kind"] == TREND}
    arms: dict[tuple[str, str | None, str], list[Effect]] = {}
    for effect in effects:
        if effect["kind"] == MAIN_EFFECT and effect["interval"] and (effect["id"], *effect["levels"]) not in curves:
            (factor,) = effect["levels"]
            own = arms.setdefault((effect["id"], effect["share_of"], factor), [])
            if not own or _control(own[0]) == _control(effect):
                own.append(effect)
    return (_ranking(own, errors) for own in arms.values() if len(own) >= FEWEST_ARMS)


def _control(effect: Effect) -> str:
    return next(iter(effect["levels"].values()))[1]


def _ranking(effects: Sequence[Effect], errors: ArmErrors) -> LevelRanking:
    """The best is taken to lie the way that the arms move people on the whole."""
    first = effects[0]
    (factor,) = first["levels"]
    estimates = np.array([effect["estimate"] for effect in effects], dtype=float)
    way = 1 if estimates.mean() >= 0 else -1
    pair_sd = max(effect["error"] or 0 for effect in effects)
    found = ranked(possible_levels(way * estimates, pair_sd, errors, np.random.default_rng(0)))
    arms = [
        RankedArm(
            level=effect["levels"][factor][0], estimate=effect["estimate"], interval=effect["interval"], chance=chance
        )
        for effect, chance in zip(effects, found.among_best.tolist(), strict=True)
    ]
    can_tell_apart = 2 * len(found.short_list) <= len(effects)
    fielded = [effects[arm] for arm in found.short_list] if can_tell_apart else []
    best_first = sorted(arms, key=lambda arm: -way * (arm["estimate"] or 0))
    return {
        "id": first["id"],
        "share_of": first["share_of"],
        "factor": factor,
        "control": _control(first),
        "best": "highest" if way > 0 else "lowest",
        "among": how_many_best(len(effects)),
        "arms": best_first,
        "short_list": [effect["levels"][factor][0] for effect in fielded],
        "people_needed": _people_for(fielded, len(effects)),
    }


def _people_for(fielded: Sequence[Effect], arms: int) -> int | None:
    """For a study of these arms and the control that can show the likeliest one's effect."""
    if not fielded or not (for_all_arms := fielded[0]["people_needed"]):
        return None
    return -(-for_all_arms // (arms + 1)) * (len(fielded) + 1)
