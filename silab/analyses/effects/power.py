"""The one planner: the people that a study needs to detect each effect.

A model's own spread is never used, as it is far too small. A forecast's effect is unsure, so its chance of being found
is averaged over all that the true effect may be.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from silab.analyses.effects.effect import Effect, Planning, is_clear
from silab.analyses.loops import LoopFields
from silab.base.errors import InputError, unknown
from silab.designs.flows.words import some
from silab.stats.forecasts.updating import Normal, chances
from silab.stats.paired import ALPHA
from silab.stats.power import people_a_cell, variance_a_person

EFFECT_SHARES = (1.0, 0.5, 0.25)
# As shares of the range. In the bundled studies with numeric answers, people's sd is 0.15 to 0.4 of it.
PLAUSIBLE_SDS = (0.2, 0.3, 0.4)
PLAUSIBLE_SHARE_SDS = (0.3, 0.4, 0.5)  # of a choice that 10%, 20% or 50% of people make
CORRELATIONS = (0.2, 0.5, 0.8)  # between one person's answers in two conditions
EFFECT_SDS = (0, 0.1)  # of an AMCE among people, as shares of the outcome's range
MOST_EXPLAINED = 0.5  # of people's variance, however large an AMCE
STUDY_SIZES = (100, 200, 400, 800, 1600, 3200, 6400)
TASK_COUNTS = (3, 5, 10, 20)
FEWEST_A_CELL = 5  # with fewer, no exact test of shares can be significant
MOST_PEOPLE = 1_000_000


@dataclass(frozen=True)
class Aim:
    """What a study of people is to detect."""

    question: str | None = None
    sd: float | None = None
    alpha: float | None = None  # of each test, in place of the level that Holm's correction leaves it
    power: float = 0.8
    effect: float | None = None  # the smallest of interest, in place of the one that was found
    screened: float | None = None  # the share of those recruited who are screened out
    failed: float | None = None  # the share of the others who fail a check
    asked: float | None = None  # the share who get to the question, in place of the run's

    def __post_init__(self) -> None:
        if not 0 < self.nominal_alpha < self.power < 1:
            raise InputError(
                "--alpha and --power must be between 0 and 1, and alpha the smaller, such as 0.05 and 0.8."
            )
        if self.sd is not None and not 0 < self.sd < math.inf:
            raise InputError("--sd must be a positive number, in the question's own units.")
        if self.effect is not None and not 0 < abs(self.effect) < math.inf:
            raise InputError("--effect must be a number other than zero, in the question's own units.")
        if not all(0 <= share < 1 for share in (self.screened, self.failed) if share is not None):
            raise InputError("--screened and --failed are shares of people, from 0 to under 1, such as 0.15.")
        if self.asked is not None and not 0 < self.asked <= 1:
            raise InputError("--asked is a share of people, above 0 and at most 1, such as 0.4.")

    @property
    def nominal_alpha(self) -> float:
        return ALPHA if self.alpha is None else self.alpha

    def alpha_for(self, planning: Planning) -> float:
        """Holm's test is never stricter than this, and is as strict where the other outcomes have no effect."""
        return self.alpha or ALPHA / planning.family

    @property
    def kept(self) -> float:
        """The share of those recruited whose answers count."""
        return (1 - (self.screened or 0)) * (1 - (self.failed or 0))

    def to_recruit(self, people: float) -> int:
        """So that the answers of this many count."""
        return math.ceil(round(people / self.kept, 9))


class Need(TypedDict):
    """The size of a study, on one set of assumptions."""

    effect_share: float  # of the effect that was found, or 1 for one that was named
    effect: float
    sd: float
    correlation: NotRequired[float]
    effect_sd: NotRequired[float]
    per_group: int | None  # None where groups are unequal, or there is only one
    people: int | None  # None for too many


class Chance(TypedDict):
    people: int
    chance: float  # of a significant result with the forecast's sign
    opposite: float  # and with the other


