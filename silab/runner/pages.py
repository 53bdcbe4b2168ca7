"""From the reply to a page to an outcome for each of its answers. One that cannot be used spoils no other."""

import json
import math
import re
from collections.abc import Mapping, Sequence

from silab.journal.records import Outcome, Trial, Turn
from silab.prompts.rules import Elicitation
from silab.questions.forms import Given, Joint, MultiChoice, Page, Slot, Text, number_text
from silab.questions.reader import IN_ENGLISH, Reader
from silab.questions.reader.replies import visible
from silab.runner.outcomes import read_outcome

_CONTENT = {
    "ValidEmail": r"[^@\s]+@[^@\s]+\.\w+",
    "ValidZip": r"(?=.*\d)[\w -]{3,10}",
    "ValidPhone": r"[\d\s()+.-]{7,20}",
    "ValidDate": r".*\d.*",
    "ValidTextOnly": r"\D*",
}
_FENCE = re.compile(r"\A```(?:json)?|```\Z")
_NOT_ACCEPTED = "the question's own validation would not accept it"


def read_page(trial: Trial, page: Page, turn: Turn, elicit: Elicitation, read: Reader = IN_ENGLISH) -> Outcome | None:
    """The page is `ok` only if each of its answers is usable."""
    if page.singly:
        whole = read_outcome(trial.as_sent(), turn, elicit, read)
        if whole is None:
            return None
        parts = dict.fromkeys(page.slots, whole.model_copy(update={"text": ""}))
    elif turn.stop == "answer" and (said := _entries(turn.text)) is not None:
        parts = {id_: _part(trial, slot, said.get(id_), read) for id_, slot in page.slots.items()}
    else:
        # As a plain reply would be read, which tells a refusal from a muddle.
        whole = read_outcome(trial.model_copy(update={"answer": Text()}), turn, "sample", read)
        if whole is None or whole.status in ("refused", "error") or turn.stop != "answer":
            return whole
        return Outcome(status="invalid", text=turn.text, reason="the reply is not JSON with a list of answers")
    parts = {id_: _within_limits(slot, parts[id_], parts) for id_, slot in page.slots.items()}
    for joint in page.joints:
        parts |= _together(joint, {id_: parts[id_] for id_ in joint.slots})
    parts = {id_: _named(slot, parts[id_]) for id_, slot in page.slots.items()}
    worst = next((part for part in parts.values() if part.status not in ("ok", "excluded")), Outcome(status="ok"))
    return Outcome(status=worst.status, reason=worst.reason, text=turn.text, parts=parts)


def _entries(text: str) -> dict[str, list[object]] | None:
    try:
        data = json.loads(_FENCE.sub("", visible(text)).strip(), parse_int=float)
    except (json.JSONDecodeError, RecursionError):
        return None
    entries = data.get("answers") if isinstance(data, dict) else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        return None
    said: dict[str, list[object]] = {}
    for entry in entries:
        id_, answer = entry.get("id"), entry.get("answer")
        its = said.setdefault(number_text(id_) if isinstance(id_, float) else str(id_).strip("[] "), [])
        its += [value for value in (answer if isinstance(answer, list) else [answer]) if value not in (None, "", *its)]
    return said


def _part(trial: Trial, slot: Slot, said: list[object] | None, read: Reader) -> Outcome:
    several = isinstance(slot.form, MultiChoice)
    if not said and (slot.optional or slot.beside) and not several:
        return Outcome(status="ok", answer="" if isinstance(slot.form, Text) else None)
    if said is None and several and not slot.least:  # as a person would, it left the boxes alone
        said = []
    if said is None or (len(said) != 1 and not several):
        return _invalid("the reply gives more than one answer" if said else "the reply leaves it unanswered")
    given = said if several else said[0]
    given = number_text(given) if isinstance(given, float) and isinstance(slot.form, Text) else given
    turn = Turn(stop="answer", text=json.dumps({"answer": given}))
    outcome = read_outcome(trial.model_copy(update={"answer": slot.form}), turn, "sample", read)
    assert outcome
    return outcome.model_copy(update={"text": ""})


