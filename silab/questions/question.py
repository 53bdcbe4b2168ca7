"""A question as a researcher writes it: in a protocol, a pack's held-out items, a questionnaire or a probe."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from silab.base.files import Record
from silab.base.seeds import seeded
from silab.questions.forms import Answer, Choice, MultiChoice, Number, Text

MOST_OPTIONS = 300
GRID_POINTS = 11
MOST_WHOLE_GRID_POINTS = 21

_NUMERAL = re.compile(r"[+-]?[0-9]{1,9}(?:\.[0-9]+)?")


def _label(option: object) -> object:
    """YAML reads an unquoted True as a boolean, but as an option it is a word."""
    return str(option) if isinstance(option, bool | int | float) else option


def _numbered(options: Any) -> Any:
    """A list of labels takes the values 1, 2, 3 and so on. Labels that are all numbers score as themselves."""
    if isinstance(options, dict):
        return {_label(label): value for label, value in options.items()}
    if not isinstance(options, list | tuple):
        return options
    labels = [_label(option) for option in options]
    if not all(isinstance(label, str) for label in labels):
        raise ValueError("every option must be text: put quotes around one that is empty or holds a colon")
    _require_distinct([str(label) for label in labels])
    if all(_NUMERAL.fullmatch(str(label)) for label in labels):
        values = {label: float(str(label)) for label in labels}
        if len(set(values.values())) == len(labels):
            return values
    return {label: position for position, label in enumerate(labels, start=1)}


def _require_distinct(labels: Sequence[str]) -> None:
    seen: set[str] = set()
    for label in labels:
        folded = label.strip().casefold()
        if not folded or folded in seen:
            raise ValueError(f"the option {label!r} is empty or listed twice")
        seen.add(folded)


Label = Annotated[str, BeforeValidator(_label)]
Options = Annotated[dict[str, float], BeforeValidator(_numbered), Field(min_length=2, max_length=MOST_OPTIONS)]
Boxes = Annotated[dict[str, float], BeforeValidator(_numbered), Field(min_length=1, max_length=MOST_OPTIONS)]


class NumberRange(Record):
    min: float | None = None
    max: float | None = None
    whole: bool = False
    grid: tuple[float, ...] = ()
    times: float = 1
    plus: float = 0

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("min must be below max")
        if not all(map(Number(min=self.min, max=self.max, whole=self.whole).allows, self.grid)):
            raise ValueError("every grid value must be a possible answer")
        return self

    def points(self) -> tuple[float, ...]:
        if self.grid or self.min is None or self.max is None:
            return self.grid
        span = self.max - self.min
        steps = int(span) if self.whole and 1 <= span < MOST_WHOLE_GRID_POINTS else GRID_POINTS - 1
        return tuple(round(self.min + span * step / steps, 0 if self.whole else 6) for step in range(steps + 1))


class Question(Record):
    """Exactly one of `options`, `scale`, `several`, `number` and `free_text` says how it is answered."""

    id: str = Field(min_length=1)
    text: str = Field(min_length=1)
    options: Options | None = None  # unordered; label to value
    scale: Options | None = None  # ordered
    several: Boxes | None = None  # any number of them, or one box to tick, as for consent
    number: NumberRange | None = None
    free_text: bool = False
    off_scale: tuple[Label, ...] = ()
    correct: tuple[Label, ...] | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(map(bool, (self.options, self.scale, self.several, self.number, self.free_text))) != 1:
            raise ValueError(f"question {self.id!r} needs exactly one of options, scale, several, number, free_text")
        if self.off_scale and not self.choices:
            raise ValueError(f"question {self.id!r}: off_scale goes with options, scale or several")
        if self.correct is not None and not (self.several and set(self.correct) <= set(self.several)):
            raise ValueError(f"question {self.id!r}: correct must list options of several")
        _require_distinct([*self.choices, *self.off_scale])
        return self

    @property
    def choices(self) -> dict[str, float]:
        """The on-scale labels and their values, in the written order."""
        return self.options or self.scale or self.several or {}

    @property
    def has_mean(self) -> bool:
        """Whether its values are amounts, and not mere codes for unordered options."""
        return bool(self.scale or self.number or self.correct is not None)

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and highest value of a question that has a mean."""
        if self.correct is not None:
            return 0, 1
        if self.scale:
            return min(self.scale.values()), max(self.scale.values())
        number = self.number
        if number is None or number.min is None or number.max is None:
            return None
        low, high = sorted(bound * number.times + number.plus for bound in (number.min, number.max))
        return low, high

    def answer(self, order: Sequence[str] | None = None) -> Answer:
        """The form that a subject meets, with the options in `order` (by default as written)."""
        shown = tuple(self.choices if order is None else order)
        if self.several:
            return MultiChoice(options=shown, off_scale=self.off_scale, correct=self.correct)
        if shown:
            labels = shown + self.off_scale
            return Choice(options=labels, values=tuple(map(self.choices.get, labels)))
        if self.number:
            return Number(**{**self.number.model_dump(), "grid": self.number.points()})
        return Text()

    def balanced_order(self, position: int, seed: int, *labels: object) -> list[str]:
        return balanced(list(self.choices), bool(self.scale), self.id, position, seed, *labels)


def balanced(
    options: Sequence[str], ordered: bool, name: str | None, position: int, seed: int, *labels: object
) -> list[str]:
    """The order for the subject at `position` of the group that `labels` name. Scales of one `name` turn together.

    Positions fall in blocks. A scale is reversed for one of each two; unordered options form a Latin square, so that
    each stands in each place once a block.
    """
    order = list(options)
    if not order:
        return order
    block, place = divmod(position, 2 if ordered else len(order))
    draw = seeded(seed, "option order", name, block, *labels)
    if ordered:
        return order[::-1] if place == draw.randrange(2) else order
    draw.shuffle(order)
    return order[place:] + order[:place]
