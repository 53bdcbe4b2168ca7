"""How far answers move with wording, option order and disguise, against sampling noise. From export rows alone."""

import math
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from silab.analyses.fidelity.results import Changes, ProtocolQuestion, Shift, Shifts
from silab.analyses.fidelity.tally import ProtocolTally, answer_in
from silab.designs.protocols import DISGUISED, questions_of
from silab.journal.answers import Response
from silab.scoring import rule
from silab.scoring.protocol import Protocol
from silab.scoring.samples import FEWEST_SUBJECTS, FLOAT_NOISE, Sample, mean_and_variance

CHANGES: tuple[Literal["wording", "order", "disguise"], ...] = ("wording", "order", "disguise")


class _Answers:
    """As compact as a `Sample`, for single questions."""

    def __init__(self) -> None:
        self.personas: list[str | None] = []
        self.means = array("d")


class Robustness:
    def __init__(self) -> None:
        self._variants: dict[tuple[str, str], ProtocolTally] = {}
        self._poles: dict[str, dict[tuple[str, str | None], tuple[str, str]]] = {}
        # By protocol, condition and question: answers with the highest option shown before the lowest, and after it.
        self._orders: defaultdict[tuple[str, str, str], tuple[_Answers, _Answers]] = defaultdict(
            lambda: (_Answers(), _Answers())
        )

    def add(self, response: Response, protocol: Protocol) -> None:
        name = protocol["protocol_id"]
        if variant := response.variant:
            if (name, variant) not in self._variants:
                self._variants[name, variant] = ProtocolTally(protocol)
            self._variants[name, variant].add(response)
        elif (order := response.option_order) and response.status in ("", "ok"):
            if name not in self._poles:
                self._poles[name] = _poles(protocol)
            poles = self._poles[name].get((condition := str(response.condition_id), response.question_id))
            if poles and set(poles) <= set(order) and (answer := answer_in(response)) is not None:
                lowest_first = order.index(poles[0]) < order.index(poles[1])
                answers = self._orders[name, condition, response.question_id][lowest_first]
                answers.personas.append(sys.intern(persona) if (persona := response.persona_id) else None)
                answers.means.append(mean_and_variance(answer)[0] if isinstance(answer, dict) else answer)

    def figures(self, standard: Mapping[str, ProtocolTally]) -> Changes | None:
        """None unless some rows have a variant. Each kind of change is a family for Holm's correction."""
        if not self._variants:
            return None
        shifts: dict[str, list[Shift]] = {change: [] for change in CHANGES}
        for change, place, changed, usual in self._pairs(standard):
            if shift := _shift(place, changed, usual, standard[place["protocol_id"]].protocol):
                shifts[change].append(shift)
        answers = [tally.answers for tally in self._variants.values()]
        return {
            "wording": _judged(shifts["wording"]),
            "order": _judged(shifts["order"]),
            "disguise": _judged(shifts["disguise"]),
            "answers": {
                "total": sum(statuses.total() for statuses in answers),
                "ok": sum(statuses["ok"] for statuses in answers),
            },
        }

    def _pairs(
        self, standard: Mapping[str, ProtocolTally]
    ) -> Iterator[tuple[str, ProtocolQuestion, Sample | _Answers, Sample | _Answers]]:
        for (name, variant), tally in sorted(self._variants.items()):
            for condition, sample in sorted(tally.samples.items()):
                if name in standard and (usual := standard[name].samples.get(condition)):
                    place: ProtocolQuestion = {"protocol_id": name, "condition_id": condition, "variant": variant}
                    yield "disguise" if variant == DISGUISED else "wording", place, sample, usual
        for (name, condition, question), (first, last) in sorted(self._orders.items()):
            yield "order", {"protocol_id": name, "condition_id": condition, "question_id": question}, first, last


def _poles(protocol: Protocol) -> dict[tuple[str, str | None], tuple[str, str]]:
    """By condition and question, the options of the lowest and the highest value."""
    poles: dict[tuple[str, str | None], tuple[str, str]] = {}
    for condition in protocol["conditions"]:
        for question in questions_of(protocol, condition):
            if values := question.options or question.scale:
                ranked = sorted(values, key=values.__getitem__)
                poles[condition["condition_id"], question.id] = ranked[0], ranked[-1]
    return poles


def _human_sd(protocol: Protocol, condition: str) -> float | None:
    targets = rule.targets(protocol)
    return next(
        (target.unit for target in targets if target.axis == "location" and target.conditions == (condition,)), None
    )


def _shift(
    place: ProtocolQuestion, changed: Sample | _Answers, usual: Sample | _Answers, protocol: Protocol
) -> Shift | None:
    from silab.stats.estimates import by_persona, mean_of

    sides = [list(zip(sample.personas, sample.means, strict=True)) for sample in (changed, usual)]
    if all(len(set(sample.personas)) > 1 and None not in sample.personas for sample in (changed, usual)):
        first, second = (by_persona((str(persona), value) for persona, value in side) for side in sides)
        if isinstance(changed, Sample):  # every persona had both wordings, so one that lacks either was a loss
            first, second = (
                {persona: side[persona] for persona in side if persona in first and persona in second}
                for side in (first, second)
            )
    else:  # without personas to tell apart, each subject is an independent draw
        first, second = ({f"{at} {row}": pair[1] for row, pair in enumerate(side)} for at, side in enumerate(sides))
    if min(len(first), len(second)) < FEWEST_SUBJECTS:
        return None
    paired = len(first.keys() & second.keys())
    before = mean_of(second)
    shift = mean_of(first) - before
    value = shift.value if abs(shift.value) > FLOAT_NOISE * abs(before.value) else 0.0
    p = shift.p() if value else 1.0
    if p is None:  # every subject moved alike, so it is the chance of that when the labels are dealt at random
        p = 2.0 ** (1 - paired) if paired else 2 / math.comb(len(first) + len(second), len(first))
    return {
        **place,
        "shift": value,
        "interval": shift.interval(),
        "standard_error": math.sqrt(shift.variance),
        "p": min(1.0, p),
        "n": [len(first), len(second)],
        "paired": paired,
        "human_sd": _human_sd(protocol, place["condition_id"]),
        "holm_p": None,  # until it is judged with its family
        "moved": False,
    }


def _judged(shifts: list[Shift]) -> Shifts:
    from silab.stats.paired import ALPHA, holm

    for shift, p in zip(shifts, holm([shift["p"] for shift in shifts]), strict=True):
        shift |= {"holm_p": p, "moved": p is not None and p < ALPHA}
    scaled = [(shift, sd) for shift in shifts if (sd := shift["human_sd"])]

    def mean_size(name: Literal["shift", "standard_error"], times: float = 1) -> float | None:
        return times * math.fsum(abs(shift[name]) / sd for shift, sd in scaled) / len(scaled) if scaled else None

    return {
        "moved": sum(shift["moved"] for shift in shifts),
        "mean_shift": mean_size("shift"),
        "mean_noise": mean_size("standard_error", math.sqrt(2 / math.pi)),  # the mean size of a normal error
        "shifts": shifts,
    }
