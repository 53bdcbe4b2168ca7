"""Choosing the reader for a questionnaire, applying its flags, and what a run keeps of it."""

import json
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from silab.base.errors import InputError
from silab.base.files import parse_json, parse_yaml, read_text, validate
from silab.base.gate import reading_private
from silab.base.marks import A_PATH, InChat, Phrases, Word
from silab.base.paths import user_path
from silab.base.seeds import digest
from silab.designs.compiling import design_of
from silab.designs.declared import DECLARED_KEYS, NOTHING_DECLARED, Declared
from silab.designs.flows.findings import require_whole
from silab.designs.flows.model import FLOW_FILE, Flow
from silab.designs.flows.repeated_scales import by_condition
from silab.designs.flows.settling import settled
from silab.designs.levels.ordered import require_sound_prices
from silab.designs.model import LONGEST_SETTING, PLACEHOLDER, Design
from silab.designs.questionnaires.model import QUESTIONNAIRE_FILE, Questionnaire
from silab.designs.questionnaires.qsf_flow import from_qsf
from silab.designs.questionnaires.sheet import from_sheet, to_be_drafted
from silab.designs.questionnaires.typed_amounts import with_typed_amounts
from silab.designs.questionnaires.words import non_answers_in, words
from silab.designs.questionnaires.written_flow import from_written
from silab.designs.questionnaires.written_values import Corrections, Valuer
from silab.designs.variables import require_sound, with_checks_of_copies
from silab.languages.locales import language_code, wider_codes

MOST_PLACEHOLDERS_CHECKED = 200
SOURCE_FILE = "source.txt"
DECLARED, DECLARED_FILE = "declared", "declared.json"  # in a run's content
PLAN = "plan"  # a run that lacks this content was begun before plans were inferred, and keeps the effects that it had
PLAN_FILE, FIRST_RULES, RULES = "inference.txt", "1", "2"
FORMER_FACTOR = "random_block"  # a command that uses this name keeps it, so that its run can be resumed
SETTING = "setting"
UNSETTLED = "unsettled"  # content that has it begins no run, and so is never stored
NAMED = "design"  # the key by which a file of declarations names its questionnaire

_DOCUMENTS = (".docx", ".doc", ".odt", ".rtf", ".pdf", ".md", ".html", ".htm", ".xml", ".lss")
_MAIN_KEYS = ("questions", "flow", "conjoint", "SurveyElements", NAMED)
_PARSERS = {".yaml": parse_yaml, ".yml": parse_yaml, ".json": parse_json, ".qsf": parse_json}

Stored = Mapping[str, Mapping[str, str]]  # a run's content
Given = TypeVar("Given")


@dataclass(frozen=True, kw_only=True)
class DesignFlags:
    """How a questionnaire is read.

    Parameters
    ----------
    media
        A folder with the questionnaire's pictures, or a text file describing each, named as `silab check` lists them.
    allow_missing
        Run with a marked gap for whatever silab cannot show.
    answer
        Fix an answer, a factor or a field for every subject, such as consent=Yes.
    order
        The order of options. Default: a .qsf's own, or else balanced over subjects.
    language
        The code of the language of silab's instructions and of the answers, such as de. It picks a .qsf's translation.
    ordered
        Questions whose choices are a scale, and so have a mean.
    unordered
        Questions whose choices have no order, and so have only shares.
    off_scale
        Labels of choices that are no point of their scale, and so stay out of means.
    """

    media: Annotated[str | Path | None, A_PATH] = None
    allow_missing: Annotated[bool, InChat(bool, False)] = False
    answer: Annotated[Sequence[str], InChat(Phrases, [])] = ()
    order: Literal["written", "balanced"] | None = None
    language: Annotated[str | None, InChat(Word)] = None
    ordered: Annotated[Sequence[str], InChat(Phrases, [])] = ()
    unordered: Annotated[Sequence[str], InChat(Phrases, [])] = ()
    off_scale: Annotated[Sequence[str], InChat(Phrases, [])] = ()

    def design_flags(self) -> dict[str, object]:
        """Those that were given."""
        return {flag.name: value for flag in fields(DesignFlags) if (value := getattr(self, flag.name))}


