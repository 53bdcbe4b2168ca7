"""A preregistration under AsPredicted's headings. What neither the design nor its forecast says is left blank."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from silab.analyses.curves.demand import priced
from silab.analyses.effects.contrasts import Between, OfCells
from silab.analyses.effects.effect import TREND, Effect, described
from silab.analyses.effects.estimands import Estimand, estimands_of, moderable
from silab.analyses.effects.power import largest_family, shares_reaching, smallest_detected, who_is_asked
from silab.analyses.effects.predictors import unasked
from silab.analyses.effects.reaching import gates_for, selection_cautions
from silab.analyses.effects.tested import tested
from silab.analyses.effects.variable import Variable
from silab.analyses.fielding.sample import PlannedSample
from silab.analyses.fielding.script import FieldScript
from silab.analyses.forecast.cautions import asked_of_some
from silab.analyses.forecast.results import ForecastFigures
from silab.designs.flows import words
from silab.designs.flows.html_text import one_line
from silab.designs.flows.model import Block, Flow, Group, Shuffle, Step
from silab.designs.flows.pipes import fields_in
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.levels.ordered import buying, prices_among
from silab.designs.measures import measure_name
from silab.designs.model import Design
from silab.designs.plan import Factor, plan_of
from silab.designs.prose import level_text
from silab.display.formats import estimate, interval_text
from silab.display.page import render
from silab.questions.forms import number_text
from silab.questions.logic import ALWAYS, Condition, all_of
from silab.questions.question import Question

BLANK = "**[FILL IN"

_MARKUP = re.compile(r"[\\`*<\[\]|]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>+=~-]")


@dataclass(frozen=True)
class StudyBackground:
    """What is known of a study beside its design."""

    forecast: ForecastFigures | None = None  # a finished one
    model: str = ""  # that made the forecast, or answered in the pilot
    piloted: str = ""  # the date


class _Outcome(NamedTuple):
    name: str
    variable: Variable
    questions: list[str]  # each in words


class _Comparison(NamedTuple):
    """Contrasts that are estimated alike for several measures."""

    method: str
    contrasts: tuple[str, ...]
    covariates: tuple[str, ...]
    moderators: tuple[str, ...]
    has_trend: bool


def _text(text: object) -> str:
    """A user's words on one line, which Markdown shows as they are."""
    return _MARKUP.sub(r"\\\g<0>", one_line(str(text)))


def _blank(question: str) -> str:
    return f"{BLANK}: {question}]**"


def _question(question: Question, *, reverse: bool = False) -> str:
    if question.scale:
        answers = "; ".join(f"{number_text(value)} = {label}" for label, value in question.scale.items())
    elif question.number:
        ends = (("from", question.number.min), ("to", question.number.max))
        answers = " ".join(["a number", *(f"{word} {number_text(end)}" for word, end in ends if end is not None)])
    else:
        answers = ("any of: " if question.several else "") + "; ".join(question.choices)
    off_scale = f"; off the scale: {'; '.join(question.off_scale)}" if question.off_scale else ""
    return _text(f'"{question.text}" ({answers}{off_scale}){", reversed" if reverse else ""}')


def _outcomes(design: Design, estimands: Sequence[Estimand]) -> Iterator[_Outcome]:
    asked = {ask.question.id: ask.question for ask in design.asks}
    for name, estimand in {estimand.variable.id: estimand for estimand in estimands}.items():
        variable = estimand.variable
        questions = [_question(item.question, reverse=item.reverse) for item in variable.items]
        if estimand.of_profiles and design.conjoint:
            questions = [_question(asked[design.conjoint.outcomes[name].question])]
        elif variable.is_share and variable.share_of is None:
            chosen = (f", counting {_text(' or '.join(item.worth or ()))}" for item in variable.items)
            questions = list(map(str.__add__, questions, chosen))
        yield _Outcome(_text(name), variable, list(dict.fromkeys(questions)))


