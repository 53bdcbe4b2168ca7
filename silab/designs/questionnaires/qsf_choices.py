"""A Qualtrics question's choices: which there are, their order, their codes and their values."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from silab.designs.flows.html_text import one_line
from silab.designs.flows.model import Option, Order
from silab.designs.flows.pipes import PIPE, answer_named, piped
from silab.designs.flows.showing import distinct
from silab.designs.flows.words import plain_text
from silab.designs.questionnaires.ordering.scales import amounts_of, numbers_of, positions
from silab.designs.questionnaires.qsf_codes import Codes, Valued, evenly_spaced, valued
from silab.designs.questionnaires.qsf_shapes import QsfChoice, QsfQuestion, Shuffling
from silab.designs.questionnaires.words import NonAnswers, nones_among
from silab.questions.logic import ALWAYS, Condition, all_of, as_number

# What must be so of a choice for it to be carried forward, or looped over.
_CARRIED = {
    "SelectedChoices": {"SelectableChoice": "NotEmpty"},
    "SelectedChoicesTextEntry": {"SelectableChoice": "NotEmpty"},
    "EnteredChoicesTextEntry": {"SelectableChoice": "NotEmpty"},
    "UnselectedChoices": {"SelectableChoice": "Empty"},
    "DisplayedChoices": {"ChoiceDisplayed": "NotEmpty"},
    "NotDisplayedChoices": {"ChoiceDisplayed": "Empty"},
    "AllChoices": {},
    "SelectedChoicesForAnswer": {"SelectableChoice": "NotEmpty"},
    "UnselectedChoicesForAnswer": {"SelectableChoice": "Empty"},
}


@dataclass(frozen=True)
class Listed:
    """A choice, a row or a matrix's point."""

    key: str
    text: str
    entry: QsfChoice
    show_if: Condition = ALWAYS


def listed(
    entries: Mapping[str, QsfChoice], order: Iterable[object], logic: Callable[[object], Condition]
) -> list[Listed]:
    keys = [key for key in dict.fromkeys(map(str, order)) if key in entries] or list(entries)
    return [Listed(key, _text(entries[key]), entries[key], logic(entries[key].DisplayLogic)) for key in keys]


def _text(entry: QsfChoice) -> str:
    return picture(entry.Image.ImageLocation) + entry.Display if entry.Image else entry.Display


def picture(name: str) -> str:
    return f'<img src="{html.escape(name)}">' if name else ""


def carried(locator: str, choices_of: Callable[[str], Sequence[Listed]]) -> list[Listed] | None:
    """Every choice of the earlier question, each with the condition on which it comes along. None if silab cannot."""
    found = answer_named(locator)
    if not found or len(found[3]) < 2 or found[3][1] not in _CARRIED:
        return None
    _, source, _, (_, how, *answer) = found
    choices = []
    for choice in choices_of(source):
        tests = (
            Condition(operator=operator, left=piped("/".join([f"q://{source}", what, choice.key, *answer])))
            for what, operator in _CARRIED[how].items()
        )
        typed = piped(f"q://{source}/ChoiceTextEntryValue/{choice.key}")
        text = typed if how.endswith("TextEntry") and choice.entry.has_text_box else choice.text
        choices.append(replace(choice, text=text, entry=QsfChoice(), show_if=all_of(*tests)))
    return choices


def order_of(shuffle: Shuffling, keys: Sequence[str]) -> Order | None:
    given, even = shuffle.Advanced, shuffle.EvenPresentation
    match shuffle.Type.lower():
        case "all":
            return Order.at_random(keys)
        case "subset":
            return Order.at_random(keys, shuffle.TotalRandSubset or given.TotalRandSubset or None, even=even)
        case "scalereversal":
            return Order(reversible=tuple(keys), same_direction=shuffle.ConsistentScaleReversal)
        case "advanced":
            order = Order(
                places=tuple(given.FixedOrder.values()),
                shuffled=tuple(given.RandomizeAll.values()),
                pool=tuple(given.RandomSubSet.values()),
                hidden=tuple(given.Undisplayed.values()),
                reversible=tuple(given.ScaleReversal.values()),
                same_direction=shuffle.ConsistentScaleReversal,
                even=even,
            )
            return order.with_places_for(given.TotalRandSubset)
    return None


@dataclass(frozen=True)
class CodedChoices:
    options: tuple[Option, ...]
    ordered: bool
    remarks: Mapping[str, str]  # by kind of note, what to say of this question


@dataclass(frozen=True)
class ChoiceRules:
    """What decides how a question's choices are read, beside the file."""

    words: NonAnswers
    ordered: bool | None = None  # if the researcher has said
    off_scale: Collection[str] = ()  # the labels that the researcher has named, in lower case


