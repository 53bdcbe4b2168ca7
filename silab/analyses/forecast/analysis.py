"""What people will say in a researcher's design, with intervals from the forecaster's own doubt."""

import json
from typing import cast

from silab.analyses.base import Aim, Analysis, Case, Plan
from silab.analyses.calibration.checking import judge
from silab.analyses.forecast import cautions
from silab.analyses.forecast.blocks import forecast_blocks
from silab.analyses.forecast.chances import chance_blocks, forecast_power, people_needed
from silab.analyses.forecast.errors import ByDoubt, Errors
from silab.analyses.forecast.expected import Expected, expected_in
from silab.analyses.forecast.figures import cell_forecasts, effect_forecasts
from silab.analyses.forecast.former import BySize, former_digest, former_source
from silab.analyses.forecast.people import against_people
from silab.analyses.forecast.results import EffectForecast, ForecastFigures, QuestionForecast, Source
from silab.analyses.forecast.scales import scale_forecast, scales_beside, unchecked
from silab.analyses.forecast.view import view
from silab.analyses.forecast.within import UNCHECKED, within_forecasts
from silab.analyses.stated import check_reply_in
from silab.base.errors import InputError
from silab.designs.measures import measures_of, points_of
from silab.designs.variables import Variables
from silab.display.blocks import Block
from silab.display.views import View
from silab.evidence.basis import Basis
from silab.evidence.former_basis import FormerBasis


class Forecast(Analysis[ForecastFigures]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.evidence.basis is not None

    def run(self, case: Case) -> ForecastFigures:
        basis, registered = case.evidence.basis, case.evidence.registered
        assert basis
        if registered:
            found = cast(ForecastFigures, json.loads(registered.figures) | {"digest": registered.digest})
        else:
            found = _as_registered(case, basis) if isinstance(basis, FormerBasis) else _by_doubt(case, basis)
        if people := case.evidence.people:
            if not found["questions"]:
                raise InputError(f"This forecast cannot be set beside people. {found['calibration']['sentence']}")
            (design,) = case.designs
            slope = None if isinstance(basis, FormerBasis) else basis.calibration.slope
            everyone = expected_in(design, case.answers, slope)[None]
            found["human"] = against_people(design, everyone, found["effects"], people)
            if design.declared.scales:
                found["human"]["effects"][:0] = scales_beside(Variables(design), found["effects"], people)
        return found

    def blocks(self, found: ForecastFigures) -> list[Block]:
        return forecast_blocks(found)

    def view(self, case: Case, found: ForecastFigures) -> View:
        return view(case, found)

    def shareable(self, case: Case, found: ForecastFigures) -> ForecastFigures:
        """Format 1 names the user's bank and its nearest studies."""
        shared = found.copy()
        shared.pop("nearest", None)
        shared["calibration"] = found["calibration"] | {"bank": None}
        return shared

    def plannable(self, found: ForecastFigures) -> list[str]:
        return [effect["id"] for effect in found["effects"]]

    def plan(self, found: ForecastFigures, aim: Aim) -> Plan:
        chances = forecast_power(found, aim)
        return Plan(chances, chance_blocks(chances))


def _by_doubt(case: Case, basis: Basis) -> ForecastFigures:
    assert case.evidence.check
    reply = check_reply_in(case.answers)
    verdict = judge(case.evidence.check, reply, basis.calibration) if reply else None
    found = _without_figures(case, cautions.source_of(basis, verdict, finished=not case.manifest.unfinished))
    if verdict and verdict.skill:
        found["warnings"] += cautions.about_the_bank(basis)
        _add_figures(found, case, ByDoubt(basis.calibration.widened(verdict.effects_widening, verdict.levels_widening)))
    return found


def _as_registered(case: Case, basis: FormerBasis) -> ForecastFigures:
    found = _without_figures(case, former_source(basis))
    found["format"], found["nearest"] = 1, list(basis.nearest)
    found["digest"] = former_digest(case) if case.manifest.state == "finished" else None
    _add_figures(found, case, BySize(basis))
    return found


def _without_figures(case: Case, source: Source) -> ForecastFigures:
    (design,) = case.designs
    return {
        "format": 2,
        "title": design.title,
        "population": case.spec.params["population"],
        "as_of": case.spec.params["as_of"],
        "date": case.manifest.ended if case.manifest.state == "finished" else None,
        "digest": None,
        "factors": {factor: list(levels) for factor, levels in design.factors.items()},
        "calibration": source,
        "effects": [],
        "questions": [],
        "outside": [],
        "warnings": [],
    }


def _add_figures(found: ForecastFigures, case: Case, errors: Errors) -> None:
    (design,) = case.designs
    variables, expected = Variables(design), expected_in(design, case.answers, errors.slope)
    everyone, groups = expected[None], {group: expected[group] for group in case.spec.params["groups"]}
    questions: list[QuestionForecast] = found["questions"]
    effects: list[EffectForecast] = found["effects"]
    for name in design.declared.scales:  # they lead, as they are what the study is about
        scale, its_effects = scale_forecast(variables, name, everyone, groups, errors)
        questions.append(scale)
        effects += its_effects
    for question in (ask.question for ask in design.asks if points_of(ask)):
        said = everyone.get(question.id, Expected())
        questions.append(
            {
                "id": question.id,
                "text": question.text,
                "range": list(question.span) if question.span else None,
                "amounts": bool(question.number),
                "cells": cell_forecasts(design, question, said, errors),
                "groups": {
                    group: cell_forecasts(design, question, theirs.get(question.id, Expected()), errors)
                    for group, theirs in groups.items()
                },
            }
        )
        for measure in measures_of(question):
            effects += effect_forecasts(design, measure, said, errors)
    within = within_forecasts(design, everyone, errors)
    effects += within
    for effect in effects:
        effect["people_needed"] = people_needed(effect, len(design.cells))
    found["outside"] += [*unchecked(variables), *cautions.outside(design.language, questions, effects)]
    if within:
        found["outside"].append(UNCHECKED)
    found["warnings"] += [*cautions.without_cause(design, everyone), *cautions.about_the_figures(questions, effects)]
