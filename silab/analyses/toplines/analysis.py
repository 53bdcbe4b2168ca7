"""What the answers to a researcher's own design show."""

from collections import Counter

from silab.analyses.base import Analysis, Case, Lead, Metrics, Summary
from silab.analyses.effects.showing.sharing import RARE_GROUPS, without_rare_beside, without_rare_groups
from silab.analyses.toplines.against_people import score_against
from silab.analyses.toplines.blocks import answer_blocks
from silab.analyses.toplines.figures import answer_figures, measures_in, with_screening
from silab.analyses.toplines.lead import lead_of
from silab.analyses.toplines.results import AnswerFigures, QuestionFigures
from silab.analyses.toplines.view import view
from silab.base.gate import FEWEST_SHOWN
from silab.display.blocks import Block
from silab.display.views import View


class Toplines(Analysis[AnswerFigures]):
    takes = ("--by", "--human")
    presets = ("pilot_answers",)

    def applies(self, case: Case) -> bool:
        return len(case.designs) == 1 and not case.designs[0].within

    def run(self, case: Case) -> AnswerFigures:
        found, people = with_screening(case, answer_figures(case)), case.samples[0].people
        if people is not None and (scores := score_against(people, case.answers)):
            found["scores"] = scores
        return found

    def lead(self, found: AnswerFigures) -> Lead:
        return lead_of(found)

    def cautions(self, found: AnswerFigures) -> list[str]:
        return [*found.get("doubts_about_effects", found["doubts"]), *found["notes"]]

    def blocks(self, found: AnswerFigures) -> list[Block]:
        return answer_blocks(found)

    def in_json(self, found: AnswerFigures, first: Summary) -> AnswerFigures:
        questions = found["questions"]
        return {
            **found,
            "questions": [{**question, "measures": measures_in(question, found)} for question in questions],
        }

    def view(self, case: Case, found: AnswerFigures) -> View:
        return view(case, found)

    def without_rare_people(self, found: AnswerFigures) -> AnswerFigures:
        effects = without_rare_beside(found["effects"], ("human", "human_passed"))
        return _noting_gaps(found, {**found, "effects": effects})

    def shareable(self, case: Case, found: AnswerFigures) -> AnswerFigures:
        # Free text and what a subject remembers may quote a real persona.
        questions: list[QuestionFigures] = [{**question, "quoted": []} for question in found["questions"]]
        by, notes = found["by"], found["notes"]
        if by and by.casefold() not in map(str.casefold, found["factors"]):
            # A group's n counts answers, of which one respondent may give several.
            given = Counter((row.strategy, row.question_id, row.persona_id) for row in case.answers if row.persona_id)
            too_few = (FEWEST_SHOWN - 1) * max(given.values(), default=1)
            for question in questions:
                groups = question["groups"] or {}
                question["groups"] = {name: group for name, group in groups.items() if group["n"] > too_few}
            notes = [*notes, f"Any group by {by} that may have under {FEWEST_SHOWN} respondents is left out."]
        effects = without_rare_groups(found["effects"])
        return _noting_gaps(found, {**found, "questions": questions, "effects": effects, "notes": notes})

    def metrics(self, case: Case, found: AnswerFigures, preset: str) -> Metrics:
        aggregated: dict[str, float | None] = {}
        for question in found["questions"]:
            name = question["id"] + (f"_{question['strategy']}" if len(case.spec.strategies) > 1 else "")
            if question["mean"]:
                aggregated[name] = question["mean"]["estimate"]
            aggregated |= {f"{name}={label}": share["estimate"] for label, share in question["shares"].items()}
        about_personas = [] if case.spec.strategies == ("none",) else case.generated_notes
        warnings = [*found["warnings"], *found["doubts"], *about_personas]
        return {"aggregated": aggregated, "summary": case.answer_counts, "warnings": warnings}


def _noting_gaps(whole: AnswerFigures, shared: AnswerFigures) -> AnswerFigures:
    """`shared`, which says so if it lacks some of the whole's effects."""
    if shared["effects"] == whole["effects"] or RARE_GROUPS in shared["notes"]:
        return shared
    return {**shared, "notes": [*shared["notes"], RARE_GROUPS]}
