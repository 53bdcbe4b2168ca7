"""Qualtrics's branch, display, skip and validation logic, as conditions."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from silab.base.files import validate
from silab.designs.flows.pipes import FIELD, piped
from silab.designs.questionnaires.qsf_shapes import Test
from silab.questions.logic import ALWAYS, COMPARISONS, NEVER, Condition, all_of, any_of

_AS_COMPARISON = {"Selected": "NotEmpty", "NotSelected": "Empty", "Displayed": "NotEmpty", "NotDisplayed": "Empty"}
_ASSUMED = {
    "DeviceType": "Logic on the device is decided as for a desktop computer.",
    "GeoIP": "Logic on location is decided as if no place matched.",
    "Quota": "No quota is ever full.",
}


def _numbered(part: object) -> Iterator[dict[str, object]]:
    pairs = part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ()
    entries = {int(key): part for key, part in pairs if str(key).isdecimal() and len(str(key)) < 9}
    return (entries[key] for key in sorted(entries) if isinstance(entries[key], dict))


def _joined(parts: Sequence[tuple[bool, Condition]]) -> Condition:
    """Each part says whether Or joins it to the one before. And binds first."""
    runs: list[list[Condition]] = []
    for after_or, part in parts:
        if after_or or not runs:
            runs.append([])
        runs[-1].append(part)
    return any_of(*(all_of(*run) for run in runs))


class LogicReader:
    def __init__(self, source: object, notes: list[str]) -> None:
        self._source, self._notes = source, notes

    def condition(self, logic: object, place: str, default: Condition = ALWAYS) -> Condition:
        groups = []
        for group in _numbered(logic):
            tests = [validate(Test, test, f"{self._source}, the logic of {place}") for test in _numbered(group)]
            if {"And", "Or"} <= {test.Conjuction for test in tests[1:]}:
                self._notes.append(f"The logic of {place} mixes And with Or. And is taken first.")
            parts = [(test.Conjuction == "Or", self.test(test, place)) for test in tests]
            groups += [(group.get("Type") == "ElseIf", _joined(parts))] if parts else []
        return _joined(groups) if groups else default

    def test(self, test: Test, place: str) -> Condition:
        how, left = test.Operator or test.Condition, test.LeftOperand or test.ChoiceLocator or test.Locator
        if test.LogicType == "BooleanValue":
            return ALWAYS if str(test.Value).casefold() == "true" else NEVER
        if test.LogicType in _ASSUMED:
            self._notes.append(_ASSUMED[test.LogicType])
            return ALWAYS if "Not" in how else NEVER
        if test.LogicType == "EmbeddedField" and left:
            left = FIELD + quote(left.strip())
        elif how.endswith("Displayed") and left.count("/") < 4:
            left = "/".join([*left.split("/")[:3], "QuestionDisplayed"])
        elif how.endswith("Displayed"):
            left = re.sub(r"/Selectable(Choice|Answer)/", r"/\1Displayed/", left)
        how = _AS_COMPARISON.get(how, how)
        if how not in COMPARISONS or "://" not in left or "q://undefined" in left:
            self._notes.append(
                f"Some logic of {place} is half made, or of a kind that silab lacks. It counts as false."
            )
            return NEVER
        right = test.RightOperand or str(test.Value)
        return Condition(operator=how, left=piped(left), right=right, ignore_case=test.IgnoreCase)
