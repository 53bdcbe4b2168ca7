"""A bank with its calibrations as one file, for a colleague. Only the command line writes one."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from silab.bank import adding, store
from silab.base.errors import InputError
from silab.base.files import Record, read_json, validate, write_atomic
from silab.base.gate import FEWEST_SHOWN
from silab.base.paths import home
from silab.evidence.bank import BankStudy, StudyBank

_MARK = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"silab_bank"')


class BankFile(Record):
    """A stored format."""

    silab_bank: Literal[1]  # its version
    bank: StudyBank
    calibrations: tuple[store.ForecastedBank, ...] = ()

    @property
    def contents(self) -> str:
        models = dict.fromkeys(checked.forecaster.model for checked in self.calibrations)
        calibrations = f"the calibrations of {', '.join(models)}" if models else "no calibration"
        studies = len(self.bank.studies)
        return (
            f"{studies:,} {'study' if studies == 1 else 'studies'} of the bank {self.bank.name}, as questionnaires and"
            f" counts of answers, with {calibrations}"
        )


class ExportedBank(NamedTuple):
    file: BankFile
    small_cells: int  # that were left out


def export_bank(name: str, path: Path) -> ExportedBank:
    bank = store.load_bank(name)
    if path.resolve().is_relative_to(store.bank_path(name).parent.resolve()):
        raise InputError(f"{path} is among silab's own files, in {home()}. Write it somewhere else.")
    if path.exists() and not is_bank_file(path):
        raise InputError(f"{path} is there already, and is no exported bank. Choose another name.")
    trimmed = [_without_small_cells(study) for study in bank.studies]
    shared = StudyBank(name=bank.name, credit=bank.credit, studies=tuple(study for study in trimmed if study.counts))
    if not shared.studies:
        raise InputError(
            f"The bank {bank.name} holds only cells of fewer than {FEWEST_SHOWN} people, whose counts would give each"
            " one away. Nothing was written."
        )
    calibrations = (_of_studies(checked, bank, shared) for checked in store.calibrations_of(bank.name))
    file = BankFile(silab_bank=1, bank=shared, calibrations=tuple(own for own in calibrations if own.bank.studies))
    write_atomic(path, file.model_dump_json(exclude_defaults=True))
    return ExportedBank(file, _cells(bank) - _cells(shared))


def _cells(bank: StudyBank) -> int:
    return sum(len(cells) for study in bank.studies for cells in study.counts.values())


def _without_small_cells(study: BankStudy) -> BankStudy:
    counts = {}
    for question, cells in study.counts.items():
        if large := {cell: given for cell, given in cells.items() if round(sum(given.values())) >= FEWEST_SHOWN}:
            counts[question] = large
    changes = tuple(change for change in study.changes if change.n >= FEWEST_SHOWN)
    # A copy would keep what was cached from the former counts.
    return BankStudy(
        **{name: getattr(study, name) for name in BankStudy.model_fields} | {"counts": counts, "changes": changes}
    )


def _of_studies(checked: store.ForecastedBank, bank: StudyBank, shared: StudyBank) -> store.ForecastedBank:
    """A calibration keeps the bank as it was. What has since been replaced must not leave with it."""
    current = {study.id: study.model_dump() for study in bank.studies}
    unchanged = {study.id for study in checked.bank.studies if current.get(study.id) == study.model_dump()}
    kept = shared.only(lambda study: study.id in unchanged)
    names = {study.id for study in kept.studies}
    stated = {name: own for name, own in checked.stated.items() if name in names}
    doubts = {name: own for name, own in checked.doubts.items() if name in names}
    return checked.model_copy(update={"bank": kept, "stated": stated, "doubts": doubts})


def is_bank_file(path: Path) -> bool:
    """By how it starts, whatever its name."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_MARK.match(file.read(100)))


def read_bank_file(path: Path) -> BankFile:
    data = read_json(path)
    if data["silab_bank"] != 1:
        raise InputError(f"{path}: a newer silab exported this bank (format {data['silab_bank']}). Upgrade silab.")
    return validate(BankFile, data, path)


def add_bank_file(name: str, file: BankFile, notes: list[str], *, replace: bool) -> StudyBank:
    """The calibrations that the bank already has stay, unless they are to be replaced."""
    bank = adding.add_studies(name, file.bank.studies, replace=replace, credit=file.bank.credit)
    for checked in file.calibrations:
        if store.load_checked(checked.forecaster, bank.name) and not replace:
            notes.append(
                f"The bank keeps its own calibration of {checked.forecaster.model}. --replace takes the file's."
            )
            continue
        renamed = StudyBank(name=bank.name, credit=bank.credit, studies=checked.bank.studies)
        store.save_checked(checked.model_copy(update={"bank": renamed}))
    return bank