class WithTasks(TypedDict):
    tasks: int  # a person
    people: int | None


class PlannedEffect(Effect):
    """After `alpha`, an estimate has the first two keys, and a forecast the others."""

    alpha: float  # the level that it is sized for
    sds: NotRequired[list[float]]
    needs: NotRequired[list[Need]]
    chances: NotRequired[list[Chance]]
    people: NotRequired[int | None]  # for a chance of `power`; None where no study has one
    people_if_true: NotRequired[int | None]  # for that power, if the true effect is `estimate`
    by_tasks: NotRequired[list[WithTasks]]  # `people`, in a conjoint of other lengths


class SampleSizes(TypedDict):
    alpha: float
    power: float
    human_sd: float | None
    effects: list[PlannedEffect]
    wording: dict[str, str]  # by measure, its question
    warnings: list[str]
    smallest_effect: NotRequired[float]
    screened: NotRequired[float]
    failed: NotRequired[float]
    asked: NotRequired[float]
    loop_fields: NotRequired[LoopFields]


def sample_sizes(
    effects: Sequence[Effect], aim: Aim, warnings: Sequence[str] = (), wording: Mapping[str, str] | None = None
) -> SampleSizes:
    chosen = _aimed_at([effect for effect in effects if effect["variance"]], aim)
    planned = []
    for effect in chosen:
        _require_possible(effect, aim)
        if sized := _by_chance(effect, aim) if effect["sample"] == "forecast" else _by_power(effect, aim):
            planned.append(sized)
    sizes: SampleSizes = {
        "alpha": aim.nominal_alpha,
        "power": aim.power,
        "human_sd": aim.sd,
        "effects": planned,
        "wording": dict(wording or {}),
        "warnings": list(warnings),
    }
    if lacking := len(chosen) - len(planned):
        sizes["warnings"].append(f"{lacking:,} effects have no forecast, or no spread to plan with.")
    given = {"smallest_effect": aim.effect, "screened": aim.screened, "failed": aim.failed, "asked": aim.asked}
    return cast(SampleSizes, {**sizes, **{name: value for name, value in given.items() if value}})


def people_needed(forecast: Effect) -> int | None:
    """For a chance of 80%. An effect that cannot be called has no sign to plan for."""
    aim, tasks = Aim(), Planning(**forecast["planning"]).tasks
    planned = _chances(_with_tasks(forecast, aim, tasks) if tasks else forecast, aim) if is_clear(forecast) else None
    return planned["people"] if planned else None


def smallest_detected(forecast: Effect, people: int) -> float | None:
    """The true effect that a study of so many people has 80% power for."""
    from scipy.special import ndtri, stdtrit

    aim, planning = Aim(), Planning(**forecast["planning"])
    effect = _with_tasks(forecast, aim, planning.tasks) if planning.tasks else forecast
    if not (effect["variance"] and effect["sd"]):
        return None
    counted = people * (planning.reached or 1)
    critical = stdtrit(max(1, counted - int(planning.groups)), 1 - aim.alpha_for(planning) / 2)
    return float((critical + ndtri(aim.power)) * effect["sd"] * math.sqrt(effect["variance"] / counted))


def largest_family(effects: Iterable[Effect]) -> int:
    return max((effect.get("planning", {}).get("family", 1) for effect in effects), default=1)


def after_holm(family: int) -> str:
    """To follow the name of a test or of its result."""
    return f", after Holm's correction over {family:,} tests" if family > 1 else ""


def shares_reaching(effects: Iterable[Effect]) -> dict[str, str]:
    """By each measure that people's own answers can keep from them, the share who get to it, in words."""
    shares: dict[str, set[float]] = {}
    for effect in effects:
        reached = effect.get("planning", {}).get("reached")
        # That every subject got to it is little sign that every person will.
        if reached and (reached < 1 or effect["sample"] != "forecast"):
            shares.setdefault(effect["id"], set()).add(reached)
    ends = {name: sorted({min(own), max(own)}) for name, own in shares.items()}
    return {name: " to ".join(map(_percent, own)) for name, own in ends.items()}


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def who_is_asked(shares: Mapping[str, str]) -> str:
    names: dict[str, list[str]] = {}
    for name, share in shares.items():
        names.setdefault(share, []).append(name)
    return some(f"{share} of people get to {some(own)}" for share, own in names.items())


