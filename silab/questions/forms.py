"""The forms that an answer takes, as one subject meets them, and the value that code makes of each."""

import json
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Annotated, Literal

from pydantic import Field

from silab.base.files import Record
from silab.questions.logic import ALWAYS, Condition

# A label, several labels, a number, text, or one of those for each named field.
Given = str | list[str] | float | dict[str, str | float]

MOST_OPTIONS_COMBINED = 5
TENTHS = 10
CHECK_NUMBERS = ("mean_a", "mean_b", "doubt_difference", "doubt_level")


def number_text(number: float) -> str:
    """5 for 5.0, and never an exponent for a number that a person would type."""
    return str(int(number)) if float(number).is_integer() else repr(float(number))


class Choice(Record):
    kind: Literal["choice"] = "choice"
    options: tuple[str, ...]  # in the order shown
    values: tuple[float | None, ...] = ()  # beside `options`; None is off the scale

    def value_of(self, given: Given) -> float | None:
        return dict(zip(self.options, self.values, strict=False)).get(str(given))

    def support(self) -> dict[str, Given]:
        return {option: option for option in self.options}


class MultiChoice(Record):
    kind: Literal["several"] = "several"
    options: tuple[str, ...]
    off_scale: tuple[str, ...] = ()  # shown last, and chosen only alone
    correct: tuple[str, ...] | None = None  # exactly these score 1, anything else 0
    nothing: str = Field(default="", exclude_if=lambda label: not label)  # lists no tick among the combinations

    def value_of(self, given: Given) -> float | None:
        if self.correct is None or not isinstance(given, list) or set(given) & set(self.off_scale):
            return None
        return float(set(given) == set(self.correct))

    def support(self) -> dict[str, Given]:
        if len(self.options) > MOST_OPTIONS_COMBINED:
            return {}
        sizes = range(1, len(self.options) + 1)
        sets = [list(chosen) for size in sizes for chosen in combinations(self.options, size)]
        sets += [[label] for label in self.off_scale]
        return {" + ".join(chosen) or self.nothing: chosen for chosen in ([*sets, []] if self.nothing else sets)}


class Number(Record):
    kind: Literal["number"] = "number"
    min: float | None = None
    max: float | None = None
    whole: bool = False
    grid: tuple[float, ...] = ()  # the values offered when a model states probabilities
    times: float = 1  # value = answer x times + plus, which puts a disguised question on the protocol's scale
    plus: float = 0
    keep_between: tuple[float, float] | None = None  # values at or beyond these are `excluded`; never shown

    def allows(self, number: float) -> bool:
        too_low = self.min is not None and number < self.min
        too_high = self.max is not None and number > self.max
        return not (too_low or too_high or (self.whole and not float(number).is_integer()))

    def excludes(self, given: Given) -> bool:
        value = self.value_of(given)
        if self.keep_between is None or value is None:
            return False
        return not self.keep_between[0] < value < self.keep_between[1]

    def value_of(self, given: Given) -> float | None:
        return round(given * self.times + self.plus, 10) if isinstance(given, int | float) else None

    def support(self) -> dict[str, Given]:
        return {number_text(point): point for point in self.grid}


class _Unscored(Record):
    def value_of(self, given: Given) -> float | None:
        return None

    def support(self) -> dict[str, Given]:
        return {}


class Text(_Unscored):
    kind: Literal["text"] = "text"


class Fields(_Unscored):
    """Several named parts in one reply, such as a forum action, its target and its text."""

    kind: Literal["fields"] = "fields"
    fields: dict[str, Annotated[Choice | Number | Text, Field(discriminator="kind")]]
    needs: dict[str, tuple[str, ...]] = {}  # for an option of the first field, the fields that may not be blank

    @property
    def dependent_fields(self) -> set[str]:
        """Those that only some options of the first field use."""
        return {name for names in self.needs.values() for name in names}

    def lacking(self, given: dict[str, str | float]) -> str | None:
        """What makes the reply senseless, such as "reply without text"."""
        first = str(next(iter(given.values())))
        lacks = [name for name in self.needs.get(first, ()) if given[name] == ""]
        return f"{first} without {' or '.join(lacks)}" if lacks else None


