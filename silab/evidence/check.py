"""Check questions: short experiments with known results, which show if a model has skill and knows its limits."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from silab.base.files import Record
from silab.evidence.bank import Observed
from silab.prompts.rules import fill

CHECK, CHECK_FILE = "check", "check.json"  # in a run's content

CheckReply = Mapping[str, Sequence[float]]  # by id: the means in A and in B, and the doubts about difference and level


class Citation(Record):
    study: str
    authors: str
    outcome: str
    conditions: tuple[str, str]


class CheckExperiment(Record):
    text: str
    a: str
    b: str
    answers: str
    people: tuple[Observed, Observed]
    source: Citation


class SkillCheck(Record):
    wording: dict[str, str]
    experiments: tuple[CheckExperiment, ...]

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(f"X{number}" for number in range(1, len(self.experiments) + 1))

    def prompt(self, *, after_a_study: bool) -> str:
        """It has nothing of what people did."""
        described = [
            fill(self.wording["experiment"], id=id_, **experiment.model_dump(include={"text", "a", "b", "answers"}))
            for id_, experiment in zip(self.ids, self.experiments, strict=True)
        ]
        opening = self.wording["after_a_study" if after_a_study else "alone"]
        first, last = self.ids[0], self.ids[-1]
        return fill(self.wording["task"], opening=opening, experiments="\n\n".join(described), first=first, last=last)


class CheckVerdict(NamedTuple):
    """What a reply to the check shows. Misses are root mean squares over its effects, in points of 100."""

    skill: bool
    miss: float
    miss_of_no_effect: float
    effects_widening: float
    levels_widening: float