@dataclass(frozen=True)
class Loaded:
    questionnaire: Questionnaire | Flow
    origin: str  # a name for where it came from, which outlasts a move of the file
    pictures: Mapping[str, str] = field(default_factory=dict)
    flags: DesignFlags = field(default_factory=DesignFlags)
    written: Questionnaire | None = None  # a list of questions, before its values and its order were settled
    unsettled: tuple[str, ...] = ()  # what the researcher must say before a new run. An earlier run may go on.
    declared: Declared = NOTHING_DECLARED
    setting: str = ""  # where and for what stakes people take part. Only a forecaster reads it.
    qsf: Mapping[str, Any] | None = None  # the file as it was brought

    def design(self) -> Design:
        design = replace(design_for(self.questionnaire), declared=self.declared, infers_plan=True)
        return with_checks_of_copies(design)

    def whole(self) -> Self:
        """Refuses one that lacks something, unless that was allowed."""
        if isinstance(self.questionnaire, Flow):
            require_whole(self.questionnaire)
        return self

    def settled(self) -> Self:
        """Refuses one whose values are in doubt. A run is refused only as it begins, so that a stored one may go on."""
        _require_settled(self.unsettled)
        return self

    @property
    def is_qsf(self) -> bool:
        return isinstance(self.questionnaire, Flow) and self.questionnaire.html

    @property
    def has_memory(self) -> bool:
        return isinstance(self.questionnaire, Flow) or self.questionnaire.memory

    @property
    def has_free_text(self) -> bool:
        if isinstance(self.questionnaire, Questionnaire):
            return any(question.free_text for question in self.questionnaire.questions)
        boxes = (box for item in self.questionnaire.items.values() for box in item.boxes)
        return any(box.kind == "text" and box.beside is None for box in boxes)

    def content(self) -> Stored:
        """Only `questions` is the user's own. So a run outlasts a change in how silab compiles the same file."""
        text = self.questionnaire.model_dump_json(exclude_defaults=True)
        written = self.declared.model_dump_json(exclude_defaults=True)
        declared = {DECLARED: {DECLARED_FILE: written}} if self.declared != NOTHING_DECLARED else {}
        declared[PLAN] = {PLAN_FILE: RULES}
        if self.unsettled:
            declared[UNSETTLED] = {"values.txt": "\n".join(self.unsettled)}
        if isinstance(self.questionnaire, Questionnaire):
            return {"questions": {QUESTIONNAIRE_FILE: text}, **declared}
        media = {"media": self.pictures} if self.pictures else {}
        return {"questions": {SOURCE_FILE: self.questionnaire.source}, "flow": {FLOW_FILE: text}, **media, **declared}


def _require_settled(unsettled: Collection[str]) -> None:
    if unsettled:
        raise InputError("\n".join(unsettled))


def design_for(questionnaire: Questionnaire | Flow) -> Design:
    return design_of(questionnaire) if isinstance(questionnaire, Flow) else questionnaire.design()


def stored_design(content: Stored) -> Design:
    _require_settled(content.get(UNSETTLED, {}).values())
    if "flow" in content:
        design: Design = design_of(Flow.model_validate_json(content["flow"][FLOW_FILE]))
    else:
        design = Questionnaire.model_validate_json(content["questions"][QUESTIONNAIRE_FILE]).design()
    declared = (
        Declared.model_validate_json(content[DECLARED][DECLARED_FILE]) if content.get(DECLARED) else NOTHING_DECLARED
    )
    infers_plan = PLAN in content or declared.amends_plan
    has_first_rules = content.get(PLAN, {}).get(PLAN_FILE, FIRST_RULES) == FIRST_RULES
    design = replace(design, declared=declared, infers_plan=infers_plan, has_first_rules=has_first_rules)
    return with_checks_of_copies(design)


def stored_pictures(content: Stored) -> dict[str, str]:
    return dict(content.get("media", {}))


def _data_in(path: Path) -> object:
    suffix = path.suffix.lower()
    if suffix in _DOCUMENTS and path.is_file():
        raise to_be_drafted(path)
    parse = _PARSERS.get(suffix)
    with reading_private(public=f"{shlex.quote(str(path))} {words()} {list(Questionnaire.model_fields)}"):
        data = parse(read_text(path), path) if parse else from_sheet(path)
        if suffix == ".json" and data and isinstance(data, dict):
            is_ours = any(get_close_matches(key, _MAIN_KEYS, cutoff=0.8) for key in data)
            if not is_ours:
                raise to_be_drafted(path)
        is_surely_a_design = parse and isinstance(data, dict) and not data.keys().isdisjoint(_MAIN_KEYS)
        if not is_surely_a_design:
            parse_questionnaire(_undeclared(data), path)
    return data


def _undeclared(data: object) -> object:
    if not isinstance(data, dict):
        return data
    return {key: part for key, part in data.items() if key not in (*DECLARED_KEYS, SETTING)}


