"""Effects as they may be shown, and as they may leave the machine."""

from collections.abc import Iterable, Sequence

from silab.analyses.effects.effect import BESIDE, SIMPLE_EFFECT, Beside, Effect, samples_in, without_figures
from silab.base.gate import FEWEST_SHOWN

Group = tuple[str, str]  # what subjects are split by, and a level of it

RARE_GROUPS = f"Any group of under {FEWEST_SHOWN} respondents is left out."


def as_shown(effects: Iterable[Effect]) -> list[Effect]:
    """Without subjects' effects by a moderator that they never saw, which would seem to make no difference."""
    shown = []
    for effect in effects:
        if "unseen" not in effect:
            shown.append(effect)
        elif "human" in effect:
            blanked: Effect = {**effect, **without_figures(effect["n"], effect["personas"])}
            blanked.pop("passed", None)
            shown.append(blanked)
    return shown


def without_rare_groups(effects: Sequence[Effect]) -> list[Effect]:
    """Where subjects are real respondents. An interaction would give away a rare group's effect, so that goes too."""
    rare = _rare_groups(effects, "own")
    kept = [effect for effect in effects if not _is_about(effect, rare)]
    return without_rare_beside(kept, BESIDE)


def without_rare_beside(effects: Sequence[Effect], samples: Iterable[Beside]) -> list[Effect]:
    """Without the figures that these samples have for their own rare groups."""
    kept = [effect.copy() for effect in effects]
    for sample in samples:
        rare = _rare_groups(effects, sample)
        kept = [effect for effect in kept if effect["n"] or not _is_about(effect, rare)]  # only they name the group
        for effect in kept:
            if _is_about(effect, rare):
                effect.pop(sample, None)
    return kept


def _rare_groups(effects: Iterable[Effect], sample: str) -> set[Group]:
    rare = set()
    for effect in effects:
        figures = samples_in(effect).get(sample)
        if effect["kind"] == SIMPLE_EFFECT and figures and figures["personas"] < FEWEST_SHOWN:
            *_, (grouping, (group,)) = effect["levels"].items()
            rare.add((grouping, group))
    return rare


def _is_about(effect: Effect, groups: set[Group]) -> bool:
    return any((factor, level) in groups for factor, levels in effect["levels"].items() for level in levels)
