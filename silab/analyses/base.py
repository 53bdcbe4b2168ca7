"""What every analysis is given, and what it gives."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, NotRequired, Self, TypedDict, TypeVar

from silab.base.errors import InputError, unknown
from silab.base.gate import is_private
from silab.designs.declared import NOTHING_DECLARED
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.scenarios import Stage
from silab.display.blocks import Block, Notes
from silab.display.views import View
from silab.evidence.base import Evidence
from silab.journal.answers import Answers, Response
from silab.journal.codings import Coded
from silab.journal.manifest import Manifest
from silab.journal.records import RunSpec
from silab.populations.packs import GENERATED_NOTE
from silab.populations.selection import Panel

if TYPE_CHECKING:
    from silab.display.r_script import Script

Found = TypeVar("Found", bound=Mapping[str, object])  # a TypedDict, which is also the JSON
Summary = dict[str, Any]  # what `scores.json` holds
_LOSSES = {"screened": "are screened out", "failed": "fail a check"}
_NO_LOSSES = (
    "Totals are people whose answers count. To get the number to recruit, give the shares of people that you expect"
    " to lose with --screened and --failed."
)


@dataclass(frozen=True)
class Case:
    """What was asked, of whom, what they answered, and what people did."""

    name: str  # the run's folder
    manifest: Manifest
    statuses: Counter[str]
    answers: Answers
    designs: Sequence[Design]
    panel: Panel
    evidence: Evidence
    stage: Stage | None = None  # where subjects met each other
    document: str = ""  # the text that a draft was made from
    by: str | None = None  # a field or factor to break the figures down by
    codings: Sequence[Coded] = ()  # open answers' labels, which `designs` and `answers` hold as questions
    walked: Callable[[], Iterable[tuple[Response, Walker]]] | None = None  # each subject's way through a flow
    dealt: Callable[[], Iterable[tuple[Response, Subject]]] = tuple  # and its lots, which are far quicker to find

    @property
    def spec(self) -> RunSpec:
        return self.manifest.spec

    @property
    def declares(self) -> bool:
        """Whether its one design has scales, checks, lists or a plan of analysis."""
        return len(self.designs) == 1 and self.designs[0].declared != NOTHING_DECLARED

    @property
    def setting(self) -> str:
        """Where a chart's numbers came from, since it may be shown alone."""
        spec = self.spec
        who = f"{'generated ' * self.manifest.generated}personas of pack {spec.pack}"
        return (
            f"{spec.sampling.model}, {spec.sampling.elicit}, {'no personas' if spec.strategies == ('none',) else who}"
        )

    @property
    def answer_counts(self) -> dict[str, int]:
        return {f"answers_{status}": count for status, count in self.statuses.items()}

    @property
    def generated_notes(self) -> list[str]:
        return [GENERATED_NOTE] if self.manifest.generated else []


class Metrics(TypedDict):
    """The sections of a study's `eval.json`."""

    agents: NotRequired[dict[str, dict[str, float | None]]]
    aggregated: dict[str, float | None]
    summary: dict[str, int]
    warnings: NotRequired[list[str]]


@dataclass(frozen=True)
class Aim:
    """What a study of people is to detect."""

    question: str | None
    sd: float | None
    alpha: float
    power: float
    effect: float | None = None  # the smallest of interest, in place of the one that was found
    screened: float | None = None  # the share of those recruited who are screened out
    failed: float | None = None  # the share of the others who fail a check

    def __post_init__(self) -> None:
        if not 0 < self.alpha < self.power < 1:
            raise InputError(
                "--alpha and --power must be between 0 and 1, and alpha the smaller, such as 0.05 and 0.8."
            )
        if self.sd is not None and not 0 < self.sd < math.inf:
            raise InputError("--sd must be a positive number, in the question's own units.")
        if self.effect is not None and not 0 < abs(self.effect) < math.inf:
            raise InputError("--effect must be a number other than zero, in the question's own units.")
        if not all(0 <= share < 1 for share in (self.screened, self.failed) if share is not None):
            raise InputError("--screened and --failed are shares of people, from 0 to under 1, such as 0.15.")

    @property
    def kept(self) -> float:
        """The share of those recruited whose answers count."""
        return (1 - (self.screened or 0)) * (1 - (self.failed or 0))

    def to_recruit(self, people: float) -> int:
        """So that the answers of this many count."""
        return math.ceil(round(people / self.kept, 9))

    def require_possible(self, name: str, width: float | None) -> None:
        """`width` is that of the measure's range. It catches 5 points given for a share of 0.05."""
        if self.effect and width and abs(self.effect) > width:
            raise InputError(f"--effect {self.effect:g} is more than the range of {name}, {width:g}. A share's is 1.")
        if self.sd and width and self.sd > width / 2:
            raise InputError(f"The sd of {name} is at most {width / 2:g}, half of its range. A share's range is 1.")

    def questions_among(self, ids: Sequence[str]) -> list[str]:
        names = list(dict.fromkeys(ids))
        if self.question is not None and self.question not in names:
            raise unknown("question", self.question, names)
        for flag, given in (("--sd", self.sd), ("--effect", self.effect)):
            if given is not None and self.question is None and len(names) > 1:
                raise InputError(f"{flag} is in one question's units. Say which with --question: {', '.join(names)}.")
        return names if self.question is None else [self.question]


