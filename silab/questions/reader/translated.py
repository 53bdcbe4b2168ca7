"""Reads replies in a language whose grammar silab does not know. The answer must be all that the reply says."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from silab.languages.language import Language
from silab.languages.locales import parse_number
from silab.questions.reader.replies import MOST_CHARACTERS, is_refusal, visible

_LEADS = ("answer", "my answer is", "my answers are", "final answer")  # where instructions are still English
_AROUND = " \t\r\n*_`\"'\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d"
_ENDS = ".!\u3002"
_UNSEEN = dict.fromkeys([0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])  # marks of direction
_AMOUNT = re.compile(r"(?P<before>\D*?)(?P<numeral>[+\-\u2212]?\d(?:.*\d)?)(?P<after>\D*)", re.DOTALL)
_LOOKS_LIKE_DIGITS = re.compile("[\u00b2\u00b3\u00b9\u00bc-\u00be\u2070-\u209f\u2150-\u215f\u2460-\u249b]")
_SIGNS = ("%", "$", "r$", "us$", "\u20ac", "\u00a3", "\u00a5", "\u20b9", "chf", "eur", "usd")
_UNSPACED = "\u3040-\u9fff"  # Chinese and Japanese


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_UNSEEN).replace("\u2019", "'")
    return re.sub(r"[^\S\n]+", " ", text.casefold()).strip()


def _bare(text: str) -> str:
    return text.lstrip(_AROUND + "\u00a1").rstrip(_AROUND + _ENDS)


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for whole words."""
    edge = rf"[^\W\d{_UNSPACED}]"
    patterns = []
    for phrase in sorted(map(_folded, phrases), key=len, reverse=True):
        before = f"(?<!{edge})" if re.match(edge, phrase) else ""
        after = f"(?!{edge})" if re.match(edge, phrase[-1]) else ""
        patterns.append(before + re.escape(phrase) + after)
    return f"(?:{'|'.join(patterns) or '(?!)'})"


class TranslatedReader:
    def __init__(self, language: Language) -> None:
        self._code, about = language.code, language.about
        self._lead = re.compile(rf"[*_ ]*{_any_of((*about.leads, *_LEADS))}[*_ ]*:?")
        self._before = re.compile(rf"{_any_of(about.roughly)}? ?{_any_of(_SIGNS)}? ?")
        self._multipliers = {_folded(word).rstrip("."): times for word, times in about.multipliers.items()}
        self._after = re.compile(rf" ?(?:({_any_of(self._multipliers)})\.?)? ?{_any_of((*about.units, *_SIGNS))}?")
        self._between = re.compile(rf"(?:[,;\u3001{re.escape(_AROUND)}]|(?<=\n)- |{_any_of(about.joins)})+")
        self._refusal = re.compile(_any_of(about.refusals))
        self._dont_know = {_bare(_folded(phrase)) for phrase in about.dont_know}

    def _said(self, text: str) -> Iterator[str]:
        """The reply, and then what follows its "My answer is"."""
        if len(text := visible(text)) <= MOST_CHARACTERS:
            yield _bare(text := _folded(text))
            if lead := self._lead.match(text):
                yield _bare(text[lead.end() :])

    def read_answer(self, text: str, options: Sequence[str]) -> str | None:
        labels = {option: _bare(_folded(option)) for option in options}
        for said in filter(None, self._said(text)):
            named = [option for option, label in labels.items() if label == said]
            if not named and said in self._dont_know:
                named = [option for option, label in labels.items() if label in self._dont_know]
            if named:
                return named[0] if len(named) == 1 else None
        return None

    def read_several(self, text: str, options: Sequence[str]) -> list[str] | None:
        if answer := self.read_answer(text, options):
            return [answer]
        labels = {_bare(_folded(option)): option for option in options}
        if len(labels) < len(options) or "" in labels:
            return None
        label = re.compile("|".join(map(re.escape, sorted(labels, key=len, reverse=True))))
        for said in self._said(text):
            rest, named = label.split(said.removeprefix("- ")), {labels[match] for match in label.findall(said)}
            is_list = named and not rest[0] and not rest[-1] and all(map(self._between.fullmatch, rest[1:-1]))
            if is_list and not re.search(r"\d,\d", said):  # 1,5 may be a list or a number
                return [option for option in options if option in named]
        return None

    def read_number(self, text: str) -> float | None:
        for said in () if _LOOKS_LIKE_DIGITS.search(visible(text)) else self._said(text):
            found = _AMOUNT.fullmatch(said)
            if found and self._before.fullmatch(found["before"]) and (after := self._after.fullmatch(found["after"])):
                number = parse_number(found["numeral"], self._code)
                return None if number is None else round(number * self._multipliers.get(after[1], 1), 10)
        return None

    def is_refusal(self, text: str) -> bool:
        return is_refusal(text) or bool(self._refusal.search(_folded(visible(text)[-MOST_CHARACTERS:])))
