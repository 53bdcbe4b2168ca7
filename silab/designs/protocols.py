"""Loading protocols, and the questions that their subjects are asked."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any, cast

from silab.base.errors import InputError, unknown
from silab.base.files import MEGABYTE, bundled, decode, parse_json, parse_yaml, read_bytes, validate
from silab.base.paths import user_path
from silab.designs.model import Ask, Design
from silab.designs.prose import prose_design
from silab.designs.protocol_file import ALL, ProtocolFile
from silab.prompts.rules import Rulebook, load_rulebook
from silab.questions.question import NumberRange, Question
from silab.scoring.protocol import Protocol, ProtocolCondition

CONDITION = "condition"  # a protocol's one factor
PARAPHRASES = ("paraphrase_1", "paraphrase_2")
DISGUISED = "disguised"
VARIANTS = (*PARAPHRASES, DISGUISED)

DOMAINS = ("social_preferences", "heuristics_biases", "social_influence", "reasoning", "moral_judgment")
SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")
MOST_BYTES = 5 * MEGABYTE

_rulebook = cache(load_rulebook)


def load_protocols() -> list[Protocol]:
    """Every bundled protocol: the core ones first, by domain and id."""

    def place(protocol: Protocol) -> tuple[bool, int]:
        domain = protocol["domain"]
        return not protocol["core"], DOMAINS.index(domain) if domain in DOMAINS else len(DOMAINS)

    return deepcopy(sorted(map(_bundled, _bundled_files().values()), key=place))


def protocol_index() -> dict[str, Protocol]:
    """Every bundled protocol by its id."""
    return {protocol["protocol_id"]: protocol for protocol in load_protocols()}


def select_protocols(names: Sequence[str]) -> list[Protocol]:
    """The protocols that ids, paths or "all" name, each once. No names gives the core ones."""
    if not names:
        return [protocol for protocol in load_protocols() if protocol["core"]]
    chosen: dict[str, tuple[str, Protocol]] = {}
    for name in map(str, names):
        for protocol in _named(name):
            protocol_id = protocol["protocol_id"]
            first_name, first = chosen.setdefault(protocol_id.casefold(), (name, protocol))
            if first != protocol:
                places = name if name == first_name else f"{first_name} and {name}"
                raise InputError(f"{places}: two different protocols have the id {protocol_id!r}. Rename one.")
    return [protocol for _, protocol in chosen.values()]


def questions_of(protocol: Protocol, condition: ProtocolCondition, variant: str | None = None) -> list[Question]:
    """What a subject in `condition` is asked, each in a fresh context. Empty if the protocol lacks `variant`."""
    if variant is not None and variant not in VARIANTS:
        raise unknown("variant", variant, VARIANTS)
    if not condition.get("questions"):
        return [] if variant else [_prompt_as_question(protocol, condition)]
    worded = [_worded(question, variant) for question in condition["questions"]]
    return [Question.model_validate(question) for question in worded] if all(worded) else []


def design_of(protocol: Protocol, variant: str | None = None) -> Design:
    """Each subject meets every condition that has this wording."""
    asks = [
        replace(ask, only={CONDITION: [condition["condition_id"]]})
        for condition in protocol["conditions"]
        for ask in _asks(protocol, condition, variant)
    ]
    # A protocol's text is no template, so this placeholder stands for itself.
    levels = {condition["condition_id"]: f"{{{CONDITION}}}" for condition in protocol["conditions"]}
    design = prose_design(asks, {CONDITION: levels}, title=protocol["name"])
    setting = protocol.get("setting", "")
    return replace(design, within=[CONDITION], id=protocol["protocol_id"], variant=variant, setting=setting)


def _asks(protocol: Protocol, condition: ProtocolCondition, variant: str | None = None) -> list[Ask]:
    return [ask_of(protocol, question) for question in questions_of(protocol, condition, variant)]


def ask_of(protocol: Protocol, question: Question) -> Ask:
    """With the protocol's own rule for excluding an answer."""
    response = protocol["response"]
    return Ask(question, keep_between=(response["min"], response["max"]) if response.get("exclude_outside") else None)


def render_prompt(protocol: Protocol, condition: ProtocolCondition, rulebook: Rulebook) -> str:
    """The condition's questions, ready to send, with their options in the written order."""
    return "\n\n".join(rulebook.prompt(ask.question.text, ask.form()) for ask in _asks(protocol, condition))


def _bundled_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("protocols").glob("[!.]*.yaml"))}


def _standard(question: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in question.items() if key in Question.model_fields}


def _worded(question: dict[str, Any], variant: str | None) -> object:
    if variant == DISGUISED:
        return question.get("disguise")
    texts = dict(zip((None, *PARAPHRASES), (question["text"], *question.get("paraphrases", ())), strict=False))
    return {**_standard(question), "text": texts[variant]} if variant in texts else None


