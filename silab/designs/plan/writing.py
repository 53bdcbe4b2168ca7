"""A plan in words, as JSON, and as YAML to edit."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypedDict

from silab.base.errors import InputError
from silab.designs.declared import MOST_SCALES
from silab.designs.flows.factors import unused
from silab.designs.flows.words import as_one_wording, few, some
from silab.designs.model import Design
from silab.designs.plan.inference import plan_of
from silab.designs.plan.model import Experiment, Factor, Measure, Plan, Request, as_yaml, quoted
from silab.designs.plan.words import says
from silab.questions.forms import number_text
from silab.questions.question import Question

MOST_EXPERIMENTS_SHOWN = 4
MOST_MEASURES_QUOTED = 3
MOST_REQUESTS_SHOWN = 3
MOST_LEVELS_SHOWN = 6
LONGEST_EXAMPLE = 280
TWO_BY_TWO = ("low, near", "low, far", "high, near", "high, far")

NOTHING = "Nothing is compared. Its closed questions get means and shares."
NOTHING_YET = "Nothing is compared unless you give a measure. Until then, its closed questions get means and shares."
ONLY_ORDERS = (
    "Only the order is randomised. If that just counterbalances, this is a survey with no treatment, and its means"
    " and shares are the result. The order's effect:"
)
HOW_TO_AMEND = "`silab draft FILE.qsf > plan.yaml` writes the plan to edit. Then give plan.yaml in the .qsf's place."

_AMOUNT = re.compile(r"\d\d|[$€£%]")


class FactorFigures(TypedDict):
    name: str
    levels: list[str]  # the control first
    kind: str
    within: bool


class PlannedMeasure(TypedDict):
    id: str
    share_of: str | None
    text: str
    questions: list[str]


class ExperimentFigures(TypedDict):
    factors: list[FactorFigures]
    measures: list[PlannedMeasure]


class RequestFigures(TypedDict):
    kind: str
    text: str
    questions: list[str]
    example: str


class PlanFigures(TypedDict):
    experiments: list[ExperimentFigures]
    requests: list[RequestFigures]
    left_out: list[str]
    omitted: dict[str, list[str]]
    reach: dict[str, list[str]]
    chance: dict[str, str]
    covariates: list[str]
    paperwork: list[str]
    lines: list[str]


def plan_figures(design: Design, curves: Collection[str]) -> PlanFigures:
    plan = plan_of(design)
    omitted = {name: list(measures) for name, measures in plan.omitted.items()}
    reach = {name: list(questions) for name, questions in plan.reach.items()}
    paperwork = [item.name for item in design.pages.items.values() if item.id in plan.paperwork]
    return {
        "experiments": list(map(_experiment_figures, plan.experiments)),
        "requests": [
            {"kind": request.kind, "text": request.text, "questions": list(request.questions), "example": example}
            for request, example in zip(plan.requests, _examples(plan), strict=True)
        ],
        "left_out": list(plan.left_out),
        "omitted": omitted,
        "reach": reach,
        "chance": dict(plan.chance),
        "covariates": list(plan.covariates),
        "paperwork": paperwork,
        "lines": plan_lines(design, curves),
    }


def _experiment_figures(experiment: Experiment) -> ExperimentFigures:
    return {
        "factors": [
            {"name": own.name, "levels": list(own.levels), "kind": own.kind, "within": own in experiment.within}
            for own in (*experiment.factors, *experiment.within)
        ],
        "measures": [
            {"id": own.id, "share_of": own.share_of, "text": own.text, "questions": list(own.questions)}
            for own in experiment.measures
        ],
    }


def plan_lines(design: Design, curves: Collection[str] = ()) -> list[str]:
    """Short enough for the top of a screen. `curves` are the factors whose trend takes the place of their pairs."""
    plan = plan_of(design)
    compared = [*_conjoint_lines(design), *_comparison_lines(plan.experiments, curves), *_pair_lines(design)]
    if plan.experiments and all(experiment.only_orders for experiment in plan.experiments) and not design.conjoint:
        compared.insert(0, ONLY_ORDERS)
    if not compared:
        compared = [NOTHING_YET if plan.requests else NOTHING]
        count = len({measure.id for experiment in plan.unmoved for measure in experiment.measures})
        if design.pages.has_side_questions and count > 1 and not plan.requests:
            compared.append("To compare questions that each person answers, make them a factor's levels in `measures`.")
    first = sum(request.leads for request in plan.requests[:MOST_REQUESTS_SHOWN])
    requests = _lines_by_request(plan)
    return [*chain(*requests[:first]), *compared, *chain(*requests[first:]), *_on_arms_names(design), *plan.left_out]


def _on_arms_names(design: Design) -> Iterator[str]:
    """Only the researcher's names can show that arms are a 2 x 2, or are of a few kinds."""
    alone = (own.factors[0] for own in plan_of(design).experiments[:1] if len(own.factors) == 1)
    for factor in (own for own in alone if own.kind == "arm" and not design.pages.has_declared_factors):
        arms = factor.levels[1:] if says("control", factor.levels[0]) else factor.levels
        is_crossed = sum(other.draws == factor.draws for other in plan_of(design).factors) > 1
        is_settled = is_crossed or design.declared.amends_plan or any(map(_AMOUNT.search, arms))
        if len(arms) == len(TWO_BY_TWO) and not is_settled:
            names = as_yaml(dict(zip(arms, TWO_BY_TWO, strict=True)))
            yield f"If these arms are a 2 x 2, name both parts of each to get the interaction:  names: {names}"
        elif _are_numbered(factor) and len(factor.levels) > len(TWO_BY_TWO):
            names = as_yaml(dict(zip(factor.levels, ("low", "high", "low", "high"), strict=False)))
            yield f"Nothing says how these versions are meant to differ. To compare kinds, name each:  names: {names}"


