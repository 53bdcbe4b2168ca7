"""A draft: a model transcribes the questionnaire in a document."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.analyses.base import Analyses, Case
from silab.base.errors import InputError
from silab.base.files import write_atomic
from silab.base.marks import A_PATH
from silab.base.paths import user_path
from silab.designs.documents.reading import read_document
from silab.designs.documents.writing import TYPES
from silab.designs.questionnaires import DesignFlags
from silab.journal.answers import Answers
from silab.journal.manifest import Manifest, read_manifest
from silab.journal.store import open_journal
from silab.prompts.rules import fill, own_phrases
from silab.questions.forms import Report
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import Options, report_job
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing
from silab.sittings.forecaster import Once

DRAFT = "draft"
DOCUMENT, DOCUMENT_FILE = "document", "document.txt"
DESIGN_FILE = "design.yaml"
BYTES_A_TOKEN = 2  # of the document, for each token of the reply
MOST_REPLY_TOKENS = 28_000

_STEP = {
    "type": TYPES,
    **dict.fromkeys(("id", "text"), "text"),
    **dict.fromkeys(("options", "off_scale", "rows"), "texts"),
    **dict.fromkeys(("min", "max", "if", "shuffle"), "text"),
}
_LISTS = {
    "steps": _STEP,
    "levels": dict.fromkeys(("factor", "level", "text"), "text"),
    "notes": {"note": "text"},
    "about": dict.fromkeys(("title", "language"), "text"),
}


@dataclass(frozen=True, kw_only=True)
class DraftOptions(Options, DesignFlags):
    """Turn a document into a design, word for word. Of a Qualtrics .qsf, give the plan to edit, with no model."""

    file: Annotated[str | Path, Parameter(parse=False), A_PATH] = ""

    @property
    def is_qsf(self) -> bool:
        return Path(self.file).suffix.lower() == ".qsf"

    def job(self, settings: Settings) -> Job:
        if flags := [name for name in self.design_flags() if name != "language"]:
            raise InputError(f"--{flags[0].replace('_', '-')} is for a design, and not for a document. Leave it out.")
        document = {DOCUMENT: {DOCUMENT_FILE: read_document(user_path(self.file))}}
        return report_job(DRAFT, settings, self.language, document)


class Draft(Recipe):
    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.draft import analysis

        return [analysis.DraftAnalysis()]

    size = 1

    def sittings(self) -> Iterator[Once]:
        say, document = own_phrases(self.content[DRAFT]), self.content[DOCUMENT][DOCUMENT_FILE]
        tokens = min(len(document.encode()) // BYTES_A_TOKEN, MOST_REPLY_TOKENS)
        form = Report.model_validate({"lists": _LISTS, "required": ["factor", "level"], "tokens": tokens})
        prompt = fill(say["prompt"], document=document)
        yield Once([Asking({"subject_id": DRAFT, "strategy": "none"}, Briefing(fill(say["system"])), prompt, form)])

    def case(self, name: str, manifest: Manifest, statuses: Counter[str], answers: Answers) -> Case:
        return replace(super().case(name, manifest, statuses, answers), document=self.content[DOCUMENT][DOCUMENT_FILE])

    def conclude(self, folder: Path) -> str | None:
        """The design is written once, since the researcher may have edited it."""
        with open_journal(folder) as journal:
            case = self.case(str(folder), read_manifest(folder), Counter(), Answers(journal.responses))
            design = self.analyses()[0].run(case)["design"]
        if design and not (folder / DESIGN_FILE).exists():
            write_atomic(folder / DESIGN_FILE, design)
        return None
