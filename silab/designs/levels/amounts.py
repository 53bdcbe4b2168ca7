"""Reading the amount by which some texts differ, such as $4.99, 7,99 €, 50 cents or 2 weeks."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from silab.base.files import parse_yaml, read_text
from silab.languages.folders import load_language
from silab.languages.locales import ENGLISH, parse_number, time_units

MONEY, TIME, PERCENT, OTHER = "money", "time", "percent", "other"
FEWEST_LEVELS = 2
LONGEST_UNIT = 16  # characters of one that is in no list, such as mg

_NUMERAL = r"(?:\d{1,3}(?:[ '\u2019]\d{3})+(?!\d)|\d+)(?:[.,]\d+)*|\.\d+"
_FRACTION = r"(?:(\d+) ?)?([\u00bc-\u00be])|(?:(\d+) )?(\d)/([1-9]\d?)"  # as in 1½ or 1 1/2 hours
_ARTICLE = r"(?:^|(?<=\bin )|(?<=\bwithin )|(?<=\bafter ))an?"  # "in a week" is a delay, and "once a week" is none
_NO_CENTS = r"[.,][-\u2013\u2014]{1,2}(?!\d)"  # as in 5,- €
_CENTS = r"\d\d(?![\d.,]?\d)"  # as in 4€99
# Whatever the language, these have one reading: two digits after the last mark, and a mark that is repeated.
_WITH_CENTS = re.compile(r"(\d+|\d{1,3}(?:[ '\u2019.,]\d{2,3})*[ '\u2019.,]\d{3})[.,](\d\d?)")
_GROUPED = re.compile(r"\d{1,3}([.,])(?:\d{2,3}\1)+\d{3}")
_LETTER = r"[A-Za-z\u00c0-\u024f]"
_SENTENCE_END = re.compile(r"[.!?]\s|[\n\u3002]")


class Unit(NamedTuple):
    sort: str
    size: float = 1  # in seconds, or in a currency's main unit
    currency: str = ""


class _Found(NamedTuple):
    """One amount in a text."""

    number: float | None  # None if it may be read in two ways
    unit: Unit
    text: str
    before: str  # the words around its number
    after: str
    sentence: str


@dataclass(frozen=True)
class Amounts:
    """Of levels, in rising order. A level that has no amount, as a control may not, is left out."""

    values: Mapping[str, float]
    texts: Mapping[str, str]  # as they were written
    sort: str
    before: str  # what stands around a number, such as $ or mg
    after: str
    sentence: str = ""  # in which one of them stands
    stands_alone: bool = False  # each is its level's whole text

    @property
    def unit(self) -> str:
        return f"{self.before}{self.after}".strip()

    @property
    def may_be_codes(self) -> bool:
        """As 1, 2 and 3 may number three messages."""
        first, *_ = values = list(self.values.values())
        return not self.unit and first in (0, 1) and values == [first + step for step in range(len(values))]


@cache
def _words() -> dict[str, Any]:
    path = Path(__file__).with_name("words.yaml")
    return dict(parse_yaml(read_text(path), path))


def _has(kind: str, text: str) -> bool:
    return bool(re.search("|".join(_words()[kind]), text.replace("_", " "), re.IGNORECASE))


def says_price(name: str, sentence: str = "") -> bool:
    """Whether an amount of this name, in this sentence, is all that a buyer pays."""
    if _has("not_price", name):
        return False
    return _has("price", name) or (_has("price", sentence) and not _has("not_price", sentence))


def says_buying(*texts: str) -> bool:
    return any(_has("buying", text) for text in texts)


class _Reader:
    def __init__(self, language: str) -> None:
        from babel.numbers import list_currencies

        words, self._language = _words(), language
        signs = (chr(code) for code in range(0x2100) if unicodedata.category(chr(code)) == "Sc")
        currencies = {sign: sign for sign in signs}
        for sign, names in words["currencies"].items():
            currencies |= dict.fromkeys((sign, *names), sign)
        self._units = {name.casefold(): Unit(MONEY, 1, sign) for name, sign in currencies.items()}
        self._units |= {name: Unit(MONEY, 0.01) for name in words["hundredths"]}
        self._units |= {name.casefold(): Unit(PERCENT) for name in words["percent"]}
        for code in (ENGLISH, language):
            self._units |= {name.casefold(): Unit(TIME, seconds) for name, seconds in time_units(code).items()}
        times = {name.casefold(): self._units[unit] for unit, names in words["times"].items() for name in names}
        self._units |= times
        self._counts = {name: count for count, names in words["counts"].items() for name in names}
        lengths = _any_of({name: unit for name, unit in self._units.items() if unit.sort == TIME})
        count = rf"(?:{_FRACTION}|(?<!-)(?:{_any_of(self._counts)})(?=[ -])|{_ARTICLE}(?= ))"
        own = {} if language == ENGLISH else load_language(language).about.multipliers
        multipliers = {name.casefold(): times for name, times in {**words["multipliers"], **own}.items()}
        self._multipliers = multipliers | words["after_a_sign"]
        codes = f"(?-i:{'|'.join(sorted(list_currencies()))})"
        self._pattern = re.compile(
            rf"(?P<minus>(?<![\w%])[-\u2212])?"
            rf"(?P<before>(?<!{_LETTER})(?:{_any_of(currencies)}|{codes}) ?)?"
            rf"(?(before)|(?<!{_LETTER})(?<![\d_]))"
            rf"(?P<numeral>(?P<count>{count})(?=[ -]?(?:{lengths})(?!{_LETTER}))|{_NUMERAL})(?:{_NO_CENTS})?"
            rf"(?:(?P<times> ?(?:{_any_of(multipliers)})|(?(before)(?:{_any_of(words['after_a_sign'])})|(?!)))"
            rf"(?!{_LETTER}))?"
            rf"(?(before)|(?:(?P<after>[ -]?(?:{_any_of(self._units)}|{codes})(?!{_LETTER}))"
            rf"(?:(?<=€)(?P<cents>{_CENTS}))?)?)",
            re.IGNORECASE,
        )

    def read(self, text: str) -> tuple[str, list[_Found]]:
        """The text without its amounts, and those. Plurals are made singular, so that 1 pill goes with 2 pills."""
        rest = re.sub(r"(?<=\w\w)s\b|\W", "", self._pattern.sub("_", text).casefold())
        return rest, [self._found(match) for match in self._pattern.finditer(text)]

    def _found(self, match: re.Match[str]) -> _Found:
        before, after, text = match["before"] or "", match["after"] or "", match.string
        word = (before or after).strip(" -")
        unit = self._units.get(word.casefold(), Unit(MONEY, 1, word)) if word else Unit(OTHER)
        if match["count"]:
            number: float | None = self._count(match["count"])
        else:
            number = self._number(match["numeral"], is_money=unit.sort == MONEY)
        if number is not None:
            number += int(match["cents"] or 0) / 100
            number *= self._multipliers.get((match["times"] or "").strip().casefold(), 1)
            number *= -1 if match["minus"] else 1
        written, tail = match[0], text[match.end() :]
        if not word and not match.start() and len(tail) <= LONGEST_UNIT and len(tail.split()) == 1:
            written, after = text, tail
        return _Found(number, unit, written, before, after, sentence_around(text[: match.start()], match[0], tail))

    def _count(self, text: str) -> float:
        """Of a length of time: a fraction, or a number in words."""
        if not (parts := re.fullmatch(_FRACTION, text)):
            return float(self._counts.get(text.casefold(), 1))
        part = unicodedata.numeric(parts[2]) if parts[2] else int(parts[4]) / int(parts[5])
        return int(parts[1] or parts[3] or 0) + part

    def days_in(self, unit: str) -> float:
        return self._units[unit.strip(" -").casefold()].size / self._units["day"].size

    def _number(self, numeral: str, *, is_money: bool) -> float | None:
        """Money is often written in its own country's way, and not in the questionnaire's language's."""
        if is_money and (parts := _WITH_CENTS.fullmatch(numeral)):
            return float(re.sub(r"\D", "", parts[1]) + "." + parts[2])
        if is_money and _GROUPED.fullmatch(numeral):
            return float(re.sub(r"\D", "", numeral))
        return parse_number(re.sub(r"^\.", "0.", numeral), self._language)


