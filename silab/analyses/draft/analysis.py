"""A transcription as a design that has only its source's words, with what it lacks."""

import json
from collections.abc import Iterator
from typing import TypedDict

from silab.analyses.base import Analysis, Case
from silab.base.errors import InputError
from silab.base.files import parse_yaml
from silab.designs.documents.checking import held_to
from silab.designs.documents.writing import DraftWriter
from silab.designs.flows.words import cut
from silab.designs.questionnaires import read_design
from silab.display.blocks import Block, Notes
from silab.display.views import Opening, View
from silab.languages.language import LANGUAGE

MOST_LISTED = 100
MOST_QUOTED = 200  # characters


class Dropped(TypedDict):
    id: str
    text: str  # the words that the source lacks


class Drafted(TypedDict):
    design: str | None  # as YAML
    questions: int
    fault: str | None  # why it does not run yet
    dropped: list[Dropped]
    left_out: list[str]
    notes: list[str]


class DraftAnalysis(Analysis[Drafted]):
    def applies(self, case: Case) -> bool:
        return True

    def run(self, case: Case) -> Drafted:
        answer = next((response.answer for response in case.answers if response.status == "ok"), None)
        if answer is None:
            return {"design": None, "questions": 0, "fault": None, "dropped": [], "left_out": [], "notes": []}
        reply = json.loads(str(answer))
        held = held_to(case.document, reply)
        named = next((about["language"] for about in reply["about"]), "")
        writer = DraftWriter(held, case.spec.params.get(LANGUAGE) or named)
        said = [f"{entry['note']} (model-labelled)" for entry in reply["notes"] if entry["note"]]
        return {
            "design": writer.text,
            "questions": writer.questions,
            "fault": _fault(writer.text) if writer.questions else "it has no question.",
            "dropped": [{"id": id_, "text": text} for id_, text in held.reworded],
            "left_out": held.left_out,
            "notes": [*dict.fromkeys(writer.notes), *said],
        }

    def blocks(self, found: Drafted) -> list[Block]:
        return list(_blocks(found))

    def view(self, case: Case, found: Drafted) -> View:
        return View(Opening(_verdict(found)), work="The questionnaire was transcribed")


def _fault(text: str) -> str | None:
    try:
        read_design(parse_yaml(text, "the design")).whole().settled()
    except InputError as error:
        return str(error).removeprefix("questions").lstrip(":, ")
    return None


def _verdict(found: Drafted) -> str:
    if found["design"] is None:
        return "There is no design, since the model has given no usable reply."
    questions = "1 question" if found["questions"] == 1 else f"{found['questions']:,} questions"
    verdict = f"The design has {questions}, and only words that stand in the document."
    if found["dropped"]:
        verdict += " It is not whole."
    return f"{verdict} It does not run yet: {found['fault']}" if found["fault"] else verdict


def _blocks(found: Drafted) -> Iterator[Block]:
    yield Notes("", [_verdict(found)])
    if found["dropped"]:
        lines = [f'- {step["id"]}: "{cut(step["text"], MOST_QUOTED)}"' for step in found["dropped"]]
        yield Notes("Dropped, since the document lacks these words there. Add each by hand", lines)
    if found["notes"]:
        yield Notes("To check", [f"- {note}" for note in found["notes"]])
    if left_out := found["left_out"]:
        lines = [f"- {cut(text, MOST_QUOTED)}" for text in left_out[:MOST_LISTED]]
        if len(left_out) > MOST_LISTED:
            lines.append(f"{len(left_out) - MOST_LISTED:,} more are in --json.")
        yield Notes("In the document, and not in the design", lines)
