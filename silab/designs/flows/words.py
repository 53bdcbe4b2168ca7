"""A flow's texts and conditions in a researcher's words, for results and messages. No subject reads these."""

import re
from collections.abc import Iterable, Mapping

from silab.designs.flows.html_text import MARK, one_line, text_of
from silab.designs.flows.model import Item
from silab.designs.flows.pipes import answer_named, locators, named
from silab.questions.logic import Condition

MOST_QUOTED = 60
MOST_NAMED = 8

_SIGNS = {
    "EqualTo": "is",
    "NotEqualTo": "is not",
    "GreaterThan": ">",
    "GreaterThanOrEqual": ">=",
    "LessThan": "<",
    "LessThanOrEqual": "<=",
    "Contains": "contains",
    "DoesNotContain": "does not contain",
    "MatchesRegex": "matches",
    "Empty": "is empty",
    "NotEmpty": "is not empty",
}


def plain_text(text: str, *, html: bool = True) -> str:
    """One text that stands for every subject's."""
    text = named(text)
    return MARK.sub(r"[\1 \2]", text_of(text) if html else text.strip())


def some(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(names))
    rest = len(listed) - MOST_NAMED
    return ", ".join(listed[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def cut(text: str, most: int = MOST_QUOTED) -> str:
    return line if len(line := one_line(text)) <= most else f"{line[: most - 3]}..."


def described(condition: Condition, items: Mapping[str, Item]) -> str:
    if condition.operator not in _SIGNS:
        parts = [f"({described(part, items)})" if part.parts else described(part, items) for part in condition.parts]
        joined = (" or " if condition.operator == "Or" else " and ").join(parts)
        return f"not {joined}" if condition.operator == "Not" else joined or {"Or": "never"}.get(condition.operator, "")
    answer = next(filter(None, map(answer_named, locators(condition.left))), None)
    subject = re.sub(r"[{}]", "", named(condition.left))
    if answer and (item := items.get(answer[1])):
        subject, (what, *keys) = item.name, answer[3]
        negative = "not " if condition.operator == "Empty" else ""
        labels = [option.label for box in item.boxes[:1] for option in box.options if [option.key] == keys[-1:]]
        if what == "SelectableChoice" and labels:
            row = f" row {keys[0]}" if len(keys) > 1 else ""
            return f"{subject}{row} is {negative}{cut(labels[0])!r}"
        if what.endswith("Displayed"):
            return f"{subject} was {negative}shown"
    return f"{subject} {_SIGNS[condition.operator]} {cut(named(condition.right))}".strip()
