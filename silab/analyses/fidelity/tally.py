"""Rows of answers, gathered into subjects in one pass."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

from silab.base.errors import InputError, unknown
from silab.journal.answers import Response
from silab.journal.records import Status
from silab.scoring.protocol import Protocol
from silab.scoring.samples import Distribution, Sample, normalised
from silab.stats.shares import LOSS_FALSE_ALARMS, unequal_loss_p

STATUSES: tuple[str, ...] = get_args(Status)
BLANK = "blank"  # no value, in a file that gives no reason
UNUSABLE = ("invalid", "refused", "error", BLANK)
MOST_TOTALS = 100_000
DECIMALS = 10  # a sum is rounded, so that 0.1 + 0.2 is the 0.3 at the top of a range

Answer = float | Distribution | None


class ProtocolTally:
    """One protocol's rows. A row with no `question_id` is a whole subject."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol = protocol
        self.samples: dict[str, Sample] = {}
        self.answers: Counter[str] = Counter()
        self._questions = {
            condition["condition_id"]: [str(question["id"]) for question in condition.get("questions", ())]
            for condition in protocol["conditions"]
        }
        self._waiting: dict[tuple[str, str], dict[str, Answer]] = {}
        self._asked: Counter[str] = Counter()  # by condition
        self._lost: Counter[str] = Counter()
        self._incomplete = 0
        self._has_statuses = False
        self._totalled: set[tuple[str, str]] = set()  # conditions and subjects

    def add(self, response: Response) -> None:
        name = str(response.condition_id)
        if name not in self.samples:
            self.samples[name] = Sample(self.protocol, name)
        sample, status = self.samples[name], response.status
        if status and status not in STATUSES:
            raise InputError(f"{unknown('status', status, STATUSES)} Rename the column if it means something else.")
        self._has_statuses |= bool(status)
        sample.one_prompt = response.strategy == "none"
        answer = answer_in(response) if status in ("", "ok") else None
        if status in ("", "ok"):
            status = BLANK if answer is None else "ok"
        sample.excluded += status == "excluded"
        if len(self._questions[name]) > 1:
            answer = self._total(name, response, answer)
        persona = response.persona_id
        if answer is not None and not sample.add(answer, sys.intern(persona) if persona else None):
            status = "excluded"
        self.answers[status] += 1
        self._asked[name] += 1
        self._lost[name] += status in UNUSABLE

    def finish(self) -> None:
        """A run may be left with one usable subject through no fault of the user's. A plain file may not."""
        for sample in () if self._has_statuses else self.samples.values():
            sample.require_spread()

    def warnings(self) -> Iterator[str]:
        if lost := [f"{self.answers[status]:,} {status}" for status in UNUSABLE if self.answers[status]]:
            yield f"Of {self.answers.total():,} answers, these were not usable: {', '.join(lost)}."
        if lost and len(names := sorted(self._asked)) > 1:
            counts = ", ".join(f"{self._lost[name]:,} of {self._asked[name]:,} in {name!r}" for name in names)
            p = unequal_loss_p([self._lost[name] for name in names], [self._asked[name] for name in names])
            doubt = " They differ by more than chance, which may bias the effect." if p < LOSS_FALSE_ALARMS else ""
            yield f"Unusable by condition: {counts}.{doubt}"
        if incomplete := self._incomplete + len(self._waiting):
            yield f"Subjects left out for lack of a usable answer to every question: {incomplete:,}."

    def _require_one_total(self, name: str, subject: str) -> None:
        if (name, subject) in self._totalled:
            raise InputError(
                f"Subject {subject!r} has several rows for {self.protocol['protocol_id']}, where a row is a subject's"
                " total. If they are single answers, add the column question_id."
            )
        if subject:
            self._totalled.add((name, subject))

    def _total(self, name: str, response: Response, answer: Answer) -> Answer:
        """The subject's total, once its last question has come and if all were usable."""
        question, subject, asked = response.question_id, response.subject_id, self._questions[name]
        if not question:
            self._require_one_total(name, subject)
            return answer
        if question not in asked:
            raise unknown(f"{self.protocol['protocol_id']} question", question, asked)
        if not subject:
            raise InputError("a subject_id is needed, to add up each subject's questions.")
        answers = self._waiting.setdefault((name, subject), {})
        if question in answers:
            raise InputError(f"subject {subject!r} answers {question!r} twice. Give each subject its own subject_id.")
        answers[question] = answer
        if len(answers) < len(asked):
            return None
        del self._waiting[name, subject]
        parts = [part for question in asked if (part := answers[question]) is not None]
        if len(parts) < len(asked):
            self._incomplete += 1
            return None
        return _sum(parts)


def answer_in(response: Response) -> Answer:
    if not response.probabilities:
        return response.value
    on_scale: Distribution = {}
    for key, share in response.probabilities.items():
        with suppress(ValueError):  # an off-scale label, which stays out of means
            on_scale[float(key)] = on_scale.get(float(key), 0) + share
    return normalised(on_scale) or None


def _sum(parts: list[float | Distribution]) -> float | Distribution:
    """Each question is asked in a fresh context, so a subject's answers are independent."""
    total: Distribution = {0.0: 1.0}
    for part in parts:
        shares = part if isinstance(part, dict) else {part: 1.0}
        if len(total) * len(shares) > MOST_TOTALS:
            raise InputError(
                f"the questions' probabilities give over {MOST_TOTALS:,} totals. Use fewer distinct values."
            )
        earlier, total = total, {}
        for so_far, chance in earlier.items():
            for value, share in shares.items():
                point = round(so_far + value, DECIMALS)
                total[point] = total.get(point, 0) + chance * share
    return total if any(isinstance(part, dict) for part in parts) else next(iter(total))
