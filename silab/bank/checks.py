"""The check questions, and the replies that models have given to them on this machine."""

from functools import cache
from pathlib import Path

from silab.base.files import read_record, read_yaml
from silab.base.paths import home
from silab.base.seeds import digest
from silab.evidence.check import SkillCheck
from silab.journal.records import Outcome, Sampling


@cache
def load_check() -> SkillCheck:
    return read_yaml(SkillCheck, Path(__file__).with_name("check.yaml"))


def check_key(sampling: Sampling, address: str | None) -> str:
    """Whose reply it is. The whole address counts, since two servers on one host may give one name to two models."""
    model = sampling.model_dump(include={"model", "effort", "temperature"})
    return digest(model, (address or "").rstrip("/"), load_check().prompt(after_a_study=False))


def _path(key: str) -> Path:
    return home() / "checks" / f"{key}.json"


def remembered(key: str) -> Outcome | None:
    return read_record(Outcome, _path(key)) if _path(key).is_file() else None


def remember(key: str, reply: Outcome) -> None:
    """The first reply stays, so that a model gets no second try."""
    if not _path(key).is_file():
        _path(key).parent.mkdir(parents=True, exist_ok=True)
        reply.write(_path(key))
