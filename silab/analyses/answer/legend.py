"""What a reader must know to read the figures rightly, where names and numbers do not say it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from silab.analyses.answer.fitting import MOST_OTHERS
from silab.analyses.effects.estimands import Estimand
from silab.analyses.effects.variable import ScoredItem, Variable
from silab.analyses.loops import LOOP_FIELD, LoopFields
from silab.designs.flows.words import MOST_WORDINGS, as_one_wording, cut, few, is_short, plain_text
from silab.designs.levels.ordered import amounts_of
from silab.designs.model import Design
from silab.designs.plan import plan_of
from silab.designs.plan.words import says

MOST_NAMED = 3

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def legend_of(design: Design, estimands: Sequence[Estimand]) -> list[str]:
    """Of the measures that have effects, or of all if none has."""
    shown = [estimand for estimand in estimands if estimand.contrasts] or estimands
    variables = [estimand.variable for estimand in shown if estimand.variable.items]
    if not estimands and design.infers_plan:
        asides = plan_of(design).asides
        first = [ask.question for ask in design.asks if ask.question.id not in asides][:MOST_OTHERS]
        variables = [Variable(id=question.id, items=[ScoredItem(question)], cells=()) for question in first]
    return [*_directions(variables), *_counted_options(variables), *_glosses(shown), *_amounts(design, shown)]


def loop_fields_of(design: Design, estimands: Sequence[Estimand]) -> LoopFields:
    """A question has its own lap's words, and a measure those of its few laps: "[tea | coffee]"."""
    flow, in_laps = design.pages, dict[str, dict[str, str]]()
    places = {flow.question_id(place.lap, place.box): place for place in design.places.values()}
    for question in (ask.question for ask in design.asks):
        place = places.get(question.id)
        if place and place.lap and place.box.id not in flow.pooled:
            fields = (flow.showings[place.lap, place.item.id].laps or {})[place.lap].fields
            names = LOOP_FIELD.findall(" ".join([question.text, *question.choices, *question.off_scale]))
            in_laps[question.id] = {name: plain_text(fields.get(name, ""), html=flow.html) for name in names}
    questions = {name: [name] for name in in_laps}
    for variable in (estimand.variable for estimand in estimands):
        questions.setdefault(variable.id, []).extend(item.question.id for item in variable.items)
    found: LoopFields = {}
    for measure, own in questions.items():
        laps = [in_laps[name] for name in own if name in in_laps]
        for name in dict.fromkeys(name for lap in laps for name in lap):
            values = list(dict.fromkeys(lap[name] for lap in laps if name in lap))
            if len(values) <= MOST_WORDINGS and all(map(is_short, values)):
                found.setdefault(measure, {})[name] = as_one_wording(values)
    return found


def _directions(variables: Sequence[Variable]) -> Iterator[str]:
    """Qualtrics lists "Strongly agree" first and codes it 1, so that more agreement is a lower mean."""
    by_top = defaultdict(list)
    for variable in variables:
        if top := _unexpected_top(variable):
            by_top[cut(top)].append(variable.id)
    tops = [f'"{top}" on {few(names, MOST_NAMED)}' for top, names in by_top.items()]
    if tops:
        yield f"Higher means nearer to {'; '.join(tops)}."


def _unexpected_top(variable: Variable) -> str:
    """The label with the highest value, unless the scale plainly rises to it."""
    item = next((item for item in variable.items if not item.reverse), None)
    if variable.is_share or not item or not item.question.scale:
        return ""
    values = item.worth or item.question.scale
    bottom, top = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    low, high = _NUMBER.search(bottom), _NUMBER.search(top)
    if low and high:
        return "" if float(low[0]) < float(high[0]) else top
    return "" if says("low_end", bottom) and not says("low_end", top) else top


def _counted_options(variables: Sequence[Variable]) -> Iterator[str]:
    shares = {variable.id: variable for variable in variables if variable.is_share and variable.share_of is None}
    for name, variable in list(shares.items())[:MOST_NAMED]:
        options = (f'"{cut(label)}"' for item in variable.items for label in item.worth or ())
        yield f"The answers that count for {name}: {few(options, MOST_NAMED)}."


def _glosses(estimands: Sequence[Estimand]) -> Iterator[str]:
    experiments = (estimand.experiment for estimand in estimands if estimand.experiment)
    factors = {factor.name: factor for experiment in experiments for factor in experiment.factors if factor.glosses}
    for name, factor in list(factors.items())[:MOST_NAMED]:
        levels = "; ".join(f"{level} ({factor.glosses[level]})" for level in factor.levels if level in factor.glosses)
        yield f"The arms of {name}: {levels}."


def _amounts(design: Design, estimands: Sequence[Estimand]) -> Iterator[str]:
    """Effects name a level as the design does, such as p5, and a curve by its amount."""
    experiments = (estimand.experiment for estimand in estimands if estimand.experiment)
    factors = {factor.name: factor for own in experiments for factor in (*own.factors, *own.within)}
    for name, factor in factors.items():
        amounts = None if factor.glosses else amounts_of(design, name, factor.levels)
        if amounts and any(text not in level for level, text in amounts.texts.items()):
            levels = "; ".join(f"{level} is {text}" for level, text in amounts.texts.items())
            yield f"The levels of {name}: {levels}."
