"""Where banks and calibrations are kept: the platform's data folder, or SILAB_HOME."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock

from silab.base.errors import InputError, unknown
from silab.base.files import Record, read_json, validate, write_atomic
from silab.base.paths import home
from silab.base.seeds import digest
from silab.evidence.bank import Doubts, Stated, StudyBank
from silab.journal.records import Sampling

Stored = TypeVar("Stored", bound=Record)

SERVER = "server"  # among a run's settings

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class ForecasterSettings(Record):
    """What a calibration belongs to."""

    model: str
    host: str | None
    effort: str | None
    temperature: float | None
    prompt: str
    server: str | None = None  # which of the host's

    @classmethod
    def of(cls, sampling: Sampling, prompt: str, server: str | None) -> "ForecasterSettings":
        model = sampling.model_dump(include={"model", "host", "effort", "temperature"})
        return cls(prompt=prompt, server=server, **model)


class ForecastedBank(Record):
    """A model's forecasts of a bank, with the bank as it was."""

    format: Literal[1] = 1
    forecaster: ForecasterSettings
    bank: StudyBank
    stated: Stated
    doubts: Doubts = {}  # none in a run of an earlier prompt
    repeats: int = 1


def bank_names() -> list[str]:
    return sorted(path.stem for path in home().glob("banks/*.json"))


def bank_path(name: str) -> Path:
    if not _NAME.fullmatch(name.lower()):
        raise InputError(f"A bank's name has up to 64 letters, digits, - and _, which {name[:80]!r} does not.")
    return home() / "banks" / f"{name.lower()}.json"


def load_bank(name: str) -> StudyBank:
    if not (path := bank_path(name)).is_file():
        known = unknown("bank", name, bank_names()) if bank_names() else f"There is no bank in {home()}."
        raise InputError(f"{known} Get one with `silab bank fetch tess`, or make one with `silab bank add`.")
    return _read(StudyBank, path)


def save_bank(bank: StudyBank) -> Path:
    return _write(bank, bank_path(bank.name))


@contextmanager
def changing(name: str) -> Iterator[None]:
    """So that two commands that add at once both count."""
    (path := bank_path(name)).parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        yield


def _checked_path(forecaster: ForecasterSettings, bank: str) -> Path:
    settings = forecaster.model_dump(exclude=None if forecaster.server else {SERVER})
    return home() / "calibrations" / bank_path(bank).stem / f"{digest(settings)}.json"


def load_checked(forecaster: ForecasterSettings, bank: str) -> ForecastedBank | None:
    """A calibration that was stored without its server is known by its host alone."""
    for settings in (forecaster, forecaster.model_copy(update={SERVER: None})):
        if (path := _checked_path(settings, bank)).is_file():
            return _read(ForecastedBank, path)
    return None


def save_checked(checked: ForecastedBank) -> Path:
    return _write(checked, _checked_path(checked.forecaster, checked.bank.name))


def calibrations_of(bank: str) -> list[ForecastedBank]:
    return [_read(ForecastedBank, path) for path in sorted(home().glob(f"calibrations/{bank}/*.json"))]


def _read(model: type[Stored], path: Path) -> Stored:
    data = read_json(path)
    if isinstance(data, dict) and data.get("format") not in (None, 1):
        raise InputError(f"{path}: a newer silab wrote this (format {data['format']}). Upgrade silab.")
    return validate(model, data, path)


def _write(record: Record, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, '{"format":1,' + record.model_dump_json(exclude_defaults=True)[1:])
    return path
