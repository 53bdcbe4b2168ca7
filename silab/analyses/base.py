"""What every analysis is given, and what it gives."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, NotRequired, Self, TypedDict, TypeVar

from silab.base.gate import is_private
from silab.designs.declared import NOTHING_DECLARED
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design
from silab.designs.scenarios import ForumSetup
from silab.display.blocks import Block
from silab.display.views import View
from silab.evidence.base import Evidence
from silab.journal.answers import Answers, Response
from silab.journal.codings import Coded
from silab.journal.manifest import Manifest
from silab.journal.records import RunSpec
from silab.populations.packs import GENERATED_NOTE
from silab.populations.selection import Panel

if TYPE_CHECKING:  # they need numpy, which a command loads only once it has answers to analyse
    from silab.analyses.effects.effect import Effect, LevelRanking
    from silab.analyses.effects.estimation import Estimates
    from silab.analyses.effects.samples import Samples

Found = TypeVar("Found", bound=Mapping[str, object])  # a TypedDict, which is also the JSON
Summary = dict[str, Any]  # what `scores.json` holds


@dataclass(frozen=True)
class Case:
    """What was asked, of whom, what they answered, and what people did."""

    name: str  # the run's folder
    run: Manifest | None  # None where people's answers are analysed alone
    statuses: Counter[str]
    answers: Answers
    designs: Sequence[Design]
    panel: Panel
    evidence: Evidence
    stage: ForumSetup | None = None  # where subjects met each other
    document: str = ""  # the text that a draft was made from
    by: str | None = None  # a field or factor to break the figures down by
    codings: Sequence[Coded] = ()  # open answers' labels, which `designs` and `answers` hold as questions
    walked: Callable[[], Iterable[tuple[Response, Walker]]] | None = None  # each subject's way through a flow
    dealt: Callable[[], Iterable[tuple[Response, Subject]]] = tuple  # only its random draws, which is far quicker

    @classmethod
    def of_people(cls, design: Design, file: Path, by: str | None = None) -> Self:
        """With no run, and so no subjects."""
        nobody = Panel("", {}, (), 0)
        return cls(file.name, None, Counter(), Answers(), [design], nobody, Evidence(people=file), by=by)

    @property
    def manifest(self) -> Manifest:
        assert self.run, "People's answers alone have no run."
        return self.run

    @property
    def spec(self) -> RunSpec:
        return self.manifest.spec

    @cached_property
    def samples(self) -> Sequence["Samples"]:
        """The answers to its one design, read once: for each strategy with any people beside it, or of people alone."""
        from silab.analyses.effects import samples
        from silab.evidence.subjects import labelled_people, observe

        (design,), people = self.designs, self.evidence.people
        if self.run is None:
            assert people
            return [samples.of_people(design, people, self.by)]
        walked = _when_read(self.walked or tuple)
        subjects = observe(design, self.answers, self.spec.strategies, _when_read(self.dealt), walked)
        labelled = {coding.id: labelled_people(design, coding) for coding in self.codings if coding.people}
        return samples.of_subjects(design, subjects, self.panel, self.by, people, labelled)

    @cached_property
    def estimates(self) -> "Estimates":
        """Every effect and cell's mean that its one design calls for."""
        from silab.analyses.effects.estimands import estimands_of
        from silab.analyses.effects.estimation import estimate_all

        return estimate_all(estimands_of(self.designs[0]), self.samples)

    @property
    def declares(self) -> bool:
        """Whether its one design has scales, checks, lists or a plan of analysis."""
        return len(self.designs) == 1 and self.designs[0].declared != NOTHING_DECLARED

    @property
    def is_private(self) -> bool:
        """Whether its own figures are of real people, or rest on a bank."""
        return self.run is None or is_private(self.run)

    @property
    def setting(self) -> str:
        """Where a chart's numbers came from, since it may be shown alone."""
        if self.run is None:
            return f"The people in {self.name}"
        spec = self.spec
        if spec.sampling.elicit == "forecast":
            return "Forecast by " + ("a chat's model" if spec.sampling.provider == "paste" else spec.sampling.model)
        who = f"{'generated personas' if self.run.generated else 'personas'} of pack {spec.pack}"
        if spec.strategies == ("none",):
            who = "no personas"
        return f"{spec.sampling.model}, {spec.sampling.elicit}, {who}"

    @property
    def answer_counts(self) -> dict[str, int]:
        return {f"answers_{status}": count for status, count in self.statuses.items()}

    @property
    def generated_notes(self) -> list[str]:
        return [GENERATED_NOTE] if self.manifest.generated else []


