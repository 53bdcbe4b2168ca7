"""What people will say in a researcher's design, with intervals from the forecaster's own doubt."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from silab.analyses.answer.fitting import wording_of
from silab.analyses.answer.legend import legend_of, loop_fields_of
from silab.analyses.base import Analysis, Case, Lead, Metrics
from silab.analyses.calibration.checking import judge
from silab.analyses.curves.blocks import amount_cautions, answer_blocks
from silab.analyses.curves.results import AmountFigures
from silab.analyses.curves.worth import requests_about_attributes
from silab.analyses.effects.amces import Attributes
from silab.analyses.effects.effect import described
from silab.analyses.effects.estimands import Estimand, estimands_of
from silab.analyses.effects.reaching import selection_cautions
from silab.analyses.forecast import cautions
from silab.analyses.forecast.blocks import forecast_blocks
from silab.analyses.forecast.conjoint import conjoint_forecasts
from silab.analyses.forecast.curves import amount_forecasts
from silab.analyses.forecast.errors import ByDoubt, Errors
from silab.analyses.forecast.expected import ByQuestion, Expected, expected_in
from silab.analyses.forecast.figures import cell_forecasts, effect_forecasts, score_forecasts
from silab.analyses.forecast.former import BySize, former_digest, former_source
from silab.analyses.forecast.lead import lead_of, unchecked_lines
from silab.analyses.forecast.placing import ByCells, ByPlan, Placing, Stating
from silab.analyses.forecast.ranking import rankings
from silab.analyses.forecast.rehearsal.planning import plan_for_analysis
from silab.analyses.forecast.results import CalibrationSource, ForecastFigures, QuestionForecast, has_figures
from silab.analyses.forecast.view import view
from silab.analyses.stated import check_reply_in
from silab.base.errors import InputError
from silab.designs.measures import measure_name
from silab.designs.plan import plan_of
from silab.designs.plan.targets import stated_key
from silab.designs.plan.writing import request_lines
from silab.display.blocks import Block
from silab.display.views import View
from silab.evidence.basis import Basis
from silab.evidence.former_basis import FormerBasis
from silab.journal.answers import OF_PROFILES, VERSIONS
from silab.models.paste.chats import blindness


class ForecastAnalysis(Analysis[ForecastFigures]):
    takes = ("--human",)
    presets = ("forecast_effects",)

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
            if not has_figures(found):
                raise InputError(f"This forecast cannot be set beside people. {found['calibration']['sentence']}")
            _add_people(found, case, people)
        return found

    def lead(self, found: ForecastFigures) -> Lead:
        return lead_of(found)

    def answer(self, found: ForecastFigures) -> list[Block]:
        return answer_blocks(found["amounts"]) if "amounts" in found else []

    def cautions(self, found: ForecastFigures) -> list[str]:
        if not has_figures(found):
            return []
        about_people = found["human"]["notes"] if "human" in found else []
        about_amounts = amount_cautions(found["amounts"]) if "amounts" in found else []
        return [*found["warnings"], *about_amounts, *about_people, *unchecked_lines(found)]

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

    def metrics(self, case: Case, found: ForecastFigures, preset: str) -> Metrics:
        aggregated = {
            f"{measure_name(effect['id'], effect['share_of'])}: {described(effect)}": effect["estimate"]
            for effect in found["effects"]
        }
        warnings = [found["calibration"]["sentence"], *found["warnings"]]
        return {"aggregated": aggregated, "summary": case.answer_counts, "warnings": warnings}


def _add_people(found: ForecastFigures, case: Case, file: Path) -> None:
    from silab.analyses.curves.observed import add_observed
    from silab.analyses.forecast.people import against_people
    from silab.evidence.people.reading import Wanted, read_people

    (design,), basis, placing = case.designs, case.evidence.basis, _placing(case)
    conjoint = design.conjoint if "conjoint" in found else None
    people = read_people(file, design, Wanted(attributes=list(found["conjoint"]["attributes"]) if conjoint else ()))
    attributes = Attributes.of(conjoint, [people]) if conjoint else None
    slope = basis.calibration.slope if isinstance(basis, Basis) else None
    found["human"] = against_people(people, placing, _expected(case, placing, slope)[None], found, attributes)
    if "amounts" in found:
        add_observed(found["amounts"], people, placing.estimands, attributes)


def _by_doubt(case: Case, basis: Basis) -> ForecastFigures:
    assert case.evidence.check
    reply = check_reply_in(case.answers)
    verdict = judge(case.evidence.check, reply, basis.calibration) if reply else None
    found = _without_figures(case, cautions.source_of(basis, verdict, finished=not case.manifest.unfinished))
    found["forecaster"] = blindness(case.spec.sampling)
    if found["forecaster"]["blind"] is False:
        found["warnings"].append(found["forecaster"]["sentence"])
    if verdict and verdict.skill:
        plan = plan_of(case.designs[0])
        found["requests"] = request_lines(plan)
        found["warnings"] += [*cautions.about_the_bank(basis), *plan.left_out, *selection_cautions(case.designs[0])]
        _add_figures(found, case, ByDoubt(basis.calibration.widened(verdict.effects_widening, verdict.levels_widening)))
    return found


def _as_registered(case: Case, basis: FormerBasis) -> ForecastFigures:
    found = _without_figures(case, former_source(basis))
    found["format"], found["nearest"] = 1, list(basis.nearest)
    found["digest"] = former_digest(case) if case.manifest.state == "finished" else None
    _add_figures(found, case, BySize(basis))
    return found


def _without_figures(case: Case, source: CalibrationSource) -> ForecastFigures:
    (design,) = case.designs
    factors = {factor: list(levels) for factor, levels in design.factors.items()}
    if design.infers_plan:
        experiments = plan_of(design).experiments
        factors = {factor.name: list(factor.levels) for experiment in experiments for factor in experiment.factors}
    return {
        "format": 2,
        "title": design.title,
        "population": case.spec.params["population"],
        "as_of": case.spec.params["as_of"],
        "date": case.manifest.ended if case.manifest.state == "finished" else None,
        "digest": None,
        "factors": factors,
        "calibration": source,
        "effects": [],
        "questions": [],
        "outside": [],
        "warnings": [],
    }


def _placing(case: Case) -> Placing:
    (design,) = case.designs
    return ByCells(design) if isinstance(case.evidence.basis, FormerBasis) else ByPlan(design)


def _expected(case: Case, placing: Placing, slope: float | None) -> dict[str | None, dict[str, Expected]]:
    return expected_in({stating.key: stating.question for stating in placing.statings}, case.answers, slope)


def _add_figures(found: ForecastFigures, case: Case, errors: Errors) -> None:
    (design,), placing = case.designs, _placing(case)
    expected = _expected(case, placing, errors.slope)
    everyone, groups = expected[None], {group: expected[group] for group in case.spec.params["groups"]}
    questions, effects = found["questions"], found["effects"]
    # Scales lead, as they are what the study is about.
    whole = {stating.question.id for stating in placing.statings if stating.is_score}
    scales = (estimand for estimand in placing.estimands if estimand.variable.composite)
    by_items = [scale for scale in scales if not scale.variable.own_factors and scale.variable.id not in whole]
    questions += [_scale(placing, scale, everyone, groups, errors) for scale in by_items]
    asked = {stated_key(answer.question_id, answer.labels.get(VERSIONS)) for answer in case.answers}
    statings = [stating for stating in placing.statings if stating.key in asked or errors.slope is None]
    questions += [_question(stating, everyone, groups, errors) for stating in statings]
    for estimand in placing.estimands:
        effects += effect_forecasts(placing, estimand, everyone, errors)
    if isinstance(case.evidence.basis, Basis):
        plan_for_analysis(design, placing.estimands, found)
    if isinstance(basis := case.evidence.basis, Basis) and (ranked := list(rankings(effects, basis.shipped.arms))):
        found["ranking"] = ranked
    if isinstance(basis, Basis):
        found["warnings"] += cautions.sized_among_some(design, placing, effects)
        _add_choices(found, case, amount_forecasts(design, placing, everyone, errors, effects), errors)
    found["wording"] = wording_of(placing.estimands)
    if isinstance(basis, Basis) and (legend := legend_of(design, placing.estimands)):
        found["legend"] = legend
    if isinstance(basis, Basis) and (asides := plan_of(design).asides):
        found["asides"] = list(asides)
    if isinstance(basis, Basis) and (loop_fields := loop_fields_of(design, placing.estimands)):
        found["loop_fields"] = loop_fields
    if isinstance(basis, Basis) and design.declared.analysis.outcomes:
        named = (own for own in estimands_of(design) if own.outcome or own.of_profiles)
        found["outcomes"] = list(dict.fromkeys(estimand.variable.id for estimand in named))
    found["outside"] += [*cautions.unchecked(design, effects), *cautions.outside(design.language, questions, effects)]
    found["warnings"] += cautions.without_cause(placing, everyone)
    found["warnings"] += cautions.without_replies(questions)


def _add_choices(found: ForecastFigures, case: Case, amounts: AmountFigures, errors: Errors) -> None:
    """A conjoint's figures, and those of amounts."""
    (design,) = case.designs
    if any(answer.labels.get(VERSIONS) == OF_PROFILES for answer in case.answers):
        conjoint = conjoint_forecasts(design, case.answers, case.spec.params["groups"], errors)
        found["conjoint"] = conjoint.figures
        found["effects"][:0] = conjoint.effects
        found["warnings"] += conjoint.warnings
        amounts["worth"] += conjoint.worth
        amounts["requests"] += requests_about_attributes(design, conjoint.figures["attributes"])
    if any(amounts.values()):
        found["amounts"] = amounts
    if "conjoint" in found or amounts["curves"] or amounts["demand"]:
        found["warnings"].insert(0, cautions.FEW_OF_THIS_KIND)