def _levels(design: Design, factor: Factor) -> Iterator[str]:
    flow, texts = design.pages, dict(factor.glosses)
    for step in flow.shuffles if flow.has_declared_factors and factor.is_dealt else ():
        if factor.name in step.factors:
            (field,) = fields_in(level_text(factor.name))
            values = (words.plain_text(value, html=False) for name, value in flow.settings if name == field)
            texts = dict(zip(flow.factors[factor.name].shares, values, strict=True))
    for level in factor.levels:
        said = texts.get(level, level)
        yield _text(level if said == level else f'{level} ("{said}")' if said else f"{level} (no text)")


def _is_even(design: Design, factor: Factor) -> bool:
    """Whether Qualtrics keeps count, and has as many arms for each level."""
    if not factor.is_dealt:
        return False
    steps = (step for step in design.pages.shuffles if factor.name in step.factors)
    return all(step.even for step in steps) and len(set(design.pages.factors[factor.name].shares.values())) == 1


def _conditions(design: Design) -> Iterator[dict[str, object]]:
    experiments = {(own.factors, own.within): own for own in plan_of(design).experiments}
    with_within = {between for between, within in experiments if within}
    for (between, within), experiment in experiments.items():
        if between in with_within and not within:
            continue
        factors = [
            (_text(factor.name), list(_levels(design, factor)), factor in within) for factor in (*between, *within)
        ]
        is_even = bool(between) and all(_is_even(design, factor) for factor in between)
        yield {
            "cells": len(experiment.cells),
            "factors": factors,
            "among": _text(experiment.among_text),
            "is_even": is_even,
        }


def _measured(variable: Variable) -> str:
    return _text(f'the share who answer "{variable.share_of}" to {variable.id}' if variable.share_of else variable.id)


def _orders_vary(flow: Flow) -> bool:
    """A .qsf is fielded as it was brought, whatever order a pilot gave it."""
    if not flow.is_fielded_as_brought:
        return any(item.balanced and any(box.options for box in item.boxes) for item in flow.items.values())
    return any(item.options and (item.options.shuffled or item.options.reversible) for item in flow.items.values())


def _comparisons(estimands: Sequence[Estimand]) -> dict[_Comparison, list[str]]:
    found: dict[_Comparison, list[str]] = {}
    for estimand in estimands:
        contrasts = [contrast for contrast in estimand.contrasts if isinstance(contrast, OfCells)]
        main = [contrast for contrast in contrasts if contrast.method == contrasts[0].method]
        if main:
            names = (_text(described({"kind": contrast.kind, "levels": contrast.levels})) for contrast in main)
            covariates = tuple(map(_text, estimand.covariates)) if isinstance(main[0], Between) else ()
            moderators = tuple(map(_text, estimand.moderators)) if moderable(estimand) else ()
            has_trend = any(contrast.kind == TREND for contrast in main)
            comparison = _Comparison(main[0].method, tuple(names), covariates, moderators, has_trend)
            found.setdefault(comparison, []).append(_measured(estimand.variable))
    return found


def _checks(design: Design) -> Iterator[str]:
    for question, check in design.declared.checks.items():
        right = (f"{' or '.join(labels)}{f' in {level}' if level else ''}" for level, labels in check.right.items())
        yield _text(f"{question} ({'; '.join(right)})")


def _effect(effect: Effect) -> str:
    return _text(f"{measure_name(effect['id'], effect['share_of'])}: {described(effect)}")


def _forecast_row(effect: Effect) -> tuple[str, str, str, int | None]:
    share = effect["share_of"] is not None or effect.get("is_share", False)
    figure = estimate(effect["estimate"], share=share, signed=True)
    return _effect(effect), figure, interval_text(effect["interval"], share=share), effect.get("people_needed")


def _readings(flow: Flow, steps: Sequence[Step], when: Condition = ALWAYS) -> Iterator[str]:
    """Each text, after the condition on which it is shown."""
    for step in steps:
        if isinstance(step, Group):
            yield from _readings(flow, step.steps, all_of(when, step.when))
        elif isinstance(step, Shuffle):
            for arm in step.arms:
                yield from _readings(flow, arm.steps, when)
        elif isinstance(step, Block):
            for item in (flow.items[name] for name in step.items if name in flow.items):
                text = "" if item.boxes else words.as_written(item.text, html=False)
                condition = words.described(all_of(when, item.show_if), flow.items)
                if text:
                    yield _text(f'Where {condition}: "{text}"' if condition else f'"{text}"')


