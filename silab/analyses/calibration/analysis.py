"""How well a model forecast a bank."""

from silab.analyses.base import Analysis, Case, Metrics
from silab.analyses.calibration.blocks import bank_blocks, verdict
from silab.analyses.calibration.record import values_of
from silab.analyses.calibration.scores import BankScores, score_bank
from silab.analyses.calibration.view import bank_plot
from silab.analyses.stated import forecasts_in
from silab.display.blocks import Block
from silab.display.views import Opening, View
from silab.evidence.basis import Basis


class CalibrationAnalysis(Analysis[BankScores]):
    presets = ("bank_scores",)

    def applies(self, case: Case) -> bool:
        return case.evidence.bank is not None

    def run(self, case: Case) -> BankScores:
        bank, basis = case.evidence.bank, case.evidence.basis
        assert bank
        forecasts = forecasts_in(case.answers, bank.questions)
        prior = basis.calibration if isinstance(basis, Basis) else None
        scores = score_bank(bank, values_of(bank, forecasts.stated), forecasts, prior)
        if lost := [design.id for design in case.designs if design.id not in forecasts.stated]:
            scores["warnings"].append(
                f"Studies with no usable forecast, such as {lost[0]}, are left out: {len(lost):,}."
            )
        return scores

    def blocks(self, found: BankScores) -> list[Block]:
        return bank_blocks(found)

    def view(self, case: Case, found: BankScores) -> View:
        effects = found["effects"]
        if not effects:
            return View(Opening("Effects are not calibrated", lines=found["warnings"]))
        heading, tone = ("Beats guessing no effect", "good") if effects["skill"] else ("No skill", "poor")
        return View(
            Opening(heading, tone, lines=[verdict(effects), *found["warnings"]]),
            bank_plot(found["bank"], case.spec.sampling.model, found["compared"]),
            sources=[case.evidence.bank.credit] if case.evidence.bank and case.evidence.bank.credit else [],
            plain_questions=True,
        )

    def metrics(self, case: Case, found: BankScores, preset: str) -> Metrics:
        aggregated: dict[str, float | None] = {}
        if effects := found["effects"]:
            aggregated = {name: effects[name] for name in ("r", "rmse", "rmse_calibrated", "coverage")}
        return {"aggregated": aggregated, "summary": case.answer_counts, "warnings": found["warnings"]}

    def shareable(self, case: Case, found: BankScores) -> BankScores | None:
        """Only a public bank has a credit. A user's own may hold unpublished results."""
        return found if case.evidence.bank and case.evidence.bank.credit else None