class Points(Record):
    """How the distribution of a question's answers is stated."""

    # Shares that add up to 1, the share who choose each of several options, or ten evenly spaced percentiles.
    sort: Literal["shares", "each", "tenths"] = "shares"
    labels: tuple[str, ...] = ()  # as shown
    keys: tuple[str, ...] = ()  # beside `labels`, as `answer_key` gives them
    number: Number | None = None

    @property
    def size(self) -> int:
        return TENTHS if self.sort == "tenths" else len(self.labels)

    def distribution(self, stated: Sequence[float]) -> dict[str, float]:
        pairs: Iterable[tuple[str, float]] = zip(self.keys, stated, strict=False)
        if self.sort == "tenths" and self.number:
            pairs = ((answer_key(self.number, amount), 1 / TENTHS) for amount in stated)
        pooled: dict[str, float] = {}
        for key, share in pairs:
            pooled[key] = pooled.get(key, 0) + share
        return pooled


class Line(Record):
    """One cell's answers to one question."""

    labels: dict[str, str]  # for the export; never shown
    points: Points
    # Where it is stated as one number, the difference of its mean from that of another line:
    baseline: str | None = None  # that line's id
    in_points: tuple[float | None, ...] = ()  # each answer's value in points of 100, or None off the scale

    @property
    def size(self) -> int:
        return 1 if self.baseline else self.points.size


class Doubted(Record):
    """The miss that a forecaster expects on one question."""

    lines: tuple[str, ...]  # their ids
    of_levels: bool = False  # each line has the marginal means of several levels, which are compared

    @property
    def compared(self) -> bool:
        """With several lines, the doubt about their differences comes before that about levels."""
        return len(self.lines) > 1 or self.of_levels

    @property
    def size(self) -> int:
        return 2 if self.compared else 1


class Shares(Record):
    """A forecast: a distribution for each line, and a doubt for each question. All are under the ids shown."""

    kind: Literal["shares"] = "shares"
    lines: dict[str, Line]
    doubts: dict[str, Doubted] = {}
    is_reasoned: bool = False  # some words come before its numbers
    checks: tuple[str, ...] = ()  # check questions, each with two versions' levels and both doubts

    @property
    def sizes(self) -> dict[str, int]:
        """How many numbers each entry of the reply has."""
        return {
            **{id_: line.size for id_, line in self.lines.items()},
            **{id_: doubted.size for id_, doubted in self.doubts.items()},
            **dict.fromkeys(self.checks, len(CHECK_NUMBERS)),
        }

    def value_of(self, given: Given) -> float | None:
        return None

    def support(self) -> dict[str, Given]:
        return {}


class Report(_Unscored):
    """Lists of entries, such as a review's findings. A field is a text, a list of texts, or one of some words."""

    kind: Literal["report"] = "report"
    lists: dict[str, dict[str, Literal["text", "texts"] | tuple[str, ...]]]  # a reply must have the first
    required: tuple[str, ...] = ()  # fields that may not be blank
    tokens: int  # the likely length of a reply


class Slot(Record):
    """One answer on a page."""

    question_id: str  # for the export; never shown
    form: Annotated[Choice | MultiChoice | Number | Text, Field(discriminator="kind")]
    names: dict[str, str] = {}  # for an option as shown, its label in results where that differs
    least: int = 0  # choices, or characters
    most: int | None = None
    alone: tuple[str, ...] = ()  # options that cannot be chosen with others
    content: str = ""
    optional: bool = False
    beside: tuple[str, str] | None = None  # the slot and the option without which it is blank


class Joint(Record):
    """What several answers must meet together.

    A text in `rule` that starts with NUL and a slot's id stands for that slot's answer. After a second NUL, an option
    asks whether it was chosen, and a third NUL how many were.
    """

    slots: tuple[str, ...]
    total: float | None = None
    ranks: bool = False
    rule: Condition = ALWAYS
    # A matrix's slots by row, and by column. The total or the ranks then hold in each line of one of these.
    lines: tuple[tuple[tuple[str, ...], ...], ...] = ()


class Page(_Unscored):
    kind: Literal["page"] = "page"
    slots: dict[str, Slot]  # by the id shown
    joints: tuple[Joint, ...] = ()
    singly: bool = False  # it has one slot, which is answered as a question on its own is


Answer = Annotated[Choice | MultiChoice | Number | Text | Fields | Shares | Report | Page, Field(discriminator="kind")]


def answer_key(answer: Answer, given: Given) -> str:
    """What a probability is kept under: the scored value, or the label where there is none."""
    value = answer.value_of(given)
    if value is not None:
        return number_text(value)
    return json.dumps(sorted(given), ensure_ascii=False) if isinstance(given, list) else str(given)
