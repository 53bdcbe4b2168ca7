"""What a forecast's intervals will rest on: the shipped calibration, and a bank of the user's that moves it."""

from functools import cache
from pathlib import Path

from silab.analyses.calibration.record import record_of
from silab.bank import tess
from silab.bank.store import Checked, Forecaster, bank_names, load_bank, load_checked
from silab.base.files import read_yaml
from silab.designs.model import Design
from silab.evidence import likeness
from silab.evidence.bank import Bank, Forecasts
from silab.evidence.basis import Basis, Shipped
from silab.stats.forecasts.doubt import moved

SHIPPED_FILE = Path(__file__).with_name("calibration.yaml")


@cache
def shipped() -> Shipped:
    return read_yaml(Shipped, SHIPPED_FILE)


def basis_for(design: Design, population: str, whose: Forecaster, named: str | Checked | None) -> Basis:
    """A bank counts only if it is named, or as far as its people are this population."""
    if named is None:
        checked = _of_population(whose, population)
    else:
        checked = named if isinstance(named, Checked) else load_checked(whose, load_bank(named).name)
    if checked is None:
        return Basis(shipped=shipped(), calibration=shipped().calibration, not_run=named is not None)
    bank = checked.bank if named else _answered_by(checked.bank, population)
    same_design = _same_design(bank, design)
    used = bank.only(lambda study: study.id in checked.doubts and study.id not in same_design)
    return Basis(
        shipped=shipped(),
        calibration=moved(shipped().calibration, record_of(used, Forecasts(checked.stated, checked.doubts))),
        bank_studies=len(used.studies),
        left_out=len(same_design),
        stale=_has_changed(checked.bank),
    )


def _of_population(whose: Forecaster, population: str) -> Checked | None:
    """Of the banks that the model was run on, the user's own comes before the public one, and then the largest."""

    def rank(checked: Checked) -> tuple[bool, int]:
        return checked.bank.name != tess.NAME, len(_answered_by(checked.bank, population).studies)

    run = filter(None, (load_checked(whose, name) for name in bank_names()))
    return max((checked for checked in run if rank(checked)[1]), key=rank, default=None)


def _answered_by(bank: Bank, population: str) -> Bank:
    return bank.only(lambda study: likeness.same_people(population, study.population))


def _same_design(bank: Bank, design: Design) -> set[str]:
    """The experiments that are waves or translations of this design, whose results must not calibrate it."""
    designs = [*(study.design for study in bank.studies), design]
    *families, own = likeness.families(designs, [*(study.family for study in bank.studies), ""])
    studies = zip(bank.studies, families, strict=True)
    return {study.id for study, family in studies if family == own and len(study.cells) > 1}


def _has_changed(as_run: Bank) -> bool:
    if as_run.name not in bank_names():
        return False
    runnable = load_bank(as_run.name).only(lambda study: not study.not_runnable)
    return runnable.model_dump() != as_run.model_dump()
