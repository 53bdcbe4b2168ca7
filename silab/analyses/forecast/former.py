"""A forecast of format 1, with the figures and the digest that it was registered with."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from silab.analyses.base import Case
from silab.analyses.forecast.errors import Unsure
from silab.analyses.forecast.results import CalibrationSource
from silab.analyses.stated import said_in
from silab.base.seeds import digest
from silab.evidence.former_basis import FormerBasis
from silab.stats.forecasts.updating import Normal

_SENTENCES = {
    "own": "Its intervals come from how far this model missed {studies} real studies.",
    "borrowed": "Its intervals are borrowed from how far five other models missed {studies} real studies.",
    "unskilled": "This model had no skill on {studies} real studies, so its raw figures say nothing about people.",
    "unchecked": "Models that fit a laptop have no skill at forecasting, so its raw figures say nothing about people.",
}


@dataclass(frozen=True)
class BySize:
    """An effect's error grew with its size, and all levels had one error."""

    basis: FormerBasis
    slope = None

    def effect(self, of_cells: float, differences: int, doubt: Unsure) -> Normal | None:
        if not (fit := self.basis.effects):
            return None
        return Normal(fit.slope * of_cells, math.hypot(fit.base * math.sqrt(differences), fit.growth * of_cells))

    def mean_sd(self, mean: float, doubt: Unsure) -> float | None:
        return self._abroad(self.basis.mean_sd)

    def share_sd(self, shares: Collection[float], doubt: Unsure) -> float | None:
        return self._abroad(self.basis.share_sd)

    def _abroad(self, sd: float | None) -> float | None:
        return sd * (self.basis.wider_abroad or 1) if sd is not None and self.basis.effects else None


def former_source(basis: FormerBasis) -> CalibrationSource:
    sentence = _SENTENCES[basis.source].format(studies=basis.studies)
    return {
        "source": basis.source,
        "bank": basis.bank,
        "studies": basis.studies,
        "slope": basis.effects.slope if basis.effects else None,
        "coverage": basis.coverage,
        "sentence": f"An earlier silab made this forecast, and its figures stay as they were. {sentence}",
    }


def former_digest(case: Case) -> str:
    replies = []
    for key, cells in said_in(case.answers).items():
        by_cell = {cell: [(said.reply, said.distribution) for said in stated] for cell, stated in cells.items()}
        replies.append((key, by_cell))
    return digest(case.spec.model_dump(mode="json"), case.manifest.content, replies)
