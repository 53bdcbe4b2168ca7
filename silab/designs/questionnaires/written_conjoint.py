"""A conjoint written in YAML, as the fields that it draws and a page for each task."""

from collections.abc import Iterator
from string import ascii_uppercase
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from silab.base.errors import unknown
from silab.base.files import Record
from silab.base.seeds import seeded
from silab.designs.declared import as_list
from silab.designs.flows.draws import any_profile, breaks
from silab.designs.flows.model import Judgement, ProfileDraw
from silab.designs.flows.pipes import FIELD, piped
from silab.designs.model import joined
from silab.designs.questionnaires.model import Name, Only
from silab.questions.question import Label
from silab.tables.cells import fold

MOST_LEVELS = 300  # over all attributes
TRIES = 2000
FEWEST_ALLOWED = 20  # of those
PROFILE = "{profile}"

Values = Annotated[tuple[Name, ...], Field(min_length=2, max_length=100)]


class Choosing(Record):
    id: Name = "choice"
    text: str = Field(min_length=1)
    neither: Name | None = None  # an option that chooses no profile


def _choosing(ask: object) -> object:
    return {"text": ask} if isinstance(ask, str) else ask


class WrittenConjoint(Record):
    attributes: dict[Name, Values] = Field(min_length=1, max_length=30)
    tasks: int = Field(default=5, ge=1, le=50)
    profiles: int = Field(default=2, ge=1, le=6)
    forbid: Annotated[list[Only], BeforeValidator(as_list)] = Field(default=[], max_length=200)
    ask: Annotated[Choosing | None, BeforeValidator(_choosing)] = None
    rate: dict[str, object] | None = None  # a question, asked of each profile
    text: str = ""  # above each table
    names: tuple[Label, ...] = ()
    order: Literal["written", "balanced"] | None = None  # of the attributes

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        if not (self.ask or self.rate) or (self.ask and self.profiles == 1):
            raise ValueError("it needs `ask`, to choose among two profiles or more, or `rate`, to rate each")
        if self.names and len(self.names) != self.profiles:
            raise ValueError(f"`names` needs one for each of its {self.profiles} profiles")
        if self.rate and not self.rate.keys() & {"scale", "number"}:
            raise ValueError("`rate` needs a scale or a number")
        if self.rate and self.profiles > 1 and PROFILE not in str(self.rate.get("text")):
            raise ValueError(f"the text of `rate` needs {PROFILE}, to say which one is meant")
        if sum(map(len, self.attributes.values())) > MOST_LEVELS:
            raise ValueError(f"its attributes have more than the limit of {MOST_LEVELS} levels in all")
        outcomes = [*([self.ask.id] if self.ask else []), *([self._rating] if self.rate else [])]
        columns = [*self.attributes, *outcomes, "task", "profile"]
        if len(set(map(fold, columns))) < len(columns):
            raise ValueError("its attributes and questions need names that differ, and are not task or profile")
        for name, levels in self.attributes.items():
            if len({" ".join(level.casefold().split()) for level in levels}) < len(levels):
                raise ValueError(f"a level of {name} is listed twice")
        return self

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        """By drawing, since the combinations may be millions."""
        for rule in self.forbid:
            for name, levels in rule.items():
                if name not in self.attributes:
                    raise unknown("attribute in forbid", name, self.attributes)
                for level in (level for level in levels if level not in self.attributes[name]):
                    raise unknown(f"level of {name} in forbid", level, self.attributes[name])
            if len(rule) < 2:
                raise ValueError("a rule of forbid joins two attributes or more. To drop a level, leave it out")
        draw = seeded(0, "restrictions")
        restricted = {name: self.attributes[name] for rule in self.forbid for name in rule}

        def tries(**fixed: str) -> Iterator[bool]:
            return (not breaks(any_profile(restricted, draw) | fixed, self.forbid) for _ in range(TRIES))

        if restricted and sum(tries()) < FEWEST_ALLOWED:
            raise ValueError("forbid leaves no profile, or under one in a hundred. Drop a rule, or some levels")
        for name, levels in restricted.items():
            for level in (level for level in levels if not any(tries(**{name: level}))):
                raise ValueError(f"forbid leaves no profile with {name} {level}. Drop that level, or a rule")
        return self

    @property
    def _rating(self) -> str:
        return str((self.rate or {}).get("id", "rating"))

    @property
    def _names(self) -> list[str]:
        return list(self.names or ascii_uppercase[: self.profiles])

    def draw(self, order: str) -> ProfileDraw:
        return ProfileDraw(
            attributes=self.attributes,
            forbid=tuple(self.forbid),
            tasks=self.tasks,
            profiles=self.profiles,
            shuffled=(self.order or order) == "balanced",
            judgements=tuple(judgement for task in range(1, self.tasks + 1) for judgement, _ in self._questions(task)),
        )

    def page(self, task: int) -> list[dict[str, object]]:
        """As steps of a flow."""
        profiles, names = range(1, self.profiles + 1), self._names
        lines = [["", *names]] if self.profiles > 1 or self.names else []
        for row in range(1, len(self.attributes) + 1):
            fields = [ProfileDraw.field(task, row), *(ProfileDraw.field(task, profile, row) for profile in profiles)]
            lines.append([piped(FIELD + field) for field in fields])
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return [{"text": joined(self.text, table)}, *(step for _, step in self._questions(task))]

    def _questions(self, task: int) -> Iterator[tuple[Judgement, dict[str, object]]]:
        places = {name: place for place, name in enumerate(self._names, start=1)}
        if ask := self.ask:
            id_, chosen = f"{ask.id}_{task}", places | ({ask.neither: 0} if ask.neither else {})
            yield (
                Judgement(outcome=ask.id, question=id_, task=task, profiles=tuple(places.values()), chosen=chosen),
                {
                    "id": id_,
                    "text": ask.text,
                    "options": [*self._names, *filter(None, [ask.neither])],
                    "order": "written",
                },
            )
        for name, place in places.items() if self.rate else ():
            id_, rate = f"{self._rating}_{task}_{place}", self.rate or {}
            yield (
                Judgement(outcome=self._rating, question=id_, task=task, profiles=(place,)),
                {**rate, "id": id_, "text": str(rate.get("text", "")).replace(PROFILE, name)},
            )