class Plan(NamedTuple):
    """The size of a study of people."""

    found: Mapping[str, object]
    blocks: list[Block]


class Analysis(ABC, Generic[Found]):
    """The class in `analyses/NAME/analysis.py` that is called Name. A recipe lists it by NAME."""

    takes: ClassVar[tuple[str, ...]] = ()  # which of --by, --price and --human it heeds
    presets: ClassVar[tuple[str, ...]] = ()  # a study's `builtin.*` evaluators; every run gets the first

    @abstractmethod
    def applies(self, case: Case) -> bool: ...

    @abstractmethod
    def run(self, case: Case) -> Found: ...

    @abstractmethod
    def blocks(self, found: Found) -> list[Block]:
        """For the terminal, the page, the chat and the notebook alike."""

    def view(self, case: Case, found: Found) -> View:
        """What it adds to the page: an opening, charts and sentences on its method."""
        return View()

    def shareable(self, case: Case, found: Found) -> Found | None:
        """With nothing of one respondent, or of a bank. With None, a private run shares nothing of it."""
        return None

    def without_rare_people(self, found: Found) -> Found:
        """For every run that is shared, if the analysis splits the people of `--human` by a column of their file."""
        return found

    def plannable(self, found: Found) -> Sequence[str]:
        """The ids that `silab power --question` may name. With none, its plan is asked for only if no other has any."""
        return ()

    def plan(self, found: Found, aim: Aim) -> Plan | None:
        """For `silab power`. It heeds `aim.effect`, and gives each total as `aim.to_recruit(people)`."""
        return None

    def script(self, case: Case, found: Found, script: "Script") -> None:
        """Add the lines of R that work its main table out again from the wide export."""
        return

    def metrics(self, case: Case, found: Found, preset: str) -> Metrics:
        """Only one that has `presets` needs this."""
        raise NotImplementedError


@cache
def analysis_named(name: str) -> Analysis[Any]:
    """Loaded on first use, so that a command starts quickly."""
    found: Analysis[Any] = getattr(import_module(f"silab.analyses.{name}.analysis"), name.title().replace("_", ""))()
    return found


@dataclass(frozen=True)
class Result(Generic[Found]):
    """What one analysis found."""

    name: str
    analysis: Analysis[Found]
    found: Found


@dataclass(frozen=True)
class Results:
    """A run's. In JSON the first has its keys at the top, and each other is under its name."""

    each: Sequence[Result[Any]]

    @classmethod
    def of(cls, names: Sequence[str], case: Case) -> Self:
        named = ((name, analysis_named(name)) for name in names)
        return cls([Result(name, analysis, analysis.run(case)) for name, analysis in named if analysis.applies(case)])

    @classmethod
    def reopen(cls, names: Sequence[str], summary: Summary) -> Self:
        first, *others = names
        parts = {name: summary[name] for name in others if name in summary}
        parts = {first: {key: part for key, part in summary.items() if key not in parts}, **parts}
        return cls([Result(name, analysis_named(name), found) for name, found in parts.items()])

    def json(self) -> Summary:
        first, *others = self.each
        if taken := [one.name for one in others if one.name in first.found]:
            raise ValueError(f"The analysis {taken[0]} would hide the key of that name in {first.name}. Rename it.")
        return {**first.found, **{one.name: one.found for one in others}}

    def blocks(self) -> list[Block]:
        return [block for one in self.each for block in one.analysis.blocks(one.found)]

    def view(self, case: Case) -> View:
        return sum((one.analysis.view(case, one.found) for one in self.each), View())

    def shareable(self, case: Case) -> "Results | None":
        """Whatever the strategy, since subjects with no persona are still scored against the respondents' answers."""
        each = [Result(part.name, part.analysis, part.analysis.without_rare_people(part.found)) for part in self.each]
        if not is_private(case.manifest):
            return Results(each)
        kept = [Result(part.name, part.analysis, part.analysis.shareable(case, part.found)) for part in each]
        return Results([one for one in kept if one.found]) if kept[0].found else None

    def plan(self, aim: Aim) -> Plan | None:
        """The plans of all analyses. In JSON the first has its keys at the top, and each other is under its name."""
        offers = [(one, ids) for one in self.each if (ids := one.analysis.plannable(one.found))]
        names = aim.questions_among([name for _, ids in offers for name in ids]) if offers else []
        chosen = [one for one, ids in offers if not set(ids).isdisjoint(names)] or self.each
        plans = [(one.name, plan) for one in chosen if (plan := one.analysis.plan(one.found, aim))]
        if not plans:
            return None
        found = {**plans[0][1].found, **{name: plan.found for name, plan in plans[1:]}}
        every = [block for _, plan in plans for block in plan.blocks]
        blocks = [one for at, one in enumerate(every) if not (isinstance(one, Notes) and one in every[at + 1 :])]
        shares = {name: share for name in _LOSSES if (share := getattr(aim, name))}
        losses = " and ".join(f"{share:.0%} {_LOSSES[name]}" for name, share in shares.items())
        allowed = f"Totals are people to recruit, if {losses}." if shares else _NO_LOSSES
        return Plan({**found, **shares}, [*blocks, Notes("Allowed for", [allowed])])

    def metrics(self, case: Case, preset: str) -> Metrics:
        one = next(one for one in self.each if preset in one.analysis.presets)
        return one.analysis.metrics(case, one.found, preset)
