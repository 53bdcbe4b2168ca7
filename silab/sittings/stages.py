"""A stage: the versions that a forecaster sees together, as a person in each met them, and what it forecasts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from silab.designs.flows.factors import dealt
from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.showing import Shown, ShownBox
from silab.designs.flows.walker import Subject, Walker
from silab.designs.measures import cell_name
from silab.designs.model import Cell, Design, reaches
from silab.designs.plan.model import Part
from silab.designs.plan.targets import ForecastTarget, forecast_of, targets_of, versions_of, with_gates
from silab.designs.plan.versions import met_by_one_person, walks_in


@dataclass(frozen=True)
class Version:
    cell: Cell
    shown: Sequence[Shown]
    weight: float = 1  # among the arms that its cell pools

    @cached_property
    def boxes(self) -> Mapping[str, ShownBox]:
        """By question id, those that it is asked."""
        return {box.id: box for shown in self.shown for box in shown.boxes if box.settled is None}


@dataclass
class Stage:
    name: str = ""
    # By cell's name, with the control first. A cell that pools arms has a numbered version for each further one.
    versions: dict[str, Version] = field(default_factory=dict)
    targets: list[ForecastTarget] = field(default_factory=list)

    def place_of(self, target: ForecastTarget) -> int:
        """Among the questions of the first version that has it."""
        name, parts = next(iter(target.parts.items()))
        asked, own = list(self.versions[name].boxes), {part.question.id for part in parts}
        return next((place for place, question in enumerate(asked) if question in own), len(asked))

    def shows(self, target: ForecastTarget) -> bool:
        return all(
            any(part.question.id in self.versions[name].boxes for part in parts)
            for name, parts in target.parts.items()
            if name in self.versions
        )


def stages_of_plan(design: Design, *, to_size: bool = False) -> list[Stage]:
    """Experiments share a stage where they have the same factors, and one person can meet them all."""
    stages: list[Stage] = []
    experiments = with_gates(design) if to_size else forecast_of(design)
    for experiment in (part for whole in experiments for part in met_by_one_person(design, whole)):
        name, targets = versions_of(experiment), targets_of(experiment)
        stage = next((stage for stage in stages if stage.name == name and all(map(stage.shows, targets))), None)
        if stage is None:
            stages.append(stage := Stage(name))
        for cell in experiment.cells:
            if cell_name(cell) not in stage.versions:
                for number, walked in enumerate(walks_in(design, experiment, cell)):
                    key = cell_name(cell) + (f"\n{number}" if number else "")
                    stage.versions[key] = Version(cell, walked.shown, walked.weight)
        by_id = {target.question.id: target for target in stage.targets}
        for target in targets:
            # The doubt about a question that is also compared within subjects must cover that comparison.
            if target.question.id not in by_id or target.compared_as:
                by_id[target.question.id] = target
        stage.targets = sorted(by_id.values(), key=stage.place_of)
    return stages


def stages_of_cells(design: Design) -> list[Stage]:
    """Every question in every cell, as a protocol or a bank has people's answers."""
    flow, stage = design.pages, Stage()
    others = next(dealt(flow, 0))
    for cell in design.cells:
        subject = Subject(0, 0, {**others, **flow.fixed_levels, **cell})
        met = [shown for page in rehearsed(Walker(flow, subject)) for shown in page]
        stage.versions[cell_name(cell)] = Version(cell, met)
    for ask in design.without_tasks().asks:
        parts = {cell_name(cell): [Part(ask.question, True)] for cell in design.cells if reaches(ask.only, cell)}
        stage.targets.append(ForecastTarget(ask.question, parts))
    return [stage]