def _prompt_as_question(protocol: Protocol, condition: ProtocolCondition) -> Question:
    response = protocol["response"]
    shown = NumberRange(min=response["min"], max=response["max"], whole=response["type"] == "binary")
    # A range that only excludes answers is not the subject's to see.
    number = NumberRange() if response.get("exclude_outside") else shown
    return Question(id="answer", text=condition["prompt"], number=number)


def _named(name: str) -> list[Protocol]:
    files, folded, path = _bundled_files(), name.strip().casefold(), Path(name)
    if folded == ALL:
        return load_protocols()
    if folded in files:
        return [deepcopy(_bundled(files[folded]))]
    if path.suffix.lower() in SUFFIXES:
        return [_with_known_questions(protocol, path) for protocol in _read(user_path(path))]
    raise InputError(f"{unknown('protocol', name, [*files, ALL])} A file of your own ends in {', '.join(SUFFIXES)}.")


@cache
def _bundled(path: Path) -> Protocol:
    """Shared between calls, so callers get copies."""
    protocols = _read(path)
    if [protocol["protocol_id"] for protocol in protocols] != [path.stem]:
        raise InputError(f"{path}: a file in this folder holds one protocol, whose protocol_id is the file's name.")
    return protocols[0]


def _read(path: Path) -> list[Protocol]:
    text = decode(read_bytes(path, MOST_BYTES), path)
    if path.suffix.lower() == ".jsonl":
        lines = [(f"{path}, row {at}", line) for at, line in enumerate(StringIO(text, newline=None), 1) if line.strip()]
        rows = [(place, parse_json(line, place)) for place, line in lines]
    else:
        data = (parse_json if path.suffix.lower() == ".json" else parse_yaml)(text, path)
        listed = data if isinstance(data, list) else [data] if data else []
        rows = [(f"{path}, protocol {at}" if len(listed) > 1 else str(path), row) for at, row in enumerate(listed, 1)]
    if not rows:
        raise InputError(f"{path}: it holds no protocol. `silab protocols new ID` writes one to start from.")
    return [_protocol(row, place) for place, row in rows]


def _protocol(data: object, place: str) -> Protocol:
    parsed = validate(ProtocolFile, data, place)
    fields = parsed.model_dump(mode="json", exclude={"format", "setting"})
    # No key where there is none: an audit resumes only if a user's protocol loads as it was stored.
    if setting := parsed.setting.strip():
        fields["setting"] = setting
    fields["name"] = parsed.name or parsed.protocol_id
    # Data set libraries pad each row's `anchors` with a null for every other row's conditions.
    fields["anchors"] = {name: anchor for name, anchor in (fields["anchors"] or {}).items() if anchor}
    protocol = cast(Protocol, fields)
    for condition, written in zip(protocol["conditions"], parsed.conditions, strict=True):
        condition["label"] = written.label or written.condition_id
        if not written.questions:
            del condition["questions"]
            continue
        condition["questions"] = [
            question.model_dump(mode="json", exclude_defaults=True) for question in written.questions
        ]
        condition["prompt"] = render_prompt(protocol, condition, _rulebook())
        if written.prompt not in (None, condition["prompt"]):
            raise InputError(
                f"{place}: condition {written.condition_id!r} has a prompt that differs from its questions. "
                "Subjects get the questions, so edit those and remove the prompt."
            )
    return protocol


def _with_known_questions(protocol: Protocol, path: Path) -> Protocol:
    """A flat row has lost what each option scores. Where its prompt is a bundled one, that is put back."""
    response = protocol["response"]
    for condition in protocol["conditions"]:
        if "questions" in condition:
            continue
        if found := _bundled_by_prompt().get((condition["prompt"], response["min"], response["max"])):
            known, same = found
            condition["questions"] = [_standard(question) for question in deepcopy(same["questions"])]
            response["exclude_outside"] |= known["response"]["exclude_outside"]
        elif any(_rulebook().phrase(form, options="-") in condition["prompt"] for form in ("choice", "several")):
            raise InputError(
                f"{path}: the prompt of condition {condition['condition_id']!r} lists options, but nothing says what "
                "each one scores. Write it as `questions`, as in the file that `silab protocols new ID` makes."
            )
    return protocol


@cache
def _bundled_by_prompt() -> dict[tuple[str, float, float], tuple[Protocol, ProtocolCondition]]:
    return {
        (condition["prompt"], protocol["response"]["min"], protocol["response"]["max"]): (protocol, condition)
        for protocol in load_protocols()
        for condition in protocol["conditions"]
        if "questions" in condition
    }