def _are_numbered(factor: Factor) -> bool:
    return all(re.fullmatch(r"version \d+", level) for level in factor.levels)


def forecast_warnings(design: Design) -> list[str]:
    """What a forecast would lack, to be read before it is paid for."""
    plan = plan_of(design)
    if not any(request.is_needed or request.leads for request in plan.requests):
        return []
    lacking = [] if plan.experiments or design.conjoint else [NOTHING_YET]
    return [*lacking, *(" ".join(map(str.strip, lines)) for lines in _lines_by_request(plan))]


def require_a_comparison(design: Design) -> None:
    """Before a forecast is paid for. A researcher who lists `outcomes` wants their means and shares."""
    plan = plan_of(design)
    has_unmatched_arms = any(request.kind in ("other_answers", "other_questions") for request in plan.requests)
    if has_unmatched_arms and not (plan.experiments or design.conjoint or design.declared.analysis.outcomes):
        lines = [
            "This forecast would have no effect until you say what to compare, so nothing was spent.",
            *request_lines(plan),
            "For means and shares alone, list the questions in  analysis: {outcomes: [...]}",
        ]
        raise InputError("\n".join(lines))


def request_lines(plan: Plan) -> list[str]:
    return list(chain(*_lines_by_request(plan)))


def _lines_by_request(plan: Plan) -> list[list[str]]:
    """What is said of them all comes last."""
    requests = []
    for request, example in list(zip(plan.requests, _examples(plan), strict=True))[:MOST_REQUESTS_SHOWN]:
        requests.append([f"{'Needs' if request.is_needed else 'May need'} a measure: {request.text}"])
        if len(example) <= LONGEST_EXAMPLE:
            requests[-1].append(f"  Such as  measures: {{{example}}}")
    if (rest := len(plan.requests) - MOST_REQUESTS_SHOWN) > 0:
        requests.append([f"{rest:,} more need a measure."])
    return [*requests, [HOW_TO_AMEND]] if requests else []


def _examples(plan: Plan) -> list[str]:
    taken = {measure.id.casefold() for measure in plan.measures}
    examples = []
    for request in plan.requests:
        name = unused("outcome", taken)
        taken.add(name)
        examples.append(f"{name}: {as_yaml(_example(request))}")
    return examples


def _example(request: Request) -> object:
    return request.example.get("", request.example)


def _conjoint_lines(design: Design) -> Iterator[str]:
    if conjoint := design.conjoint:
        attributes = some(conjoint.attributes) or "each attribute of its profiles"
        yield f"A conjoint: the effect of {attributes}"
        yield f"  on {some(conjoint.outcomes)}, over {len({judged.task for judged in conjoint.judgements}):,} tasks"


def _comparison_lines(experiments: Sequence[Experiment], curves: Collection[str]) -> Iterator[str]:
    comparisons: dict[tuple[str, ...], list[Experiment]] = {}
    for experiment in experiments:
        lines = [_factor_line(factor, "", curves) for factor in experiment.factors]
        lines += [_factor_line(factor, ", within subjects", curves) for factor in experiment.within]
        if experiment.among_text:
            lines[-1] += f", where {experiment.among_text}"
        comparisons.setdefault(tuple(lines), []).append(experiment)
    by_measures: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    most_quoted = MOST_MEASURES_QUOTED if len(comparisons) < MOST_MEASURES_QUOTED else 1
    for factors, alike in comparisons.items():
        by_measures.setdefault(tuple(_measure_lines(alike, most_quoted)), []).append(factors)
    rest = len(comparisons)
    for measures, every in list(by_measures.items())[:MOST_EXPERIMENTS_SHOWN]:
        for first, *crossed in every[:MOST_LEVELS_SHOWN]:
            yield first
            yield from (f"  crossed with {line}" for line in crossed)
            rest -= 1
        yield f"  each {measures[0].lstrip()}" if len(every) > 1 else measures[0]
        yield from measures[1:]
    if rest:
        yield f"And {rest:,} more, each on its own. `silab draft` lists them."


def _pair_lines(design: Design) -> Iterator[str]:
    for name, pairs in design.declared.analysis.pairs.items():
        yield f"{name}: also {some([f'{level} against {base}' for level, base in pairs])}"


