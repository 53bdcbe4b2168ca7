"""Coding: a model labels the open answers to one question of another run."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from silab.analyses.base import Analyses, Case
from silab.base.errors import InputError
from silab.base.files import validate
from silab.base.gate import masked
from silab.base.seeds import digest
from silab.designs.codebook import NO_CODE, Codebook
from silab.journal.answers import Answers
from silab.journal.codings import Coded, Coder
from silab.journal.manifest import Manifest
from silab.journal.records import Content, RunSpec, Trial
from silab.questions.question import Question
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import worded
from silab.sittings.coder import DRAFT, Labelling, drafted, prompt_files, prompt_version

TEXTS, TEXTS_FILE = "texts", "texts.json"
PEOPLES, PEOPLES_FILE = "peoples", "ids.json"
CODEBOOK_FILE = "codebook.json"
MOST_PRICED = 600


def coder_of(settings: Settings, language: str) -> Coder:
    if settings.elicit not in (None, "sample"):
        raise InputError("A coder gives one label for each answer. Leave out --elicit.")
    sampling = replace(settings, elicit="sample").sampling()
    return Coder(
        sampling=sampling, seed=settings.seed, prompt=prompt_version(prompt_files(worded(language)[0].language))
    )


def coding_job(
    coder: Coder,
    question: Question,
    texts: Mapping[str, str],
    codebook: Codebook | None,
    language: str,
    *,
    simulated: bool,
    peoples: Collection[str] | None = None,
) -> Job:
    """`simulated` says that no text is a real person's, or could quote one. No draft reads the ids in `peoples`."""
    rulebook, spoken, kept = worded(language)
    params = {"question": question.id, "prompt": coder.prompt, "simulated": simulated, **spoken}
    fields = {"kind": "coding", "sampling": coder.sampling, "strategies": ["none"], "seed": coder.seed, "n": len(texts)}
    spec = validate(RunSpec, {**fields, "pack": "none", "params": params}, "Run settings")
    own = {
        TEXTS: {TEXTS_FILE: json.dumps({"question": question.text, "answers": texts}, sort_keys=True)},
        "codebook": {CODEBOOK_FILE: codebook.model_dump_json() if codebook else "null"},
    }
    content = {"rules": rulebook.rule_files, "coding": prompt_files(rulebook.language), **kept, **own}
    if peoples is not None and not codebook:
        content[PEOPLES] = {PEOPLES_FILE: json.dumps(sorted(peoples))}
    return Job(spec, content, {folder: digest(files) for folder, files in own.items()})


class Coding(Recipe):
    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.labels import analysis

        return [analysis.Labels()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        given = json.loads(content["codebook"][CODEBOOK_FILE])
        self._codebook = Codebook.model_validate(given) if given else None

    @property
    def size(self) -> int:
        return self.spec.n + (self._codebook is None)

    @property
    def generated(self) -> bool:
        return bool(self.spec.params["simulated"])

    def sittings(self) -> Iterator[Labelling]:
        stored = json.loads(self.content[TEXTS][TEXTS_FILE])
        question = self.spec.params["question"], stored["question"]
        texts = stored["answers"]
        if not self.generated:
            texts = {id_: masked(text) for id_, text in texts.items()}  # subjects' too, so that both are coded alike
        peoples = json.loads(self.content[PEOPLES][PEOPLES_FILE]) if PEOPLES in self.content else ()
        yield Labelling(self.content["coding"], question, texts, self._codebook, peoples)

    def typical(self, first_trials: list[Trial]) -> list[Trial]:
        if self._codebook:
            return first_trials
        (sitting,) = self.sittings()
        return [*first_trials, *map(self.driver.trial, islice(sitting.labels(sitting.stand_in()), MOST_PRICED))]

    def examples(self, first_trials: list[Trial]) -> list[Trial]:
        return self.typical(first_trials)[: 1 if self._codebook else 2]

    def case(self, name: str, manifest: Manifest, statuses: Counter[str], answers: Answers) -> Case:
        return replace(super().case(name, manifest, statuses, answers), codings=list(self._codings(answers)))

    def _codings(self, answers: Answers) -> Iterator[Coded]:
        """One, as soon as there is a codebook."""
        codebook, labels = self._codebook, dict[str, tuple[str, ...] | None]()
        for answered in answers.where(lambda answered: answered.status != "error"):
            if answered.subject_id == DRAFT:
                codebook = drafted(answered)
                continue
            chosen = answered.answer if isinstance(answered.answer, list) else [str(answered.answer)]
            labels[answered.subject_id] = (
                tuple(code for code in chosen if code != NO_CODE) if answered.status == "ok" else None
            )
        if codebook:
            spec = self.spec
            yield Coded(
                question=spec.params["question"],
                codebook=codebook,
                drafted=self._codebook is None,
                coder=Coder(sampling=spec.sampling, seed=spec.seed, prompt=spec.params["prompt"]),
                labels=labels,
            )