def load_questionnaire(path: Path) -> Questionnaire:
    return parse_questionnaire(_data_in(path), path)


def design_given(given: Given) -> Given | Mapping[str, object]:
    """A text of several lines is a design's YAML, as `silab.draft` returns it. Anything else stays as it is."""
    if not isinstance(given, str) or "\n" not in given:
        return given
    design = parse_yaml(given, "The design")
    if not isinstance(design, dict):
        raise InputError("This text is no design in YAML. To make one of a document, give its file to silab.draft.")
    if isinstance(design.get(NAMED), str):
        design[NAMED] = user_path(design[NAMED])
    return design


def read_design(
    design: str | Path | Mapping[str, object], flags: DesignFlags = DesignFlags(), *, sees: bool = False
) -> Loaded:
    """From a file or a mapping. `sees` says whether the model takes pictures."""
    path = user_path(design) if isinstance(design, str | Path) else None
    data = dict(design) if isinstance(design, Mapping) else _data_in(user_path(design))
    source, declared, setting = str(path or "questions"), NOTHING_DECLARED, ""
    if isinstance(data, dict):
        declared = validate(Declared, {key: data[key] for key in DECLARED_KEYS if key in data}, source)
        setting = _setting(data.get(SETTING) or "", source)
        data = _undeclared(data)
    if isinstance(data, dict) and NAMED in data:
        data = _data_in(path := _named(data, path))
    unnamed = FORMER_FACTOR if FORMER_FACTOR in repr((declared, flags.answer)) else ""
    loaded = _loaded(data, str(path or source), path.name if path else digest(data), flags, sees=sees, unnamed=unnamed)
    if declared != NOTHING_DECLARED:
        if isinstance(loaded.questionnaire, Flow):
            declared = by_condition(declared, loaded.questionnaire, source)
            if loaded.is_qsf:
                loaded = replace(loaded, questionnaire=with_typed_amounts(loaded.questionnaire, declared))
        loaded = _with_declared(loaded, declared, source)
    return replace(loaded, setting=setting)


def _with_declared(loaded: Loaded, declared: Declared, source: str) -> Loaded:
    loaded = replace(loaded, declared=declared)
    design = replace(design_for(loaded.questionnaire), declared=declared, infers_plan=True)
    items = {item for scale in declared.scales.values() for item in scale.items}
    if design.pages.html:
        places = (place for name, place in design.places.items() if name in items)
        if names := list(dict.fromkeys(place.item.name for place in places if place.box.kind == "options")):
            remedy = (
                f"{source}: a scale has items whose choices show no order. If they are in order as they are listed, add"
                f" --ordered {shlex.join(names)}, and --off-scale LABEL for any choice that is no point of the scale."
            )
            return replace(loaded, unsettled=(remedy,))
    require_sound(design, source)
    require_sound_prices(design, source)
    return loaded


def _setting(written: object, source: str) -> str:
    if not isinstance(written, str) or len(written) > LONGEST_SETTING:
        raise InputError(
            f"{source}: `{SETTING}` is a text of at most {LONGEST_SETTING:,} characters,"
            " such as 'In a laboratory, for real money.'"
        )
    return written.strip()


def _named(data: Mapping[str, object], path: Path | None) -> Path:
    """The questionnaire that a file of declarations is about."""
    if len(data) == 1 and isinstance(found := data[NAMED], Path):  # by a program, since no file can hold a Path
        return found
    if path is None:
        raise InputError(f"Only a file can name another with `{NAMED}`. Give that file's path.")
    if len(data) > 1 or not isinstance(name := data[NAMED], str) or "\0" in name:
        keys = ", ".join((*DECLARED_KEYS, SETTING))
        raise InputError(f"{path}: `{NAMED}` is a file's name, and goes with {keys} alone.")
    if not (named := path.parent / name).resolve().is_relative_to(path.parent.resolve()):
        raise InputError(f"{path}: {name} must lie in or under this file's folder.")
    return named


