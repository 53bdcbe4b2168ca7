"""What a forecast's intervals will rest on: the shipped calibration, and a bank of the user's that moves it."""

from functools import cache
from pathlib import Path

from silab.analyses.calibration.record import record_of
from silab.bank import tess
from silab.bank.store import ForecastedBank, ForecasterSettings, bank_names, load_bank, load_checked
from silab.base.files import read_yaml
from silab.designs.model import Design
from silab.evidence import likeness
from silab.evidence.bank import BankForecasts, StudyBank
from silab.evidence.basis import Basis, Shipped
from silab.stats.forecasts.doubt import moved

SHIPPED_FILE = Path(__file__).with_name("calibration.yaml")


@cache
def shipped() -> Shipped:
    return read_yaml(Shipped, SHIPPED_FILE)


def basis_for(design: Design, population: str, whose: ForecasterSettings, named: str | ForecastedBank | None) -> Basis:
    """A bank counts only if it is named, or as far as its people are this population."""
    if named is None:
        checked = _of_population(whose, population)
    else:
        checked = named if isinstance(named, ForecastedBank) else load_checked(whose, load_bank(named).name)
    if checked is None:
        return Basis(shipped=shipped(), calibration=shipped().calibration, not_run=named is not None)
    bank = checked.bank if named else _answered_by(checked.bank, population)
    same_design = _same_design(bank, design)
    used = bank.only(lambda study: study.id in checked.doubts and study.id not in same_design)
    return Basis(
        shipped=shipped(),
        calibration=moved(shipped().calibration, record_of(used, BankForecasts(checked.stated, checked.doubts))),
        bank_studies=len(used.studies),
        left_out=len(same_design),
        stale=_has_changed(checked.bank),
    )


def _of_population(whose: ForecasterSettings, population: str) -> ForecastedBank | None:
    """Of the banks that the model was run on, the user's own comes before the public one, and then the largest."""

    def rank(checked: ForecastedBank) -> tuple[bool, int]:
        return checked.bank.name != tess.NAME, len(_answered_by(checked.bank, population).studies)

    run = filter(None, (load_checked(whose, name) for name in bank_names()))
    return max((checked for checked in run if rank(checked)[1]), key=rank, default=None)


def _answered_by(bank: StudyBank, population: str) -> StudyBank:
    return bank.only(lambda study: likeness.same_people(population, study.population))


def _same_design(bank: StudyBank, design: Design) -> set[str]:
    """The experiments that are waves or translations of this design, whose results must not calibrate it."""
    designs = [*(study.design for study in bank.studies), design]
    *families, own = likeness.families(designs, [*(study.family for study in bank.studies), ""])
    studies = zip(bank.studies, families, strict=True)
    return {study.id for study, family in studies if family == own and len(study.cells) > 1}


def _has_changed(as_run: StudyBank) -> bool:
    if as_run.name not in bank_names():
        return False
    runnable = load_bank(as_run.name).only(lambda study: not study.not_runnable)
    return runnable.model_dump() != as_run.model_dump()
