"""Coding a pilot's open answers: what is still to be labelled, and giving the labels to the pilot."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from silab.analyses.base import Summary
from silab.analyses.result import Result
from silab.api import folder
from silab.api.derived import write_derived_files
from silab.api.run import Run, opened_case
from silab.api.shared import Shared
from silab.base import gate
from silab.base.errors import InputError, unknown
from silab.base.files import read_yaml, write_atomic, writing
from silab.base.seeds import digest
from silab.designs.codebook import Codebook
from silab.designs.model import Design
from silab.display.blocks import Block
from silab.evidence.open_answers import SHEET_COLUMNS, peoples_texts, users_labels
from silab.journal.codings import CODES_FOLDER, Coded, CodedPerson, Coder, coded_id, open_text, save_coding, text_id
from silab.populations.making.writing import yaml_text
from silab.questions.question import Question
from silab.recipes.coding import PEOPLES, coder_of, coding_job
from silab.recipes.job import Job, Settings
from silab.recipes.kinds import recipe_of
from silab.tables import spreadsheet_text, write_rows

LONGEST_ANSWER = 50_000  # characters
MOST_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class ToCode:
    """Making one reads and checks every file, and costs nothing."""

    pilot: Run
    question: Question
    texts: dict[str, str]  # by id
    job: Job | None  # None where every answer has its label
    kept: dict[str, object]  # fields of the `Coded` that do not come from the job
    earlier: Coded | None
    goes_on: bool  # the earlier labels are by the same coder and codebook
    disclosure: str | None  # what the user must agree to before the job is run

    @classmethod
    def of(
        cls,
        pilot: Run,
        question_id: str,
        settings: Settings,
        codebook_file: Path | None = None,
        coded: Path | None = None,
        human: Path | None = None,
    ) -> Self:
        if not recipe_of(pilot.manifest.spec.kind).own_design:
            raise InputError(f"{pilot.path} is no pilot. Only a pilot's open answers can be coded.")
        with pilot.opened() as (recipe, answers, _):
            (design,), language = recipe.designs, recipe.language.code
            coder = coder_of(settings, language)
            question = _open_question(design, question_id)
            written = [open_text(response) for response in answers if response.question_id == question.id]
        people = peoples_texts(human, design, question.id) if human else []
        texts = {text_id(text): text for text in (*written, *(text for _, text in people)) if text}
        if not texts:
            raise InputError(f"{pilot.path} has no usable answer to {question.id}, so there is nothing to code.")
        if max(map(len, texts.values())) > LONGEST_ANSWER:
            raise InputError(f"An answer to {question.id} has over {LONGEST_ANSWER:,} characters, which is the limit.")
        earlier = next((coded for coded in pilot.codings if coded.question == question.id), None)
        codebook = earlier.codebook if earlier else None
        if codebook_file:
            with gate.reading_private(public=" ".join(Codebook.model_fields)):
                codebook = read_yaml(Codebook, codebook_file)
        same_book = earlier if earlier and earlier.codebook == codebook else None
        going_on = same_book if same_book and same_book.coder == coder else None
        kept: dict[str, object] = {"drafted": same_book.drafted, "by_user": same_book.by_user} if same_book else {}
        private_book = bool(same_book and same_book.is_private(pilot.manifest))
        if codebook:
            kept["private"] = private_book
        if human:
            persons = tuple(CodedPerson(levels=levels, text_id=text_id(text)) for levels, text in people)
            kept |= {"people_file": human.name, "people": persons}
        if coded and not codebook:
            raise InputError("--coded needs the codebook that you coded by. Give it with --codebook.")
        known = going_on.labels if going_on else {}
        if coded and codebook:
            kept["by_user"] = users_labels(coded, codebook, texts.keys() | known.keys())
        new = {id_: text for id_, text in texts.items() if id_ not in known}
        peoples = new.keys() - {text_id(text) for text in written if text}
        if not codebook and peoples == new.keys():
            raise InputError(
                f"A codebook is drafted only from subjects' answers, and {pilot.path} has none to {question.id}."
                " Write one, and give it with --codebook."
            )
        simulated = pilot.manifest.generated and not human and not private_book
        job = None
        if new:
            job = coding_job(
                coder, question, new, codebook, language, simulated=simulated, peoples=peoples if human else None
            )
        disclosure = _disclosure(pilot, coder, len(new), len(peoples), private_book=private_book)
        return cls(pilot, question, texts, job, kept, earlier, going_on is not None, disclosure)

    def attach(self, coding_run: Run | None) -> list[str]:
        """Give the pilot the labels of the job's finished run. Returns what to tell the user."""
        coding, lines = self.earlier if self.goes_on else None, []
        if coding_run:
            with opened_case(coding_run) as case:
                (new,) = case.codings
            if new.drafted:
                # An earlier release's run drafted from people's texts too.
                read_people = "people" in self.kept and PEOPLES not in coding_run.manifest.content
                new = new.model_copy(update={"private": read_people or gate.may_quote_private(self.pilot.manifest)})
            coding = coding.model_copy(update={"labels": coding.labels | new.labels}) if coding else new
        assert coding
        if all(codes is None for codes in coding.labels.values()):
            model = coding.coder.sampling.model
            raise InputError(f"{model} gave no usable label, so the pilot is as it was. Name a stronger --model.")
        coding = coding.model_copy(update=self.kept)
        if self.earlier and not self.goes_on:
            lines.append(f"These labels replace those by {self.earlier.coder.sampling.model}.")
            if self.earlier.people and not coding.people:
                lines.append("Give --human again to code people's answers too.")
        with folder.locked(self.pilot.path):
            save_coding(self.pilot.path, coding)
            (self.pilot.path / folder.SCORES_FILE).unlink(missing_ok=True)  # so that the export is written again too
            write_derived_files(Run(self.pilot.path))
        if coding.drafted:
            lines.append(f"The model drafted the codebook. Edit {self._draft(coding)}, and give it with --codebook.")
        if coding.private:
            lines.append("Until then, the page and the bundle number its codes, which may quote a real person.")
        if not coding.by_user:
            lines.append(f"To check the labels, code some rows of {self._sheet()}, and add --coded with that file.")
        return lines

    def results(self, *, shared: bool = False) -> tuple[Summary, list[Block]]:
        """The pilot's analyses, of the labels alone. `shared` gives them as they may leave the machine."""
        pilot = Run(self.pilot.path)
        with opened_case(Shared(pilot).run if shared else pilot) as case:
            (coding,) = (coded for coded in case.codings if coded.question == self.question.id)
            answers = coding.among(case.answers)
            alone = replace(
                case, answers=answers, designs=[coding.alone(case.designs[0])], codings=[coding], walked=None
            )
            results = Result.of(recipe_of(case.spec.kind).analyses(), alone)
        return results.json(), results.blocks(all=True)

    def _file(self, content: object, suffix: str) -> Path:
        """Named by its content and never written twice, since the user works in it."""
        stem = re.sub(r"[^\w-]", "_", self.question.id)[:MOST_NAME_CHARACTERS]
        return self.pilot.path / CODES_FOLDER / f"{stem}-{digest(content)[:6]}{suffix}"

    def _draft(self, coding: Coded) -> Path:
        codebook = coding.codebook.model_dump(exclude_none=True)
        if not (path := self._file(codebook, ".yaml")).exists():
            write_atomic(path, yaml_text(codebook))
        return path

    def _sheet(self) -> Path:
        """In the order of the ids, which is random, and with no condition and no label of the model's."""
        if not (path := self._file(self.texts, ".csv")).exists():
            with writing(path) as file, spreadsheet_text(file) as stream:
                write_rows(stream, [SHEET_COLUMNS, *((id_, text, None) for id_, text in sorted(self.texts.items()))])
        return path


def _disclosure(pilot: Run, coder: Coder, texts: int, peoples: int, *, private_book: bool) -> str | None:
    """Subjects' answers may quote real personas, but tell nothing new to the host that wrote them."""
    writer, reader = pilot.manifest.spec.sampling, coder.sampling
    same_host = (writer.provider, writer.host) == (reader.provider, reader.host)
    private_texts = peoples
    if gate.may_quote_private(pilot.manifest):
        private_texts = peoples if same_host else texts
    elif private_book:
        private_texts += 1
    return gate.disclosure(private_texts, reader.provider, reader.host) if private_texts else None


def _open_question(design: Design, id_: str) -> Question:
    questions = {ask.question.id: ask.question for ask in design.asks}
    if id_ not in questions or not questions[id_].free_text:
        raise unknown("open question", id_, (name for name, asked in questions.items() if asked.free_text))
    if coded_id(id_).casefold() in map(str.casefold, [*questions, *design.factors]):
        raise InputError(f"The labels of {id_} would be called {coded_id(id_)}, and the design has that name already.")
    return questions[id_]
