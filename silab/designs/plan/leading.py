"""Which outcomes and requests a plan puts first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from silab.designs.plan import roles
from silab.designs.plan.chance.tracing import Trace
from silab.designs.plan.chance.trees import both
from silab.designs.plan.copies import wording_of
from silab.designs.plan.model import Experiment, Request
from silab.designs.plan.quantities import Quantity
from silab.designs.plan.requests import FEWEST_ALIKE


def by_importance(quantities: Sequence[Quantity], *, has_side_questions: bool) -> list[Quantity]:
    """Checks come last. With side questions so do pretests, and one that is asked of many things comes first."""
    uses = Counter(wording_of(quantity.questions[0]) for quantity in quantities)

    def unimportance(quantity: Quantity) -> tuple[bool, ...]:
        first = quantity.questions[0]
        if not has_side_questions:
            return (roles.is_check(first),)
        return roles.is_check(first), roles.is_pretest(first), uses[wording_of(first)] < FEWEST_ALIKE

    return sorted(quantities, key=unimportance)


def with_examples(experiment: Experiment, trace: Trace) -> Experiment:
    """The outcomes that show it best: the first after each passage that it changes, and then each item's first."""
    draws = {draw for factor in experiment.factors for draw in factor.draws}
    passages = [own for own in trace.showings if own.draws & draws and not own.item.boxes]
    by_passage, by_item, by_wording = dict[int, str](), dict[str, str](), dict[object, str]()
    for measure in experiment.measures:
        asked = trace.questions[measure.questions[0]]
        place = asked.showings[0]
        if not (roles.is_check(asked) or roles.is_pretest(asked) or wording_of(asked) in by_wording):
            read = [own for own in passages if own.position < place.position and both(own.shown, place.shown)]
            if place.draws & draws or not read or read[-1].block_start == place.block_start or not by_passage:
                by_passage.setdefault(len(read), measure.id)
            by_item.setdefault(place.item.id, measure.id)
            by_wording[wording_of(asked)] = measure.id
    examples = dict.fromkeys((*by_passage.values(), *by_item.values(), *by_wording.values()))
    return replace(experiment, examples=tuple(examples))


def in_order(requests: Sequence[Request], experiments: Sequence[Experiment], trace: Trace) -> list[Request]:
    """A request leads if there is no treatment, or if its questions are asked before the first treatment's outcome."""

    def position(question: str) -> int:
        return trace.questions[question].showings[0].position

    def leads(request: Request) -> bool:
        positions = list(map(position, request.questions))
        return request.leads or (min(positions) if request.is_needed else max(positions)) < first_outcome

    treated = [own.measures[0] for own in experiments if not own.only_orders]
    first_outcome = position(treated[0].questions[0]) if treated else len(trace.showings)
    marked = [replace(request, leads=leads(request)) for request in requests]
    return sorted(marked, key=lambda request: not request.leads)
