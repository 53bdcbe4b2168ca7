"""An item of a flow as a Qualtrics question."""

from typing import Any

from silab.designs.flows.model import SHUFFLED, Box, Flow, Item
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.flows.rehearsing.ways import items_tested
from silab.display.qsf.logic import LogicWriter
from silab.display.qsf.texts import Texts, description, refusal, require_fit
from silab.questions.logic import ALWAYS

Payload = dict[str, Any]

_ALL_SHUFFLED = {"Type": "All", "Advanced": None, "TotalRandSubset": ""}


def text_question(question_id: str, tag: str, html: str, name: str) -> Payload:
    return {
        "QuestionText": html,
        "DataExportTag": tag,
        "QuestionID": question_id,
        "QuestionType": "DB",
        "Selector": "TB",
        "Configuration": {"QuestionDescriptionOption": "UseText"},
        "QuestionDescription": description(name),
        "DefaultChoices": False,
        "Validation": {"Settings": {"Type": "None"}},
        "GradingData": [],
        "Language": [],
        "NextChoiceId": 1,
        "NextAnswerId": 1,
    }


class QuestionWriter:
    def __init__(self, flow: Flow, texts: Texts, logic: LogicWriter) -> None:
        self._texts, self._logic = texts, logic
        self._screening = {name for condition in screens(flow) for name in items_tested(condition)}

    def question(self, item: Item) -> Payload:
        question_id = self._texts.question_ids[item.id]
        tag = require_fit(item.name, "question") if item.boxes else f"text_{question_id}"
        question = text_question(question_id, tag, self._texts.html(item.text.strip()), item.text)
        if item.show_if != ALWAYS:
            question["DisplayLogic"] = {**self._logic.logic(item.show_if), "inPage": False}
        if not item.boxes:
            return question
        if item.ranks or item.total:
            return question | self._rows(item)
        if len(item.boxes) > 1:
            raise refusal(f"The question {item.name}, which takes several answers,", "Split it.")
        box = item.boxes[0]
        return question | (self._multiple_choice(item, box) if box.options else self._text_entry(item, box))

    def _validation(self, item: Item, *, wanted: bool = True, **rules: object) -> Payload:
        """People are reminded of a blank. Only an answer that can screen them out is required."""
        force = "OFF" if not wanted else "ON" if item.id in self._screening else "RequestResponse"
        kind = "ON" if force == "OFF" else force
        return {"Settings": {"ForceResponse": force, "ForceResponseType": kind, "Type": "None", **rules}}

    def _choices(self, texts: dict[str, str]) -> Payload:
        return {
            "SubSelector": "TX",
            "Choices": {key: {"Display": self._texts.html(text)} for key, text in texts.items()},
            "ChoiceOrder": list(texts),
            "NextChoiceId": max(map(int, texts)) + 1,
        }

    def _multiple_choice(self, item: Item, box: Box) -> Payload:
        several = box.kind == "several"
        question = self._choices({option.key: option.text for option in box.options})
        question |= {"QuestionType": "MC", "Selector": "MAVR" if several else "SAVR"}
        question["RecodeValues"] = {option.key: option.code for option in box.options}
        # An export names a piped option by its label, and not by what each person read.
        if piped := {
            option.key: option.label for option in box.options if "${" in question["Choices"][option.key]["Display"]
        }:
            question["VariableNaming"] = piped
        if off_scale := [option.key for option in box.options if option.off_scale]:
            question["AnalyzeChoices"] = dict.fromkeys(off_scale, "No")
        for option in box.options:
            if several and option.alone:
                question["Choices"][option.key]["ExclusiveAnswer"] = True
        limits = {}
        if box.most:
            limits = {"Type": "ChoiceRange", "MinChoices": str(box.least), "MaxChoices": str(box.most)}
        elif box.least:
            limits = {"Type": "MinChoices", "MinChoices": str(box.least)}
        question["Validation"] = self._validation(item, wanted=not several or box.least > 0, **limits)
        if item.balanced:
            question["Randomization"] = _balanced(box)
        return question

    def _text_entry(self, item: Item, box: Box) -> Payload:
        if box.kind == "text":
            return {"QuestionType": "TE", "Selector": "ML", "Validation": self._validation(item)}
        limits = {"Min": box.min, "Max": box.max, "NumDecimals": "0" if box.whole else ""}
        rules = self._validation(item, Type="ContentType", ContentType="ValidNumber", ValidNumber=limits)
        return {"QuestionType": "TE", "Selector": "SL", "Validation": rules}

    def _rows(self, item: Item) -> Payload:
        question = self._choices({box.row: box.text for box in item.boxes})
        if item.rows:
            question["Randomization"] = _ALL_SHUFFLED
        if item.ranks:
            return question | {"QuestionType": "RO", "Selector": "DND", "Validation": self._validation(item)}
        rules = self._validation(item, wanted=False, Type="ChoicesTotal", ChoiceTotal=item.total, EnforceRange="OFF")
        return question | {"QuestionType": "CS", "Selector": "VRTL", "Validation": rules}


def _balanced(box: Box) -> Payload:
    """A person's scales all run one way, by lot. Other options are shuffled. What is pinned stays last."""
    last = [option.key for option in box.options if option.pinned or option.off_scale]
    moved = [option.key for option in box.options if option.key not in last]
    is_scale = box.kind == "scale"
    order: Payload = {**_ALL_SHUFFLED, "ConsistentScaleReversal": is_scale, "EvenPresentation": False}
    if not last:
        return order | {"Type": "ScaleReversal" if is_scale else "All"}
    places = moved if is_scale else [SHUFFLED] * len(moved)
    advanced = {
        "FixedOrder": [*places, *last],
        "RandomizeAll": [] if is_scale else moved,
        "ScaleReversal": moved if is_scale else [],
        "RandomSubSet": [],
        "Undisplayed": [],
        "TotalRandSubset": 0,
    }
    return order | {"Type": "Advanced", "Advanced": advanced}
