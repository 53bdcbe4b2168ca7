"""A scale whose items stand in a `repeat` becomes one for each condition, as they do."""

from silab.base.errors import InputError
from silab.designs.declared import MOST_SCALES, Declared, Scale
from silab.designs.flows.model import Flow


def by_condition(declared: Declared, flow: Flow, source: str) -> Declared:
    scales: dict[str, Scale] = {}
    repeated: dict[str, dict[int, str]] = {}
    for name, scale in declared.scales.items():
        found = next(
            ((step, repeated) for step, repeated in flow.repeats if repeated.questions.keys() >= {*scale.items}), None
        )
        if not found:
            scales[name] = scale
            continue
        step, ids = found[0], found[1].questions
        arms = [at for at in range(len(step.arms)) if all(at in ids[item] for item in scale.items)]
        if not arms:
            raise InputError(f"{source}, scale {name}: No condition is asked all of its items.")
        repeated[name] = {at: f"{name}_{step.arms[at].name}" for at in arms}
        written = {taken_name.casefold() for taken_name in (*ids, *found[1].factors, *flow.factors)}
        for at, own in repeated[name].items():
            if own in scales or own in declared.scales or name.casefold() in written:
                raise InputError(f"{source}: {name!r} or {own!r} names more than one scale, question or factor.")
            items, reverse = (tuple(ids[item][at] for item in its) for its in (scale.items, scale.reverse))
            scales[own] = scale.model_copy(update={"items": items, "reverse": reverse})
    # An outcome is compared within subjects, and in each condition between them.
    between = {name: [name, *(its.values() if flow.factors else ())] for name, its in repeated.items()}
    outcomes = dict.fromkeys(outcome for name in declared.analysis.outcomes for outcome in between.get(name, [name]))
    if max(len(scales), len(outcomes)) > MOST_SCALES:
        raise InputError(f"{source}: with one for each condition, it has over {MOST_SCALES} scales or outcomes.")
    plan = declared.analysis.model_copy(update={"outcomes": tuple(outcomes)})
    return declared.model_copy(update={"scales": scales, "repeated": repeated, "analysis": plan})
