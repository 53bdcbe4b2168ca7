"""What the answers to a researcher's own design show."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from silab.analyses.base import Aim, Analysis, Case, Metrics, Plan
from silab.analyses.effects.against_people import score_against
from silab.analyses.effects.blocks import pilot_blocks
from silab.analyses.effects.figures import SIMULATION_NOISE_ONLY, effect_figures, with_screening
from silab.analyses.effects.results import PilotFigures, QuestionFigures
from silab.analyses.effects.script import add_effects
from silab.analyses.effects.sizes import pilot_power
from silab.analyses.effects.sizes_blocks import power_blocks
from silab.analyses.effects.view import view
from silab.base.gate import FEWEST_SHOWN
from silab.designs.model import Design
from silab.display.blocks import Block
from silab.display.r_script import Script
from silab.display.views import View
from silab.evidence.long_files import long_file
from silab.evidence.people import read_people
from silab.journal.answers import Answers


class Effects(Analysis[PilotFigures]):
    takes = ("--by", "--human")
    presets = ("pilot_answers",)

    def applies(self, case: Case) -> bool:
        return len(case.designs) == 1 and not case.designs[0].within

    def run(self, case: Case) -> PilotFigures:
        (design,), own = case.designs, case
        if design.conjoint:
            asked = (design := design.without_tasks()).only
            own = replace(
                case, answers=case.answers.where(lambda one: one.question_id in asked) if asked else Answers()
            )
        found = with_screening(case, effect_figures(own, design))
        if people := case.evidence.people:
            found["warnings"] = [SIMULATION_NOISE_ONLY]
            if _has_scores(case.designs[0], people):
                found["scores"] = score_against(design, own.answers, people)
        return found

    def blocks(self, found: PilotFigures) -> list[Block]:
        return pilot_blocks(found)

    def view(self, case: Case, found: PilotFigures) -> View:
        return view(case, found)

    def shareable(self, case: Case, found: PilotFigures) -> PilotFigures:
        # Free text and what a subject remembers may quote a real persona.
        questions: list[QuestionFigures] = [{**one, "quoted": []} for one in found["questions"]]
        by, warnings = found["by"], found["warnings"]
        if by and by.casefold() not in map(str.casefold, found["factors"]):
            # A group's n counts answers, of which one respondent may give several.
            each = Counter((one.strategy, one.question_id, one.persona_id) for one in case.answers if one.persona_id)
            too_few = (FEWEST_SHOWN - 1) * max(each.values(), default=1)
            for one in questions:
                one["groups"] = {name: group for name, group in (one["groups"] or {}).items() if group["n"] > too_few}
            warnings = [*warnings, f"Any group by {by} that may have under {FEWEST_SHOWN} respondents is left out."]
        return {**found, "questions": questions, "warnings": warnings}

    def plannable(self, found: PilotFigures) -> list[str]:
        return [one["id"] for one in found["questions"] if one["measures"]]

    def plan(self, found: PilotFigures, aim: Aim) -> Plan:
        sizes = pilot_power(found, aim)
        return Plan(sizes, power_blocks(sizes))

    def script(self, case: Case, found: PilotFigures, script: Script) -> None:
        add_effects(case, found, script)

    def metrics(self, case: Case, found: PilotFigures, preset: str) -> Metrics:
        aggregated: dict[str, float | None] = {}
        for question in found["questions"]:
            name = question["id"] + (f"_{question['strategy']}" if len(case.spec.strategies) > 1 else "")
            if question["mean"]:
                aggregated[name] = question["mean"]["estimate"]
            aggregated |= {f"{name}={label}": share["estimate"] for label, share in question["shares"].items()}
        warnings = [*found["warnings"], *found["doubts"], *case.generated_notes]
        return {"aggregated": aggregated, "summary": case.answer_counts, "warnings": warnings}


def _has_scores(design: Design, people: Path) -> bool:
    """A long file, or one that answers only a conjoint's tasks, is for another analysis."""
    if not design.by_page:
        return True
    if long_file(people, design):
        return False
    if not design.conjoint:
        return True
    questions = (ask.question for ask in design.without_tasks().asks)
    scored = {one.id for one in questions if one.has_mean or len(one.choices) == 2}
    return bool(scored) and any(one.question_id in scored for one in read_people(people, design, []))
