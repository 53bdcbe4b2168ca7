"""From a trial's last turn to its outcome. No answer is guessed, and none is clamped."""

import json
import math
import re
from collections.abc import Sequence

from silab.base.seeds import seeded
from silab.journal.records import Outcome, Status, Trial, Turn
from silab.prompts.rules import Elicitation
from silab.prompts.schemas import spellings
from silab.questions.forms import (
    Answer,
    Choice,
    Fields,
    Given,
    MultiChoice,
    Number,
    Page,
    Report,
    Shares,
    Text,
    answer_key,
    number_text,
)
from silab.questions.reader import IN_ENGLISH, Reader
from silab.questions.reported import read_report
from silab.questions.stated import Incomplete, entries_in, read_stated

LEAST_VALID_SHARE = 0.25
LEAST_KEPT_SHARE = 0.05  # of the valid probability, once the values that the study excluded are dropped
STATED_SUM_TOLERANCE = 0.1

_ENDINGS: dict[str, Status] = {"refusal": "refused", "cut_off": "invalid", "error": "error"}
_EXCLUDED = "outside the limits that the study set for people's answers"
_FENCE = re.compile(r"\A```(?:json)?|```\Z")
# Integers as floats, so that a thousand digits overflow to infinity and are then out of range.
_DECODER = json.JSONDecoder(parse_int=float)


class _Unusable(Exception):
    pass


def read_outcome(trial: Trial, turn: Turn, elicit: Elicitation, read: Reader = IN_ENGLISH) -> Outcome | None:
    """None while the trial goes on."""
    if turn.stop in ("tools", "paused"):
        return None
    if turn.stop in _ENDINGS:
        return Outcome(status=_ENDINGS[turn.stop], text=turn.text, reason=turn.reason)
    try:
        if turn.probabilities is not None:
            return _drawn(trial, turn.probabilities, turn.text)
        if isinstance(trial.answer, Shares):
            return Outcome(status="ok", stated=read_stated(trial.answer, entries_in(turn.text)), text=turn.text)
        if isinstance(trial.answer, Report):
            return Outcome(status="ok", answer=json.dumps(read_report(trial.answer, turn.text)), text=turn.text)
        if elicit == "distribution":
            return _drawn(trial, _stated(trial.answer, turn.text), turn.text)
        assert not isinstance(trial.answer, Page)  # `read_page` reads it slot by slot
        given = _reply(trial.answer, turn.text, read)
    except (_Unusable, Incomplete) as fault:
        if read.is_refusal(turn.text):
            return Outcome(status="refused", text=turn.text, reason="the subject declined to answer")
        return Outcome(status="invalid", text=turn.text, reason=str(fault))
    if _excluded(trial.answer, given):
        return Outcome(status="excluded", answer=given, text=turn.text, reason=_EXCLUDED)
    return Outcome(status="ok", answer=given, value=trial.answer.value_of(given), text=turn.text)


def _excluded(answer: Answer, given: Given) -> bool:
    return isinstance(answer, Number) and answer.excludes(given)


def _json_object(text: str) -> dict[str, object] | None:
    body = _FENCE.sub("", text.strip()).strip()
    if not body.startswith("{"):
        return None
    try:
        return dict(_DECODER.decode(body))
    except (json.JSONDecodeError, RecursionError):
        raise _Unusable("the reply is broken JSON") from None


def _reply(answer: Choice | MultiChoice | Number | Text | Fields, text: str, read: Reader) -> Given:
    if not text.strip():
        raise _Unusable("the reply is empty")
    data = _json_object(text)
    if isinstance(answer, Fields):
        if data is None or not data.keys() >= answer.fields.keys():
            raise _Unusable(f"the reply is not a JSON object with {', '.join(answer.fields)}")
        parts = {name: _field(answer, name, data[name], read) for name in answer.fields}
        if lacking := answer.lacking(parts):
            raise _Unusable(f"it chose {lacking}")
        return parts
    if data is not None and "answer" not in data:
        raise _Unusable("the reply is JSON without an answer")
    said = text if data is None else data["answer"]
    if isinstance(answer, MultiChoice):
        return _several(answer, said, read)
    given = _single(answer, said, read)
    if isinstance(answer, Text) and (not given or (data is None and read.is_refusal(text))):
        raise _Unusable("the reply is empty")
    return given


