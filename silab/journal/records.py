"""The records that a run stores. Their JSON is a stored format: add fields with defaults, and never rename one."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from pydantic import Field, NonNegativeFloat

from silab.base.files import Record
from silab.prompts.rules import MODULES_TOOL, Elicitation
from silab.questions.forms import Answer, Given, Page

LEAST_USABLE_SHARE = 0.9
PIECE_BREAK = "\n\n"

Content = Mapping[str, Mapping[str, str]]  # folder, file name, text
Labels = dict[str, str | int | None]
Status = Literal["ok", "invalid", "refused", "error", "excluded"]
Stop = Literal[
    "answer",  # the reply is the subject's last word
    "tools",  # it called tools, and goes on with their results
    "paused",  # the provider wants the same conversation sent again
    "cut_off",
    "refusal",
    "incomplete",  # a reply that was cut off, or a forecast that was not whole, and so was asked for again
    "error",  # paid for but unusable through no choice of the subject; a resumed run asks again
]


class Sampling(Record):
    """Who answers, and with what settings."""

    model: str  # provider/id
    host: str | None = None  # of `--base-url`, so that one server's answers never pass for another's
    temperature: float | None = Field(default=None, ge=0, le=2)
    effort: str | None = None
    max_tokens: int = Field(gt=0)
    elicit: Elicitation = "sample"

    @property
    def provider(self) -> str:
        return self.model.partition("/")[0]

    @property
    def model_id(self) -> str:
        return self.model.partition("/")[2]

    @property
    def at_host(self) -> str:
        """Words to follow the model's name."""
        return f" at {self.host}" if self.host else ""


class RunSpec(Record):
    """All that shapes a run's answers. Only `n` may change on resume, and only upward."""

    kind: str
    sampling: Sampling
    strategies: tuple[str, ...]
    seed: int
    n: int = Field(gt=0)
    pack: str
    where: tuple[str, ...] = ()  # filters on the pack
    params: dict[str, Any] = {}  # particular to the kind


class Limits(Record):
    """How a run is carried out. None of it is hashed, so it is free to change on resume."""

    base_url: str | None = None
    concurrency: int | None = Field(default=None, gt=0, le=1024)
    max_cost: float | None = Field(default=None, ge=0)
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = None  # dollars a million tokens, in and out
    batch: bool = False
    model_name: str | None = Field(default=None, exclude=True)  # as the command gave it, such as a short name


class Grant(Record):
    """What the tools may serve to one trial."""

    persona_id: str
    tools: tuple[str, ...]
    skills: tuple[str, ...]
    fields: dict[str, tuple[str, ...]]  # by module
    most_modules: int | None = None


class Trial(Record):
    id: str
    labels: Labels  # unique within a run
    system: str
    prompt: str
    answer: Answer
    grant: Grant | None = None
    seed: int
    cache: bool = False  # set by the runner and not stored: another call will soon start the same way
    max_tokens: int | None = None  # set by the runner and not stored: this call's limit, in place of the run's
    pieces: tuple[str, ...] = ()  # the prompt, as each of the subject's calls has added to it
    pictures: dict[str, str] = {}  # data addresses, by the marks that stand for them in the prompt

    def as_sent(self) -> "Trial":
        """A page that is asked singly reaches the model as a plain question."""
        page = self.answer
        singly = isinstance(page, Page) and page.singly and next(iter(page.slots.values()))
        return self.model_copy(update={"answer": singly.form}) if singly else self

    def parts(self) -> Iterator[tuple[str, str | None]]:
        """The prompt's texts, each with the picture that follows it, if one does. A picture is sent once."""
        unsent = dict(self.pictures)
        for piece in self.pieces if PIECE_BREAK.join(self.pieces) == self.prompt else (self.prompt,):
            while marks := sorted((piece.index(mark) + len(mark), mark) for mark in unsent if mark in piece):
                end, mark = marks[0]
                yield piece[:end], unsent.pop(mark)
                piece = piece[end:]
            if piece.strip():
                yield piece, None


class ToolCall(Record):
    id: str
    name: str
    arguments: dict[str, object]
    result: str | None = None  # None until the tool has answered
    is_error: bool = False


def served_modules(calls: Iterable[ToolCall]) -> list[str]:
    """The distinct modules that these calls were really given, in order."""
    results = (call.result for call in calls if call.name == MODULES_TOOL and not call.is_error)
    return list(dict.fromkeys(module for result in results if result for module in json.loads(result)["data"]))


class Usage(Record):
    """Tokens. `input` leaves out those read from or written to the provider's cache."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write


class Turn(Record):
    stop: Stop
    text: str = ""
    reason: str | None = None  # why it was cut off, refused or an error, in words that name the remedy
    out_of_room: bool = False  # it reached the limit on its tokens
    raw: Any = None  # the provider's own reply, as needed to continue the conversation
    tool_calls: tuple[ToolCall, ...] = ()
    # Under `logprobs`: the model's probability of each valid answer, as read. The sum is the valid share.
    probabilities: tuple[tuple[Given, float], ...] | None = None
    usage: Usage = Usage()
    model: str | None = None  # the id that the provider reported
    batch_id: str | None = None


class Outcome(Record):
    status: Status
    answer: Given | None = None
    value: float | None = None  # the scored value; None off the scale and for text
    probabilities: dict[str, float] | None = None  # by scored value, or by label where there is none; sums to 1
    stated: dict[str, list[float]] | None = None  # a forecast, by line
    parts: dict[str, "Outcome"] | None = None  # a page, by slot
    valid_share: float | None = None
    text: str = ""
    reason: str | None = None


def count_ended(statuses: Counter[str]) -> int:
    """Trials that have an outcome. The journal's statuses also count those that are planned and still open."""
    return statuses.total() - statuses["pending"]