def _aimed_at(effects: Sequence[Effect], aim: Aim) -> list[Effect]:
    names = list(dict.fromkeys(effect["id"] for effect in effects))
    if aim.question is not None and aim.question not in names:
        raise unknown("question", aim.question, names)
    for flag, given in (("--sd", aim.sd), ("--effect", aim.effect)):
        if given is not None and aim.question is None and len(names) > 1:
            raise InputError(f"{flag} is in one question's units. Say which with --question: {', '.join(names)}.")
    chosen = [effect for effect in effects if aim.question in (None, effect["id"])]
    if aim.asked is None:
        return chosen
    if aim.question is None and len(names) > 1:
        raise InputError(
            f"--asked is the share who get to one question. Say which with --question: {', '.join(names)}."
        )
    return [{**effect, "planning": {**effect["planning"], "reached": aim.asked}} for effect in chosen]


def width_of(effect: Effect) -> float | None:
    return effect["range"][1] - effect["range"][0] if effect["range"] else None


def _require_possible(effect: Effect, aim: Aim) -> None:
    """It catches 5 points given for a share of 0.05."""
    name, width = effect["id"], width_of(effect)
    largest = 1 if effect["is_share"] else width
    if aim.effect and largest and abs(aim.effect) > largest:
        raise InputError(f"--effect {aim.effect:g} is more than the range of {name}, {largest:g}. A share's is 1.")
    if aim.sd and "sd" in effect["planning"]:
        raise InputError(f"{name} is a choice, whose sd follows from its number of profiles. Leave out --sd.")
    if aim.sd and width and aim.sd > width / 2:
        raise InputError(f"The sd of {name} is at most {width / 2:g}, half of its range. A share's range is 1.")


def _by_power(effect: Effect, aim: Aim) -> PlannedEffect:
    """By the noncentral t, for the effect that was found and for parts of it."""
    planning = Planning(**effect["planning"])
    sds = [planning.sd] if planning.sd else plausible_sds(effect, aim)
    found = effect["estimate"]
    sizes = {1.0: aim.effect} if aim.effect else {share: share * found for share in EFFECT_SHARES if found}
    needs, groups = [], planning.groups / (planning.reached or 1)
    for share, size in sizes.items():
        for sd in sds:
            for assumed, variance in _variances(effect, planning, size, sd):
                per_group = people_a_cell(
                    size,
                    variance * planning.compared / planning.groups,
                    planning.compared,
                    planning.terms,
                    alpha=aim.alpha_for(planning),
                    power=aim.power,
                    fewest=planning.fewest,
                    widened=planning.widened,
                )
                people = per_group and aim.to_recruit((per_group + planning.spare) * groups)
                has_equal_groups = planning.compared > 1 and not planning.terms
                need = {"effect_share": share, "effect": size, "sd": sd, **assumed}
                needs.append(
                    cast(Need, {**need, "per_group": per_group if has_equal_groups else None, "people": people})
                )
    return cast(PlannedEffect, {**effect, "alpha": aim.alpha_for(planning), "sds": sds, "needs": needs})


def plausible_sds(effect: Effect, aim: Aim) -> list[float]:
    if aim.sd:
        return [aim.sd]
    if effect["range"] == [0, 1]:
        return list(PLAUSIBLE_SHARE_SDS)
    width = width_of(effect)
    return [round(share * width, 10) for share in PLAUSIBLE_SDS] if width else []