def _scale(
    placing: Placing, estimand: Estimand, everyone: ByQuestion, groups: Mapping[str, ByQuestion], errors: Errors
) -> QuestionForecast:
    scale = estimand.variable
    items = ", ".join(f"{item.question.id} (reversed)" if item.reverse else item.question.id for item in scale.items)
    how = "mean" if scale.times == 1 else "sum"
    by_group = {group: score_forecasts(placing, estimand, theirs, errors) for group, theirs in groups.items()}
    return {
        "id": scale.id,
        "text": f"the {how} of {items}",
        "range": list(scale.span) if scale.span else None,
        "amounts": False,
        "cells": score_forecasts(placing, estimand, everyone, errors),
        "groups": by_group,
    }


def _question(
    stating: Stating, everyone: ByQuestion, groups: Mapping[str, ByQuestion], errors: Errors
) -> QuestionForecast:
    question = stating.question
    text = f"a score made of answers such as: {question.text}" if stating.is_score else question.text
    by_group = {
        group: cell_forecasts(stating, theirs.get(stating.key, Expected()), errors) for group, theirs in groups.items()
    }
    return {
        "id": question.id,
        "text": text,
        "range": list(question.span) if question.span else None,
        "amounts": bool(question.number),
        "cells": cell_forecasts(stating, everyone.get(stating.key, Expected()), errors),
        "groups": by_group,
    }
