"""What is known of one subject so far, as piped text and logic read it."""

import html
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from silab.designs.flows.html_text import mark, unmarked
from silab.designs.flows.model import Box, Flow, Item, Option
from silab.designs.flows.pipes import answer_named, field_named, fill
from silab.questions.forms import number_text
from silab.questions.logic import Condition, as_number

Entered = tuple[str, ...]  # the keys of the options chosen, or what was typed
# As for a person on a desktop computer who passes the checks for bots and duplicates.
BUILT_IN = {"Q_RecaptchaScore": "1", "Q_RelevantIDFraudScore": "0", "Q_RelevantIDDuplicateScore": "0"}
OF_THE_RESPONSE = ("ResponseID", "Q_TotalDuration", "SurveyID", "Q_URL", "IPAddress", "UserAgent")


@dataclass
class Filled:
    """An item as one subject met it."""

    item: Item
    boxes: dict[str, list[str]]  # those shown, in order, each with the keys of its options in order
    entered: dict[str, Entered] = field(default_factory=dict)
    texts: dict[tuple[str, str], str] = field(default_factory=dict)  # by row or option, with its pipes filled

    def chosen(self, box: Box) -> list[Option]:
        return [option for option in box.options if option.key in self.entered.get(box.id, ())]

    def points(self) -> Iterator[dict[str, float]]:
        """What each of its answers earns, by scoring category."""
        for box in self.item.boxes:
            yield from (option.points for option in self.chosen(box))
            earned = {_as_typed(answer): points for answer, points in box.points.items()}
            yield from (earned.get(_as_typed(text), {}) for text in self.entered.get(box.id, ()))


def _as_typed(text: str) -> float | str:
    number = as_number(text)
    return text.strip().casefold() if number is None else number


@dataclass(frozen=True)
class Looping:
    lap: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    number: int = 0
    total: int = 0


class Memory:
    def __init__(self, flow: Flow, draw: random.Random) -> None:
        self._flow, self._draw = flow, draw
        self.fields: dict[str, str] = {**BUILT_IN, **flow.fixed_fields}
        self.filled: dict[str, dict[str, Filled]] = {}  # by item and lap
        self.looping = Looping()
        self._piped: dict[str, None] = {}
        self.rewritten: dict[str, None] = {}  # fields that changed after they had been read

    def set(self, name: str, value: str) -> None:
        if name not in self._flow.fixed_fields:
            if name in self._piped and self.fields.get(name, "") != value:
                self.rewritten[name] = None
            self.fields[name] = value

    def fill(self, text: str) -> str:
        return fill(text, self._read)

    def value(self, text: str) -> str:
        """For a comparison, where what is missing is blank."""
        filled = unmarked(self.fill(text))
        return html.unescape(filled) if self._flow.html else filled

    def holds(self, condition: Condition) -> bool:
        return condition.holds(self.value) if condition.parts or condition.operator != "And" else True

    def score(self, category: str) -> float:
        every = (filled for laps in self.filled.values() for filled in laps.values())
        return sum(points.get(category, 0) for filled in every for points in filled.points())

    def _read(self, locator: str) -> str:
        if locator in self._flow.fixed_fields:
            return self._flow.fixed_fields[locator]
        if (name := field_named(locator)) is not None:
            self._piped[name] = None
            unknown = name in self._flow.from_link or name in OF_THE_RESPONSE
            return self.fields.get(name, mark("field", name) if unknown else "")
        found = self._answer(*answer) if (answer := answer_named(locator)) else self._other(locator)
        return mark("pipe", locator) if found is None else found

    def _other(self, locator: str) -> str | None:
        looping = self.looping
        if locator.startswith("lm://Field/"):
            text = looping.fields.get(locator.rpartition("/")[2], "")
            return fill(text, lambda inner: "" if inner.startswith("lm://Field/") else self._read(inner))
        if locator in ("lm://CurrentLoopNumber", "lm://TotalLoops"):
            return str((looping.total if locator.endswith("Loops") else looping.number) or "")
        if found := re.fullmatch(r"rand://int/(-?\d{1,18}):(-?\d{1,18})", locator):
            return str(self._draw.randint(*sorted(map(int, found.groups()))))
        if found := re.fullmatch(r"gr://(\w+)/Score", locator):
            return number_text(round(self.score(found[1]), 10))
        return None

    def _answer(self, lap: str, name: str, part: str, path: list[str]) -> str | None:
        """Outside its loop, a looped question gives the first lap that has something."""
        laps = self.filled.get(name, {})
        own = lap or (self.looping.lap if (self.looping.lap, name) in self._flow.showings else "")
        met = [laps[own]] if own in laps else [] if own else list(laps.values())
        if not met and name not in self._flow.items:
            return ""
        found = [self._of(filled, part, path) for filled in met or [Filled(self._flow.items[name], {})]]
        return _flag(met) if path == ["QuestionDisplayed"] else next(filter(None, found), found[0])

    def _of(self, filled: Filled, part: str, path: list[str]) -> str | None:
        what, *keys = path[1:] if path[0] == "ChoiceGroup" and len(path) > 1 else path
        boxes = [box for box in filled.item.boxes if not part or box.part.partition("_")[0] == part]
        if what in ("ChoiceTextEntryValue", "ChoiceNumericEntryValue", "SelectedChoicesTextEntry", "TotalSum"):
            typed = _typed(filled, boxes, what, [] if keys == ["TEXT"] else keys)
            return html.escape(typed) if self._flow.html else typed
        if what == "QuestionText":
            return filled.texts.get(("", ""), filled.item.text if "$" not in filled.item.text else "")
        boxes = [box for box in boxes if box.beside is None]
        return _of_answers(filled, boxes, what, keys) if "Answer" in what else _of_choices(filled, boxes, what, keys)


