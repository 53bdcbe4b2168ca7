"""What answers can be judged against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from silab.populations.packs import Pack
from silab.scoring.protocol import Protocol

if TYPE_CHECKING:  # they need numpy
    from silab.evidence.bank import StudyBank
    from silab.evidence.basis import Basis
    from silab.evidence.check import SkillCheck
    from silab.evidence.former_basis import FormerBasis


class Registered(NamedTuple):
    """What a forecast said when it finished."""

    figures: str  # as JSON
    digest: str


@dataclass(frozen=True)
class Evidence:
    published: Mapping[str, Protocol] = field(default_factory=dict)  # by id, protocols with their human results
    respondents: Pack | None = None  # whose held-out answers were asked for
    people: Path | None = None  # the user's own, from --human
    bank: "StudyBank | None" = None  # the studies that were forecast
    basis: "Basis | FormerBasis | None" = None  # how far past forecasts missed
    check: "SkillCheck | None" = None  # the check questions, with what people did
    registered: Registered | None = None