def _when_read(make: Callable[[], Iterable[Any]]) -> Iterable[Any]:
    yield from make()


class Metrics(TypedDict):
    """The sections of a study's `eval.json`."""

    agents: NotRequired[dict[str, dict[str, float | None]]]
    aggregated: dict[str, float | None]
    summary: dict[str, int]
    warnings: NotRequired[list[str]]


class Lead(NamedTuple):
    """What a result opens with, where the design is the researcher's own."""

    study: str  # its title, if it has one
    what: str  # such as "a forecast for adults in Spain"
    effects: Sequence["Effect"]  # as they are to be shown, planned for and compared
    wording: Mapping[str, str]  # by measure, its question
    legend: Sequence[str] = ()  # how to read its scales and its levels' names
    verdict: str = ""  # in place of the count of clear effects
    lines: Sequence[str] = ()  # they follow the verdict
    requests: Sequence[str] = ()  # what the researcher must say before some effect can be given
    levels: Sequence[Block] = ()  # the answer where there is no effect
    rankings: Sequence["LevelRanking"] = ()
    advice: Sequence[str] = ()  # what to do next, and how far to trust the figures
    people: int | None = None  # the size that it advises for the whole design
    basis: str = ""  # in full, what the intervals rest on
    command: str = ""  # the next one, with RUN for the run's folder
    no_sizes: str = ""  # why no study can be planned from them, if none can

    @property
    def title(self) -> str:
        return f"{self.study}: {self.what}" if self.study else self.what[0].upper() + self.what[1:]


class Analysis(ABC, Generic[Found]):
    """A recipe lists its analyses. In JSON, the first has its keys at the top, and each other is under its `key`."""

    key: ClassVar[str] = ""
    takes: ClassVar[tuple[str, ...]] = ()  # which of --by, --price and --human it heeds
    presets: ClassVar[tuple[str, ...]] = ()  # a study's `builtin.*` evaluators; every run gets the first

    @abstractmethod
    def applies(self, case: Case) -> bool: ...

    @abstractmethod
    def run(self, case: Case) -> Found: ...

    @abstractmethod
    def blocks(self, found: Found) -> list[Block]:
        """All its tables. They follow the short answer on the page, in a chat and with --all."""

    def lead(self, found: Found) -> Lead | None:
        """Only a recipe's first analysis is asked for it."""
        return None

    def answer(self, found: Found) -> list[Block]:
        """Its part of the short answer, which is shown even before the effects."""
        return []

    def cautions(self, found: Found) -> Sequence[str]:
        """Reasons to distrust the effects. They follow these, and the sample sizes."""
        return ()

    def in_json(self, found: Found, first: Summary) -> Mapping[str, object]:
        """With its own part of the `effects` and `means` that the `first` analysis found."""
        return found

    def view(self, case: Case, found: Found) -> View:
        """What it adds to the page: an opening, charts and sentences on its method."""
        return View()

    def shareable(self, case: Case, found: Found) -> Found | None:
        """With nothing of one respondent, or of a bank. With None, a private run shares nothing of it."""
        return None

    def without_rare_people(self, found: Found) -> Found:
        """For every run that is shared, if the analysis splits the people of `--human` by a column of their file."""
        return found

    def metrics(self, case: Case, found: Found, preset: str) -> Metrics:
        """Only one that has `presets` needs this."""
        raise NotImplementedError


Analyses = Sequence[Analysis[Any]]
