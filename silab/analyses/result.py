"""All that was found in a run or in a file of people, for the terminal, the page, the chat and the JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from silab.analyses.base import Analyses, Analysis, Case, Lead, Metrics, Summary
from silab.analyses.captions import AMONG_PEOPLE
from silab.analyses.loops import filled
from silab.base.errors import InputError
from silab.display.blocks import CAUTIONS, Block, Notes, Table, not_yet_said
from silab.display.views import View
from silab.tables.qualtrics import NOT_PEOPLE, stand_ins_of

if TYPE_CHECKING:
    from silab.analyses.effects.effect import Effect
    from silab.analyses.effects.power import Aim, SampleSizes


class Contribution(NamedTuple):
    """What one analysis found."""

    analysis: Analysis[Any]
    found: Any


@dataclass(frozen=True)
class Result:
    contributions: Sequence[Contribution]

    @classmethod
    def of(cls, analyses: Analyses, case: Case) -> Self:
        return cls([Contribution(analysis, analysis.run(case)) for analysis in analyses if analysis.applies(case)])

    @classmethod
    def reopen(cls, analyses: Analyses, summary: Summary) -> Self:
        first, *others = analyses
        later = [Contribution(analysis, summary[analysis.key]) for analysis in others if analysis.key in summary]
        keys = {part.analysis.key for part in later}
        return cls([Contribution(first, {key: part for key, part in summary.items() if key not in keys}), *later])

    @cached_property
    def shown(self) -> "Result":
        """With a loop's fields written out in its labels. The JSON keeps the labels that answers are stored under."""
        fields = self.contributions[0].found.get("loop_fields")
        if not fields:
            return self
        return Result([Contribution(analysis, filled(found, fields)) for analysis, found in self.contributions])

    @cached_property
    def lead(self) -> Lead | None:
        """None for a run that is judged by its scores, and has no effects of the researcher's own."""
        analysis, found = self.contributions[0]
        return analysis.lead(found)

    @property
    def effects(self) -> Sequence["Effect"]:
        return self.lead.effects if self.lead else ()

    @property
    def headline(self) -> str:
        """Empty where no effect has an interval."""
        from silab.analyses.answer.effects import main_effects, verdict

        if not self.lead:
            return ""
        if self.lead.requests and not self.effects:
            return "No effect can be given until you say what to compare."
        said = self.lead.verdict or verdict(main_effects(self.effects), self._whose)
        return f"{NOT_PEOPLE[self.stand_ins]} {said}".strip() if self.stand_ins else said

    @property
    def stand_ins(self) -> str:
        """The key in `NOT_PEOPLE`, where the file of people's answers says that it is none."""
        lines = [line for analysis, found in self.contributions for line in analysis.cautions(found)]
        return stand_ins_of(lines)

    @property
    def _whose(self) -> str:
        return f"In the {self.stand_ins} answers" if self.stand_ins else AMONG_PEOPLE

    @property
    def cautions(self) -> list[str]:
        """Each once. That no person gave the answers is said first, in the headline."""
        lines = dict.fromkeys(line for analysis, found in self.contributions for line in analysis.cautions(found))
        kept, whose = [line for line in lines if line not in NOT_PEOPLE.values() or not self.lead], self._whose
        return [line.replace(f"{AMONG_PEOPLE}:", f"{whose}:") for line in kept]

    def json(self) -> Summary:
        (first, top), *others = self.contributions
        summary = dict(first.in_json(top, top))
        for analysis, found in others:
            if not analysis.key or analysis.key in top:
                raise ValueError(f"{type(analysis).__name__} needs a `key` that {type(first).__name__} does not use.")
            summary[analysis.key] = analysis.in_json(found, top)
        return summary

    @property
    def is_short(self) -> bool:
        """Whether it has a short answer. One that has none always shows all its tables."""
        analysis, found = self.contributions[0]
        return bool(self.lead or analysis.answer(found))

    def blocks(self, *, all: bool = False) -> list[Block]:
        """What was found, what to do next, and the cautions. With `all`, every table follows."""
        if self.shown is not self:
            return self.shown.blocks(all=all)
        answer = self._answer()
        if self.lead:
            lines = [line for line in (self.headline, *self.lead.lines, *self.lead.requests) if line]
            answer.insert(0, Notes(self.lead.title, lines, brief=True))
        if self.is_short and not all:
            return answer
        tables: list[Block] = []
        if self.lead:
            from silab.analyses.effects.showing.table import effect_tables

            tables += effect_tables(self.effects)
            if self.lead.basis:
                tables.append(Notes("What the intervals rest on", [self.lead.basis]))
        tables += [block for analysis, found in self.contributions for block in analysis.blocks(found)]
        return [*answer, *not_yet_said(tables, answer)]

    def _answer(self) -> list[Block]:
        blocks = [block for analysis, found in self.contributions for block in analysis.answer(found)]
        if lead := self.lead:
            from silab.analyses.answer.effects import effect_blocks, main_effects

            effects = main_effects(lead.effects)
            tables = [*(effect_blocks(effects, lead.wording, lead.rankings) if effects else ()), *lead.levels]
            blocks += _headed_as(self.stand_ins, tables) if self.stand_ins else tables
            if lead.legend or lead.advice:
                blocks.append(Notes("", [*lead.legend, *lead.advice], brief=True))
        cautions = not_yet_said([Notes(CAUTIONS, self.cautions, brief=self.is_short)], blocks)
        return blocks + (cautions if self.cautions else [])

    def view(self, case: Case) -> View:
        if self.shown is not self:
            return self.shown.view(case)
        view = View()
        if self.effects:
            from silab.analyses.effects.showing.plot import effects_plot

            view = View(headline=effects_plot(self.effects, case.setting))
        view = sum((analysis.view(case, found) for analysis, found in self.contributions), view)
        if not (self.lead and view.opening):
            return view
        verdict = self.headline or view.opening.verdict
        lines = [*self.lead.lines, *self.lead.requests]
        opening = replace(view.opening, verdict=verdict, lines=lines, blocks=self._answer())
        return replace(view, opening=opening, title=self.lead.title)

    def shareable(self, case: Case) -> "Result | None":
        """Whatever the strategy, since subjects with no persona are still scored against the respondents' answers."""
        contributions = [
            Contribution(analysis, analysis.without_rare_people(found)) for analysis, found in self.contributions
        ]
        if not case.is_private:
            return Result(contributions)
        contributions = [Contribution(analysis, analysis.shareable(case, found)) for analysis, found in contributions]
        return Result([part for part in contributions if part.found]) if contributions[0].found else None

    def power(self, aim: "Aim") -> "SampleSizes | None":
        """None for a kind of run that sizes no study."""
        from silab.analyses.effects.power import sample_sizes

        if not self.lead:
            return None
        if self.lead.no_sizes:
            raise InputError(self.lead.no_sizes)
        if not any(effect["variance"] for effect in self.effects):
            raise InputError(" ".join(["This run has no effect that a study can be sized for.", *self.cautions]))
        warnings = [*self.lead.legend, *filter(None, [self.lead.basis]), *self.cautions]
        sizes = sample_sizes(self.effects, aim, warnings, self.lead.wording)
        if fields := self.contributions[0].found.get("loop_fields"):
            sizes["loop_fields"] = fields
        return sizes

    def metrics(self, case: Case, preset: str) -> Metrics:
        analysis, found = next(part for part in self.contributions if preset in part.analysis.presets)
        return analysis.metrics(case, found, preset)


def _headed_as(stand_ins: str, blocks: Sequence[Block]) -> list[Block]:
    """The column of people's figures is named for the answers that stand in for theirs."""

    def headed(table: Table) -> Table:
        return replace(table, columns=[stand_ins if name == "people" else name for name in table.columns])

    return [headed(block) if isinstance(block, Table) else block for block in blocks]
