"""All that a subject reads, rendered from the files in `rules/` and `skills/`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import Literal

from silab.base.errors import MOST_NAMES_LISTED, InputError, unknown
from silab.base.files import Folder, Record, bundled, parse_yaml, validate
from silab.languages.folders import load_language
from silab.languages.language import Language
from silab.languages.locales import date_text, decimal_mark
from silab.populations.packs import Modules
from silab.questions.forms import Answer, Choice, MultiChoice, Number, number_text

Elicitation = Literal["sample", "logprobs", "distribution", "forecast", "report"]
# A capable model reads a whole design, and writes one long reply. It is no subject, so any chat can stand in for it.
OF_A_WHOLE: tuple[Elicitation, ...] = ("forecast", "report")

SKILL_TOOL = "get_survey_skill"
MODULES_TOOL = "get_persona_modules"
AUDIT_ONLY_SKILLS = ("decision",)
PHRASES_FILE, PROMPT_FILE = "phrases.yaml", "prompt.yaml"
TOOLS_FILE, DATE_FILE = "rules/tools/tools.yaml", "rules/date/date.yaml"


@dataclass(frozen=True)
class Strategy:
    rule: str
    shows: Literal["nothing", "demographics", "everything"]  # of the persona, in the system prompt
    tools: tuple[str, ...] = ()


STRATEGIES = {
    "none": Strategy("none", "nothing"),
    "demographics": Strategy("demographics", "demographics"),
    "baseline_static": Strategy("baseline_static", "everything"),
    "rules_only": Strategy("rules_only", "everything"),
    "rules_skills": Strategy("survey_respondent", "everything", (SKILL_TOOL,)),
    "full_framework": Strategy("survey_respondent", "nothing", (SKILL_TOOL, MODULES_TOOL)),
}
ARMS = ("baseline_static", "rules_only", "rules_skills", "full_framework")


class Skill(Record):
    when: str
    modules: tuple[str, ...]
    steps: str


def fill(template: str, **values: object) -> str:
    """Fill a content file's {placeholders}. The values stay text, whatever braces they hold."""
    try:
        return template.format(**values).strip()
    except (KeyError, IndexError, ValueError, AttributeError) as error:
        allowed = ", ".join(f"{{{name}}}" for name in values) or "none"
        raise InputError(f"Bad placeholder {error} in {template[:60]!r}. It can use: {allowed}.") from error


def backstory(modules: Modules, titles: Mapping[str, str] | None = None) -> str:
    def words(name: str) -> str:
        return name.replace("_", " ")

    sections = [
        (
            (titles or {}).get(module) or words(module).capitalize(),
            "\n".join(f"{words(field)}: {text}" for field, text in fields.items()),
        )
        for module, fields in modules.items()
    ]
    return sections[0][1] if len(sections) == 1 else "\n\n".join(f"# {title}\n{body}" for title, body in sections)


@lru_cache(maxsize=16)
def read_phrases(name: str, text: str) -> Mapping[str, str]:
    """Cached, like skills, since each of a study's many runs has the same."""
    return dict(parse_yaml(text, f"rules/{name}"))


@lru_cache(maxsize=64)
def _skill(name: str, text: str) -> Skill:
    """A skill file is a YAML header, an empty line, and the steps."""
    header, _, steps = text.partition("\n\n")
    place = f"skills/{name}"
    fields = parse_yaml(header, place)
    return validate(Skill, {**fields, "steps": steps} if isinstance(fields, dict) else fields, place)