def _typed(filled: Filled, boxes: Sequence[Box], what: str, keys: list[str]) -> str:
    def place(box: Box) -> list[str]:
        return [box.beside] if box.beside is not None else [box.row, *box.part.split("_")[-1:]]

    if what == "SelectedChoicesTextEntry":
        typed = {box.beside: filled.entered.get(box.id) for box in boxes}
        chosen = (choice for choice in _choices(filled, [box for box in boxes if box.beside is None]) if choice.chosen)
        return ", ".join((typed.get(option.key) or [html.unescape(option.text)])[0] for option in chosen)
    asked = [box for box in boxes if not box.options and place(box)[: len(keys)] == keys]
    if what == "ChoiceTextEntryValue" and any(box.beside is not None for box in asked) and keys:
        asked = [box for box in asked if box.beside is not None]
    texts = [text for box in asked for text in filled.entered.get(box.id, ())]
    if what == "TotalSum":
        return number_text(sum(as_number(text) or 0 for text in texts))
    return ", ".join(filter(None, texts))


@dataclass(frozen=True)
class _Choice:
    """What Qualtrics calls a choice: a simple question's option, or a row."""

    key: str
    text: str
    code: str
    shown: bool
    chosen: bool
    entered: Entered = ()


def _choices(filled: Filled, boxes: Sequence[Box]) -> Iterator[_Choice]:
    for box in boxes:
        entered, shown = filled.entered.get(box.id, ()), filled.boxes.get(box.id)
        if box.row:
            text = filled.texts.get((box.id, ""), box.text)
            yield _Choice(box.row, text, box.row, shown is not None, any(entered), entered)
            continue
        for option in box.options:
            text = filled.texts.get((box.id, option.key), option.text)
            yield _Choice(option.key, text, option.code, option.key in (shown or ()), option.key in entered)


def _flag(holds: object) -> str:
    """As Qualtrics's logic reads a truth: something, or nothing."""
    return "1" if holds else ""


def _of_choices(filled: Filled, boxes: Sequence[Box], what: str, keys: list[str]) -> str | None:
    choices = [choice for choice in _choices(filled, boxes) if not keys or choice.key == keys[0]]
    selected = [choice for choice in choices if choice.chosen]
    match what:
        case "SelectableChoice":
            return _flag(any(set(keys[1:]) <= set(choice.entered) for choice in selected))
        case "ChoiceDisplayed":
            return _flag(any(choice.shown for choice in choices))
        case "SelectedChoicesCount":
            return str(len(selected))
        case "SelectedChoicesRecode":
            return ", ".join(choice.code for choice in selected)
    listed = _listed(choices, what)
    return None if listed is None else ", ".join(choice.text for choice in listed)


def _listed(choices: list[_Choice], what: str) -> list[_Choice] | None:
    """The choices whose texts a pipe of that name gives."""
    match what:
        case "SelectedChoices":
            return [choice for choice in choices if choice.chosen]
        case "UnselectedChoices":
            return [choice for choice in choices if choice.shown and not choice.chosen]
        case "DisplayedChoices":
            return [choice for choice in choices if choice.shown]
        case "NotDisplayedChoices":
            return [choice for choice in choices if not choice.shown]
        case "AllChoices":
            return choices
        case "ChoiceDescription":
            return choices[:1]
        case "ChoiceWithLowestValue" | "ChoiceWithHighestValue":
            numbered = [choice for choice in choices if choice.entered and as_number(choice.entered[0]) is not None]
            numbered.sort(key=lambda choice: float(choice.entered[0]))
            return numbered[:1] if what == "ChoiceWithLowestValue" else numbered[-1:]
    return None


def _of_answers(filled: Filled, boxes: Sequence[Box], what: str, keys: list[str]) -> str | None:
    """What Qualtrics calls an answer is a matrix's point. The key names a row or a point, as the pipe needs."""
    key = keys[0] if keys else None
    chosen_in_row = [(box, option) for box in boxes if key in (None, box.row) for option in filled.chosen(box)]
    rows_with_point = [box for box in boxes if key in filled.entered.get(box.id, ())]
    match what:
        case "SelectedAnswers":
            return ", ".join(filled.texts.get((box.id, option.key), option.text) for box, option in chosen_in_row)
        case "SelectedAnswerRecode":
            return ", ".join(option.code for _, option in chosen_in_row)
        case "SelectableAnswer":
            return _flag(rows_with_point)
        case "SelectedAnswerCount":
            return str(len(rows_with_point if key else chosen_in_row))
        case "SelectedChoicesForAnswer":
            return ", ".join(filled.texts.get((box.id, ""), box.text) for box in rows_with_point)
        case "AnswerDisplayed":
            return _flag(any(key in filled.boxes.get(box.id, ()) for box in boxes))
        case "AnswerDescription":
            return next((option.text for box in boxes for option in box.options if option.key == key), "")
    return None