def _loaded(data: object, source: str, origin: str, flags: DesignFlags, *, sees: bool, unnamed: str) -> Loaded:
    lists = (flags.answer, flags.ordered, flags.unordered, flags.off_scale)
    answers, ordered, unordered, off_scale = ([given] if isinstance(given, str) else list(given) for given in lists)
    given = flags.design_flags() | ({"media": user_path(flags.media).resolve().name} if flags.media else {})
    origin += f" {digest(given)[:8]}" if given else ""
    keys = data.keys() if isinstance(data, dict) else ()
    is_qsf, is_flow = "SurveyElements" in keys, "flow" in keys or "conjoint" in keys
    if flags.order not in (None, "written", "balanced"):
        raise InputError("--order is written or balanced.")
    if flags.media and not is_qsf:
        raise InputError(f"--media supplies the pictures of a .qsf, and {source} has none. Leave it out.")
    corrections = Corrections(ordered, unordered, off_scale)
    if flags.language and not is_qsf:
        data = _in_language(data, flags.language, source)
    if not is_qsf and not is_flow:
        return _listed(parse_questionnaire(data, source), origin, flags, answers, corrections)
    unsettled: list[str] = []
    if is_qsf:
        balanced = flags.order == "balanced"
        flow = from_qsf(
            data,
            source,
            flags.language,
            balanced=balanced,
            ordered=ordered,
            unordered=unordered,
            off_scale=off_scale,
            unnamed=unnamed,
        )
    else:
        flow = from_written(data, source, flags.order, unsettled, corrections)
    media = user_path(flags.media) if flags.media else None
    found = settled(flow, answers, media, sees=sees, allow_missing=flags.allow_missing)
    made_from = digest(json.dumps(data, default=str), given | {"media": None}, found.supplied)
    return Loaded(
        found.flow.changed(source=made_from),
        origin,
        found.pictures,
        unsettled=tuple(unsettled),
        flags=flags,
        qsf=data if is_qsf and isinstance(data, dict) else None,
    )


def _listed(
    written: Questionnaire, origin: str, flags: DesignFlags, answers: Sequence[str], corrections: Corrections
) -> Loaded:
    valuer = Valuer(written.language, corrections)
    questions = tuple(map(valuer.valued, written.questions))
    valuer.require_corrections_used()
    notes, fixed = (*written.notes, *valuer.notes), (*written.answer, *answers)
    valued = written.model_copy(update={"questions": questions, "notes": notes, "answer": fixed})
    if fixed and not valued.design().asks:
        raise InputError("--answer leaves no question to ask.")
    return Loaded(
        in_order(valued, flags.order), origin, flags=flags, written=written, unsettled=tuple(valuer.unsettled)
    )


def _in_language(data: object, wanted: str, source: str) -> object:
    """The flag may name the language of a file that names none, or narrow it to a region."""
    code = language_code(wanted)
    data = {"questions": data} if data and isinstance(data, list) else data
    if not data or not isinstance(data, dict):
        return data
    if wider_codes(own := language_code(str(data.get("language") or code)))[-1] != wider_codes(code)[-1]:
        raise InputError(f"{source} has `language: {own}`, and silab translates no questions. Leave out --language.")
    return {**data, "language": code}


def in_order(questionnaire: Questionnaire, order: Literal["written", "balanced"] | None) -> Questionnaire:
    """With one direction for all of a subject's scales, and catch-alls last. It says so only where it matters."""
    questions, non_answers = [], non_answers_in(questionnaire.language)
    for question in questionnaire.questions:
        last = tuple(
            label
            for label in question.choices
            if label in question.pin_last or (not question.scale and non_answers.is_catch_all(label))
        )
        questions.append(question.model_copy(update={"pin_last": last}))
    order = (
        order
        or questionnaire.order
        or ("balanced" if sum(bool(question.scale) for question in questions) > 1 else None)
    )
    return questionnaire.model_copy(update={"questions": tuple(questions), "order": order})


def parse_questionnaire(data: object, source: object) -> Questionnaire:
    """`data` is a questionnaire's mapping, or a list of questions. `source` names it in errors."""
    if not data:
        raise InputError(f"{source}: it is empty. It needs a list of questions.")
    questionnaire = validate(Questionnaire, {"questions": data} if isinstance(data, list) else data, source)
    notes = dict.fromkeys((*questionnaire.notes, *_near_misses(questionnaire)))
    return questionnaire.model_copy(update={"notes": tuple(notes)})


def _near_misses(questionnaire: Questionnaire) -> list[str]:
    """Braces are plain text, but one that is nearly a factor's name is likely a slip."""
    texts = [questionnaire.vignette, *(question.text for question in questionnaire.questions)]
    names = {name for text in texts for name in PLACEHOLDER.findall(text)}.difference(questionnaire.factors)
    return [
        f"{{{name}}} is shown as it is. To fill it from the factor, write {{{factor}}}."
        for name in sorted(names)[:MOST_PLACEHOLDERS_CHECKED]
        for factor in get_close_matches(name.strip().lower(), questionnaire.factors, n=1, cutoff=0.8)
    ]
