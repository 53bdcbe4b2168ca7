"""The plan of a design that infers none: every question and scale, compared by every factor.

Protocols and the studies of a bank are such designs, and so are runs that an earlier release stored.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from silab.designs.model import Design, reaches
from silab.designs.plan.catalog import Catalog
from silab.designs.plan.chance.tracing import TracedQuestion
from silab.designs.plan.chance.trees import Draw, by_level, in_all
from silab.designs.plan.copies import Copies
from silab.designs.plan.factors import Naming
from silab.designs.plan.model import Cell, Experiment, Factor, Measure, Plan, cells_of
from silab.designs.plan.quantities import Quantity


def plain_plan(design: Design) -> Plan:
    draws = {name: Draw(name, "arm", tuple(levels), rank) for rank, (name, levels) in enumerate(design.factors.items())}
    questions = {}
    for ask in design.without_tasks().asks:
        name = ask.question.id
        asked = in_all(by_level(draws[factor], levels.__contains__) for factor, levels in ask.only.items())
        questions[name] = TracedQuestion(ask.question, {name}, name, asked=asked)
    copies = [Copies((asked,)) for asked in questions.values() if not asked.question.free_text]
    catalog = Catalog(design, questions, copies, Naming(design))
    measures: defaultdict[object, list[Measure]] = defaultdict(list)
    shapes: dict[object, tuple[tuple[Factor, ...], tuple[Factor, ...]]] = {}
    compared, unmoved = list[Quantity](), list[Measure]()
    for quantity in catalog.comparable:
        cells = _cells_asked(design, quantity)
        factors = _factors(draws, cells)
        if cells and len(cells) == len(cells_of(factors)) and (len(cells) > 1 or quantity.made):
            key = tuple((factor.name, factor.levels) for factor in (*factors, *quantity.made))
            shapes.setdefault(key, (factors, quantity.made))
            measures[key] += quantity.measures
            compared.append(quantity)
        elif not design.factors:
            unmoved += quantity.measures
    return Plan(
        experiments=tuple(Experiment(*shape, tuple(measures[key])) for key, shape in shapes.items()),
        unmoved=(Experiment((), (), tuple(unmoved)),) if unmoved else (),
        outcomes=catalog.family(compared),
        named=catalog.measures,
        draws=dict.fromkeys(draws.values(), True),
    )


def _cells_asked(design: Design, quantity: Quantity) -> list[dict[str, str]]:
    """Those in which a subject can have it in each of its conditions."""
    (measure, *_), cells = quantity.measures, design.cells
    conditions = defaultdict(list)
    for part in measure.parts:
        conditions[tuple(part.levels.values())].append(design.only[part.question.id])
    for own in conditions.values():
        if any(own):
            cells = [cell for cell in cells if sum(reaches(only, cell) for only in own) >= measure.least]
    return cells


def _factors(draws: Mapping[str, Draw], cells: Sequence[Cell]) -> tuple[Factor, ...]:
    return tuple(
        Factor(name, tuple(dict.fromkeys(cell[name] for cell in cells)), "arm", by_level(draw, str))
        for name, draw in draws.items()
    )