def _variances(effect: Effect, planning: Planning, size: float, sd: float) -> Iterator[tuple[dict[str, float], float]]:
    """Of the estimate in a study of one person, with what each takes for granted."""
    variance = effect["variance"] or math.nan
    if planning.variance_if_alike is not None:
        for correlation in CORRELATIONS:
            yield (
                {"correlation": correlation},
                sd**2 * variance_a_person(variance, planning.variance_if_alike, correlation),
            )
    elif planning.profiles:
        # Only what this level explains is taken out. How closely a model follows the others says little of people.
        explained = min(size**2 / (variance * planning.profiles), MOST_EXPLAINED * sd**2)
        for effect_sd in dict.fromkeys(share * (width_of(effect) or 0) for share in EFFECT_SDS):
            among_people = effect_sd**2 * (1 - 1 / planning.profiles)
            yield {"effect_sd": effect_sd}, (sd**2 - explained) * variance + among_people
    else:
        yield {}, sd**2 * variance


def _by_chance(effect: Effect, aim: Aim) -> PlannedEffect | None:
    planning = Planning(**effect["planning"])
    if not (tasks := planning.tasks):
        return _chances(effect, aim)
    with_tasks = {count: _chances(_with_tasks(effect, aim, count), aim) for count in sorted({tasks, *TASK_COUNTS})}
    if not (planned := with_tasks[tasks]):
        return None
    planned["variance"] = effect["variance"]
    planned["by_tasks"] = [{"tasks": count, "people": own["people"]} for count, own in with_tasks.items() if own]
    return planned


def _with_tasks(effect: Effect, aim: Aim, tasks: int) -> Effect:
    """An AMCE's variance in a conjoint of so many tasks. People differ in it, which no further task makes up for."""
    planning, sd = Planning(**effect["planning"]), aim.sd or effect["sd"]
    if not (sd and effect["variance"] and planning.tasks and planning.profiles):
        return effect
    longer = tasks / planning.tasks
    among_people = (EFFECT_SDS[-1] * (width_of(effect) or 0) / sd) ** 2 * (1 - 1 / (longer * planning.profiles))
    return {**effect, "variance": effect["variance"] / longer + among_people}


def fewest_a_cell(planning: Planning) -> int:
    return math.ceil(round(max(FEWEST_A_CELL, planning.fewest) / (planning.reached or 1), 9))


def _chances(effect: Effect, aim: Aim) -> PlannedEffect | None:
    from scipy.special import stdtrit

    estimate, error, variance, sd = effect["estimate"], effect["error"], effect["variance"], aim.sd or effect["sd"]
    if estimate is None or error is None or not variance or not sd:
        return None
    planning = Planning(**effect["planning"])
    cells, fewest = int(planning.groups), fewest_a_cell(planning)
    alpha = aim.alpha_for(planning)
    sure = Normal(aim.effect or estimate, 0)
    unsure = sure if aim.effect else Normal(estimate, error)

    def chance_with(people: int, true_effect: Normal) -> Chance:
        counted = people * aim.kept * (planning.reached or 1)
        critical = float(stdtrit(max(1, counted - cells), 1 - alpha / 2))
        same, opposite = chances(true_effect, sd * math.sqrt(variance / counted), critical)
        return {"people": people, "chance": same, "opposite": opposite}

    def fewest_people(true_effect: Normal) -> int | None:
        sizes = range(fewest * cells, MOST_PEOPLE + 1, cells)
        place = bisect_left(sizes, True, key=lambda people: chance_with(people, true_effect)["chance"] >= aim.power)
        return sizes[place] if place < len(sizes) else None

    # A design of many cells starts further up the same ladder.
    doublings = max(0, math.ceil(math.log2(2 * cells / STUDY_SIZES[0])))
    ladder = [chance_with(people * 2**doublings, unsure) for people in STUDY_SIZES]
    sizes = {"people": fewest_people(unsure), "people_if_true": fewest_people(sure)}
    return cast(PlannedEffect, {**effect, "alpha": alpha, "sd": sd, "chances": ladder, **sizes})
