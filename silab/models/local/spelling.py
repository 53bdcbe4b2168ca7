"""Which replies spell a valid answer, read one token's text at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from silab.languages.language import Language
from silab.languages.locales import decimal_mark
from silab.questions.forms import Choice, MultiChoice, Number
from silab.questions.reader.vocabulary import UNITS

END = "\0"  # stands for any token that ends the model's turn
LETTERS_THAT_SETTLE = 4
MOST_DIGITS = 15

_CLOSES_LABEL = re.compile(r'["\n\0\u201c\u201d\u3002]|[.,!](?!\d)')
_MAY_BE_INSIDE_A_NUMBER = re.compile(r"\d[.,]\Z")
_SEPARATORS = (", ", " and ", ", and ", '", "', '" and "', '", and "', '," "', '," and "')
_CLOSES_LIST = re.compile(r'"?[.!\n\0\u3002](?!\d)')
_NUMERAL = re.compile(r"\$?(-?(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?)", re.ASCII)
_PART_OF_NUMERAL = re.compile(r"\$?-?(?:[1-9]\d{0,2}(?:,\d{3})*,\d{0,2})?", re.ASCII)
# Only a known unit may follow a number: any other word may multiply it, in some language, or make it a range.
_UNITS = "|".join(sorted(UNITS - {"point", "cent"} | {"out", "because"}))
_CLOSES_NUMBER = re.compile(rf'[.,]?["\n\0\u201c\u201d\u3002]|[%!]|[.,] [a-z]| (?:{_UNITS})\b', re.IGNORECASE)

_SWAPPED_MARKS = str.maketrans(",.", ".,")
_SPACE_IN_NUMBER = re.compile(r"(?<=\d)[ \u00a0\u202f](?=\d|\Z)")

Spelt = str | tuple[str, ...] | float


@dataclass(frozen=True)
class Habits:
    """How a language writes lists and numbers."""

    separators: tuple[str, ...] = _SEPARATORS
    decimal_comma: bool = False
    units: tuple[str, ...] = ()

    def as_english(self, text: str) -> str:
        return _SPACE_IN_NUMBER.sub(",", text.translate(_SWAPPED_MARKS)) if self.decimal_comma else text

    def is_unit(self, rest: str) -> bool:
        return rest.lower().strip(' .,"\n\0\u3002') in self.units


def habits_of(language: Language) -> Habits:
    if language.is_english:
        return Habits()
    spaced = [f" {word} " if word.isascii() else word for word in language.about.joins] + ["\u3001"]
    separators = (*_SEPARATORS, *spaced, *(f'"{word}"' for word in spaced))
    return Habits(separators, decimal_mark(language.code) == ",", tuple(map(str.lower, language.about.units)))


@dataclass(frozen=True)
class Complete:
    answer: Spelt


class Prefix(Protocol):
    """The start of a reply that may yet be valid. Equal prefixes are interchangeable."""

    @property
    def text(self) -> str: ...

    def then(self, piece: str) -> "Prefix | Complete | None":
        """What one more token makes of it; None if no valid answer begins so."""


class LabelTrie:
    """A trie of labels, in any letter case."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.all = tuple(labels)
        self._keys = {label: label.strip().removesuffix(".").lower() for label in labels}
        self._starting: dict[str, list[str]] = {}
        for label, key in self._keys.items():
            for length in range(len(key) + 1):
                self._starting.setdefault(key[:length], []).append(label)

    def begin_with(self, written: str) -> bool:
        return written.lower() in self._starting

    def settled_by(self, written: str) -> str | None:
        """The one label that `written` begins. A number never settles early, since 5 may go on to 50."""
        labels = self._starting.get(written.lower(), ())
        if len(labels) != 1 or not any(map(str.isalpha, written)) or written[-1].isdigit():
            return None
        return labels[0] if len(written) >= min(LETTERS_THAT_SETTLE, len(self._keys[labels[0]])) else None

    def passed_by(self, written: str) -> tuple[str, str] | None:
        """The longest label that `written` holds whole, and what follows it."""
        for length in range(len(written) - 1, 0, -1):
            key = written[:length].lower()
            for label in self._starting.get(key, ()):
                if self._keys[label] == key:
                    return label, written[length:]
        return None


