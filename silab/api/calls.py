"""The recipes as Python functions. Arguments are named as the flags. Only a dry run returns None."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from inspect import signature
from pathlib import Path
from typing import Any, ParamSpec

from silab.api.check import draft_plan
from silab.api.execute import execute
from silab.api.preview import preview
from silab.api.run import Run
from silab.api.watch import Terminal
from silab.base.paths import user_path
from silab.designs.questionnaires.loading import design_given
from silab.display.blocks import notes_text, plain
from silab.display.runs import lost_replies
from silab.recipes.audit import AuditOptions
from silab.recipes.draft import DraftOptions
from silab.recipes.forecast import ForecastOptions
from silab.recipes.job import Settings
from silab.recipes.options import Options
from silab.recipes.pilot import PilotOptions
from silab.recipes.review import ReviewOptions
from silab.recipes.survey import SurveyOptions

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True, kw_only=True)
class _Call(Settings, Options):
    out: str | Path | None = None
    dry_run: bool = False
    yes: bool = False

    def carry_out(self) -> Run | None:
        job, terminal, folder = self.job(self), Terminal(yes=self.yes), user_path(self.out) if self.out else None
        if self.dry_run:
            print(plain("\n".join(preview(job, self.limits(), folder).lines())))
            return None
        run = execute(job, self.limits(), folder, terminal)
        for line in lost_replies([run.manifest]):
            terminal.say(line)
        if run.exit_status:
            usable = f"Only {run.statuses['ok']:,} of {run.statuses.total():,} answers were usable."
            terminal.say(run.unfinished or usable)
        return run


def _function(call: Callable[Arguments, _Call], options: type[Options]) -> Callable[Arguments, Run | None]:
    def function(*given: Arguments.args, **named: Arguments.kwargs) -> Run | None:
        return call(*given, **named).carry_out()

    name = options.__name__.removesuffix("Options").lower()
    function.__name__, function.__qualname__, function.__doc__ = name, name, options.__doc__
    vars(function)["__signature__"] = signature(call).replace(return_annotation=Run | None)
    return function


@dataclass(frozen=True, kw_only=True)
class _Audit(_Call, AuditOptions): ...


@dataclass(frozen=True, kw_only=True)
class _Survey(_Call, SurveyOptions): ...


@dataclass(frozen=True, kw_only=True)
class _OfDesign(_Call):
    design: str | Path | Mapping[str, object] = field(kw_only=False)

    def carry_out(self) -> Run | None:
        return _Call.carry_out(replace(self, design=design_given(self.design)))


@dataclass(frozen=True, kw_only=True)
class _Forecast(_OfDesign, ForecastOptions): ...


@dataclass(frozen=True, kw_only=True)
class _Pilot(_OfDesign, PilotOptions): ...


@dataclass(frozen=True, kw_only=True)
class _Review(_OfDesign, ReviewOptions): ...


@dataclass(frozen=True, kw_only=True)
class _Draft(_Call, DraftOptions):
    file: str | Path = field(kw_only=False)


def draft(file: str | Path, **flags: Any) -> str | None:
    """A document as a design, or the plan of a .qsf, in YAML. None while a reply is awaited, or if none was usable."""
    call = _Draft(file, **flags)
    if call.is_qsf:
        return draft_plan(file, call)
    if (run := call.carry_out()) is None or run.awaits_paste:
        return None
    Terminal(yes=call.yes).say(notes_text(run.blocks()))
    design: str | None = run.summary["design"]
    return design


review = _function(_Review, ReviewOptions)
pilot = _function(_Pilot, PilotOptions)
forecast = _function(_Forecast, ForecastOptions)
audit = _function(_Audit, AuditOptions)
survey = _function(_Survey, SurveyOptions)
