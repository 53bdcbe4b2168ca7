"""The values of a question that was written in YAML or a spreadsheet."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from silab.base.errors import InputError, unknown
from silab.designs.questionnaires.model import WrittenQuestion
from silab.designs.questionnaires.ordering.scales import best_fit, numbers_of, positions
from silab.designs.questionnaires.words import non_answers_in, nones_among

FEWEST_TO_DOUBT_BY = 4  # labels in order, beside which another that fits none is suspect


class Untyped(WrittenQuestion):
    """Its row in a spreadsheet has no type, so its `scale` is one only if the labels show that."""


class Corrections(NamedTuple):
    """What the flags of these names say, which goes before what the file says."""

    ordered: Sequence[str] = ()
    unordered: Sequence[str] = ()
    off_scale: Sequence[str] = ()


class Valuer:
    """Gathers what it decided in `notes`, and in `unsettled` what only the researcher can."""

    def __init__(self, language: str, corrections: Corrections = Corrections()) -> None:
        self._corrections = corrections
        self._single_choices: dict[str, None] = {}  # the ids of the questions that take one option
        self._labels: dict[str, str] = {}  # their options, by the label in lower case
        self._known = non_answers_in(language)
        self.notes: list[str] = []
        self.unsettled: list[str] = []

    def valued(self, written: WrittenQuestion) -> WrittenQuestion:
        question = WrittenQuestion.model_construct(written.model_fields_set, **dict(written))
        if question.scale or question.options:
            question = self._corrected(question)
        if question.scale:
            is_typed = not isinstance(written, Untyped) or question.id in self._corrections.ordered
            question = self._with_scale(question, is_typed=is_typed)
        if question.several:
            question = _with_none_as_an_option(question)
        options = question.options or {}
        if len(set(options.values())) == len(options):
            return question
        # Results know an option by its value, so no two may share one. People's files may hold the written values,
        # so none of those may come to mean another option.
        uses = Counter(options.values())
        unused = count(max(*uses, *question.off_scale_codes.values(), 0) // 1 + 1)
        numbered = {label: value if uses[value] == 1 else float(next(unused)) for label, value in options.items()}
        return question.model_copy(update={"options": numbered})

    def _corrected(self, question: WrittenQuestion) -> WrittenQuestion:
        ordered, unordered, off_scale = self._corrections
        self._single_choices[question.id] = None
        self._labels |= {label.casefold(): label for label in (*question.choices, *question.off_scale)}
        if question.id in unordered:
            return question.model_copy(update={"scale": None, "options": question.choices})
        if question.id in ordered:
            question = question.model_copy(update={"scale": question.choices, "options": None})
        moved = set(map(str.casefold, off_scale))
        kept = [label for label in question.choices if label.casefold() not in moved]
        if not question.scale or len(kept) == len(question.scale):
            return question
        if len(kept) < 2:
            raise InputError(f"--off-scale leaves {question.id} fewer than two points.")
        return self._with_only(question, kept)

    def require_corrections_used(self) -> None:
        ordered, unordered, off_scale = self._corrections
        if both := sorted({*ordered} & {*unordered}):
            raise InputError(f"{both[0]} is given to both --ordered and --unordered. Keep one.")
        for name in (*ordered, *unordered):
            if name not in self._single_choices:
                raise unknown("question of one choice in --ordered or --unordered", name, self._single_choices)
        for label in off_scale:
            if label.casefold() not in self._labels:
                raise unknown("option in --off-scale", label, self._labels.values())

    def _with_scale(self, question: WrittenQuestion, *, is_typed: bool) -> WrittenQuestion:
        labels = sorted(question.choices, key=question.choices.__getitem__)
        no_answers = self._known.among(labels)
        answers = [label for label in labels if label not in no_answers]
        fit = best_fit(answers, self._known)
        if not is_typed and not fit.is_whole:
            self.notes.append(f"{question.id} shows no order, so it gets shares and no mean. Type it `scale` for one.")
            return question.model_copy(update={"scale": None, "options": question.scale})
        has_key = "off_scale" in question.model_fields_set
        if has_key and not question.off_scale:
            return question
        if fit.strangers and not has_key and (fit.is_whole or len(fit.scale) >= FEWEST_TO_DOUBT_BY):
            self.unsettled.append(
                f"In question {question.id}, {fit.strangers[0]!r} fits no order with the rest of the scale. If it is no"
                " point of it, move it to `off_scale`. If it is one, add `off_scale: []` (in a spreadsheet, a dash)."
            )
        kept = [label for label in answers if label not in fit.no_answers]
        return self._with_only(question, kept) if 1 < len(kept) < len(labels) else question

    def _with_only(self, question: WrittenQuestion, kept: Sequence[str]) -> WrittenQuestion:
        values = question.choices
        off_scale = [label for label in values if label not in kept]
        self.notes.append(f"Off the scale of {question.id}, and out of its mean: {'; '.join(off_scale)}.")
        on_scale = {label: value for label, value in values.items() if label in kept}
        if list(values.values()) == positions(values):  # as a plain list has them
            on_scale = dict(zip(kept, numbers_of(kept) or positions(kept), strict=True))
        codes = {label: values[label] for label in off_scale if values[label] not in on_scale.values()}
        update = {
            "scale": on_scale,
            "off_scale": (*off_scale, *question.off_scale),
            "off_scale_codes": codes | question.off_scale_codes,
        }
        return question.model_copy(update=update)


def _with_none_as_an_option(question: WrittenQuestion) -> WrittenQuestion:
    """Off the scale, those who choose it would be left out of every other option's effect."""
    several, codes = dict(question.choices), dict(question.off_scale_codes)
    if not (nones := nones_among(question.off_scale)):
        return question
    for label in nones:
        several[label] = codes.pop(label) if label in codes else max(*several.values(), *codes.values(), 0) + 1
    off_scale = tuple(label for label in question.off_scale if label not in nones)
    pin_last = tuple(dict.fromkeys((*question.pin_last, *nones)))
    return question.model_copy(
        update={"several": several, "off_scale": off_scale, "off_scale_codes": codes, "pin_last": pin_last}
    )
