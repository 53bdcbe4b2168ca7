"""A survey of held-out items: do subjects answer as the respondents behind their personas did?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated

from cyclopts import Parameter
from pydantic import PositiveInt

from silab.analyses.base import Analyses
from silab.base.errors import InputError, unknown
from silab.base.marks import Count, InChat, Names, Numbers
from silab.designs.flows.walker import Subject
from silab.designs.model import Ask, Route
from silab.designs.prose import prose_design
from silab.evidence.base import Evidence
from silab.journal.records import Content, Labels, RunSpec
from silab.populations.packs import Member, Scope, check_held_out
from silab.populations.phases import phase_files, read_phases
from silab.populations.selection import part_of
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import PackOptions, Several, strategies_named
from silab.sittings.briefing import brief
from silab.sittings.prose import Prose

DEFAULT_N = 10


@dataclass(frozen=True, kw_only=True)
class SurveyOptions(PackOptions):
    """Ask personas held-out survey items.

    Parameters
    ----------
    phases
        Phases of the ablation, 0 to 3. Default: the whole pack, with no limits.
    strategies
        Any strategies, or all for the four arms. Default: all.
    n_personas
        Personas in each phase. Default: 10.
    repeats
        How often each persona answers each question.
    """

    phases: Annotated[Several[int], InChat(Numbers, [])] = ()
    strategies: Annotated[Several[str], Parameter(alias=("--conditions", "--strategy")), InChat(Names, [])] = ()
    n_personas: Annotated[Count, Parameter(alias="--n"), InChat(Count, name="n")] = None
    repeats: Annotated[PositiveInt, InChat(int, 1)] = 1

    def job(self, settings: Settings) -> Job:
        if self.repeats < 1:
            raise InputError("--repeats must be at least 1.")
        params = {"phases": sorted(set(self.phases)), "repeats": self.repeats}
        content = {"phases": phase_files()} if self.phases else {}
        n = DEFAULT_N if self.n_personas is None else self.n_personas
        return self.pack_job("survey", settings, strategies_named(self.strategies, "all"), n, params, content, {})


@dataclass(frozen=True)
class _Sample:
    phase: int | None
    members: list[Member]
    scope: Scope
    most_modules: int | None


class Survey(Recipe):
    pooled_over = ("phases", "strategies", "n", "repeats")

    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.accuracy import analysis

        return [analysis.Accuracy()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        pack = self.panel.pack
        if not pack.info.items:
            raise InputError(f"Pack {spec.pack} has no held-out items. Ask your own with `silab pilot FILE`.")
        check_held_out(pack)
        self.designs = [prose_design([Ask(item) for item in pack.info.items], {})]
        self.evidence = Evidence(respondents=pack)
        self._samples = [self._sample(phase) for phase in spec.params["phases"] or [None]]

    def _sample(self, number: int | None) -> _Sample:
        members = [member for member in self.panel.members if member.answers]
        scope, most_modules = self.panel.pack.info.modules, None
        if number is not None:
            phases = read_phases(self.content["phases"])
            if number not in phases:
                raise unknown("phase", number, map(str, phases))
            # Dealt to all phases, run or not, so that separate commands never share a persona.
            members = part_of(members, sorted(phases).index(number), len(phases), self.spec.seed)
            scope, most_modules = dict(phases[number].scope(self.panel.pack.info)), phases[number].most_modules
            if not scope:
                raise InputError(f"Pack {self.spec.pack} has none of phase {number}'s fields. Leave out --phases.")
        if self.spec.n > len(members):
            whose = "The pack has" if number is None else f"Phase {number}'s share of the pack is"
            raise InputError(
                f"{whose} {len(members):,} personas with held-out answers, fewer than --n-personas {self.spec.n:,}."
                " Use a larger pack, or ask each persona again with --repeats."
            )
        return _Sample(number, members[: self.spec.n], scope, most_modules)

    @property
    def _answered(self) -> int:
        members = (member for sample in self._samples for member in sample.members)
        return sum(item.id in member.answers for member, item in product(members, self.panel.pack.info.items))

    @property
    def size(self) -> int:
        return self._answered * len(self.spec.strategies) * int(self.spec.params["repeats"])

    def notes(self) -> list[str]:
        notes = [
            f"Phase {own.phase} reaches {sum(map(len, own.scope.values()))} fields in {len(own.scope)} modules."
            for own in self._samples
            if own.phase is not None
        ]
        every = len(self._samples) * self.spec.n * len(self.panel.pack.info.items)
        if self._answered < every:
            notes.append(f"The respondents gave {self._answered:,} of {every:,} answers; only those are asked.")
        return notes

    def sittings(self) -> Iterator[Prose]:
        (design,) = self.designs
        for position, sample, strategy in product(range(self.spec.n), self._samples, self.spec.strategies):
            member = sample.members[position]
            briefing = brief(self.rulebook, self.panel, strategy, member.persona_id, sample.scope, sample.most_modules)
            # An item that the respondent skipped has nothing to be compared with, so it is not paid for.
            asks = [ask for ask in design.route({}).asks if ask.question.id in member.answers]
            for ask, replicate in product(asks, range(self.spec.params["repeats"])):
                labels: Labels = {
                    "subject_id": f"{member.persona_id}-r{replicate}",
                    "persona_id": member.persona_id,
                    "question_id": None,
                    "strategy": strategy,
                    "phase": sample.phase,
                    "replicate": replicate,
                }
                subject = Subject(self.spec.seed, position, {}, turn=position, group=(sample.phase, replicate))
                yield Prose(design.pages, Route("", [ask]), subject, labels, briefing)