def coded(
    question: QsfQuestion,
    choices: Sequence[Listed],
    reading: ChoiceRules,
    *,
    several: bool,
    shuffled: bool,
    row: str = "",
) -> CodedChoices:
    words = reading.words
    labels = distinct([one_line(plain_text(choice.text)) for choice in choices], range(1, len(choices) + 1))
    by_label = dict(zip(labels, choices, strict=True))
    exported = {label: (question.RecodeValues.get(its.key) or its.key).strip() for label, its in by_label.items()}
    codes = _codes(question, by_label, exported, reading, several=several)
    ordered = False if several else reading.ordered
    if ordered is None and question.Selector in ("Bipolar", "NPS"):
        ordered = True
    elif ordered is None and _has_a_right_answer(question, row, choices):
        ordered = False
    found = valued(codes, words, ordered=ordered, shuffled=shuffled)
    remarks = dict(_remarks(found, codes))
    last = [label for label in labels if label not in found.off_scale][-1]
    is_a_list = shuffled or by_label[last].entry.has_text_box or words.is_catch_all(last)
    if ordered is None and not found.ordered and len(labels) - len(found.off_scale) > 2 and not is_a_list:
        remarks["unordered"] = ""
    if any(PIPE.search(choice.text) for choice in choices):
        remarks["piped"] = ""
    options = tuple(
        Option(
            key=choice.key,
            text=choice.text,
            label=label,
            value=found.values[label],
            code=exported[label],
            export_label=question.VariableNaming.get(choice.key) or "",
            off_scale=label in found.off_scale,
            alone=several and choice.entry.ExclusiveAnswer,
            is_blank=several and label not in found.off_scale and question.AnalyzeChoices.get(choice.key) == "No",
            pinned=words.is_catch_all(label) or choice.entry.has_text_box,
            show_if=choice.show_if,
            points=_points(question, row, choice.key),
        )
        for label, choice in by_label.items()
    )
    return CodedChoices(options, found.ordered, remarks)


def _codes(
    question: QsfQuestion,
    choices: Mapping[str, Listed],
    exported: Mapping[str, str],
    reading: ChoiceRules,
    *,
    several: bool,
) -> Codes:
    """Qualtrics fills the recodes with the ids until they are edited. Those say nothing, unless they count down."""
    parsed = [as_number(code.lstrip("x")) for code in exported.values()]
    numbers = [number for number in parsed if number is not None]
    recoded = [label for label, choice in choices.items() if exported[label] != choice.key]
    counts_down = {after - before for before, after in pairwise(numbers[:3])} == {-1}
    if question.RecodeValues and counts_down:
        recoded = list(choices)
    if len(numbers) < len(choices):
        numbers, recoded = positions(choices), []
    excluded = [
        label
        for label, choice in choices.items()
        if (question.AnalyzeChoices.get(choice.key) == "No" and not (several and nones_among([label])))
        or (several and choice.entry.ExclusiveAnswer and not nones_among([label]))
        or label.casefold() in reading.off_scale
    ]
    return Codes(dict(zip(choices, numbers, strict=True)), () if several else recoded, excluded)


def _remarks(found: Valued, codes: Codes) -> Iterator[tuple[str, str]]:
    if found.off_scale:
        yield "off_scale", f" ({'; '.join(found.off_scale)})"
    if not found.ordered:
        return
    scale = [label for label in codes.numbers if label not in found.off_scale]
    values, written = [found.values[label] for label in scale], numbers_of(scale) or amounts_of(scale)
    if values != [codes.numbers[label] for label in scale]:
        yield "numbers", ""
    steps = Counter(abs(after - before) for before, after in pairwise(written))
    if steps[1] > 2 and steps.total() == steps[1] + 1:
        yield "gap", f" ({', '.join(f'{number:g}' for number in written[:12])})"
    if not written and not evenly_spaced(sorted(values)):
        yield "uneven", f" ({', '.join(f'{value:g}' for value in values[:12])})"


def _has_a_right_answer(question: QsfQuestion, row: str, choices: Sequence[Listed]) -> bool:
    """As a quiz item has: only one choice earns points, or only one passes the question's own validation."""
    earning = [choice for choice in choices if any(_points(question, row, choice.key).values())]
    rules = question.Validation.Settings
    logic = json.dumps(rules.CustomValidation.Logic) if rules.Type == "CustomValidation" and not row else ""
    return len(earning) == 1 or re.findall(r'"Operator": "(\w+)"', logic) == ["Selected"]


def _points(question: QsfQuestion, row: str, key: str) -> dict[str, float]:
    place = (row, key) if row else (key, "")
    grades = (grade for grade in question.GradingData.values() if (grade.ChoiceID, grade.AnswerID) == place)
    return {category: points for grade in grades for category, points in grade.points.items()}
