"""Holding a model's transcription to its source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from silab.designs.documents.verbatim import SourceDocument
from silab.designs.questionnaires.points import is_a_run
from silab.questions.logic import as_number
from silab.questions.reported import Entry, Reported

_POINT = re.compile(r"([+-]?\d+) = (.+)", re.DOTALL)


@dataclass
class Held:
    steps: list[Entry] = field(default_factory=list)  # those that have only the source's words
    levels: list[Entry] = field(default_factory=list)
    title: str = ""
    reworded: list[tuple[str, str]] = field(default_factory=list)  # what was dropped, and its words at fault
    left_out: list[str] = field(default_factory=list)


def held_to(document: str, reply: Reported) -> Held:
    names = {entry[key] for key, entries in (("id", "steps"), ("factor", "levels")) for entry in reply[entries]}
    first = _Pass(document, names)
    faults = first.faults(reply["steps"])
    held = Held()
    for step, fault in zip(reply["steps"], faults, strict=True):
        if fault:
            held.reworded.append((step["id"] or "a text", fault))
        else:
            held.steps.append(step)
    # The words of a step that was dropped are left out too.
    final = first
    if held.reworded:
        final = _Pass(document, names)
        final.faults(held.steps)
    for level in reply["levels"]:
        if level["text"] and not final.source.take(level["text"], 0):
            held.reworded.append((f"the text of {level['factor']} {level['level']}", level["text"]))
            level = {**level, "text": ""}
        held.levels.append(level)
        final.take_versions(held.steps, level)
    titles = (about["title"] for about in reply["about"][:1])
    held.title = next((title for title in titles if final.source.take(title, 0)), "")
    held.left_out = final.source.left_out([step["id"] for step in held.steps])
    return held


class _Pass:
    def __init__(self, document: str, names: set[str]) -> None:
        self.source, self._end = SourceDocument(document), len(document)
        placeholders = (re.escape(f"{{{name}}}") for name in names if name)
        self._joins = re.compile("|".join(("\n", *placeholders)))

    def faults(self, steps: Sequence[Entry]) -> list[str]:
        """For each step, some words of it that the source lacks, or nothing."""
        faults, starts, place = [], [], 0
        for step in steps:
            fault, start = "", None
            for passage in self._passages(step["text"]):
                if span := self.source.take(passage, place):
                    start, place = span.start if start is None else start, span.stop
                else:
                    fault = fault or passage
            faults.append(fault)
            starts.append(place if start is None else start)
        for at, (step, start) in enumerate(zip(steps, starts, strict=True)):
            own = range(start, min((later for later in starts if later > start), default=self._end))
            faults[at] = faults[at] or self._lacking(step["rows"], own) or self._lacking(_worded(step), own)
            for option in step["options"] if step["rows"] else ():  # a grid may repeat them in each row
                for span in self._beside(option, own):
                    self.source.mark(span)
        return faults

    def take_versions(self, steps: Sequence[Entry], level: Entry) -> None:
        """A document may write a text out for each condition, where the design has it once."""
        placeholder = f"{{{level['factor']}}}"
        lines = (line for step in steps for line in step["text"].splitlines() if placeholder in line)
        for line in lines:
            for span in self.source.spans(line.replace(placeholder, level["text"])):
                self.source.mark(span)

    def _passages(self, text: str) -> list[str]:
        return [passage.strip() for passage in self._joins.split(text) if passage.strip()]

    def _lacking(self, labels: Sequence[str], own: range) -> str:
        """Options stand under their question, or else all stand apart from it, as a scale for many questions does."""
        passages = [passage for label in labels for passage in self._passages(label)]
        beside = {passage: self._beside(passage, own) for passage in passages}
        if 2 * sum(map(bool, beside.values())) <= len(beside):
            return next((passage for passage in passages if not self.source.take(passage, own.start)), "")
        # The longest first, so that "Agree" is not taken from "Agree strongly".
        for passage in sorted(passages, key=len, reverse=True):
            if not beside[passage]:
                return passage
            self.source.mark(next(filter(self.source.is_free, beside[passage]), beside[passage][0]))
        return ""

    def _beside(self, passage: str, own: range) -> list[range]:
        return [span for span in self.source.spans(passage) if span.start in own]


def _worded(step: Entry) -> list[str]:
    return list(_words_of(list(dict.fromkeys([*step["options"], *step["off_scale"]]))))


def _words_of(options: Sequence[str]) -> Iterator[str]:
    """Of numbered points, "from 1 to 7" gives only the ends, and their words may stand apart from their numbers."""
    points = {label: _POINT.fullmatch(label) for label in options}
    numbers = {label: as_number(point[1] if point else label) for label, point in points.items()}
    run = [label for label in options if numbers[label] is not None]
    implied = run[1:-1] if is_a_run([numbers[label] for label in run]) else []
    for label, point in points.items():
        if label not in implied:
            yield point[1] if point else label
        if point:
            yield point[2]