def _factor_line(factor: Factor, how: str, curves: Collection[str]) -> str:
    control, *others = (f"{own} ({factor.glosses[own]})" if own in factor.glosses else own for own in factor.levels)
    name = f"{factor.name}: "
    if factor.name in curves:
        return f"{name}the curve and the trend over {few([control, *others], MOST_LEVELS_SHOWN)}{how}"
    if factor.fields and _are_numbered(factor):
        return f"{name}{len(factor.levels):,} versions of {some(factor.fields)}, each against {control}{how}"
    listed = few((f"({level})" if factor.kind == "cells" else level for level in others), MOST_LEVELS_SHOWN)
    control = f"({control})" if factor.kind == "cells" else control
    return f"{name}{listed}{', each' if len(others) > 1 else ''} against {control}{how}"


def _measure_lines(experiments: Sequence[Experiment], most_quoted: int) -> Iterator[str]:
    measures = {measure.id: measure for experiment in experiments for measure in experiment.measures}
    examples = [name for experiment in experiments for name in experiment.examples] or list(measures)
    for name in examples[:most_quoted]:
        yield f"  on {name}: {described(measures[name])}"
    if rest := [name for name in measures if name not in examples[:most_quoted]]:
        yield f"  and on {few(rest, MOST_LEVELS_SHOWN)}"


def described(measure: Measure) -> str:
    """Its wording, its range, and how many questions make it."""
    details = []
    if measure.share_of:
        details.append("each option's share")
    elif measure.is_share:
        details.append("a share")
    elif measure.span:
        details.append(" to ".join(map(number_text, measure.span)))
    if len(measure.questions) > 1:
        details.append(f"from {len(measure.questions):,} questions")
    copies = measure.parts[:1] if measure.is_scale or measure.is_mean else measure.parts
    return f'"{as_one_wording(quoted(part.question.text) for part in copies)}"' + (
        f" ({', '.join(details)})" if details else ""
    )


def draft_of(design: Design, file_name: str, curves: Collection[str] = ()) -> str:
    """The plan that is inferred, as a file that gives the same plan."""
    plan = plan_of(design)
    lines = [
        "# The plan that silab infers. Edit it, save it beside the .qsf, and give it to commands in its place.",
        f"design: {as_yaml(file_name)}",
        "# hypothesis: What you expect. No forecaster or subject reads it.",
        *_measures_to_edit(plan, {ask.question.id: ask.question for ask in design.asks}),
        *_names_to_edit(plan),
        *_analysis_to_edit(plan, curves),
    ]
    notes = [*_conjoint_lines(design), *plan.left_out, *(f"{name}: {text}" for name, text in plan.chance.items())]
    return "\n".join([*lines, *map(_comment, notes)]) + "\n"


def _measures_to_edit(plan: Plan, questions: Mapping[str, Question]) -> Iterator[str]:
    several = {
        measure.id: measure for measure in plan.measures if len(_copies(measure)) > 1 and not measure.parts[0].levels
    }
    if several or plan.requests:
        yield "measures:"
    for name, measure in several.items():
        yield f"  {as_yaml(name)}: {as_yaml(_copies(measure))}"
    for request, example in zip(plan.requests, _examples(plan), strict=True):
        yield f"  {_comment(request.text)}"
        yield f"  {_comment(example)}"
        for name in request.questions[:MOST_LEVELS_SHOWN] if request.kind == "other_answers" else ():
            if labels := list(questions[name].choices):
                yield f"  {_comment(f'  The options of {name}: {as_yaml(labels)}')}"


def _copies(measure: Measure) -> list[str]:
    """A loop's question stands for all its laps."""
    names = (part.question.id.removeprefix(f"{part.stimulus}_") for part in measure.parts)
    return list(dict.fromkeys(names))


def _names_to_edit(plan: Plan) -> Iterator[str]:
    for factor in plan.factors[:1]:
        yield _comment(f"names: {as_yaml({factor.levels[-1]: 'A better name'})}")


def _analysis_to_edit(plan: Plan, curves: Collection[str]) -> Iterator[str]:
    if not plan.experiments:
        return
    yield "analysis:"
    # To name a control among amounts would set each of them against it.
    compared = [factor for factor in plan.factors if factor.kind != "cells" and factor.name not in curves]
    if compared:
        yield "  control:"
    for factor in compared:
        others = some(factor.levels[1:])
        yield f"    {as_yaml(factor.name)}: {as_yaml(factor.levels[0])}  {_comment(f'against {others}')}"
    measures = {measure.id: measure for measure in plan.measures}
    # Listing some would leave out those that are still to be declared.
    is_whole = not plan.requests and len(measures) <= MOST_SCALES
    mark = "" if is_whole else "# "
    yield f"  {mark}outcomes:"
    for name, measure in measures.items():
        yield f"  {mark}  - {as_yaml(name)}  {_comment(described(measure))}"
    if factors := list(dict.fromkeys((*(factor.name for factor in plan.factors), *plan.omitted))):
        yield f"  {_comment(f'factors: {as_yaml(factors)}')}"
    if plan.covariates:
        yield f"  {_comment(f'covariates: {as_yaml(list(plan.covariates))}')}"


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() or letter == "\xa0" else " " for letter in text)