@dataclass(frozen=True)
class LabelPrefix:
    labels: LabelTrie
    text: str = ""

    def then(self, piece: str) -> "LabelPrefix | Complete | None":
        text = self.text + piece
        if label := self.labels.settled_by(text):
            return Complete(label)
        if self.labels.begin_with(text):
            return replace(self, text=text)
        passed = self.labels.passed_by(text)
        if not (passed and _CLOSES_LABEL.match(passed[1])):
            return None
        return replace(self, text=text) if _MAY_BE_INSIDE_A_NUMBER.search(text) else Complete(passed[0])


@dataclass(frozen=True)
class ListPrefix:
    """Labels in any order, each once, joined by commas or "and"."""

    labels: LabelTrie
    alone: tuple[str, ...] = ()  # valid only as the whole answer
    most: int | None = None  # the list ends at this length
    chosen: tuple[str, ...] = ()
    before: str = ""  # the reply up to the end of the last chosen label
    since: str = ""
    habits: Habits = Habits()

    @property
    def text(self) -> str:
        return self.before + self.since

    def then(self, piece: str) -> "ListPrefix | Complete | None":
        since = self.since + piece
        if self.chosen and _CLOSES_LIST.match(since):
            return replace(self, since=since) if _MAY_BE_INSIDE_A_NUMBER.search(self.text + piece) else self._complete()
        separators = self.habits.separators if self.chosen else ("",)
        for separator in separators:
            if since.startswith(separator) and (step := self._label(separator, since.removeprefix(separator))):
                return step
        return replace(self, since=since) if any(separator.startswith(since) for separator in separators) else None

    def _label(self, separator: str, written: str) -> "ListPrefix | Complete | None":
        # The rest of a settled label is written for the model, which saves a pass for each of its tokens.
        if label := self.labels.settled_by(written):
            return self._add(label, separator)
        if self.labels.begin_with(written):
            return replace(self, since=separator + written)
        if not (passed := self.labels.passed_by(written)):
            return None
        label, rest = passed
        added = self._add(label, separator)
        if isinstance(added, ListPrefix):
            return added.then(rest)
        return added if _CLOSES_LABEL.match(rest) else None

    def _add(self, label: str, separator: str) -> "ListPrefix | Complete | None":
        chosen = (*self.chosen, label)
        if label in self.chosen or (self.chosen and set(chosen) & set(self.alone)):
            return None
        longer = replace(self, chosen=chosen, before=self.before + separator + label.removesuffix("."), since="")
        return longer._complete() if len(chosen) == self.most else longer

    def _complete(self) -> Complete:
        return Complete(tuple(label for label in self.labels.all if label in self.chosen))


@dataclass(frozen=True)
class NumberPrefix:
    form: Number
    text: str = ""
    habits: Habits = Habits()

    def then(self, piece: str) -> "NumberPrefix | Complete | None":
        longer = replace(self, text=self.text + piece)
        text = self.habits.as_english(longer.text)
        numeral = _NUMERAL.match(text)
        if not numeral:
            return longer if _PART_OF_NUMERAL.fullmatch(text) else None
        number, rest = float(numeral[1].replace(",", "")) + 0.0, text[numeral.end() :]
        if _CLOSES_NUMBER.match(rest) or self.habits.is_unit(rest):
            return Complete(number) if self.form.allows(number) else None
        goes_on = rest in ("", ".", ",") or _PART_OF_NUMERAL.fullmatch(text)
        return longer if goes_on and self._within_reach(number, text) else None

    def _within_reach(self, number: float, text: str) -> bool:
        """More digits only take a number further from zero."""
        low, high = self.form.min, self.form.max
        too_far = (low is not None and number < min(low, 0)) or (high is not None and number > max(high, 0))
        fraction = self.form.whole and not number.is_integer()
        return not (too_far or fraction) and sum(map(str.isdigit, text)) <= MOST_DIGITS


def empty_prefix(form: Choice | MultiChoice | Number, habits: Habits = Habits()) -> Prefix:
    if isinstance(form, Choice):
        return LabelPrefix(LabelTrie(form.options))
    if isinstance(form, MultiChoice):
        return ListPrefix(LabelTrie(form.options + form.off_scale), alone=form.off_scale, habits=habits)
    return NumberPrefix(form, habits=habits)
