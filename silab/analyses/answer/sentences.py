"""An effect in words. They name a direction only where the interval leaves out zero."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from silab.analyses.effects.adjusted import PER_UNIT, Moderated
from silab.analyses.effects.contrasts import ListShare
from silab.analyses.effects.effect import (
    AMCE,
    SIMPLE_EFFECT,
    TREND,
    Effect,
    Levels,
    described,
    is_clear,
    is_plain,
)

_NEED_THEIR_FACTOR = frozenset(
    {"high", "low", "medium", "yes", "no", "true", "false", "on", "off", "present", "absent"}
)
FEWEST_LETTERS = 3  # in a level's name that can stand alone


def factors_to_name(effects: Iterable[Effect]) -> set[str]:
    """Those whose levels say little alone, as "2" and "high" do, or are another factor's too."""
    factors_of: defaultdict[str, set[str]] = defaultdict(set)
    named_factors = set()
    for effect in effects:
        for factor, levels in effect["levels"].items():
            if effect["kind"] == AMCE:
                named_factors.add(factor)
            for level in levels:
                factors_of[level.casefold()].add(factor)
    for level, factors in factors_of.items():
        if len(factors) > 1 or level in _NEED_THEIR_FACTOR or sum(map(str.isalpha, level)) < FEWEST_LETTERS:
            named_factors |= factors
    return named_factors


def finding(effect: Effect, named_factors: Collection[str] = (), *, ranked: bool = False) -> str:
    """What was found. A `ranked` one stands under a heading that names its control."""
    if effect["method"] == ListShare.method:
        return comparison(effect, named_factors)
    levels, where = _without_group(effect)
    factor, pair = next(iter(levels.items()))
    if not is_clear(effect):
        return f"{_no_finding(effect)}: {pair[0] if ranked else comparison(effect, named_factors)}"
    is_higher = (effect["estimate"] or 0) > 0
    moves = f"{'Rises' if is_higher else 'Falls'} with {factor}"
    if effect["kind"] == TREND:
        return f"{moves}, from {pair[1]} to {pair[0]}"
    way = "higher" if is_higher else "lower"
    if not is_plain(effect):
        return f"{way.capitalize()}: {described(effect)}"
    if levels == {factor: [TREND]}:
        return f"{moves}{where}"
    level = _level(factor, pair, named_factors)
    if len(levels) == 1:
        return f"{way.capitalize()} for {level}" + ("" if ranked else f" than for {pair[1]}{where}")
    if len(levels) > 2:
        return f"{_interacting(levels, named_factors)} interact{where}"
    _, (other, other_pair) = levels.items()
    gap = f"The trend with {factor}" if pair == [TREND] else f"{level} minus {pair[1]}"
    if other_pair == [TREND]:
        return f"{gap} {'rises' if is_higher else 'falls'} with {other}{where}"
    if other_pair == [PER_UNIT]:
        return f"{gap} {'rises' if is_higher else 'falls'} with each unit of {other}"
    return f"{gap}: {way} for {_level(other, other_pair, named_factors)} than for {other_pair[1]}{where}"


def comparison(effect: Effect, named_factors: Collection[str] = ()) -> str:
    """What is compared, whatever was found."""
    levels, where = _without_group(effect)
    factor, pair = next(iter(levels.items()))
    if effect["method"] == ListShare.method:
        return f"The share who hold the sensitive item of {pair[0]}"
    if effect["kind"] == TREND:
        return f"the trend with {factor}, from {pair[1]} to {pair[0]}"
    if not is_plain(effect):
        return described(effect)
    if len(levels) == 1:
        against = "" if pair == [TREND] else f" against {pair[1]}"
        return f"{_level(factor, pair, named_factors)}{against}{where}"
    if effect["method"] == Moderated.method and len(levels) == 2 and pair != [TREND]:
        # A treatment may be set against the control and against another, so both of its levels are named.
        _, (moderator, groups) = levels.items()
        by = f"with {moderator}" if groups == [PER_UNIT] else f"by {moderator} ({' - '.join(groups)})"
        return f"whether {_level(factor, pair, named_factors)} minus {pair[1]} differs {by}"
    return f"whether {_interacting(levels, named_factors)} interact{where}"


def way_of(effect: Effect) -> str:
    """Under a heading that says what is compared."""
    if not is_clear(effect):
        return _no_finding(effect)
    return "Higher" if (effect["estimate"] or 0) > 0 else "Lower"


def _no_finding(effect: Effect) -> str:
    if effect["estimate"] is None:
        return "No estimate"
    if not effect["interval"]:
        return "No interval"
    return "Cannot call" if effect["sample"] == "forecast" else "Unclear"


def _without_group(effect: Effect) -> tuple[Levels, str]:
    """Its levels but for the group that a simple effect is within, and that group in words."""
    if effect["kind"] != SIMPLE_EFFECT:
        return effect["levels"], ""
    *compared, (moderator, (group,)) = effect["levels"].items()
    return dict(compared), f", where {moderator} is {group}"


def _level(factor: str, pair: Sequence[str], named_factors: Collection[str]) -> str:
    if pair == [PER_UNIT]:
        return factor
    if pair == [TREND]:
        return f"the trend with {factor}"
    return f"{factor} {pair[0]}" if factor in named_factors else pair[0]


def _interacting(levels: Levels, named_factors: Collection[str]) -> str:
    """If one level needs its factor's name, all get theirs."""
    are_named = any(factor in named_factors for factor in levels)
    *names, last = (
        f"{factor} ({pair[0]})" if are_named and pair not in ([PER_UNIT], [TREND]) else _level(factor, pair, ())
        for factor, pair in levels.items()
    )
    return f"{', '.join(names)} and {last}"
