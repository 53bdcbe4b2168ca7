"""The lines of R that give a pilot's cells and effects or, with no factors, its toplines."""

from collections import defaultdict

from silab.analyses.base import Case
from silab.analyses.effects.gathered import gather
from silab.analyses.effects.results import PilotFigures
from silab.designs.measures import measure_name
from silab.display.r_script import Script, call


def add_effects(case: Case, found: PilotFigures, script: Script) -> None:
    if not found["questions"]:
        return
    (design,), subjects = case.designs, defaultdict[tuple[str, str], list[str]](list)
    for response in case.answers:
        subjects[response.strategy, response.question_id].append(response.subject_id)
    every, asks = gather(case, design), {ask.question.id: ask for ask in design.asks}
    for question in (one for one in found["questions"] if one["n"]):
        strategy, name = key = question["strategy"], question["id"]
        gathered, factors = every[key], script.factors([cell["levels"] for cell in question["loss"]])
        if design.factors:
            labels = [measure["share_of"] for measure in question["measures"]]
        else:
            labels = [*[None] * bool(question["mean"]), *question["shares"]]
        for label in labels:
            in_cells = label is not None and design.factors
            scores = (
                gathered.share_on_scale(str(label)) if in_cells else gathered.scores(label, weighted=not design.factors)
            )
            counted = dict(
                zip(subjects[key], zip(scores.values.tolist(), scores.weights.tolist(), strict=True), strict=True)
            )
            measure, span = script.measure(strategy, asks[name], label, counted), (0, 1) if label else question["range"]
            shape = {"range": span, "ends": scores.ends, "long_tail": scores.long_tail or None}
            script.add(strategy, call("between", measure_name(name, label), measure, factors, **shape))
