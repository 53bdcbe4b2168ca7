"""An effect and a cell's mean, as JSON holds them. A stored format: add keys, and never rename one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar, cast

from silab.designs.measures import measure_name
from silab.stats.cells import Inference

MAIN_EFFECT, INTERACTION, SIMPLE_EFFECT, AMCE = "main effect", "interaction", "simple effect", "amce"
TREND = "trend"  # over a factor of amounts: the change from the lowest to the highest, along a straight line

Levels = dict[str, list[str]]  # by factor, a level and the one that it is set against; or the one held, or TREND
Beside = Literal["passed", "human", "human_passed"]  # the samples that may stand beside an effect's own
BESIDE: tuple[Beside, ...] = ("passed", "human", "human_passed")


class Contrasted(TypedDict):
    kind: str
    levels: Levels


class OfStrategy(TypedDict):
    id: str  # of a question, a scale or another measure
    strategy: str


class OfMeasure(OfStrategy):
    share_of: str | None  # an option, or None for a mean
    is_share: bool  # it is shown in percent, and its differences in points
    range: list[float] | None  # of one answer
    sample: str  # whose its own figures are: subjects, people or forecast


class SampleEffect(Inference):
    """An effect's figures in one sample. The interval is 95%, but for a forecast and the people beside one."""

    n: int  # the subjects that it rests on
    personas: int  # among those
    p_holm: float | None  # corrected over the declared outcomes
    unusable: int  # answers
    bounds: list[float] | None  # the interval, whatever those would have been
    left_out: NotRequired[int]  # subjects who answered some of its conditions, but not all
    restricted: NotRequired[bool]  # it rests only on the combinations that both levels can have


class Planning(NamedTuple):
    """How a study of people would estimate an effect, besides its `variance`."""

    groups: float = 1  # the study's size, in groups as large as those that are compared
    compared: int = 1  # of those groups
    terms: int = 0  # the means and slopes that are fitted, if not just one a group
    spare: int = 0  # people to add to each group, since a small one gets a wider interval than a t test's
    fewest: int = 2  # people a group
    widened: bool = False  # the interval allows for unseen skew
    family: int = 1  # the tests that Holm's correction is taken over
    reached: float | None = None  # the share of people who get to it, where their own answers decide that
    share_asked: float = 1  # of the people, since those of other cells take part too
    variance_if_alike: float | None = None  # if one person's answers in different conditions correlate 1
    profiles: int | None = None  # that one person judges in a conjoint
    tasks: int | None = None  # that those stand in, for a forecast
    sd: float | None = None  # where it follows from the design, as that of a conjoint's choice does


class Effect(OfMeasure, Contrasted, SampleEffect):
    method: str  # its estimator
    outcome: bool  # its measure is a declared outcome
    variance: float | None  # of its estimate, in a study of one person with an sd of 1; None if it cannot be planned
    planning: dict[str, Any]  # the fields of a `Planning` that are not its defaults
    unseen: NotRequired[bool]  # subjects were never told its moderator, so their figures are on no display
    passed: NotRequired[SampleEffect]
    human: NotRequired[SampleEffect]
    human_passed: NotRequired[SampleEffect]
    # Only a forecast's effects have these. Of a `SampleEffect`'s keys they have only `estimate` and `interval`.
    raw: NotRequired[float | None]  # before calibration
    error: NotRequired[float | None]  # the sd of the true effect around `estimate`
    sign_probability: NotRequired[float | None]  # that the true effect has the sign of `estimate`
    point: NotRequired[float]  # one point of 100
    sd: NotRequired[float | None]  # among people, as forecast
    is_declared: NotRequired[bool]  # `analysis.pairs` asks for it
    is_tested: NotRequired[bool]  # false if the preregistration lacks it
    people_needed: NotRequired[int | None]  # in all, for a chance of 80%, where its interval is clear of zero


class RankedArm(TypedDict):
    level: str
    estimate: float | None
    interval: list[float] | None
    chance: float  # of being among the best


class LevelRanking(TypedDict):
    """A factor's levels, each against its control."""

    id: str
    share_of: str | None
    factor: str
    control: str
    best: str  # "highest" or "lowest"
    among: int  # how many count as the best
    arms: list[RankedArm]
    short_list: list[str]  # to field, with an 80% chance of holding the very best; none if that takes over half
    people_needed: int | None  # for those and the control


