"""The effects on the declared outcomes and the scales: adjusted for covariates, with Holm's correction."""

from silab.analyses.base import Aim, Analysis, Case, Plan
from silab.analyses.captions import shortened
from silab.analyses.declared.estimates import Effect, Effects, Fit, contrasts_of, correct, effect_of
from silab.analyses.declared.predictors import covariates_of, predictor_warnings, predictors_of
from silab.analyses.declared.samples import Samples
from silab.analyses.declared.script import add_outcome
from silab.analyses.declared.showing import MOST_FIGURES, by_outcome, effect_plot, effect_table, plan_for
from silab.analyses.effects.blocks import effect_name
from silab.designs.flows.words import some
from silab.designs.variables import Outcome, Variables
from silab.display.blocks import Block, Notes
from silab.display.r_script import Script
from silab.display.views import Gallery, View


class OutcomeFigures(Effects):
    outcomes: list[str]  # the family of Holm's correction
    scales: list[str]
    covariates: list[str]
    weighted: bool
    drawn: bool  # each answer was drawn from a subject's probabilities


def _shown(variables: Variables) -> list[Outcome]:
    """The outcomes, and then any other scale that is no moderator or covariate."""
    declared, outcomes = variables.declared, variables.outcomes
    plan = declared.analysis
    if not (declared.scales or declared.checks or plan.outcomes or plan.covariates or plan.weighted):
        return []
    others = (one for name in declared.scales if name not in plan.predictors for one in variables.measures(name))
    return [*outcomes, *(one for one in others if one not in outcomes and variables.is_compared(one))]


class Outcomes(Analysis[OutcomeFigures]):
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(_shown(Variables(case.designs[0])))

    def run(self, case: Case) -> OutcomeFigures:
        samples = Samples(case)
        variables, plan = samples.variables, samples.variables.declared.analysis
        predictors, family = predictors_of(variables, samples.fields, case.panel), variables.outcomes
        adjusted_for = covariates_of(variables)
        covariates = [predictors[name] for name in adjusted_for]
        effects: list[Effect] = []
        for strategy, each in samples:
            for outcome in _shown(variables):
                fits = {who: Fit(sample, outcome, covariates) for who, sample in each.items()}
                for between in contrasts_of(variables, outcome):
                    estimates = {who: fit.estimate(between.weights) for who, fit in fits.items()}
                    effects.append(effect_of(variables, strategy, outcome, between, estimates, len(outcome.cells)))
        correct([one for one in effects if one["id"] in {outcome.id for outcome in family}])
        late = [name for name in plan.covariates if name not in adjusted_for]
        warnings = [f"{name} is asked after the treatment, so the effects are not adjusted for it." for name in late]
        return {
            "outcomes": [one.name for one in family],
            "scales": list(variables.declared.scales),
            "covariates": adjusted_for,
            "weighted": plan.weighted,
            "drawn": case.spec.sampling.elicit != "sample",
            "effects": effects,
            "warnings": [*warnings, *samples.notes, *predictor_warnings(covariates, samples.people)],
        }

    def blocks(self, found: OutcomeFigures) -> list[Block]:
        tables = [
            effect_table(f"Outcome {name}: effects", [(effect_name(one), one) for one in effects])
            for name, effects in by_outcome(found["effects"])
        ]
        return [*tables, Notes("About the outcomes", [*found["warnings"], _method(found)])]

    def view(self, case: Case, found: OutcomeFigures) -> View:
        outcomes = list(by_outcome(found["effects"]))
        plots = [
            effect_plot(f"outcome-{at}", (f"Effects on {name}", case.setting), [(effect_name(one), one) for one in its])
            for at, (name, its) in enumerate(outcomes[:MOST_FIGURES])
        ]
        caption = shortened("The effects on the other outcomes, with 95% intervals.", len(plots) - 1, len(outcomes) - 1)
        others = Gallery("Outcomes", caption, plots[1:])
        return View(headline=plots[0], galleries=[others], methods=_method(found))

    def shareable(self, case: Case, found: OutcomeFigures) -> OutcomeFigures:
        return found

    def script(self, case: Case, found: OutcomeFigures, script: Script) -> None:
        samples = Samples(case)
        predictors = predictors_of(samples.variables, samples.fields, case.panel)
        covariates = [predictors[name] for name in found["covariates"]]
        for strategy, sample in samples.simulated.items():
            for outcome in _shown(samples.variables):
                add_outcome(script, strategy, sample, f"Outcome {outcome.name}", outcome, covariates)

    def plannable(self, found: OutcomeFigures) -> list[str]:
        """Single questions and lists have plans of their own."""
        return [one["id"] for one in found["effects"] if one["id"] in found["scales"]]

    def plan(self, found: OutcomeFigures, aim: Aim) -> Plan:
        family = len(found["outcomes"])
        notes = [f"To allow for Holm's correction over {family} outcomes, give --alpha {0.05 / family:.2g}."] * (
            family > 1
        )
        notes += ["Covariates are not allowed for. Give the sd that they leave with --sd."] * bool(found["covariates"])
        return plan_for(
            [one for one in found["effects"] if one["id"] in found["scales"]], aim, notes, found["warnings"]
        )


def _method(found: OutcomeFigures) -> str:
    outcomes, covariates = found["outcomes"], found["covariates"]
    sentences = [f"Effects on the outcomes were {'weighted' if found['weighted'] else 'unweighted'}."]
    if covariates:
        sentences.append(
            f"They were adjusted for {', '.join(covariates)} by least squares, with CR2 errors clustered by persona."
            " A missing covariate was given the mean and an indicator."
        )
    if len(outcomes) > 1:
        sentences.append(
            f"Each contrast's p was corrected by Holm's method over {some(outcomes)}, and its interval was not."
        )
    if found["drawn"]:
        sentences.append("Each subject counted as the one answer that was drawn from its probabilities.")
    return " ".join(sentences)