def _invalid(reason: str) -> Outcome:
    return Outcome(status="invalid", reason=reason)


def _chosen(given: Given | None) -> list[str]:
    return given if isinstance(given, list) else [given] if isinstance(given, str) else []


def _within_limits(slot: Slot, outcome: Outcome, parts: Mapping[str, Outcome]) -> Outcome:
    given = outcome.answer
    if slot.beside and slot.beside[1] not in _chosen(parts[slot.beside[0]].answer):
        return Outcome(status="ok", answer="" if isinstance(slot.form, Text) else None)
    if outcome.status != "ok" or (given in ("", None) and slot.optional):
        return outcome
    if given in ("", None):
        return _invalid("the reply leaves it unanswered")
    if isinstance(given, list) and len(given) > 1 and set(given) & set(slot.alone):
        return _invalid("the reply joins an exclusive option to others")
    if isinstance(given, list | str) and not slot.least <= len(given) <= (slot.most or math.inf):
        return _invalid(f"the reply has too few or too many {'choices' if isinstance(given, list) else 'characters'}")
    if isinstance(given, str) and not re.fullmatch(_CONTENT.get(slot.content, ".*"), given, re.DOTALL):
        return _invalid("the reply is not the kind of text that is asked for")
    return outcome


def _is_met(joint: Joint, line: Sequence[Outcome]) -> bool:
    """Whether these answers have its ranks or its total."""
    usable = [part.answer for part in line if part.status == "ok"]
    numbers = sorted(answer for answer in usable if isinstance(answer, float))
    if joint.ranks:
        return numbers == list(range(1, len(line) + 1))
    return joint.total is None or (len(usable) == len(line) and math.isclose(sum(numbers), joint.total))


def _together(joint: Joint, parts: Mapping[str, Outcome]) -> dict[str, Outcome]:
    usable = {id_: part for id_, part in parts.items() if part.status == "ok"}
    ways = joint.lines or ((joint.slots,),)

    def holds_in(line: Sequence[str]) -> bool:
        return _is_met(joint, [parts[id_] for id_ in line])

    if not any(all(map(holds_in, lines)) for lines in ways):
        fault = "the ranks are not each used once" if joint.ranks else "the amounts do not add up to the total"
        return dict.fromkeys(usable, _invalid(fault))

    def fill(text: str) -> str:
        """As `Joint` describes."""
        id_, _, option = text.removeprefix("\0").partition("\0")
        if not text.startswith("\0"):
            return text
        given = parts[id_].answer
        if option == "\0":
            return str(len(_chosen(given)))
        if option:
            return "1" if option in _chosen(given) else ""
        return number_text(given) if isinstance(given, float) else str(given or "")

    if len(usable) < len(parts) or joint.rule.holds(fill):
        return {}
    refused = {"status": "excluded", "value": None, "probabilities": None, "reason": _NOT_ACCEPTED}
    return {id_: part.model_copy(update=refused) for id_, part in usable.items()}


def _named(slot: Slot, outcome: Outcome) -> Outcome:
    """With each option as results name it, whatever was piped into it."""
    if not slot.names:
        return outcome
    given, shares = outcome.answer, outcome.probabilities
    labels = [slot.names.get(choice, choice) for choice in _chosen(given)]
    answer = labels if isinstance(given, list) else labels[0] if labels else given
    if shares and isinstance(given, list):
        renamed = (sorted(slot.names.get(choice, choice) for choice in json.loads(key)) for key in shares)
        shares = {json.dumps(key, ensure_ascii=False): p for key, p in zip(renamed, shares.values(), strict=True)}
    elif shares:
        shares = {
            key if slot.form.value_of(key) is not None else slot.names.get(key, key): p for key, p in shares.items()
        }
    return outcome.model_copy(update={"answer": answer, "probabilities": shares})