class Rulebook:
    def __init__(
        self,
        rule_files: Mapping[str, str],
        skill_files: Mapping[str, str],
        language: Language = Language(),
        as_of: str | None = None,
    ) -> None:
        self.language, self._as_of = language, as_of
        self.rule_files = dict(rule_files)
        self.skill_files = dict(skill_files)
        self.rules = {name.removesuffix(".txt"): text for name, text in rule_files.items() if name.endswith(".txt")}
        self.skills = {name.removesuffix(".txt"): _skill(name, text) for name, text in skill_files.items()}
        self._phrases = read_phrases(PHRASES_FILE, rule_files[PHRASES_FILE])

    @classmethod
    def of(cls, language: Language, as_of: str | None = None) -> "Rulebook":
        return cls(language.within("rules"), language.within("skills"), language, as_of)

    @cached_property
    def _other_phrases(self) -> Mapping[str, str]:
        """An English run with no date keeps no copy of these."""
        language = self.language if self.language.files else load_language()
        return language.phrases(TOOLS_FILE) | language.phrases(DATE_FILE)

    def phrase(self, name: str, /, **values: object) -> str:
        return fill(self._phrases.get(name) or self._other_phrases[name], **values)

    def number(self, number: float) -> str:
        return number_text(number).replace(".", decimal_mark(self.language.code))

    def unknown(self, kind: Literal["tool", "skill", "module"], name: str, valid: Collection[str]) -> InputError:
        """What a subject is told of a name that does not exist."""
        shown, names = name[:100], ", ".join(list(valid)[:MOST_NAMES_LISTED]) or self.phrase("none")
        if len(valid) > MOST_NAMES_LISTED:
            names = self.phrase("and_more", names=names, count=f"{len(valid) - MOST_NAMES_LISTED:,}")
        nearest = get_close_matches(shown.lower(), list(valid), n=1)
        hint = f" {self.phrase('did_you_mean', name=repr(nearest[0]))}" if nearest else ""
        return InputError(self.phrase(f"unknown_{kind}", name=repr(shown), hint=hint, valid=names))

    @cached_property
    def _today(self) -> str:
        return f"\n\n{self.phrase('now', date=date_text(self._as_of, self.language.code))}" if self._as_of else ""

    def rule(self, name: str, persona_id: str | None, modules: Modules) -> str:
        """The named rule. `modules` holds all that is within reach, and the rule takes what it shows."""
        if name not in self.rules:
            raise unknown("rule", name, self.rules)
        demographics = backstory({"demographics": modules.get("demographics", {})})
        whole = backstory(modules, self.language.about.titles) if "{backstory}" in self.rules[name] else ""
        return fill(self.rules[name], persona_id=persona_id, backstory=whole, demographics=demographics)

    def system(self, strategy: str, persona_id: str | None, modules: Modules, added: Mapping[str, str] = {}) -> str:
        """A subject's system prompt. It shows the `added` fields among the demographics, or else alone."""
        how = STRATEGIES[strategy]
        if added:
            others = {} if how.shows == "nothing" else modules
            modules = {**others, "demographics": {**others.get("demographics", {}), **added}}
        rule = self.rule(how.rule, persona_id, modules)
        if (how.shows == "everything" or (added and how.shows == "nothing")) and "{backstory}" not in self.rules[
            how.rule
        ]:
            rule += f"\n\n{self.phrase('background', backstory=backstory(modules, self.language.about.titles))}"
        return rule + self._today

    def skill(self, name: str, available: Sequence[str], most_modules: int | None = None) -> tuple[str, list[str]]:
        """A skill's steps and the modules that it suggests, naming only those `available`."""
        if name not in self.skills:
            raise unknown("skill", name, self.skills)
        skill = self.skills[name]
        modules = [module for module in skill.modules if module in available] or list(available)
        limit = f" {self.phrase('module_limit', most=most_modules)}" if most_modules else ""
        return fill(skill.steps, modules=", ".join(modules), limit=limit), modules

    def prompt(self, text: str, answer: Answer, elicit: Elicitation = "sample", *, population: bool = False) -> str:
        """A question, ready to send: its text, its options in the order shown, and how to answer."""
        if elicit == "distribution":
            labels = (
                self.number(value) if isinstance(value, float) else label for label, value in answer.support().items()
            )
            answers = "\n".join(f"p{place}: {label}" for place, label in enumerate(labels, start=1))
            whose = "distribution_population" if population else "distribution_persona"
            nearest = f" {self.phrase('distribution_grid')}" if isinstance(answer, Number) else ""
            return f"{text.strip()}\n\n{self.phrase(whose, nearest=nearest, answers=answers)}"
        return f"{text.strip()}\n\n{self.instruction(answer)}".strip()

    def instruction(self, answer: Answer) -> str:
        if isinstance(answer, Choice | MultiChoice):
            labels = answer.options + (answer.off_scale if isinstance(answer, MultiChoice) else ())
            return self.phrase(answer.kind, options="\n".join(f"- {label}" for label in labels))
        if isinstance(answer, Number):
            bounds = {
                name: self.number(bound)
                for name, bound in (("min", answer.min), ("max", answer.max))
                if bound is not None
            }
            number = self.phrase("whole_number" if answer.whole else "any_number")
            return self.phrase("_".join(["number", *bounds]), number=number, **bounds)
        if answer.kind == "fields":
            return self.phrase("fields", names=", ".join(answer.fields))
        return "" if answer.kind in ("shares", "report", "page") else self.phrase("text")


def load_rulebook() -> Rulebook:
    return Rulebook(Folder(bundled("rules"), "*.txt", "*.yaml"), Folder(bundled("skills"), "*.txt"))


def own_prompt(folder: str, language: Language) -> dict[str, str]:
    """The prompt of a review or a draft, as a run keeps it."""
    if not language.is_english:
        return language.within(f"rules/{folder}")
    return dict(Folder(bundled("rules") / folder, PROMPT_FILE))


def own_phrases(files: Mapping[str, str]) -> Mapping[str, str]:
    return read_phrases(PROMPT_FILE, files[PROMPT_FILE])
