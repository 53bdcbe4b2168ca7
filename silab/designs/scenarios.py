"""A scenario's folder: `scenario.yaml`, and for a forum its sets of agents in `agents/`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, StringConstraints, model_validator

from silab.base.errors import InputError, unknown
from silab.base.files import Record, parse_yaml, read_text, read_yaml, validate
from silab.questions.question import Question

SCENARIO_FILE = "scenario.yaml"
ACTION_ID = "action"  # the `question_id` of a forum's actions
FICTION_NOTE = "The agents are fictional characters. None is a real person."

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
ProbeType = Literal["binary", "numeric", "choice", "freetext"]


class OpeningPost(Record):
    author: Words
    text: Words


class Event(Record):
    step: PositiveInt  # agents first see it when they act in this step
    text: Words


class Probe(Question):
    after_steps: tuple[NonNegativeInt | Literal["last"], ...] = Field(default=(0, "last"), min_length=1)
    every: PositiveInt | None = None  # and after each step that is a multiple of this

    @model_validator(mode="after")
    def _askable(self) -> Self:
        if self.several:
            raise ValueError("a probe takes options, scale, number or free_text, and not several")
        if self.id == ACTION_ID:
            raise ValueError(f"the id {ACTION_ID!r} names the agents' actions. Choose another")
        return self

    @property
    def type(self) -> ProbeType:
        if self.choices:
            return "binary" if len(self.choices) == 2 else "choice"
        return "numeric" if self.number else "freetext"

    def due(self, after: int, last: int) -> bool:
        named = after in self.after_steps or (after == last and "last" in self.after_steps)
        return named or bool(self.every and after and after % self.every == 0)


class World(Record):
    setting: Words
    opening_posts: tuple[OpeningPost, ...] = Field(min_length=1)
    events: tuple[Event, ...] = ()
    probes: tuple[Probe, ...] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        _require_distinct("probe", (probe.id for probe in self.probes))
        return self


class _Scenario(Record):
    kind: Literal["audit", "survey", "pilot", "forum", "forecast", "bank", "review", "draft"]
    overrides: dict[str, Any] = {}


class _ForumScenario(World, _Scenario):
    kind: Literal["forum"] = "forum"


class Agent(Record):
    name: Words
    persona: str = ""


class Cast(Record):
    agents: tuple[Agent, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        _require_distinct("agent", (agent.name for agent in self.agents))
        return self


def _require_distinct(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise ValueError(f"the {what} {name!r} is listed twice. Rename one")


@dataclass(frozen=True)
class ForumSetup:
    """A forum as one run plays it."""

    world: World
    agents: tuple[Agent, ...]
    steps: int
    feed_size: int
    memory_size: int

    def probes_after(self, step: int) -> list[Probe]:
        return [probe for probe in self.world.probes if probe.due(step, self.steps)]

    def trials_after(self, step: int) -> int:
        """Its probes, and the next step's actions."""
        return len(self.agents) * (len(self.probes_after(step)) + (step < self.steps))


class Scenario:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = folder / SCENARIO_FILE
        data = parse_yaml(read_text(self.file), self.file)
        forum = not isinstance(data, dict) or data.get("kind", "forum") == "forum"
        self._read = validate(_ForumScenario if forum else _Scenario, data, self.file)
        self.kind = self._read.kind
        self.overrides = self._read.overrides  # the scenario's own defaults

    def world(self) -> World:
        return World(**{name: getattr(self._read, name) for name in World.model_fields})

    def cast(self, name: str) -> Cast:
        files = {path.stem: path for path in sorted(self.folder.glob("agents/*.y*ml"))}
        if name not in files:
            raise InputError(f"{self.folder / 'agents'}: {unknown('set of agents', name, files)}")
        cast = read_yaml(Cast, files[name])
        # Otherwise an agent's feed, which leaves out its own posts, could be empty.
        if {post.author for post in self.world().opening_posts} & {agent.name for agent in cast.agents}:
            raise InputError(f"{self.file}: an opening post is by an agent of {files[name]}. Give it another author.")
        return cast
