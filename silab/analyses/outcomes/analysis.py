"""Which measures are the declared outcomes, and how their effects were adjusted and corrected."""

from typing import TypedDict

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.effects.estimands import covariates_of, has_outcomes
from silab.analyses.effects.predictors import moderator_cautions, predictor_warnings
from silab.designs.flows.words import some
from silab.designs.variables import Variables
from silab.display.blocks import Block, Notes
from silab.display.views import View

_BETWEEN_SUBJECTS = ("between", "adjusted", "list", "stimuli")


class OutcomeFigures(TypedDict):
    """Its JSON also has the `effects` on the outcomes and the scales."""

    outcomes: list[str]  # the family of Holm's correction
    scales: list[str]
    covariates: list[str]
    weighted: bool
    warnings: list[str]


class Outcomes(Analysis[OutcomeFigures]):
    key = "outcomes"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        if not case.declares:
            return False
        variables = Variables(case.designs[0])
        return has_outcomes(variables) and bool(variables.outcomes)

    def run(self, case: Case) -> OutcomeFigures:
        variables, samples = Variables(case.designs[0]), case.samples[0]
        plan, adjusted_for = variables.declared.analysis, covariates_of(variables)
        late = [name for name in plan.covariates if name not in adjusted_for]
        warnings = [f"{name} is asked after the treatment, so the effects are not adjusted for it." for name in late]
        warnings += [
            f"{name} is asked after the treatment, so adjusting for it may bias the effects. A new run leaves it out."
            for name in adjusted_for
            if name in variables and variables.follows_treatment(name)
        ]
        unadjusted = [
            own.id for found in variables.plan.experiments for own in found.measures if found.within or own.over_stimuli
        ]
        if adjusted_for and (unadjusted := [name for name in unadjusted if name in variables.plan.outcomes]):
            warnings.append(f"Effects within subjects or over stimuli are not adjusted: those on {some(unadjusted)}.")
        warnings += moderator_cautions(case.designs[0])
        warnings += predictor_warnings([samples.predictors[name] for name in adjusted_for], samples.real_people)
        return {
            "outcomes": [outcome.name for outcome in variables.outcomes],
            "scales": list(variables.declared.scales),
            "covariates": adjusted_for,
            "weighted": plan.weighted,
            "warnings": warnings,
        }

    def cautions(self, found: OutcomeFigures) -> list[str]:
        return found["warnings"]

    def blocks(self, found: OutcomeFigures) -> list[Block]:
        return [Notes("About the outcomes", [_method(found)])]

    def in_json(self, found: OutcomeFigures, first: Summary) -> Summary:
        declared = (effect for effect in first["effects"] if effect["outcome"] or effect["id"] in found["scales"])
        return {**found, "effects": [effect for effect in declared if effect["method"] in _BETWEEN_SUBJECTS]}

    def view(self, case: Case, found: OutcomeFigures) -> View:
        return View(methods=_method(found))

    def shareable(self, case: Case, found: OutcomeFigures) -> OutcomeFigures:
        return found


def _method(found: OutcomeFigures) -> str:
    outcomes, covariates = found["outcomes"], found["covariates"]
    sentences = [f"Effects on {some(outcomes)} were {'weighted' if found['weighted'] else 'unweighted'}."]
    if covariates:
        sentences.append(
            f"They were adjusted for {', '.join(covariates)} by least squares, with CR2 errors clustered by persona or"
            " by person. A missing covariate was given the mean and an indicator."
        )
    if len(outcomes) > 1:
        sentences.append("Each contrast's p was corrected over them by Holm's method, and its interval was not.")
    return " ".join(sentences)
