"""Putting a measure's questions on one scale, where an arm or a condition has its own codes for the same answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from silab.designs.plan.chance.trees import both
from silab.designs.plan.model import Part
from silab.questions.logic import as_number
from silab.questions.question import Question


def on_one_scale(parts: Sequence[Part]) -> list[Part]:
    """An answer counts as the same answer does in the first arm. Qualtrics's codes go by how a question was edited."""
    arms: defaultdict[object, list[Part]] = defaultdict(list)
    for part in parts:
        arms[tuple(part.levels.values()), part.asked].append(part)
    first_arm, *others = arms.values()
    recoded = {}
    for arm in others:
        by_words = {part.question.text: part for part in first_arm}
        for place, part in enumerate(arm):
            in_its_place = first_arm[place] if len(arm) == len(first_arm) else first_arm[0]
            counterpart = by_words.get(part.question.text, in_its_place)
            is_beside_it = part.levels == counterpart.levels and both(part.asked, counterpart.asked) is not False
            if not (part.chosen or is_beside_it) and _has_other_codes(part.question, counterpart.question):
                codes = counterpart.question.choices
                recoded[part] = replace(part, recoded={label: codes[label] for label in part.question.choices})
    return [recoded.get(part, part) for part in parts]


def _has_other_codes(question: Question, counterpart: Question) -> bool:
    """For the same answers, and not because the researcher turned the codes of a question of opposite sense."""
    ours, theirs = question.scale, counterpart.scale
    if not ours or not theirs or ours == theirs or ours.keys() != theirs.keys():
        return False
    is_turned = list(ours) == list(theirs) and _rises(question) != _rises(counterpart)
    return not is_turned or question.text == counterpart.text


def _rises(question: Question) -> bool:
    first, *_, last = question.choices.values()
    return first < last


def have_unlike_ranks(first: Question, second: Question) -> bool:
    """Whether their values only number their answers, as those of a scale of five and one of seven do."""
    return set(first.choices) != set(second.choices) and _has_ranks(first) and _has_ranks(second)


def _has_ranks(question: Question) -> bool:
    scale = question.scale or {}
    are_amounts = all(as_number(label.strip("$€£% ")) == value for label, value in scale.items())
    return not are_amounts and all(above - below == 1 for below, above in pairwise(sorted(scale.values())))
