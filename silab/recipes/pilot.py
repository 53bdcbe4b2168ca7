"""A pilot: the researcher's own questionnaire, with each subject in one cell of its design."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from pydantic import PositiveInt

from silab.analyses.base import Analyses, Case
from silab.base.errors import InputError
from silab.base.marks import A_DESIGN, Count, InChat, Names
from silab.designs.declared import NOTHING_DECLARED
from silab.designs.measures import EVERYONE
from silab.designs.questionnaires import DECLARED, DesignFlags, read_design, stored_design
from silab.designs.questionnaires.loading import Loaded
from silab.designs.variables import Variables
from silab.journal.answers import Answers
from silab.journal.manifest import Manifest
from silab.journal.records import Content, RunSpec, Trial
from silab.models.registry import provider_of, resolve_name
from silab.populations.selection import folded, has_field, select
from silab.prompts.rules import STRATEGIES
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import PackOptions, Several, listed, strategies_named, with_few_repeats
from silab.recipes.pilot_plans import ByPage, Fieldwork, InProse
from silab.sittings.base import Sitting

# The moderators that subjects see. As content, and no setting, they stay as they were when a run began.
SHOWN, MODERATORS = "shown", "moderators.json"


@dataclass(frozen=True, kw_only=True)
class PilotOptions(PackOptions, DesignFlags):
    """Take simulated subjects through your own questionnaire.

    Parameters
    ----------
    design
        Your questionnaire: YAML, a spreadsheet or a Qualtrics .qsf.
    strategies
        How subjects learn who they are. Default: demographics, or none in another language than English with no --pack.
    n
        The number of subjects. Default: the whole pack.
    repeats
        How often each subject takes it.
    show
        Fields of the personas that subjects also see, such as party. They always see a moderator.
    """

    design: Annotated[str | Path | Mapping[str, object], Parameter(parse=False), A_DESIGN] = ""
    strategies: Annotated[Several[str], Parameter(alias=("--conditions", "--strategy")), InChat(Names, [])] = ()
    n: Annotated[PositiveInt | None, Parameter(alias="--n-personas"), InChat(Count)] = None
    repeats: Annotated[PositiveInt, InChat(int, 1)] = 1
    show: Annotated[Several[str], InChat(Names, [])] = ()

    def job(self, settings: Settings) -> Job:
        if self.repeats < 1:
            raise InputError("--repeats must be at least 1.")
        loaded = read_design(self.design, self, sees=provider_of(resolve_name(settings.model)).capabilities.sees)
        if settings.elicit is None and loaded.has_free_text:
            settings = replace(settings, elicit="sample")
        language = loaded.questionnaire.language
        n = self.n if self.n is not None else max(1, len(select(self.personas(), listed(self.where))))
        usual = "demographics" if self.show else self.usual_strategy(language)
        strategies, own = strategies_named(self.strategies, usual), {"questions": loaded.origin}
        params: dict[str, object] = {"repeats": self.repeats}
        if show := sorted(set(map(folded, listed(self.show)))):
            if set(strategies) == {"none"}:
                raise InputError("--show needs personas, and the strategy none has none. Choose another.")
            params["show"] = show
        content = dict(loaded.content())
        if moderators := self._moderators_to_show(loaded, strategies, show):
            content[SHOWN] = {MODERATORS: json.dumps(moderators)}
        job = self.pack_job("pilot", settings, strategies, n, params, content, own, language)
        defaulted = frozenset(() if self.strategies else ["strategies"])
        job = replace(job, design=loaded, defaulted=defaulted, revisable=(DECLARED,))
        # With memory, each subject's prompts hold its own earlier answers.
        if self.n is not None or loaded.has_memory:
            return job
        return with_few_repeats(job, len(loaded.design().cells))

    def _moderators_to_show(self, loaded: Loaded, strategies: list[str], show: list[str]) -> list[str]:
        """The fields that some subject's prompt would lack. It cannot act on what it is not told."""
        if not loaded.declared.analysis.moderators:
            return []
        from silab.analyses.effects.predictors import is_among

        variables, pack = Variables(loaded.design()), self.personas()
        names = [name for name in loaded.declared.analysis.moderators if name not in variables]
        fields = {folded(name) for name in names if has_field(pack, name)}
        prompts = {STRATEGIES[strategy].shows for strategy in strategies if strategy in STRATEGIES.keys() - {"none"}}
        lacking = {name for name in fields for shows in prompts if not is_among(name, shows, pack, show)}
        return sorted(lacking)


class Pilot(Recipe):
    own_design = True

    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.experiment import OF_ANSWERS

        return OF_ANSWERS

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        self.design = design = stored_design(content)
        self.designs = [design]
        if SHOWN in content:
            moderators = json.loads(content[SHOWN][MODERATORS])
            self.panel = replace(self.panel, show=sorted({*self.panel.show, *moderators}))
        self.plan: Fieldwork = ByPage(self, design) if design.by_page else InProse(self, design)
        self.cohort = self.plan.cohort
        if design.memory and spec.sampling.elicit == "distribution":
            raise InputError(
                "--elicit distribution gives a subject no answer of its own to remember."
                " Set memory: false, or use --elicit sample."
            )

    @property
    def size(self) -> int:
        return self.plan.size

    def notes(self) -> list[str]:
        notes, cells = [*self.plan.notes(), *super().notes()], len(self.design.cells)
        if self.spec.n % cells:
            notes.append(f"{self.spec.n:,} subjects do not divide evenly among {cells:,} cells.")
        return notes

    def warnings(self) -> list[str]:
        if self.design.declared == NOTHING_DECLARED:
            return []
        from silab.analyses.moderators.cautions import cautions

        return [*self.thin_cells(), *cautions(Variables(self.design), self.spec.strategies, self.panel)]

    def thin_cells(self) -> list[str]:
        """Refuses a moderator or a covariate that the personas cannot give."""
        if self.design.declared == NOTHING_DECLARED:
            return []
        from silab.analyses.moderators.cautions import empty_cells

        seats = ((seat.condition_id or EVERYONE, seat.persona_id) for seat in self.plan.seats())
        return list(empty_cells(Variables(self.design), self.panel, seats))

    def sittings(self) -> Iterator[Sitting]:
        return self.plan.sittings()

    def examples(self, first_trials: list[Trial]) -> list[Trial]:
        return self.plan.examples()

    def typical(self, first_trials: list[Trial]) -> list[Trial]:
        return self.plan.typical()

    def case(self, name: str, manifest: Manifest, statuses: Counter[str], answers: Answers) -> Case:
        case = super().case(name, manifest, statuses, answers)
        return replace(case, walked=lambda: self.plan.walked(answers), dealt=self.plan.dealt)
