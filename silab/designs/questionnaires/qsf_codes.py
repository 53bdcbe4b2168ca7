"""Whether a Qualtrics question's choices are a scale, which of them are off it, and what each is worth."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from silab.designs.questionnaires.ordering.scales import amounts_of, numbers_of, positions, scale_among
from silab.designs.questionnaires.points import MISSING_CODES
from silab.designs.questionnaires.words import NonAnswers

_MOST_SCALE_CODE = 30


@dataclass(frozen=True)
class Codes:
    """What a file says of a question's choices. Each is known by its label, and they are in the written order."""

    numbers: Mapping[str, float]  # the recodes, or else the ids
    recoded: Collection[str]  # those whose number the author chose
    excluded: Collection[str]  # off the scale by the file's word, or by the researcher's

    def has_recodes(self, labels: Sequence[str]) -> bool:
        """A 99 for "Don't know" makes no values of the other choices' ids."""
        return any(label in self.recoded for label in labels)


@dataclass(frozen=True)
class Valued:
    values: dict[str, float]
    off_scale: list[str]
    ordered: bool


def evenly_spaced(codes: Sequence[float]) -> bool:
    return len({round(after - before, 9) for before, after in pairwise(codes)}) <= 1


def valued(codes: Codes, known: NonAnswers, *, ordered: bool | None, shuffled: bool) -> Valued:
    """`ordered` is None where only the labels can tell."""
    answers = _answers(codes, known)
    scale = answers if ordered else [] if ordered is False else _scale(answers, codes, known, shuffled=shuffled)
    if len(scale) < 2:
        return _with_the_rest(_unordered_values(answers, codes), codes, ordered=False)
    return _with_the_rest(dict(zip(scale, _scale_values(scale, codes), strict=True)), codes, ordered=True)


def _scale_values(scale: Sequence[str], codes: Codes) -> list[float]:
    if codes.has_recodes(scale):
        return [codes.numbers[label] for label in scale]
    return numbers_of(scale) or amounts_of(scale) or positions(scale)


def _unordered_values(answers: Sequence[str], codes: Codes) -> dict[str, float]:
    """Results know an option by its value, so no two may share one."""
    values = [codes.numbers[label] for label in answers]
    return dict(zip(answers, values if len(set(values)) == len(values) else positions(answers), strict=True))


def _with_the_rest(on_scale: dict[str, float], codes: Codes, *, ordered: bool) -> Valued:
    """A choice that is off the scale keeps its code, unless an answer has come to be worth that."""
    values, off_scale = dict(on_scale), [label for label in codes.numbers if label not in on_scale]
    for label in off_scale:
        code = codes.numbers[label]
        values[label] = min(0, *values.values()) - 1 if code in values.values() else code
    return Valued(values, off_scale, ordered)


def _scale(answers: list[str], codes: Codes, known: NonAnswers, *, shuffled: bool) -> list[str]:
    """Recodes must follow the labels' order. They may also give it, as 1, 3, 2 do for "More, Less, The same"."""
    if shuffled and not numbers_of(answers):
        return []
    scale = scale_among(answers, known)
    if not codes.has_recodes(scale or answers):
        return scale
    recodes = [codes.numbers[label] for label in scale]
    if len(set(recodes)) > 1 and (recodes == numbers_of(scale) or _is_monotone(recodes)):
        return [] if _marks_a_right_answer(recodes) else scale
    if scale or len({codes.numbers[label] for label in answers}) < len(answers):
        return []
    by_recode = scale_among(sorted(answers, key=codes.numbers.__getitem__), known)
    return [label for label in answers if label in by_recode]


def _is_monotone(codes: list[float]) -> bool:
    return codes in (sorted(codes), sorted(codes, reverse=True))


def _marks_a_right_answer(codes: Sequence[float]) -> bool:
    return len(codes) > 2 and sorted(codes) == [0] * (len(codes) - 1) + [1]


def _is_bipolar(codes: Sequence[float]) -> bool:
    """-2 to 2 is a scale; 1, 2, 3, -1 is a scale and a missing code."""
    rising = sorted(codes)
    is_symmetric = rising == [-code for code in reversed(rising)]
    return evenly_spaced(codes) or (is_symmetric and (_is_monotone(list(codes)) or 0 in codes))


def _answers(codes: Codes, known: NonAnswers) -> list[str]:
    """The labels without those that their words, their codes or the file show to be no answer."""
    no_answers = {*known.among(list(codes.numbers)), *codes.excluded}
    kept = {label: code for label, code in codes.numbers.items() if label not in no_answers}
    if codes.recoded:
        usual = {label: code for label, code in kept.items() if abs(code) not in MISSING_CODES}
        if all(abs(code) <= _MOST_SCALE_CODE for code in usual.values()):
            kept = usual
        while kept and min(kept.values()) < 0 and not _is_bipolar(list(kept.values())):
            del kept[min(kept, key=kept.__getitem__)]
    return list(kept if len(kept) > 1 else codes.numbers)
