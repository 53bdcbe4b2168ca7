"""What `silab score` and an audit give. A stored format: add keys, and never rename one."""

from typing import NotRequired, TypedDict, final

from silab.scoring.results import Assessment, SuiteAssessment


@final
class ProtocolFigures(Assessment):
    answers: dict[str, int]  # the total, and by status


@final
class OverallScore(SuiteAssessment):
    answers: dict[str, int]


class ProtocolQuestion(TypedDict):
    protocol_id: str
    condition_id: str
    variant: NotRequired[str]  # of a wording or a disguise
    question_id: NotRequired[str]  # of an order


class Shift(ProtocolQuestion):
    shift: float
    interval: list[float] | None
    standard_error: float
    p: float
    n: list[int]
    paired: int
    human_sd: float | None
    holm_p: float | None
    moved: bool


class Shifts(TypedDict):
    moved: int
    mean_shift: float | None  # in human sds
    mean_noise: float | None
    shifts: list[Shift]


class Changes(TypedDict):
    wording: Shifts
    order: Shifts
    disguise: Shifts
    answers: dict[str, int]


class Scores(TypedDict):
    format: int
    protocols: list[ProtocolFigures]
    suite: OverallScore
    provenance: dict[str, str | int | None]  # the settings, `generated`, `personas` and the `human` file
    robustness: NotRequired[Changes]