def _field(answer: Fields, name: str, said: object, read: Reader) -> str | float:
    part = answer.fields[name]
    if not isinstance(part, Choice) or name not in answer.dependent_fields:
        return _single(part, said, read)
    # A schema may not list these, so one that is not on offer is blank. It counts only where the action needs it.
    text = number_text(said) if isinstance(said, float) else str(said).strip("[]# ")
    return text if text in part.options else ""


def _single(answer: Choice | Number | Text, said: object, read: Reader) -> str | float:
    if isinstance(answer, Number):
        number = read.number(said) if isinstance(said, str) else said
        if not isinstance(number, float | int) or isinstance(number, bool):
            raise _Unusable("the reply does not settle on one number")
        if not math.isfinite(number) or not answer.allows(number):
            raise _Unusable("the number is out of range" + (" or not whole" if answer.whole else ""))
        return float(number)
    if isinstance(answer, Choice):
        return _option(answer.options, said, read)
    if not isinstance(said, str):
        raise _Unusable("the reply holds no text")
    # A lone surrogate from a JSON escape cannot be stored.
    return said.strip().encode(errors="replace").decode()


def _option(options: Sequence[str], said: object, read: Reader) -> str:
    text = number_text(said) if isinstance(said, float) else str(said)
    # Providers do not guarantee the letter case of an enum.
    spelt, folded = spellings(options), text.strip().casefold()
    exact = next((option for option in options if folded in (option.casefold(), spelt[option].casefold())), None)
    option = exact or (read.answer(text, options) if isinstance(said, str) else None)
    if option is None or said is None:
        raise _Unusable("the reply does not settle on one of the options")
    return option


def _several(answer: MultiChoice, said: object, read: Reader) -> list[str]:
    labels = answer.options + answer.off_scale
    chosen = (
        [_option(labels, choice, read) for choice in said]
        if isinstance(said, list)
        else read.several(str(said), labels)
    )
    if chosen is None or said is None:
        raise _Unusable("the reply does not settle which options it chooses")
    if len(set(chosen)) > 1 and set(chosen) & set(answer.off_scale):
        raise _Unusable("the reply joins an off-scale option to others")
    return [label for label in labels if label in chosen]


def _stated(answer: Answer, text: str) -> list[tuple[Given, float]]:
    data = _json_object(text) or {}
    support = list(answer.support().values())
    stated = [data.get(f"p{place}") for place in range(1, len(support) + 1)]
    shares = [share for share in stated if isinstance(share, float) and 0 <= share <= 1]
    if len(shares) != len(support):
        raise _Unusable("the reply does not give each answer a probability from 0 to 1")
    if round(abs(sum(shares) - 1), 9) > STATED_SUM_TOLERANCE:
        raise _Unusable("the stated probabilities are far from summing to 1")
    return list(zip(support, shares, strict=True))


def _drawn(trial: Trial, probabilities: Sequence[tuple[Given, float]], text: str) -> Outcome:
    """Keep the probabilities, and draw one answer from them with the trial's own seed."""
    valid = sum(share for _, share in probabilities)
    valid_share = min(valid, 1.0)
    if valid < LEAST_VALID_SHARE:
        reason = f"under {LEAST_VALID_SHARE:.0%} of the model's probability fell on valid answers"
        return Outcome(status="invalid", valid_share=valid_share, text=text, reason=reason)
    kept = [(given, share) for given, share in probabilities if share > 0 and not _excluded(trial.answer, given)]
    total = sum(share for _, share in kept)
    if total < LEAST_KEPT_SHARE * valid:
        return Outcome(status="excluded", valid_share=valid_share, text=text, reason=_EXCLUDED)
    pooled: dict[str, float] = {}
    for given, share in kept:
        key = answer_key(trial.answer, given)
        pooled[key] = pooled.get(key, 0) + share / total
    (drawn, _), *_ = seeded(trial.seed, "answer").choices(kept, weights=[share for _, share in kept])
    value = trial.answer.value_of(drawn)
    return Outcome(status="ok", answer=drawn, value=value, probabilities=pooled, valid_share=valid_share, text=text)
