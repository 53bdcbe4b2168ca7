"""A review: a model looks for flaws in a design's questions and versions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.base.errors import InputError
from silab.base.files import validate
from silab.base.marks import A_DESIGN, InChat
from silab.base.seeds import digest
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.journal.records import Content, RunSpec, Trial
from silab.prompts.rules import own_phrases, own_prompt
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import FromPack, listed, worded
from silab.sittings.briefing import brief
from silab.sittings.reviewer import Interview, Reviewing, interview

REVIEW = "review"
MOST_INTERVIEWS = 20


@dataclass(frozen=True, kw_only=True)
class ReviewOptions(FromPack, DesignFlags):
    """Have a model find the flaws of your questions and your design, with rewrites.

    Parameters
    ----------
    interviews
        The number of personas who first think aloud through the questionnaire, for the reviewer to read.
    """

    design: Annotated[str | Path | Mapping[str, object], Parameter(parse=False), A_DESIGN] = ""
    interviews: Annotated[int, InChat(int, 0)] = 0

    def job(self, settings: Settings) -> Job:
        if not 0 <= self.interviews <= MOST_INTERVIEWS:
            raise InputError(f"--interviews is from 0 to {MOST_INTERVIEWS}.")
        sampling = settings.of_a_whole("report", REVIEW)
        # A reviewer needs neither every picture nor the value of each option.
        loaded = replace(read_design(self.design, replace(self, allow_missing=True)), unsettled=())
        language = loaded.design().language
        rulebook, spoken, kept = worded(language)
        own: dict[str, Mapping[str, str]] = {**loaded.content(), REVIEW: own_prompt(REVIEW, rulebook.language)}
        strategy = self.usual_strategy(language) if self.interviews else "none"
        fields = {"kind": REVIEW, "sampling": sampling, "strategies": [strategy], "seed": settings.seed, "n": 1}
        fields |= {"pack": "none", "params": {"interviews": self.interviews, **spoken}}
        if strategy != "none":
            personas = self.personas()
            own["pack"] = personas.files
            fields |= {"pack": personas.info.name, "where": sorted(listed(self.where))}
        content = {"rules": rulebook.rule_files, **kept, **own}
        digests = {folder: digest(dict(files))[:8] for folder, files in own.items()}
        return Job(validate(RunSpec, fields, "Run settings"), content, digests)


class Review(Recipe):
    analyses = (REVIEW,)

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        self.designs = [stored_design(content)]
        self._phrases = own_phrases(content[REVIEW])

    @property
    def size(self) -> int:
        return int(self.spec.params["interviews"]) + len(self._reviews())

    def notes(self) -> list[str]:
        return []

    def sittings(self) -> Iterator[Reviewing]:
        interviews = [self._interview(position) for position in range(self.spec.params["interviews"])]
        yield Reviewing(self.designs[0], self._phrases, interviews)

    def typical(self, first_trials: list[Trial]) -> list[Trial]:
        return [*first_trials, *self._reviews()] if self.spec.params["interviews"] else first_trials

    def examples(self, first_trials: list[Trial]) -> list[Trial]:
        return self.typical(first_trials)

    def _reviews(self) -> list[Trial]:
        return list(map(self.driver.trial, Reviewing(self.designs[0], self._phrases).reviews()))

    def _interview(self, position: int) -> Interview:
        (strategy,) = self.spec.strategies
        persona_id = None if strategy == "none" else self.panel.members[position % len(self.panel.members)].persona_id
        briefing = brief(self.rulebook, self.panel, strategy, persona_id)
        return interview(self.designs[0], self._phrases, position, self.spec.seed, (persona_id, briefing))
