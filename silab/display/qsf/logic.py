"""A condition as Qualtrics's logic: groups of tests, with And inside a group and Or between groups."""

from itertools import product
from typing import Any, NamedTuple

from silab.designs.flows.model import Flow
from silab.designs.flows.pipes import answer_named, field_named, locators
from silab.designs.flows.words import described
from silab.display.qsf.texts import Texts, refusal
from silab.questions.logic import COMPARISONS, Condition

MOST_GROUPS = 200

_OPPOSITE_PAIRS = {
    "Selected": "NotSelected",
    "EqualTo": "NotEqualTo",
    "Empty": "NotEmpty",
    "GreaterThan": "LessThanOrEqual",
    "LessThan": "GreaterThanOrEqual",
}
_OPPOSITE = _OPPOSITE_PAIRS | {second: first for first, second in _OPPOSITE_PAIRS.items()}


class LogicExpression(NamedTuple):
    left: str  # a question's locator, or a field's name
    operator: str
    right: str = ""
    question: str = ""

    @property
    def opposite(self) -> "LogicExpression":
        return self._replace(operator=_OPPOSITE[self.operator])


Alternatives = list[tuple[LogicExpression, ...]]  # it holds if all the comparisons of any one do


class _TooLongError(Exception):
    pass


def _either(parts: list[Alternatives]) -> Alternatives:
    alternatives = list(dict.fromkeys(group for part in parts for group in part))
    if len(alternatives) > MOST_GROUPS:
        raise _TooLongError
    return [()] if () in alternatives else alternatives


def _all(parts: list[Alternatives]) -> Alternatives:
    alternatives: Alternatives = [()]
    for part in parts:
        joined = (tuple(dict.fromkeys(first + second)) for first, second in product(alternatives, part))
        possible = [group for group in joined if not any(test.opposite in group for test in group)]
        alternatives = _either([possible])
    return alternatives


def _any_of(tests: list[LogicExpression], *, negated: bool) -> Alternatives:
    if negated:
        return [tuple(test.opposite for test in tests)]
    return [(test,) for test in tests]


class LogicWriter:
    def __init__(self, flow: Flow, texts: Texts) -> None:
        self._flow, self._texts = flow, texts

    def logic(self, condition: Condition) -> dict[str, Any]:
        try:
            alternatives = self._alternatives(condition, negated=False)
        except _TooLongError:
            raise refusal(self._name(condition), f"It takes over {MOST_GROUPS} groups of tests. Split it.") from None
        if alternatives in ([], [()]):
            groups = [[{"LogicType": "BooleanValue", "Value": str(bool(alternatives)), "Type": "Expression"}]]
        elif all(len(group) == 1 for group in alternatives):
            groups = [_expressions([group[0] for group in alternatives], "Or")]
        else:
            groups = [_expressions(list(group), "And") for group in alternatives]
        logic: dict[str, Any] = {}
        for place, group in enumerate(groups):
            numbered = {str(number): expression for number, expression in enumerate(group)}
            logic[str(place)] = {**numbered, "Type": "ElseIf" if place else "If"}
        return {**logic, "Type": "BooleanExpression"}

    def _name(self, condition: Condition) -> str:
        return f"The condition {described(condition, self._flow.items)[:200]!r}"

    def _alternatives(self, condition: Condition, *, negated: bool) -> Alternatives:
        if condition.operator in COMPARISONS:
            return self._comparison(condition, negated=negated)
        if condition.operator == "Not":
            return self._alternatives(condition.parts[0], negated=not negated)
        parts = [self._alternatives(part, negated=negated) for part in condition.parts]
        return _all(parts) if (condition.operator == "And") != negated else _either(parts)

    def _comparison(self, test: Condition, *, negated: bool) -> Alternatives:
        def holds_for(value: str) -> bool:
            return test.holds(lambda text: value if text == test.left else text)

        if not locators(test.left):
            return [()] if holds_for(test.left) != negated else []
        locator = locators(test.left)[0]
        if (field := field_named(locator)) in self._texts.fields:
            values = dict.fromkeys(value for name, value in self._flow.settings if name == field and holds_for(value))
            equal = [LogicExpression(self._texts.fields[field], "EqualTo", value) for value in values]
            return _any_of(equal, negated=negated)
        answer = answer_named(locator)
        if not answer or answer[1] not in self._flow.items or test.operator not in _OPPOSITE:
            raise refusal(self._name(test), "Test a factor or an earlier answer.")
        item, (what, *keys) = self._flow.items[answer[1]], answer[3]
        question = self._texts.question_ids[item.id]
        if what == "ChoiceTextEntryValue":
            path = f"ChoiceNumericEntryValue/{keys[0]}" if keys else what
            right = self._texts.html(test.right)
            return _typed(LogicExpression(f"q://{question}/{path}", test.operator, right, question), negated=negated)
        if what == "SelectedChoicesRecode":
            keys = [option.key for option in item.boxes[0].options if holds_for(option.code)]
        elif what != "SelectableChoice" or test.operator != "NotEmpty":
            raise refusal(self._name(test), "Test an option, a scale or a number.")
        selected = [LogicExpression(f"q://{question}/SelectableChoice/{key}", "Selected", "", question) for key in keys]
        return _any_of(selected, negated=negated)


def _typed(test: LogicExpression, *, negated: bool) -> Alternatives:
    """A blank is neither more nor less than a number. The logic says so, lest Qualtrics take it for 0."""
    if test.operator == "EqualTo":
        return _any_of([test], negated=negated)
    answered = test._replace(operator="NotEmpty", right="")
    return [(answered.opposite,), (test.opposite,)] if negated else [(answered, test)]


def _expressions(tests: list[LogicExpression], conjunction: str) -> list[dict[str, str]]:
    expressions: list[dict[str, str]] = []
    for test in tests:
        expression = {"LogicType": "EmbeddedField", "LeftOperand": test.left, "Operator": test.operator}
        if test.question:
            expression |= {
                "LogicType": "Question",
                "QuestionID": test.question,
                "QuestionIsInLoop": "no",
                "ChoiceLocator": test.left,
                "QuestionIDFromLocator": test.question,
            }
        if not test.operator.endswith(("Selected", "Empty")):
            expression["RightOperand"] = test.right
        if expressions:
            expression["Conjuction"] = conjunction  # as Qualtrics spells it
        expressions.append({**expression, "Type": "Expression"})
    return expressions
