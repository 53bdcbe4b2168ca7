"""A transcription as a design in YAML."""

from collections.abc import Sequence
from itertools import groupby

from ruamel.yaml.comments import CommentedSeq

from silab.base.errors import InputError
from silab.designs.documents.checking import Held
from silab.designs.flows.factors import unused
from silab.designs.questionnaires.model import WrittenQuestion
from silab.designs.questionnaires.written_values import Valuer
from silab.languages.locales import ENGLISH, language_code
from silab.populations.making.writing import yaml_text
from silab.questions.logic import as_number
from silab.questions.reported import Entry

TYPES = ("text", "scale", "options", "several", "number", "whole", "free_text", "rank", "allocate", "end")
MOST_INLINE = 100  # characters of a list that stays on one line

Step = dict[str, object]


class DraftWriter:
    """`notes` gathers what it had to change for the design to run."""

    def __init__(self, held: Held, language: str) -> None:
        self.notes: list[str] = []
        self.questions = 0
        self._language = _known(language)
        self._taken = {level["factor"].casefold() for level in held.levels}
        design: Step = {"title": held.title} if held.title else {}
        if self._language != ENGLISH:
            design["language"] = self._language
        if factors := _factors(held.levels):
            design["factors"] = factors
        design["flow"] = self._flow(held.steps)
        self.text = yaml_text(design)

    def _flow(self, entries: Sequence[Entry]) -> list[Step]:
        flow: list[Step] = []
        for condition, guarded in groupby(entries, key=lambda entry: entry["if"]):
            steps: list[Step] = []
            for shuffle, group in groupby(guarded, key=lambda entry: entry["shuffle"]):
                made = [step for entry in group if (step := self._step(entry))]
                steps += [{"shuffle": made}] if shuffle and len(made) > 1 else made
            flow += [{"if": condition, "then": steps}] if condition and steps else steps
        return flow

    def _step(self, entry: Entry) -> Step | None:
        kind, text, rows = entry["type"], entry["text"], entry["rows"]
        if kind == "end":
            return {"end": "screened"}
        if kind == "text":
            return {"text": "\n".join([text, *rows, *entry["options"]]).strip()} if text else None
        self.questions += 1
        id_ = self._id(entry["id"] or f"q{self.questions}")
        if kind == "rank":
            return {"id": id_, "text": text, "rank": _listed(rows or entry["options"])}
        if kind == "allocate":
            split = {"total": _number(entry["max"]), "among": _listed(rows or entry["options"])}
            return {"id": id_, "text": text, "allocate": split}
        if not rows:
            return {"id": id_, "text": text, **self._answer(entry, id_)}
        self.questions += len(rows) - 1
        grid = [
            {"id": self._id(f"{id_}_{place}"), "text": row, **self._answer(entry, id_)}
            for place, row in enumerate(rows, start=1)
        ]
        return {"page": [{"text": text}, *grid] if text else grid}

    def _id(self, name: str) -> str:
        id_ = unused(name, self._taken)
        self._taken.add(id_.casefold())
        return id_

    def _answer(self, entry: Entry, id_: str) -> Step:
        kind = entry["type"]
        limits = {end: number for end in ("min", "max") if (number := _number(entry[end])) is not None}
        if kind in ("number", "whole"):
            return {"number": {**limits, "whole": kind == "whole"}}
        labels = self._once(
            [*entry["options"], *(label for label in entry["off_scale"] if label not in entry["options"])], id_
        )
        if kind == "free_text" or not labels:
            if kind != "free_text":
                self.notes.append(f"{id_} has no options in the document, so it is answered in words. Add them.")
            return {"free_text": True}
        options = [label for label in labels if label not in entry["off_scale"]]
        if len(options) < 2:
            options = labels
        apart = [label for label in labels if label not in options]
        answer: Step = {"off_scale": _listed(apart)} if apart else {}
        if kind == "several":
            return {"several": _listed(options), **answer, **limits}
        if len(options) == 1:
            return {"several": _listed(options), "min": 1}
        if kind == "scale" and not apart and self._is_in_doubt(options):
            self.notes.append(f"{id_} has an option that fits no order, so it gets shares and no mean.")
            kind = "options"
        return {kind: _listed(options), **answer}

    def _once(self, labels: Sequence[str], id_: str) -> list[str]:
        distinct: dict[str, str] = {}
        for label in labels:
            if label.casefold() in distinct:
                self.notes.append(f"{id_} lists {label!r} twice. The design has it once.")
            distinct.setdefault(label.casefold(), label)
        return list(distinct.values())

    def _is_in_doubt(self, scale: Sequence[str]) -> bool:
        valuer = Valuer(self._language)
        values = {label: float(place) for place, label in enumerate(scale, start=1)}
        valuer.valued(WrittenQuestion.model_construct(id="q", text="q", scale=values))
        return bool(valuer.unsettled)


def _known(language: str) -> str:
    try:
        return language_code(language or ENGLISH)
    except InputError:
        return ENGLISH


def _factors(levels: Sequence[Entry]) -> dict[str, object]:
    texts: dict[str, dict[str, str]] = {}
    for level in levels:
        texts.setdefault(level["factor"], {})[level["level"]] = level["text"]
    return {factor: own if any(own.values()) else _listed(list(own)) for factor, own in texts.items()}


def _number(text: str) -> float | int | None:
    number = as_number(text)
    return int(number) if number is not None and number.is_integer() else number


def _listed(labels: Sequence[str]) -> CommentedSeq:
    listed = CommentedSeq(labels)
    if sum(map(len, labels)) <= MOST_INLINE:
        listed.fa.set_flow_style()
    return listed
