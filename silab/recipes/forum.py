"""A forum: fictional agents post, reply and are asked their views."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt

from silab.analyses.base import Analyses
from silab.base.errors import InputError
from silab.base.files import bundled, validate
from silab.base.marks import Count
from silab.designs.scenarios import FICTION_NOTE, Cast, ForumSetup, Scenario, World
from silab.journal.records import Content, RunSpec, Trial
from silab.prompts.rules import read_phrases
from silab.questions.question import Label
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import Finder, Options, worded
from silab.sittings.forum import Gathering

WORDING_FILE = "forum.yaml"
MOST_STEPS = 10_000
MOST_IN_VIEW = 200


@dataclass(frozen=True, kw_only=True)
class ForumOptions(Options):
    scenario: Scenario | None = field(default=None, metadata={"override": False})
    agents: Label = "default"
    num_agents: Count = None
    num_steps: Annotated[int, Field(gt=0, le=MOST_STEPS)] = 10
    feed_size: Annotated[int, Field(gt=0, le=MOST_IN_VIEW)] = 8
    memory_size: Annotated[int, Field(ge=0, le=MOST_IN_VIEW)] = 5
    language: str | None = None
    checkpoint_every_n_steps: NonNegativeInt = 0  # shapes only the files that a study writes

    def in_study(self, scenario: Scenario, find: Finder) -> Self:
        return replace(self, scenario=scenario)

    def job(self, settings: Settings) -> Job:
        scenario = self.scenario
        assert scenario is not None
        if settings.elicit not in (None, "sample"):
            raise InputError(f"A forum's agents write text, which {settings.elicit} cannot give. Use elicit: sample.")
        cast = scenario.cast(self.agents).agents
        if (self.num_agents or 0) > len(cast):
            raise InputError(
                f"num_agents is {self.num_agents:,}, but the set {self.agents!r} has {len(cast):,}. Add agents to it."
            )
        cast, (rulebook, spoken, kept) = cast[: self.num_agents], worded(self.language)
        fields = {
            "kind": "forum",
            "sampling": replace(settings, elicit="sample").sampling(),
            "strategies": [f"agents={self.agents}"],
            "seed": settings.seed,
            "n": len(cast),
            "pack": scenario.folder.resolve().parent.name if scenario.folder.name == "conf" else scenario.folder.name,
            "params": {"num_steps": self.num_steps, "feed_size": self.feed_size, "memory_size": self.memory_size}
            | spoken,
        }
        # As parsed, so that a new comment or line ending is no change of content.
        parts = {"world.json": scenario.world(), "agents.json": Cast(agents=cast)}
        files = {name: part.model_dump_json(exclude_defaults=True) for name, part in parts.items()}
        content = {"rules": rulebook.rule_files, "skills": rulebook.skill_files, "scenario": files, **kept}
        # A checkout's scenarios are there to be edited. Only those packed in a wheel change by an upgrade.
        packed = "_bundled" in bundled("scenarios").parts and scenario.folder.is_relative_to(bundled("scenarios"))
        return Job(
            validate(RunSpec, fields, "Run settings"), content, {} if packed else {"scenario": scenario.folder.name}
        )


class Forum(Recipe):
    unread = frozenset()
    stage: ForumSetup

    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.forum import analysis

        return [analysis.ForumAnalysis()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        self.stage = ForumSetup(
            World.model_validate_json(content["scenario"]["world.json"]),
            Cast.model_validate_json(content["scenario"]["agents.json"]).agents,
            *(spec.params[name] for name in ("num_steps", "feed_size", "memory_size")),
        )
        self._wording = read_phrases(WORDING_FILE, content["rules"][WORDING_FILE])

    @classmethod
    def scenario_of(cls, spec: RunSpec) -> str:
        return spec.pack

    @property
    def size(self) -> int:
        return sum(map(self.stage.trials_after, range(self.stage.steps + 1)))

    def notes(self) -> list[str]:
        late = sum(event.step > self.stage.steps for event in self.stage.world.events)
        return [FICTION_NOTE, *([f"Events set after the last step never happen: {late}."] if late else [])]

    def sittings(self) -> list[Gathering]:
        return [Gathering(self.stage, self._wording, self.spec.strategies[0], self.spec.seed)]

    def typical(self, first_trials: list[Trial]) -> list[Trial]:
        return [self.driver.trial(self.sittings()[0].at_its_fullest())]
