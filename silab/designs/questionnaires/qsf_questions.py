"""One Qualtrics question as an item, with a box for each answer that it takes, named as Qualtrics's export names it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from silab.base.files import validate
from silab.designs.flows.html_text import mark, one_line
from silab.designs.flows.model import Box, Item, Order
from silab.designs.flows.scripts import is_empty
from silab.designs.flows.words import plain_text
from silab.designs.questionnaires.qsf_choices import ChoiceRules, Listed, carried, coded, listed, order_of, picture
from silab.designs.questionnaires.qsf_logic import LogicReader
from silab.designs.questionnaires.qsf_shapes import Entries, QsfChoice, QsfQuestion
from silab.questions.forms import number_text
from silab.questions.logic import ALWAYS, Condition, all_of, as_number

UNSEEN = {"Timing", "Meta", "Captcha"}
_SEVERAL = {"MAVR", "MAHR", "MACOL", "MSB", "MultipleAnswer"}
_IN_A_MATRIX: dict[str, dict[str, object]] = {  # what is typed in each cell
    "TE": {},
    "CS": {"kind": "number", "optional": False},
    "RO": {"kind": "number", "optional": False, "min": "1", "whole": True},
}
_COLON = re.compile(r"<[^>]*>|\$\{[^}]*\}|(:)")


class LacksError(Exception):
    """Its text names what silab has no way to ask."""


def _count(text: str) -> int | None:
    return int(number) if (number := as_number(text)) and number > 0 else None


class QuestionReader:
    """`remark(kind, detail)` is told what was decided about the question."""

    def __init__(
        self,
        qid: str,
        question: QsfQuestion,
        logic: LogicReader,
        choices_of: Callable[[str], Sequence[Listed]],
        remark: Callable[[str, str], None],
        reading: ChoiceRules,
    ) -> None:
        self._reading = reading
        self.qid, self.question, self._choices_of, self._remark = qid, question, choices_of, remark
        self.name = question.DataExportTag.strip() or qid
        self._tag = question.DataExportTag if question.DataExportTag.strip() else qid
        self._logic: Callable[[object], Condition] = partial(logic.condition, place=self.name)
        self._rules = question.Validation.Settings
        self._forced = str(self._rules.ForceResponse) in ("ON", "True", "RequestResponse")

    def read(self) -> Item:
        question = self.question
        item = Item(
            id=self.qid,
            name=self.name,
            text="" if question.QuestionType in UNSEEN else question.QuestionText,
            show_if=all_of(self._logic(question.DisplayLogic), self._logic(question.InPageDisplayLogic)),
            script="" if is_empty(question.QuestionJS) else question.QuestionJS,
        )
        if question.QuestionType in UNSEEN:
            return item
        try:
            return item.model_copy(update=self._asked(item.text))
        except LacksError as error:
            return item.model_copy(update={"text": f"{item.text}<br>{mark('question', self.name, str(error))}"})

    def has_lost_points(self, item: Item) -> bool:
        """Whether the file scores it in a way that silab lacks, as it may a slider."""
        grades = self.question.GradingData.values()
        is_scored = any(box.points or any(option.points for option in box.options) for box in item.boxes)
        is_a_slider = self.question.QuestionType == "Slider"
        gives_points = any(grade.Grades if is_a_slider else any(grade.points.values()) for grade in grades)
        return bool(item.boxes) and gives_points and not is_scored

    def _asked(self, text: str) -> Mapping[str, object]:
        question, kind, selector = self.question, self.question.QuestionType, self.question.Selector
        if kind == "DB":
            shown = {"GRB": picture(question.Graphics or self.name), "FLB": mark("media", self.name)}.get(selector, "")
            return {"text": f"{text * (question.SubSelector != 'WOTXB')}<br>{shown}" if shown else text}
        choices = self.choices()
        order = order_of(question.Randomization, [choice.key for choice in choices])
        custom = self._rules.Type == "CustomValidation"
        shared = {"valid_if": self._logic(self._rules.CustomValidation.Logic) if custom else ALWAYS}
        if kind == "MC":
            boxes = list(self._multiple_choice(choices, order))
            return {**shared, "boxes": tuple(boxes), "options": order, "text": text + self._ends(boxes)}
        if kind == "TE" and selector != "FORM":
            points = {grade.TextEntry: grade.points for grade in question.GradingData.values() if grade.TextEntry}
            box = self._box("", "_TEXT", points=points)
            return {**shared, "boxes": (self._typed(box, self._default("TEXT")),)}
        if kind not in ("Matrix", "SBS", "TE", "Slider", "CS", "RO"):
            raise LacksError(f"{kind} {selector}")
        boxes = list(self._in_rows(choices))
        if not boxes:
            raise LacksError("a question with no rows")
        keys = list(dict.fromkeys(option.key for box in boxes for option in box.options))
        total = self._rules.ChoiceTotal if self._rules.Type == "ChoicesTotal" else ""
        return {
            **shared,
            "text": text + self._ends(boxes),
            "boxes": tuple(boxes),
            "rows": order,
            "options": order_of(question.AnswerRandomization, keys),
            "ranks": kind == "RO",
            "total": total if kind == "CS" else "",
            "line_ranks": (kind, selector) == ("Matrix", "RO"),
            "line_total": total if (kind, selector) == ("Matrix", "CS") else "",
        }

    def choices(self) -> list[Listed]:
        question = self.question
        own = listed(question.Choices, question.ChoiceOrder.values(), self._logic)
        groups = {
            key: group.GroupLabel for group in question.ChoiceGroups.values() for key in group.ChoiceGroupOrder.values()
        }
        own = [
            replace(choice, text=f"{groups[choice.key]}: {choice.text}") if groups.get(choice.key) else choice
            for choice in own
        ]
        return self._carried(question.DynamicChoices.Locator) + own

    def _carried(self, locator: str) -> list[Listed]:
        found = carried(locator, self._choices_of) if locator else []
        if found is None:
            raise LacksError(f"choices carried forward by {locator}")
        return [replace(choice, key=f"x{choice.key}") for choice in found]

    def _points(self, question: QsfQuestion, row: str) -> list[Listed]:
        answers = question.Answers
        order: object = question.AnswerOrder
        if question.Selector == "Profile":
            answers, order = answers.get(row, {}), question.AnswerOrder.get(row)
        keys = order.values() if isinstance(order, dict) else order if isinstance(order, list) else ()
        entries = validate(Entries, {"Payload": answers}, f"The answers of {self.name}").Payload
        return self._carried(question.DynamicAnswers.Locator) + listed(entries, keys, self._logic)

    def _box(self, name: str, import_id: str, **fields: object) -> Box:
        column = f"{self._tag}{name}"
        named = {"id": f"{self.name}{name}", "column": column, "import_id": f"{self.qid}{import_id}", "kind": "text"}
        return Box.model_validate(named | fields)

    def _default(self, *keys: str) -> tuple[str, ...]:
        found: object = self.question.DefaultChoices
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        if not isinstance(found, dict):
            return ()
        typed = [str(found[name]) for name in ("Text", "Value") if found.get(name) not in (None, "", False)]
        return tuple(
            typed[:1]
            or (key for key, default in found.items() if isinstance(default, dict) and default.get("Selected"))
        )

    def _chosen(self, box: Box, question: QsfQuestion, choices: Sequence[Listed], *, shuffled: bool) -> Box:
        several = bool(_SEVERAL & {question.Selector, question.SubSelector})
        if not choices:
            raise LacksError("a question with no choices")
        found, rules = (
            coded(question, choices, self._reading, several=several, shuffled=shuffled, row=box.row),
            self._rules,
        )
        for kind, detail in found.remarks.items():
            self._remark(kind, f"{self.name}{detail}")
        update: dict[str, object] = {
            "kind": "scale" if found.ordered else "options",
            "options": found.options,
            "default": self._default(box.row) if box.row else self._default(),
            "least": 0,
            "most": None,
        }
        if several:
            least = _count(rules.MinChoices) if rules.Type in ("MinChoices", "ChoiceRange") else None
            most = _count(rules.MaxChoices) if rules.Type in ("MaxChoices", "ChoiceRange") else None
            update |= {"kind": "several", "least": max(least or 0, self._forced), "most": most}
        return box.model_copy(update=update)

    def _multiple_choice(self, choices: Sequence[Listed], order: Order | None) -> Iterator[Box]:
        shuffled = bool(order and (order.shuffled or order.pool))
        yield self._chosen(self._box("", ""), self.question, choices, shuffled=shuffled)
        for choice in choices:
            yield from self._beside(choice, self.question.RecodeValues.get(choice.key) or choice.key, "")

    def _beside(self, choice: Listed, code: str, row: str) -> Iterator[Box]:
        if choice.entry.has_text_box:
            box = self._box(f"_{code}_TEXT", f"_{choice.key}_TEXT", beside=choice.key, row=row, text=choice.text)
            optional = bool(row) or not choice.entry.TextEntryForceResponse
            yield self._validated(box, choice.entry).model_copy(
                update={"optional": optional, "show_if": choice.show_if}
            )

    def _validated(self, box: Box, entry: QsfChoice) -> Box:
        content = entry.TextEntryValidation
        return box.model_copy(update={"kind": "number"} if content == "ValidNumber" else {"content": content})

    def _typed(self, box: Box, default: tuple[str, ...]) -> Box:
        rules = self._rules
        update: dict[str, object] = {"default": default, "optional": not self._forced}
        if rules.Type == "ContentType" and rules.ContentType == "ValidNumber":
            limits = rules.ValidNumber
            update |= {"kind": "number", "min": limits.Min, "max": limits.Max, "whole": limits.NumDecimals == "0"}
            update["optional"] = False
        elif rules.Type == "ContentType":
            update["content"] = rules.ContentType
        elif rules.Type in ("MinChar", "CharRange", "TotalChar"):
            most = {"CharRange": rules.MaxChars or rules.TotalChars, "TotalChar": rules.TotalChars}.get(rules.Type, "")
            update |= {"least": (rules.Type != "TotalChar" and _count(rules.MinChars)) or 0, "most": _count(most)}
        return box.model_copy(update=update)

    def _in_rows(self, rows: Sequence[Listed]) -> Iterator[Box]:
        question, kind = self.question, self.question.QuestionType
        for place, row in enumerate(rows, start=1):
            number = str(place) if kind in ("Matrix", "SBS") and row.key.isdecimal() else row.key
            box = self._box(f"_{number}", f"_{row.key}", row=row.key, text=row.text, show_if=row.show_if)
            own = (question.ChoiceDataExportTags.get(row.key) or "").strip()
            if own:
                box = box.model_copy(update={"id": own, "column": own})
            if kind == "SBS":
                yield from self._side_by_side(row, number)
            elif kind == "Matrix":
                yield from self._matrix(box, question, row)
            elif kind == "TE":
                yield self._validated(self._typed(box, self._default(row.key)), row.entry)
            else:
                yield self._amount(box, row)
            if kind != "TE":
                yield from self._beside(row, number, row.key)

    def _side_by_side(self, row: Listed, number: str) -> Iterator[Box]:
        for key, column in self.question.AdditionalQuestions.items():
            text = f"{row.text} | {column.QuestionText}" if plain_text(column.QuestionText) else row.text
            fields = {"row": row.key, "part": key, "text": text, "show_if": row.show_if}
            yield from self._matrix(self._box(f"#{key}_{number}", f"#{key}_{row.key}", **fields), column, row)

    def _matrix(self, box: Box, question: QsfQuestion, row: Listed) -> Iterator[Box]:
        points, selector = self._points(question, row.key), question.Selector
        if selector in ("Likert", "Profile", "Bipolar"):
            shuffled = question.AnswerRandomization.Type == "All"
            if selector == "Bipolar":
                question, points = self._by_place(question, points)
            box = self._chosen(box, question, points, shuffled=shuffled)
            yield _between_poles(box) if selector == "Bipolar" else box
        elif selector in _IN_A_MATRIX:
            for point in points:
                names = {name: f"{getattr(box, name)}_{point.key}" for name in ("id", "column", "import_id")}
                text = f"{box.text} | {point.text}" if plain_text(point.text) else box.text
                part = "_".join(filter(None, (box.part, point.key)))
                cell = box.model_copy(update={**names, "text": text, "part": part})
                cell = self._validated(self._typed(cell, self._default(row.key, point.key)), point.entry)
                yield cell.model_copy(update=_IN_A_MATRIX[selector])
        else:
            raise LacksError(f"Matrix {selector}")

    def _by_place(self, question: QsfQuestion, points: list[Listed]) -> tuple[QsfQuestion, list[Listed]]:
        """Qualtrics labels a bipolar scale's points with their ids, which have gaps once a point has been deleted."""
        ids, places = [point.key for point in points], [str(place) for place in range(1, len(points) + 1)]
        if ids == places or ids != [point.text.strip() for point in points]:
            return question, points
        exported = question.model_copy(update={"VariableNaming": {key: key for key in ids} | question.VariableNaming})
        return exported, [replace(point, text=place) for point, place in zip(points, places, strict=True)]

    def _amount(self, box: Box, row: Listed) -> Box:
        question, layout = self.question, self.question.Configuration
        low, high, whole = number_text(layout.CSSliderMin), number_text(layout.CSSliderMax), not layout.NumDecimals
        match question.QuestionType, question.Selector:
            case "RO", _:
                low, high, whole = "1", "", True
            case "CS", "VRTL":
                total = self._rules.ChoiceTotal if self._rules.Type == "ChoicesTotal" else ""
                low, high, whole = (low, high, whole) if self._rules.EnforceRange == "ON" else ("0", total, False)
            case "Slider", "STAR":
                low, high, whole = "0", str(layout.StarCount), layout.StarType == "discrete"
        step = (layout.CSSliderMax - layout.CSSliderMin) / (layout.GridLines or 1)
        if question.QuestionType == "Slider" and layout.SnapToGrid and not (whole and step <= 1):
            self._remark("snapping", self.name)
        if question.QuestionType == "CS" and question.ClarifyingSymbol:
            box = box.model_copy(update={"text": f"{box.text} ({question.ClarifyingSymbol})"})
        update = {"kind": "number", "min": low, "max": high, "whole": whole, "default": self._default(row.key)}
        return box.model_copy(update={**update, "optional": layout.NotApplicable and question.QuestionType == "Slider"})

    def _ends(self, boxes: Sequence[Box]) -> str:
        """The labels that stand along a slider, or above a row of points."""
        question, first = self.question, boxes[0]
        entries = question.ColumnLabels or question.Labels
        labels = [entry.Display for key, entry in entries.items() if key.isdecimal()]
        if not any(map(plain_text, labels)) or (question.QuestionType, question.Selector) == ("CS", "VRTL"):
            return ""
        points = [option.label for option in first.options]
        low, high = as_number(first.min), as_number(first.max)
        steps = len(labels) - 1
        places = [""] * len(labels)
        if steps and points:
            places = [
                points[at * (len(points) - 1) // steps] * (at * (len(points) - 1) % steps == 0)
                for at in range(steps + 1)
            ]
        elif steps and low is not None and high is not None:
            places = [f"{low + (high - low) * at / steps:.4g}" for at in range(steps + 1)]
        named = (
            f"{place} = {_inline(label)}" if place else _inline(label)
            for place, label in zip(places, labels, strict=True)
            if plain_text(label)
        )
        return f"<br>({'; '.join(named)})"


def _inline(html: str) -> str:
    return re.sub(r"</?(?:br|p|div)\b[^>]*>", " ", html, flags=re.IGNORECASE).strip()


def _between_poles(box: Box) -> Box:
    """A bipolar row is written `left:right`."""
    colon = next((found.start() for found in _COLON.finditer(box.text) if found[1]), None)
    if colon is None:
        return box
    first, last = (one_line(box.options[at].label) for at in (0, -1))
    return box.model_copy(update={"text": f"{first} = {box.text[:colon]} ... {last} = {box.text[colon + 1 :]}"})
