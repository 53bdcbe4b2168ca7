"""A coder: it labels open answers one at a time, and sees neither who gave one nor in which condition."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from silab.base.errors import InputError
from silab.base.files import Folder, bundled
from silab.base.gate import masked
from silab.base.seeds import digest
from silab.designs.codebook import LONGEST_NAME, LONGEST_TEXT, NO_CODE, SEPARATORS, Codebook
from silab.journal.answers import Response
from silab.journal.records import Labels
from silab.languages.language import Language
from silab.prompts.rules import fill, read_phrases
from silab.questions.forms import Fields, Text
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing

PROMPT_FILE = "prompt.yaml"
DRAFT = "codebook"  # the subject of the trial that drafts one
MOST_DRAFTED = 8
MOST_READ = 200  # answers, for a draft
MOST_READ_CHARACTERS = 500  # of each

_QUOTED_LINE = re.compile(r'^".*"$', re.MULTILINE)


def prompt_files(language: Language) -> Mapping[str, str]:
    if not language.is_english:
        return language.within("rules/coding")
    return Folder(bundled("rules") / "coding", PROMPT_FILE)


def phrases_of(files: Mapping[str, str]) -> Mapping[str, str]:
    return read_phrases(f"coding/{PROMPT_FILE}", files[PROMPT_FILE])


def prompt_version(files: Mapping[str, str]) -> str:
    return digest(phrases_of(files))[:8]


class Labelling:
    """With no codebook, it first drafts one. `texts` are by id, and ids are hashes, so their order is a fair draw.

    The draft reads none of the texts whose ids are in `peoples`, since a codebook is shared and may quote what it read.
    """

    def __init__(
        self,
        files: Mapping[str, str],
        question: tuple[str, str],
        texts: Mapping[str, str],
        codebook: Codebook | None,
        peoples: Collection[str] = (),
    ) -> None:
        self._phrases, (self._id, self._wording) = phrases_of(files), question
        self._texts, self._codebook = dict(sorted(texts.items())), codebook
        self._peoples = frozenset(peoples)
        self._briefing = Briefing(fill(self._phrases["system"]))
        self.done = False

    def next(self, heard: Sequence[Response]) -> Sequence[Asking]:
        if not self._codebook and not heard:
            return [self._draft()]
        if not (codebook := self._codebook or drafted(heard[0])):
            raise InputError(
                f"The model drafted no usable codebook ({heard[0].reason or 'it named no code'}). Write one and give it"
                " with --codebook, or try another --model or --seed."
            )
        self.done = True
        return list(self.labels(codebook))

    def labels(self, codebook: Codebook) -> Iterator[Asking]:
        say, form = self._phrases, codebook.form()
        shared = {
            "question": codebook.question or self._wording,
            "codes": "\n".join(fill(say["code"], name=name, definition=its) for name, its in codebook.codes.items()),
            "none": NO_CODE,
            "instructions": codebook.instructions or "",
            "how_many": say["one" if codebook.exclusive else "several"],
        }
        for id_, text in self._texts.items():
            prompt = re.sub(r"\n{3,}", "\n\n", fill(say["label"], answer=_quoted(text), **shared))
            yield Asking(self._about(id_), self._briefing, prompt, form)

    def stand_in(self) -> Codebook:
        return Codebook(codes={f"code {at}": self._phrases["stand_in"] for at in range(1, MOST_DRAFTED + 1)})

    def _draft(self) -> Asking:
        simulated = [text for id_, text in self._texts.items() if id_ not in self._peoples]
        read = (_quoted(text[:MOST_READ_CHARACTERS]) for text in simulated[:MOST_READ])
        prompt = fill(self._phrases["draft"], question=self._wording, answers="\n".join(read), most=MOST_DRAFTED)
        names = (f"{part}_{at}" for at in range(1, MOST_DRAFTED + 1) for part in ("name", "definition"))
        return Asking(self._about(DRAFT), self._briefing, prompt, Fields(fields=dict.fromkeys(names, Text())))

    def _about(self, subject: str) -> Labels:
        return {"subject_id": subject, "question_id": self._id, "strategy": "none"}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def with_masked_answers(prompt: str) -> str:
    """A coder's prompt, as it would have been made from masked texts."""

    def without_contacts(quoted: re.Match[str]) -> str:
        try:
            return _quoted(masked(json.loads(quoted[0])))
        except ValueError:  # a line of the question or the codebook
            return quoted[0]

    return _QUOTED_LINE.sub(without_contacts, prompt)


def drafted(response: Response) -> Codebook | None:
    """The codes of a draft that have a name of their own and a definition."""
    parts = response.answer if response.status == "ok" and isinstance(response.answer, dict) else {}
    codes: dict[str, str] = {}
    for at in range(1, MOST_DRAFTED + 1):
        name = " ".join(re.sub(f"[{SEPARATORS}]", " ", str(parts.get(f"name_{at}", ""))).split())[:LONGEST_NAME].strip()
        definition = str(parts.get(f"definition_{at}", "")).strip()[:LONGEST_TEXT]
        if name and definition and name.casefold() not in map(str.casefold, [NO_CODE, *codes]):
            codes[name] = definition
    return Codebook(codes=codes) if codes else None
