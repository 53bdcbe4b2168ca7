"""A recipe: a kind of run, as its options, its sittings and its analyses."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from silab.analyses.base import Analyses, Case
from silab.base.errors import InputError
from silab.base.version import __version__
from silab.designs.model import Design
from silab.designs.scenarios import ForumSetup
from silab.evidence.base import Evidence
from silab.journal.answers import Answers
from silab.journal.manifest import Manifest, now
from silab.journal.records import Content, Outcome, RunSpec, Trial
from silab.journal.store import Journal
from silab.languages.language import LANGUAGE, Language, kept_languages
from silab.languages.locales import ENGLISH
from silab.populations.selection import Panel
from silab.prompts.rules import Rulebook
from silab.questions.forms import Answer, Choice, MultiChoice, Number
from silab.sittings.base import Sitting
from silab.sittings.driver import Driver


class Recipe(ABC):
    """Building one checks its settings, and costs nothing."""

    pooled_over: ClassVar[tuple[str, ...]] = ()  # runs that differ only in these settings are analysed as one
    own_design: ClassVar[bool] = False  # its subjects take the user's one design
    unread: ClassVar[frozenset[str]] = frozenset({"rules/forum.yaml"})  # content that it keeps but never shows

    grows: ClassVar[bool] = True  # a larger n can be added to a run

    designs: Sequence[Design] = ()
    evidence = Evidence()
    stage: ForumSetup | None = None
    # Where answers decide the path: how many sittings go through together. Its `size` is then an estimate.
    cohort: int | None = None
    keeps_plan = False  # its trials are those in its journal, so nobody asks for its `size` or `sittings`

    def __init__(self, spec: RunSpec, content: Content) -> None:
        self.spec = spec
        self.content = content
        self.languages = kept_languages(content)
        self.language = self.languages.get(spec.params.get(LANGUAGE, ENGLISH), Language())
        self.rulebook = Rulebook(content["rules"], content.get("skills", {}), self.language, spec.params.get("as_of"))
        self.panel = Panel(spec.pack, content.get("pack", {}), spec.where, spec.seed, spec.params.get("show", ()))
        self.driver = Driver(spec, self.rulebook)

    @staticmethod
    @abstractmethod
    def analyses() -> Analyses:
        """They are imported here, so that a command starts quickly."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of trials."""

    @abstractmethod
    def sittings(self) -> Iterable[Sitting]: ...

    def in_asking_order(self, pending: Iterable[Trial]) -> Iterable[Trial]:
        """The plan, the journal and the export keep their own order."""
        return pending

    def interim(self, answers: Answers, shown: Container[str]) -> Iterable[tuple[str, str]]:
        """Each part of the result that is already final and not yet `shown`: its name, and a line about it."""
        return ()

    def notes(self) -> list[str]:
        """What a reader of the results must know about the plan."""
        if self.spec.strategies == ("none",) or self.spec.n <= len(self.panel.members):
            return []
        return [f"Personas repeat: {self.spec.n:,} subjects share {len(self.panel.members):,} distinct personas."]

    def warnings(self) -> list[str]:
        """What a researcher should know before paying for it."""
        return []

    def language_warnings(self) -> list[str]:
        """Where subjects get English, or Americans, in a run of another language. Said before anything is paid."""
        found = [warning for language in self.languages.values() for warning in language.warnings(self.spec.kind)]
        if self.language.is_english or not self.panel.files or not self.panel.pack.info.is_american:
            return found
        remedy = "Make your own with `silab personas generate --margins FILE`, and give it as --pack."
        if self.spec.strategies == ("none",):
            return [*found, f"Subjects have no personas, as those of the pack {self.spec.pack} are American. {remedy}"]
        return [*found, f"The personas of the pack {self.spec.pack} are American, and described in English. {remedy}"]

    def all_notes(self) -> list[str]:
        worded = [note for language in self.languages.values() for note in language.notes()]
        told = self.spec.params.get("as_of") if self.panel.files else None
        notes = [*self.notes(), *worded, *self.language_warnings()]
        if told:
            notes.append(f"Subjects were told that it is {told}.")
        return notes

    def typical(self, first_trials: list[Trial]) -> list[Trial]:
        """The trials that the run's price is estimated from."""
        return first_trials

    def examples(self, first_trials: list[Trial]) -> list[Trial]:
        """What a dry run shows: by default, all that the first subject is asked."""
        first = first_trials[0]
        return [trial for trial in first_trials if trial.system == first.system and _subject(trial) == _subject(first)]

    def answered_before(self, out: Path) -> Mapping[str, Outcome]:
        """By id, the outcomes of first-round trials that a new run in this folder need not pay for."""
        return {}

    def require_unchanged(self, folder: Path, manifest: Manifest, journal: Journal) -> None:
        """Refuse a stored run that is no longer what it was registered as."""
        return

    def conclude(self, folder: Path) -> str | None:
        """Keep what a finished run means for later ones, and say so."""
        return None

    @property
    def generated(self) -> bool:
        """True unless the run holds real respondents."""
        return not self.panel.files or self.panel.pack.info.generated

    @classmethod
    def scenario_of(cls, spec: RunSpec) -> str:
        """The scenario under which a study would have made this run."""
        return spec.kind

    def case(self, name: str, manifest: Manifest, statuses: Counter[str], answers: Answers) -> Case:
        return Case(name, manifest, statuses, answers, self.designs, self.panel, self.evidence, self.stage)

    def manifest(self) -> Manifest:
        """Of a run that is about to begin."""
        return Manifest(
            silab=__version__,
            spec=self.spec,
            sent={},
            generated=self.generated,
            content={},
            trials=self.size,
            notes=tuple(self.all_notes()),
            started=now(),
        )

    def require_elicitable(self, forms: Mapping[str, Answer]) -> None:
        """Refuse, by name, a question that the elicitation cannot answer."""
        elicit = self.spec.sampling.elicit
        for name, form in forms.items():
            if elicit == "logprobs" and not isinstance(form, Choice | MultiChoice | Number):
                raise InputError(f"--elicit logprobs cannot answer {name}, which is free text. Use --elicit sample.")
            if elicit == "distribution" and not form.support():
                raise InputError(
                    f"--elicit distribution needs a short list of possible answers, and {name} has none."
                    " Give a number a min and max or a grid, or use --elicit sample."
                )


def _subject(trial: Trial) -> tuple[object, object]:
    return trial.labels.get("subject_id"), trial.labels.get("strategy")
