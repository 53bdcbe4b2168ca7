"""Answers to protocols, scored against their published results or the user's own people."""

from statistics import fmean

from silab.analyses.base import Analysis, Case, Metrics
from silab.analyses.fidelity.blocks import score_blocks, score_cautions
from silab.analyses.fidelity.own_people import score_run
from silab.analyses.fidelity.results import Scores
from silab.analyses.fidelity.scores import score_answers
from silab.analyses.fidelity.view import answer, view
from silab.display.blocks import Block
from silab.display.views import View
from silab.scoring.rule import AXES


class Fidelity(Analysis[Scores]):
    takes = ("--human",)
    presets = ("audit_scores",)

    def applies(self, case: Case) -> bool:
        return bool(case.evidence.published)

    def run(self, case: Case) -> Scores:
        if case.evidence.people:
            return score_run(case.name, case.answers, case.evidence.published, case.evidence.people)
        return score_answers(case.answers, case.evidence.published)

    def answer(self, found: Scores) -> list[Block]:
        return answer(found)

    def cautions(self, found: Scores) -> list[str]:
        return score_cautions(found)

    def blocks(self, found: Scores) -> list[Block]:
        return score_blocks(found)

    def view(self, case: Case, found: Scores) -> View:
        return view(case, found)

    def shareable(self, case: Case, found: Scores) -> Scores:
        return found

    def metrics(self, case: Case, found: Scores, preset: str) -> Metrics:
        suite, protocols = found["suite"], found["protocols"]
        aggregated = {"score": suite["overall"], "chance": suite["chance"]}
        for axis in AXES:
            scores = [score for protocol in protocols if (score := protocol["axes"][axis]["score"]) is not None]
            aggregated[axis] = fmean(scores) if scores else None
        warnings = [
            *suite["warnings"],
            *(["Audit scores are provisional: n is small."] if suite["provisional"] else []),
        ]
        if not suite["complete"]:  # a score of fewer conditions cannot be compared with a whole one
            aggregated = dict.fromkeys(aggregated)
            warnings.append("A partial audit score is left out of the statistics.")
        aggregated |= {
            f"score_{protocol['protocol_id']}": protocol["overall"] if protocol["complete"] else None
            for protocol in protocols
        }
        return {"aggregated": aggregated, "summary": case.answer_counts, "warnings": warnings}