class Bounded(TypedDict):
    estimate: float | None
    interval: list[float] | None
    unusable: int
    bounds: list[float] | None


class SampleMean(Bounded):
    n: int
    unscored: int  # subjects of the cell who have no value
    sd: float | None


class Mean(OfMeasure, SampleMean):
    levels: dict[str, str]
    passed: NotRequired[SampleMean]
    human: NotRequired[SampleMean]
    human_passed: NotRequired[SampleMean]


Row = TypeVar("Row", bound=OfMeasure)


def without_figures(n: int = 0, personas: int = 0) -> SampleEffect:
    return sample_effect(Inference(estimate=None, se=None, interval=None, p=None), n, personas)


def sample_effect(inference: Inference, n: int, personas: int) -> SampleEffect:
    return cast(
        SampleEffect, {**inference, "n": n, "personas": personas, "p_holm": None, "unusable": 0, "bounds": None}
    )


def planning_of(planning: Planning) -> dict[str, Any]:
    return {name: value for name, value in planning._asdict().items() if value != Planning._field_defaults[name]}


def is_clear(effect: Inference) -> bool:
    """Whether its interval leaves out zero."""
    low, high = effect["interval"] or (0, 0)
    return low > 0 or high < 0


def effect_name(effect: Contrasted) -> str:
    """A simple effect ends with the one level of its moderator."""
    named = [f"{factor} ({' - '.join(levels)})" for factor, levels in effect["levels"].items()]
    if effect["kind"] != SIMPLE_EFFECT:
        return " x ".join(named)
    *_, (moderator, (level,)) = effect["levels"].items()
    return f"{' x '.join(named[:-1])} where {moderator} is {level}"


def contrast_key(effect: Contrasted) -> str:
    """The same for one contrast on any measure."""
    return repr((effect["kind"], effect["levels"]))


def is_plain(effect: Contrasted) -> bool:
    """Its levels alone show its kind."""
    return effect["kind"] in (MAIN_EFFECT, INTERACTION, SIMPLE_EFFECT, AMCE)


def described(effect: Contrasted) -> str:
    """Its name, after its kind where the name alone would not show that."""
    return effect_name(effect) if is_plain(effect) else f"{effect['kind']}: {effect_name(effect)}"


def has_strategies(rows: Iterable[OfStrategy]) -> bool:
    return len({row["strategy"] for row in rows}) > 1


def title_of(row: OfStrategy, share_of: str | None = None, *, with_strategy: bool) -> str:
    name = measure_name(row["id"], share_of)
    return f"{name}, {row['strategy']}" if with_strategy else name


def by_measure(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """Under the title of each measure and strategy."""
    with_strategy = has_strategies(rows)
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(title_of(row, row["share_of"], with_strategy=with_strategy), []).append(row)
    return grouped


def by_cells(means: Sequence[Mean]) -> dict[str, list[Mean]]:
    """As `by_measure`, but a measure that is in several experiments has a title for each."""
    grouped: dict[str, list[Mean]] = {}
    for title, own in by_measure(means).items():
        has_several = len({tuple(mean["levels"]) for mean in own}) > 1
        for mean in own:
            grouped.setdefault(f"{title} ({' x '.join(mean['levels'])})" if has_several else title, []).append(mean)
    return grouped


def samples_in(row: Mapping[str, Any]) -> dict[str, Any]:
    """An effect's or a mean's figures, by the name of their sample. Its own come first, under `own`."""
    return {"own": row, **{sample: row[sample] for sample in BESIDE if sample in row}}


def among_people(rows: Iterable[Row]) -> list[Row]:
    """Those that have people's figures, with these as their own."""
    found = []
    for row in rows:
        if theirs := samples_in(row).get("human"):
            named = {key: value for key, value in row.items() if key not in BESIDE}
            found.append(cast(Row, {**named, **theirs, "strategy": "people", "sample": "people"}))
    return found


def sample_name(own: str, sample: str) -> str:
    """`own` is a row's `sample`."""
    names = {"own": f"all {own}", "passed": f"{own} who passed", "human": "all people"}
    if own == "forecast":
        names = {"own": "forecast", "human": "people"}
    return names.get(sample, "people who passed")
