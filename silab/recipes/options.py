"""A recipe's options. Each is declared once, for the command line, Python, a chat and a study's overrides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast

from pydantic import BeforeValidator

from silab.base.errors import InputError, unknown
from silab.base.files import validate
from silab.base.marks import A_PATH, InChat, one_or_more
from silab.base.paths import user_path
from silab.base.seeds import digest
from silab.base.settings import setting
from silab.designs.scenarios import Scenario
from silab.journal.records import Content, RunSpec
from silab.languages.folders import load_language
from silab.languages.language import LANGUAGE, language_content
from silab.languages.locales import ENGLISH, date_text, language_code
from silab.populations.packs import BUNDLED_PACK, Pack, load_pack
from silab.populations.selection import Filters
from silab.prompts.rules import ARMS, STRATEGIES, Rulebook, load_rulebook, own_prompt
from silab.recipes.job import Job, Settings
from silab.recipes.kinds import declared

PROMPT_REPEATS = 4  # where every subject of a condition would give its probabilities for the same prompt

_FILES = ("design", "file", "media", "calibration")  # the options that may name one
_NEEDED_IN_STUDIES = {
    "design": "questionnaire",
    "file": "document",
    "name": "bank",
}  # a command takes these by position

One = TypeVar("One")
Several = Annotated[Sequence[One], BeforeValidator(one_or_more)]
Finder = Callable[[str | Path], str | Path]


class Options(ABC):
    """A dataclass, whose docstring is the command's help."""

    takes_owners_pack: ClassVar[bool] = False  # where a chat names none

    @abstractmethod
    def job(self, settings: Settings) -> Job: ...

    def in_study(self, scenario: Scenario, find: Finder) -> Self:
        """With the files that it names looked for beside the study."""
        for needed, what in _NEEDED_IN_STUDIES.items():
            if not getattr(self, needed, True):
                raise InputError(f"A {scenario.kind} needs the override `{needed}`, which names its {what}.")
        named = {name: getattr(self, name, None) for name in _FILES}
        found = {name: find(path) for name, path in named.items() if path and isinstance(path, str | Path)}
        return replace(cast(Any, self), **found) if found else self


def options_of(kind: str) -> type[Options]:
    options: type[Options] = declared(kind, "Options")
    return options


@dataclass(frozen=True, kw_only=True)
class PackOptions(Options):
    """For runs whose subjects come from a pack.

    Parameters
    ----------
    pack
        A folder of personas. Default: the 50 bundled ones, which are generated.
    where
        Use only personas that meet these, such as gender=woman "age>60".
    language
        The code of the language of silab's instructions and of the answers, such as de. It picks a .qsf's translation.
    as_of
        Tell subjects that this is the date, such as 2024, 2024-03 or 2024-03-15.
    """

    takes_owners_pack = True

    pack: Annotated[str | Path | None, A_PATH] = None
    where: Annotated[Several[str], InChat(Filters, [])] = ()
    language: str | None = None
    as_of: str | None = None

    def in_study(self, scenario: Scenario, find: Finder) -> Self:
        options = super().in_study(scenario, find)
        return replace(options, pack=find(self.pack)) if self.pack and self.pack != BUNDLED_PACK else options

    @property
    def source(self) -> str | Path:
        return self.pack or setting("SILAB_PACK") or BUNDLED_PACK

    def personas(self) -> Pack:
        return load_pack(self.source)

    def usual_strategy(self, language: str) -> str:
        """Americans stand in for the speakers of another language only where they were asked for."""
        chosen = self.pack or self.where or self.source != BUNDLED_PACK
        return "demographics" if language == ENGLISH or chosen else "none"

    def pack_job(
        self,
        kind: str,
        settings: Settings,
        strategies: Sequence[str],
        n: int,
        params: dict[str, object],
        content: Content,
        own: dict[str, str],
        language: str | None = None,
    ) -> Job:
        """`language` is the design's, where it has one."""
        if settings.elicit == "forecast":
            raise InputError("--elicit forecast is for audits. For your own design, use `silab forecast DESIGN`.")
        if settings.elicit == "report":
            raise InputError("--elicit report is how `silab review` and `silab draft` ask. Leave it out.")
        for strategy in strategies:
            if strategy not in STRATEGIES:
                raise unknown("strategy", strategy, STRATEGIES)
        personas, (rulebook, spoken, kept) = self.personas(), worded(language or self.language, self.as_of)
        if self.source != BUNDLED_PACK:
            own = {**own, "pack": user_path(self.source).resolve().name}
        fields = {
            "kind": kind,
            "sampling": settings.sampling(),
            "strategies": [strategy for strategy in STRATEGIES if strategy in strategies],
            "seed": settings.seed,
            "n": n,
            "pack": personas.info.name,
            "where": sorted(listed(self.where)),
            "params": {**params, **spoken},
        }
        shared = {"rules": rulebook.rule_files, "skills": rulebook.skill_files, "pack": personas.files}
        return Job(validate(RunSpec, fields, "Run settings"), {**shared, **kept, **content}, own)


def worded(code: str | None, as_of: str | None = None) -> tuple[Rulebook, dict[str, object], Content]:
    """The rulebook, and what a run's settings and content gain by it. English with no date adds nothing."""
    if (code := language_code(code or ENGLISH)) == ENGLISH and as_of is None:
        return load_rulebook(), {}, {}
    if as_of is not None:
        date_text(as_of, code)
    language, params = load_language(code), {LANGUAGE: None if code == ENGLISH else code, "as_of": as_of}
    return Rulebook.of(language), {name: value for name, value in params.items() if value}, language_content(language)


def report_job(kind: str, settings: Settings, language: str | None, read: Content) -> Job:
    """A model reports on what it has `read`. Any change to that, or to the kind's prompt, makes another run."""
    sampling = settings.of_a_whole("report", kind)
    rulebook, spoken, kept = worded(language)
    own = {**read, kind: own_prompt(kind, rulebook.language)}
    fields = {"kind": kind, "sampling": sampling, "strategies": ["none"], "seed": settings.seed, "n": 1}
    spec = validate(RunSpec, {**fields, "pack": "none", "params": spoken}, "Run settings")
    digests = {folder: digest(dict(files))[:8] for folder, files in own.items()}
    return Job(spec, {"rules": rulebook.rule_files, **kept, **own}, digests)


def with_few_repeats(job: Job, cells: int) -> Job:
    """With no personas, probabilities come from one prompt a cell, and a default n would buy it over and over."""
    spec = job.spec
    if spec.strategies != ("none",) or spec.sampling.elicit == "sample" or spec.n <= PROMPT_REPEATS * cells:
        return job
    fewer = spec.model_copy(update={"n": PROMPT_REPEATS * cells})
    return replace(job, spec=fewer, defaulted=job.defaulted | {"n"})


def strategies_named(names: Sequence[str], default: str) -> list[str]:
    return [arm for name in listed(names) or [default] for arm in (ARMS if name == "all" else [name])]


def listed(names: Sequence[str | Path] | str | Path) -> list[str]:
    """From Python, one name may stand for a list of one."""
    return [str(names)] if isinstance(names, str | Path) else [str(name) for name in names]
