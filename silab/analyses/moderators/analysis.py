"""What to know of a design's moderators. The effects by them are among the others."""

from typing import TypedDict

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.effects.adjusted import Moderated
from silab.analyses.effects.predictors import predictor_warnings
from silab.analyses.moderators.cautions import cautions
from silab.designs.variables import Variables
from silab.display.blocks import Block, Notes
from silab.display.views import View
from silab.populations.selection import folded


class ModeratorFigures(TypedDict):
    """Its JSON also has the `effects` by them."""

    moderators: list[str]
    warnings: list[str]


class Moderators(Analysis[ModeratorFigures]):
    key = "moderators"
    takes = ("--human",)

    def applies(self, case: Case) -> bool:
        return case.declares and bool(case.designs[0].declared.analysis.moderators)

    def run(self, case: Case) -> ModeratorFigures:
        variables, samples = Variables(case.designs[0]), case.samples[0]
        names = variables.declared.analysis.moderators
        warnings = list(cautions(variables, case.spec.strategies if case.run else (), case.panel))
        warnings += predictor_warnings([samples.predictors[name] for name in names], samples.real_people)
        effects = (effect for effect in case.estimates.effects if effect["method"] == Moderated.method)
        if any(effect["interval"] is None and "unseen" not in effect for effect in effects):
            warnings.append("A dash means that some cell has too few of a group, or answers that do not vary.")
        return {"moderators": list(names), "warnings": warnings}

    def cautions(self, found: ModeratorFigures) -> list[str]:
        return found["warnings"]

    def blocks(self, found: ModeratorFigures) -> list[Block]:
        key = (
            '"Where" is the effect within one group. "x" is the interaction: how far the effect differs from the first'
            " group's, or changes with each unit. Only that says whether groups differ."
        )
        return [Notes("About the moderators", [key])]

    def in_json(self, found: ModeratorFigures, first: Summary) -> Summary:
        return {**found, "effects": [effect for effect in first["effects"] if effect["method"] == Moderated.method]}

    def view(self, case: Case, found: ModeratorFigures) -> View:
        methods = (
            f"Moderation by {', '.join(found['moderators'])} was tested one moderator at a time, by crossing it with"
            " every cell. A numeric moderator entered linearly, with CR2 errors."
        )
        if told := [name for name in found["moderators"] if folded(name) in case.panel.show]:
            methods += f" Subjects were told their {', '.join(told)}."
        return View(methods=methods)

    def shareable(self, case: Case, found: ModeratorFigures) -> ModeratorFigures:
        return found
