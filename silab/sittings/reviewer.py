"""A reviewer: it sees a whole design, after any interviews. Each of those is blind, as a subject is."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from silab.base.errors import InputError
from silab.designs.flaws import DESIGN, KINDS, MINOR, REVIEWER, SERIOUS, STAGES
from silab.designs.flows.factors import dealt
from silab.designs.flows.stand_in import rehearsed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design, joined
from silab.designs.outline import Outline
from silab.journal.answers import Response
from silab.journal.records import Labels
from silab.prompts.rules import fill
from silab.questions.forms import Report
from silab.questions.reported import OTHER
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing

MOST_QUESTIONS = 60  # that one reply covers, since a longer list is read with less care
MOST_CHARACTERS = 400_000
DESIGN_TOKENS, FINDING_TOKENS, PROBE_TOKENS = 500, 50, 80  # the last two for each question

_FINDING = {
    "id": "text",
    "kind": (*KINDS, OTHER),
    "severity": (SERIOUS, MINOR),
    "quotes": "texts",
    "harm": "text",
    "rewrite": "text",
}
_REVIEW = {"findings": _FINDING, "differences": {"id": "text", "difference": "text"}}
_INTERVIEW = {
    "questions": dict.fromkeys(("number", "meaning", "thinking", "trouble"), "text"),
    "debrief": {"purpose": "text"},
}


def _form(lists: object, required: str, tokens: int) -> Report:
    return Report.model_validate({"lists": lists, "required": [required], "tokens": tokens})


@dataclass(frozen=True)
class Interview:
    asking: Asking
    ids: Mapping[str, str]  # by the number that the persona is shown, since an id may say what a question is for

    def record(self, response: Response) -> str:
        """What was said, for the reviewer."""
        said = json.loads(str(response.answer))
        lines = [{"id": self.ids.get(entry.pop("number").strip("[]"), ""), **entry} for entry in said["questions"]]
        body = "\n".join(json.dumps(line, ensure_ascii=False) for line in (*lines, *said["debrief"]))
        version = json.dumps(self.asking.labels["condition_id"] or "", ensure_ascii=False)
        return f"<interview version={version}>\n{body}\n</interview>"


def interview(
    design: Design, phrases: Mapping[str, str], position: int, seed: int, persona: tuple[str | None, Briefing]
) -> Interview:
    cell, seen = _path(design, position, seed)
    ids: dict[str, str] = {}
    pages = []
    for id_, text in seen:
        if id_:
            ids[number := str(len(ids) + 1)] = id_
        pages.append(f"[{number}] {text}" if id_ else text)
    persona_id, briefing = persona
    labels: Labels = {
        "subject_id": f"s{position + 1:04}",
        "persona_id": persona_id,
        "condition_id": "/".join(cell.values()) or None,
        "strategy": "demographics" if persona_id else "none",
        "part": 0,
    }
    form = _form(_INTERVIEW, "number", PROBE_TOKENS * (len(ids) + 1))
    return Interview(Asking(labels, briefing, fill(phrases["interview"], pages=joined(*pages)), form), ids)


def _path(design: Design, position: int, seed: int) -> tuple[Mapping[str, str], list[tuple[str, str]]]:
    """One subject's cell, and each text and question that it meets. Only a question has an id."""
    if not design.by_page:
        route = design.route(cell := design.cells[position % len(design.cells)])
        asked = [(ask.question.id, _with_options(ask.question.text, list(ask.codes))) for ask in route.asks]
        return cell, [("", route.opening), *asked]
    levels = next(islice(dealt(design.pages, seed), position, None))
    seen = []
    for page in rehearsed(Walker(design.pages, Subject(seed, position, levels))):
        for shown in page:
            rows = [_with_options(box.text, list(box.options)) for box in shown.boxes if box.box.beside is None]
            seen.append((shown.item.name if rows else "", "\n".join(filter(None, (shown.text, *rows)))))
    return {name: levels[name] for name in design.factors}, seen


def _with_options(text: str, options: Sequence[str]) -> str:
    return "\n".join([text, *(f"- {option}" for option in options)]).strip()


class Reviewing:
    def __init__(self, design: Design, phrases: Mapping[str, str], interviews: Sequence[Interview] = ()) -> None:
        self._design, self._phrases, self._interviews = design, phrases, interviews
        self._outline = Outline(design)
        if len(self._outline.markup) > MOST_CHARACTERS:
            raise InputError(
                f"This design has {len(self._outline.markup):,} characters, and a review takes {MOST_CHARACTERS:,}."
                " Review a copy with fewer blocks or versions."
            )
        self.done = False

    def next(self, heard: Sequence[Response]) -> Sequence[Asking]:
        if self._interviews and not heard:
            return [interview.asking for interview in self._interviews]
        self.done = True
        answered = zip(self._interviews, heard, strict=True)
        return list(self.reviews([interview.record(said) for interview, said in answered if said.status == "ok"]))

    def reviews(self, records: Sequence[str] = ()) -> Iterator[Asking]:
        """Each shows the whole design, and asks about some of its questions. The first asks about the design too."""
        say, questions = self._phrases, self._outline.questions
        parts = max(1, -(-len(questions) // MOST_QUESTIONS))
        stages = {stage: self._kinds(stage) for stage in STAGES if stage != DESIGN}
        for part in range(parts):
            ids = questions[len(questions) * part // parts : len(questions) * (part + 1) // parts]
            scope = say["all_questions"] if parts == 1 else fill(say["some_questions"], ids=", ".join(ids))
            prompt = fill(
                say["prompt"],
                legend=fill(say["legend"]),
                questionnaire=self._outline.markup,
                context=self._context(records),
                scope=scope,
                design=say["no_design"] if part else fill(say["design"], kinds=self._kinds(DESIGN)),
                **stages,
            )
            labels: Labels = {"subject_id": REVIEWER, "strategy": "none", "part": part}
            form = _form(_REVIEW, "harm", DESIGN_TOKENS + FINDING_TOKENS * len(ids))
            yield Asking(labels, Briefing(fill(say["system"])), re.sub(r"\n{3,}", "\n\n", prompt), form)

    def _kinds(self, stage: str) -> str:
        return "\n".join(fill(self._phrases["kind"], name=kind, meaning=self._phrases[kind]) for kind in STAGES[stage])

    def _context(self, records: Sequence[str]) -> str:
        say, declared = self._phrases, self._design.declared
        context = []
        if declared.checks:
            context.append(fill(say["checks"], ids=", ".join(declared.checks)))
        if records:
            context.append(fill(say["interviews"], interviews=joined(*records)))
        return joined(*context)