def sentence_around(before: str, words: str, after: str) -> str:
    return _SENTENCE_END.split(before)[-1] + words + _SENTENCE_END.split(after)[0]


def _any_of(words: Mapping[str, object]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


@cache
def _reader(language: str) -> _Reader:
    return _Reader(language)


def amounts_in(texts: Mapping[str, str], language: str) -> Amounts | None:
    """`texts` are by level. They must be the same but for one amount, which may come several times."""
    plain = {level: re.sub(r"[^\S\n]+", " ", text).strip() for level, text in texts.items()}
    read = {level: _reader(language).read(text) for level, text in plain.items()}
    rests = [rest for rest, found in read.values() if found]
    if len(rests) < FEWEST_LEVELS:
        return None
    usual = max(rests, key=rests.count)
    alike = {level: found for level, (rest, found) in read.items() if rest == usual}
    if len({len(found) for found in alike.values()}) > 1:
        return None
    varying = [_on_one_scale(column) for column in _columns(alike)]
    amounts = varying[0] if varying else None
    if amounts is None or any(other is None or other.values != amounts.values for other in varying):
        return None
    if amounts.unit.casefold() in _words()["clock"]:
        return None
    others = {level: _in_words(text, amounts, language) for level, text in plain.items() if level not in alike}
    in_words = {level: value for level, value in others.items() if value is not None}
    values = {**in_words, **amounts.values}
    # One level that lacks the amount is a control, unless so few are left that they may be alike by chance.
    controls = [read[level][1] for level in others if level not in in_words]
    if len(controls) > (len(values) > FEWEST_LEVELS) or len(set(values.values())) < len(values):
        return None
    if any(_belongs_on_the_curve(found, next(iter(alike.values())), amounts.sort) for found in controls):
        return None
    rising = dict(sorted(values.items(), key=lambda item: item[1]))
    stands_alone = all(plain[level] == text for level, text in amounts.texts.items())
    written = {level: plain[level] for level in in_words} | dict(amounts.texts)
    return replace(amounts, values=rising, texts=written, stands_alone=stands_alone)


def _belongs_on_the_curve(odd: Sequence[_Found], usual: Sequence[_Found], sort: str) -> bool:
    """Whether an odd level may have its amount in another unit, as 1 g has beside 500 mg. It is then no control."""
    return len(odd) >= len(usual) and any(amount.unit.sort in (sort, OTHER) for amount in odd)


def why_unread(texts: Sequence[str], language: str) -> str:
    """For texts that give no price. Empty unless several of them have numbers."""
    numbered = [found for text in texts if (found := _reader(language).read(text)[1])]
    if len(numbered) < FEWEST_LEVELS:
        return ""
    if unsure := next((amount.text for found in numbered for amount in found if amount.number is None), None):
        return f"{unsure} can be read in two ways. Leave out marks for thousands, or name the design's `language`."
    if amounts_in({text: text for text in texts}, language):
        return "They are not read as money. If they are what people pay, name them in `analysis.price`."
    return "They must differ by one amount alone, in one currency or unit, as $5 and $10 do."


def _columns(found: Mapping[str, Sequence[_Found]]) -> Iterator[dict[str, _Found]]:
    """Each place at which the texts have different amounts."""
    for column in zip(*found.values(), strict=True):
        if len({amount.text for amount in column}) > 1:
            yield dict(zip(found, column, strict=True))


def _on_one_scale(column: Mapping[str, _Found]) -> Amounts | None:
    """Money is in its main unit, and time in the smallest that is used. A bare zero goes with any unit."""
    measured = [amount for amount in column.values() if amount.number != 0 or amount.unit.sort != OTHER]
    sorts = {amount.unit.sort for amount in measured}
    currencies = {amount.unit.currency for amount in measured} - {""}
    if len(sorts) != 1 or len(currencies) > 1:
        return None
    choose = min if sorts == {TIME} else max
    size = choose(amount.unit.size for amount in measured)
    model = max((amount for amount in measured if amount.unit.size == size), key=lambda amount: amount.number or 0)
    values = {}
    for level, amount in column.items():
        if amount.number is None:
            return None
        values[level] = float(f"{amount.number * amount.unit.size / size:.12g}")
    texts = {level: amount.text for level, amount in column.items()}
    return Amounts(values, texts, model.unit.sort, model.before, model.after, model.sentence)


def _in_words(text: str, beside: Amounts, language: str) -> float | None:
    """The amount of a whole level such as free or tomorrow."""
    words = text.casefold().strip(".!")
    if words in _words()["zero"].get(beside.sort, ()):
        return 0.0
    if beside.sort == TIME and words in _words()["next_day"]:
        return float(f"{1 / _reader(language).days_in(beside.after):.12g}")
    return None
