"""How often each arm answered as the respondents did, and whether that needed a model."""

from typing import TypeVar

from silab.analyses.accuracy.blocks import accuracy_blocks
from silab.analyses.accuracy.figures import analyse_survey
from silab.analyses.accuracy.results import Accuracies, Agreement, ArmFigures
from silab.analyses.accuracy.view import view
from silab.analyses.base import Analysis, Case, Metrics
from silab.base.gate import FEWEST_SHOWN
from silab.display.blocks import Block
from silab.display.views import View
from silab.stats.agreement import MEASURES

_Figures = TypeVar("_Figures", bound=Agreement)


class Accuracy(Analysis[Accuracies]):
    takes = ("--by", "--price")
    presets = ("survey_accuracy",)

    def applies(self, case: Case) -> bool:
        return case.evidence.respondents is not None

    def run(self, case: Case) -> Accuracies:
        assert case.evidence.respondents
        return analyse_survey(case.answers, case.evidence.respondents, case.by)

    def blocks(self, found: Accuracies) -> list[Block]:
        return accuracy_blocks(found)

    def view(self, case: Case, found: Accuracies) -> View:
        return view(case, found)

    def shareable(self, case: Case, found: Accuracies) -> Accuracies:
        arms = [_without_individuals(arm) for arm in found["arms"]]
        large_enough = [
            comparison for comparison in found["domain_comparisons"] if comparison["personas"] >= FEWEST_SHOWN
        ]
        return {
            **found,
            "by": None if found["by"] == "persona" else found["by"],  # none of that breakdown is left to show
            "arms": arms,
            "domain_comparisons": large_enough,
        }

    def metrics(self, case: Case, found: Accuracies, preset: str) -> Metrics:
        """A name holds the strategy or phase only where the run has several, so that conditions can vary them."""
        strategies, phases = (len({arm[label] for arm in found["arms"]}) for label in ("strategy", "phase"))
        aggregated: dict[str, float | None] = {}
        agents: dict[str, dict[str, float | None]] = {}
        for arm in found["arms"]:
            ending = f"_{arm['strategy']}" if strategies > 1 else ""
            if phases > 1:
                ending += f"_phase{arm['phase']}"
            aggregated |= {f"{name}{ending}": arm[name]["mean"] for name in MEASURES}
            aggregated |= {f"distance{ending}": arm["distance"], f"spread_ratio{ending}": arm["spread_ratio"]}
            for persona, own in arm.get("by_persona", {}).items():
                agents.setdefault(persona, {}).update({f"{name}{ending}": own[name]["mean"] for name in MEASURES})
        return {
            "agents": agents,
            "aggregated": aggregated,
            "summary": case.answer_counts,
            "warnings": case.generated_notes,
        }


def _without_individuals(arm: ArmFigures) -> ArmFigures:
    kept: ArmFigures = {**arm, "by_domain": _of_many(arm["by_domain"]), "by_item": _of_many(arm["by_item"])}
    kept.pop("by_persona", None)
    return {**kept, "by_group": _of_many(arm["by_group"])} if "by_group" in arm else kept


def _of_many(parts: dict[str, _Figures]) -> dict[str, _Figures]:
    return {name: part for name, part in parts.items() if part["personas"] >= FEWEST_SHOWN}
