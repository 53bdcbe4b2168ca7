"""`codes/labels.json`: a model's labels for a run's open answers, which then count as answers to one more question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from silab.base import gate
from silab.base.files import Record, read_json, validate, write_atomic
from silab.base.seeds import digest
from silab.designs.codebook import NO_CODE, Codebook
from silab.designs.model import Ask, Design
from silab.journal.answers import LINE_MARK, MODEL_LABELLED, Answers, Response
from silab.journal.manifest import Manifest
from silab.journal.records import Sampling

CODES_FOLDER = "codes"
LABELS_FILE = "labels.json"
NOT_CODED = "it has not been coded yet"


def text_id(text: str) -> str:
    """It shows neither the writer nor the condition. The letter keeps a spreadsheet from seeing a number."""
    return f"t{digest(text.strip())[:15]}"


def open_text(response: Response) -> str | None:
    return response.answer.strip() or None if response.status == "ok" and isinstance(response.answer, str) else None


class Coder(Record):
    """All but the codebook that shapes a label."""

    sampling: Sampling
    seed: int
    prompt: str  # a hash of its wording


class CodedPerson(Record):
    levels: dict[str, str]
    text_id: str


class Coded(Record):
    question: str
    codebook: Codebook
    drafted: bool  # by the model
    coder: Coder
    labels: dict[str, tuple[str, ...] | None]  # by `text_id`; None where the coder's reply was unusable
    by_user: dict[str, tuple[str, ...]] = {}
    people_file: str | None = None
    people: tuple[CodedPerson, ...] = ()
    private: bool | None = None  # whether the codebook may quote a real person. Older files do not say.

    @property
    def id(self) -> str:
        return coded_id(self.question)

    def is_private(self, run: Manifest) -> bool:
        if self.private is not None:
            return self.private
        return self.drafted and (bool(self.people) or gate.may_quote_private(run))

    def numbered(self) -> "Coded":
        """The same labels, with nothing of the codebook's words."""
        names = {name: f"code {number}" for number, name in enumerate(self.codebook.codes, start=1)}
        codebook = Codebook(codes=dict.fromkeys(names.values(), gate.WITHHELD), several=self.codebook.several)
        labels = {id_: codes and tuple(names[code] for code in codes) for id_, codes in self.labels.items()}
        by_user = {id_: tuple(names[code] for code in codes) for id_, codes in self.by_user.items()}
        return self.model_copy(update={"codebook": codebook, "labels": labels, "by_user": by_user})

    def ask(self, design: Design) -> Ask:
        text = f"What the answers to {self.question} say, {MODEL_LABELLED} by {self.coder.sampling.model}"
        only = design.only[self.id if self.id in design.only else self.question]
        return Ask(self.codebook.as_question(self.id, text), only=only, labels_of=self.question)

    def alone(self, design: Design) -> Design:
        """The design with these labels for its only question."""
        return Design([self.ask(design)], design.factors, design.within, title=design.title)

    def among(self, answers: Answers) -> Answers:
        return answers.where(lambda response: response.question_id == self.id)

    def labelled(self, source: Response, id_: str | None) -> Response:
        """An open answer that was lost, or has no label, is a lost answer here too."""
        row = source._replace(
            trial_id=f"{source.trial_id}{LINE_MARK}coded",
            question_id=self.id,
            model=self.coder.sampling.model,
            elicit=MODEL_LABELLED,
            answer=None,
            text=None,
            input_tokens=0,
            cached_tokens=0,
            output_tokens=0,
            cost=source.cost and 0,
        )
        if id_ is None:
            return row
        if id_ not in self.labels:
            return row._replace(status="error", reason=NOT_CODED)
        if (codes := self.labels[id_]) is None:
            return row._replace(status="invalid", reason="the coder gave no usable label")
        if not self.codebook.exclusive:
            return row._replace(answer=list(codes))
        (code,) = codes or (NO_CODE,)
        return row._replace(answer=code, value=float([*self.codebook.codes, NO_CODE].index(code) + 1))


class _Stored(Record):
    format: Literal[1] = 1
    codings: tuple[Coded, ...]


def coded_id(question: str) -> str:
    return f"{question}_coded"


def read_codings(run: Path) -> tuple[Coded, ...]:
    path = run / CODES_FOLDER / LABELS_FILE
    return validate(_Stored, read_json(path), path).codings if path.is_file() else ()


def save_coding(run: Path, coding: Coded) -> None:
    """In place of any earlier one of its question."""
    every = {coded.question: coded for coded in (*read_codings(run), coding)}
    (run / CODES_FOLDER).mkdir(exist_ok=True)
    write_atomic(run / CODES_FOLDER / LABELS_FILE, _Stored(codings=tuple(every.values())).model_dump_json() + "\n")


def design_with(design: Design, codings: Sequence[Coded]) -> Design:
    return replace(design, asks=[*design.asks, *(coding.ask(design) for coding in codings)]) if codings else design


def answers_with(answers: Answers, codings: Sequence[Coded]) -> Answers:
    """Each open answer is followed by its labels. One that was left blank has none."""
    by_question = {coding.question: coding for coding in codings}

    def read() -> Iterator[Response]:
        for response in answers:
            yield response
            if coding := by_question.get(response.question_id):
                text = open_text(response)
                if text or response.status != "ok":
                    yield coding.labelled(response, text and text_id(text))

    return Answers(read) if codings else answers
