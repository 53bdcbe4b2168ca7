"""What a forecaster states a distribution of, so that a plan's measures follow: questions, or scores as a whole."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from silab.designs.measures import cell_name
from silab.designs.model import Design
from silab.designs.plan.chance.gates import gates_of
from silab.designs.plan.inference import plan_of
from silab.designs.plan.model import Cell, Experiment, Measure, Part, cells_of
from silab.questions.question import NumberRange, Question

MOST_WHOLE = 6  # cells whose distributions are all stated. With more, only the first one's is.
MOST_ITEMS = 12  # of a scale that is forecast item by item
MOST_DESIGNS_KEPT = 4
CHOSEN = "1"  # the answer that counts, where a score is a share

Parts = Mapping[str, Sequence[Part]]  # by cell's name


class ForecastTarget(NamedTuple):
    question: Question  # under the target's own id. A score's is made up.
    parts: Parts
    is_score: bool = False
    times: int = 1  # the score over the mean of its parts
    compared_as: str = ""  # the conditions of a measure within subjects share this, and so share one doubt


class TargetTerm(NamedTuple):
    """A measure is the mean of its sources, each `times` this much."""

    target: ForecastTarget
    chosen: tuple[str, ...] = ()
    reverse: bool = False
    times: int = 1


def forecast_of(design: Design) -> list[Experiment]:
    """A measure that nothing can move is paid for only if it is a declared outcome, or if there is no other."""
    plan = plan_of(design)
    wants_unmoved = design.declared.analysis.outcomes or not (plan.experiments or design.conjoint)
    stated = (experiment for experiment in plan.experiments if not experiment.arms)
    return [*stated, *(plan.unmoved if wants_unmoved else ())]


def with_gates(design: Design) -> list[Experiment]:
    """A sample size needs the share of people who get to a measure, so the questions that decide that are forecast."""
    named, experiments = plan_of(design).named, []
    for experiment in forecast_of(design):
        compared = experiment.measures if experiment.factors or experiment.within else ()
        gates = dict.fromkeys(gate for measure in compared for gate in gates_before(design, measure))
        added = (measure for gate in gates for measure in named.get(gate, ()) if not measure.parts[0].levels)
        experiments.append(replace(experiment, measures=tuple(dict.fromkeys((*experiment.measures, *added)))))
    return experiments


def gates_before(design: Design, measure: Measure) -> list[str]:
    """The questions that decide whether a person has it. None if everyone is asked enough of its parts."""
    gates = _gates_by_question(design)
    open_to_all = Counter(str(part.levels) for part in measure.parts if part.question.id not in gates)
    if measure.is_mean and all(open_to_all[str(part.levels)] >= measure.least for part in measure.parts):
        return []
    return list(dict.fromkeys(gate for name in measure.questions for gate in gates.get(name, ())))


@lru_cache(maxsize=MOST_DESIGNS_KEPT)
def _gates_by_question(design: Design) -> Mapping[str, list[str]]:
    flow = design.pages
    if not (gates := gates_of(flow, plan_of(design).paperwork)):
        return {}
    places = [(flow.question_id(place.lap, place.box), place) for place in design.places.values()]
    return {
        name: [
            gate for gate, earlier in places if earlier.item.id in gates[place.box.id] and earlier.box.beside is None
        ]
        for name, place in places
        if place.box.id in gates
    }


def versions_of(experiment: Experiment) -> str:
    """Tells apart the forecasts of one question under independent randomizers."""
    return " x ".join(factor.name for factor in experiment.factors)


def stated_key(question: str, versions: object) -> str:
    """One question may be forecast under each of several independent randomizers."""
    return f"{question}\n{versions}" if versions else question


def keyed_targets(design: Design) -> dict[str, tuple[Experiment, Measure, ForecastTarget]]:
    """All that is forecast of a design, by its `stated_key`."""
    found: dict[str, tuple[Experiment, Measure, ForecastTarget]] = {}
    for experiment in forecast_of(design):
        for measure in experiment.measures:
            for target in targets_of(replace(experiment, measures=(measure,))):
                found.setdefault(stated_key(target.question.id, versions_of(experiment)), (experiment, measure, target))
    return found


def targets_of(experiment: Experiment) -> list[ForecastTarget]:
    sources = (
        source
        for measure in experiment.measures
        if not measure.is_list
        for condition in cells_of(experiment.within)
        for source in sources_of(experiment, measure, condition)
    )
    return list({source.target.question.id: source.target for source in sources}.values())


def sources_of(experiment: Experiment, measure: Measure, condition: Cell) -> list[TargetTerm]:
    """`condition` has the levels of the factors within subjects."""
    parts = {cell_name(cell): _parts_in(experiment, measure, cell, condition) for cell in experiment.cells}
    parts = {name: its_parts for name, its_parts in parts.items() if its_parts}
    if not parts:
        return []
    if not any(part.levels for part in measure.parts):  # a gate is asked once, whatever the conditions within subjects
        condition = {}
    own_id = f"{measure.id}/{cell_name(condition)}" if condition else measure.id
    compared_as = measure.id if condition else ""
    count = len(next(iter(parts.values())))
    has_few_items = measure.is_scale and count <= MOST_ITEMS and len(parts) <= MOST_WHOLE and not condition
    if (count == 1 or has_few_items) and _are_copies(parts):
        return [_item(parts, place, own_id, measure.times, compared_as) for place in range(count)]
    if measure.is_share and all(len(its_parts) == 1 for its_parts in parts.values()):
        chose = Question(id=f"{own_id}={measure.share_of or CHOSEN}", text=measure.text, options={CHOSEN: 1, "0": 0})
        return [TargetTerm(ForecastTarget(chose, parts, is_score=True, compared_as=compared_as), chosen=(CHOSEN,))]
    low, high = measure.span or (None, None)
    id_ = f"{own_id}={measure.share_of}" if measure.share_of else own_id
    score = Question(id=id_, text=measure.text, number=NumberRange(min=low, max=high))
    return [TargetTerm(ForecastTarget(score, parts, is_score=True, times=measure.times, compared_as=compared_as))]


def _parts_in(experiment: Experiment, measure: Measure, cell: Cell, condition: Cell) -> list[Part]:
    levels = {**cell, **condition}
    parts = experiment.parts_in(measure, cell)
    return [part for part in parts if all(levels.get(name, level) == level for name, level in part.levels.items())]


def _are_copies(parts: Parts) -> bool:
    """Whether every cell has the same answers in the same places, and counts them alike."""

    def shape(part: Part) -> tuple[object, ...]:
        return part.question.model_dump(exclude={"id", "text"}), part.chosen, part.reverse

    first, *others = (list(map(shape, its_parts)) for its_parts in parts.values())
    is_recoded = any(part.recoded for its_parts in parts.values() for part in its_parts)
    return not is_recoded and all(other == first for other in others)


def _item(parts: Parts, place: int, own_id: str, times: int, compared_as: str) -> TargetTerm:
    copies = {name: [its_parts[place]] for name, its_parts in parts.items()}
    first_cell = next(iter(parts.values()))
    part = first_cell[place]
    is_one_question = all(copy.question.id == part.question.id for (copy,) in copies.values())
    id_ = part.question.id if is_one_question or len(first_cell) > 1 else own_id
    target = ForecastTarget(part.question.model_copy(update={"id": id_}), copies, compared_as=compared_as)
    return TargetTerm(target, part.chosen, part.reverse, times)