def _detected(sample: PlannedSample) -> Iterator[tuple[str, str]]:
    """The effects whose size the forecast does not vouch for, each with the smallest that the sample would show."""
    for effect in sample.effects:
        if sample.people and not _is_reached(effect, sample) and (size := smallest_detected(effect, sample.people)):
            yield _effect(effect), estimate(size, share=effect["is_share"], signed=True).lstrip("+")


def _is_reached(effect: Effect, sample: PlannedSample) -> bool:
    return not sample.smallest and 0 < (effect.get("people_needed") or 0) <= (sample.people or 0)


def preregistration(
    design: Design, origin: StudyBackground, sample: PlannedSample, script: FieldScript, survey: str
) -> str:
    """`survey` is the text of the .qsf."""
    flow, plan, conjoint = design.pages, plan_of(design), design.conjoint
    estimands = estimands_of(design)
    main = tested(estimands)
    names = {estimand.variable.id for estimand in main}
    questions = [ask.question for ask in design.without_tasks().asks if not ask.question.free_text]
    stated = {item.question.id for estimand in main for item in estimand.variable.items}
    scales = [own for own in estimands if own.variable.composite and own.variable.id not in names]
    stated |= {item.question.id for estimand in scales for item in estimand.variable.items}
    worded = [(_text(own.id), _question(own)) for own in questions if own.id not in stated]
    buys = buying(design)
    prices = prices_among(design, conjoint.attributes) if conjoint else {}
    rules = []
    for rule in conjoint.forbid if conjoint else ():
        rules.append(" with ".join(f"{name} {' or '.join(rule[name])}" for name in rule))
    has_declared_outcomes = any(estimand.outcome and estimand.contrasts for estimand in main)
    others = [own.variable.id for own in estimands if own.contrasts and own.variable.id not in names]
    screen_outs = [words.described(condition, flow.items) for condition in screens(flow)]
    other_questions = worded if main and not flow.is_fielded_as_brought else []
    readings = [] if flow.is_fielded_as_brought else list(dict.fromkeys(_readings(flow, flow.steps)))
    demands = [
        (own.variable.id, price.name, buys[own.variable.id])
        for own, price in priced(design, main)
        if own.variable.id in buys
    ]
    money = next(iter(prices)) if len(prices) == 1 else ""
    gated: dict[tuple[str, ...], dict[str, None]] = {}
    for estimand in main:
        if gates := gates_for(design, estimand):
            gated.setdefault(tuple(gates), {})[estimand.variable.id] = None
    uncorrected = {own.variable.id: None for own in main if own.contrasts and not own.outcome}
    reached = [_effect(effect) for effect in sample.effects if _is_reached(effect, sample)]
    return render(
        "preregistration.md",
        blank=_blank,
        text=_text,
        design=design,
        origin=origin,
        plan=plan,
        outcomes=list(_outcomes(design, main)),
        questions=[] if main else worded,
        other_scales=list(_outcomes(design, scales)),
        other_questions=other_questions,
        readings=readings,
        demands=demands,
        money=money,
        survey_digest=hashlib.sha256(survey.encode()).hexdigest(),
        has_declared_outcomes=has_declared_outcomes,
        others=list(dict.fromkeys(others)),
        conditions=list(_conditions(design)),
        forbidden=rules,
        orders_vary=_orders_vary(flow),
        comparisons=_comparisons(main),
        script_digest=hashlib.sha256(script.text.encode()).hexdigest(),
        left_out=script.left_out,
        unasked=unasked(design),
        gated=gated,
        uncorrected=uncorrected if has_declared_outcomes else {},
        selection=selection_cautions(design),
        screens=list(dict.fromkeys(screen_outs)),
        checks=list(_checks(design)),
        sample=sample,
        asked_of_some=asked_of_some(design, main, sample.effects) if sample.effects else [],
        family=largest_family(sample.effects),
        who_is_asked=who_is_asked(shares_reaching(sample.effects)),
        reached=reached,
        detected=list(_detected(sample)),
        forecast_rows=list(map(_forecast_row, sample.effects)),
    )
