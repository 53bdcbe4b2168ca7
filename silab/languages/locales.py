"""A language's code, and what babel knows by it: its name, and how it writes numbers and dates."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from silab.base.errors import InputError

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
MOST_DIGITS = 30
MOST_DATE_CHARACTERS = 80

_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,2}")
_QUALTRICS = {"zh-s": "zh", "zh-t": "zh-hant"}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800, "month": 2629800, "year": 31557600}
_ISO_DATE = re.compile(r"(\d{4})-(\d\d?)(?:-(\d\d?))?", re.ASCII)
_MARKS = str.maketrans({"\u2212": "-", "\u2019": "'", "\u066b": "\0", "\u066c": " "})  # the last two are Arabic
_SPACED = re.compile(r"[+-]?[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?")
_NUMERAL = re.compile(r"[+-]?\d+(?:[.,]\d+)*")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def language_code(text: str) -> str:
    """As in de, pt-BR and zh-Hant. All English is one language."""
    code = text.strip().replace("_", "-").lower()
    if not _CODE.fullmatch(code := _QUALTRICS.get(code, code)):
        raise InputError(f"{text[:40]!r} is not a language's code. Give one such as de, fr, zh or pt-BR.")
    first, *rest = code.split("-")
    parts = (part.title() if len(part) == 4 else part.upper() for part in rest)
    return ENGLISH if first == ENGLISH else "-".join([first, *parts])


Code = Annotated[str, AfterValidator(language_code)]


def wider_codes(code: str) -> list[str]:
    """pt-BR, and then pt."""
    return [code.rsplit("-", cut)[0] for cut in range(code.count("-") + 1)]


@lru_cache(maxsize=64)
def _locale(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for wider in wider_codes(code):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(wider, sep="-")
    return None


def name_of(code: str) -> str:
    return ((locale := _locale(code)) and locale.english_name) or f"the language {code!r}"


def decimal_mark(code: str) -> str:
    if code == ENGLISH or not (locale := _locale(code)):
        return "."
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(locale)


def parse_number(text: str, code: str) -> float | None:
    """The value of a lone numeral, in the digits of any script. None if it has none, or may have two."""
    from babel.numbers import NumberFormatError, get_group_symbol, parse_decimal

    # Made plain, a power or a fraction would pass for more digits.
    if len(text) > MOST_DIGITS or any(unicodedata.category(character) == "No" for character in text):
        return None
    mark, locale = decimal_mark(code), _locale(code)
    text = unicodedata.normalize("NFKC", text).translate(_MARKS).replace("\0", mark).strip()
    text = "".join(str(unicodedata.decimal(character, character)) for character in text)
    if _SPACED.fullmatch(text):
        text = re.sub("[ ']", "", text)
    if not _NUMERAL.fullmatch(text):
        return None
    # 1.234 is read only by the language's own mark for thousands: a model may have slipped into another's.
    if _MAY_BE_THOUSANDS.fullmatch(text) and not (locale and get_group_symbol(locale) in text):
        return None
    if not _MAY_BE_THOUSANDS.fullmatch(text):
        with suppress(ValueError):
            return float(text.replace(mark, ".")) + 0.0  # 1.5 has one meaning everywhere
    with suppress(NumberFormatError):
        return float(parse_decimal(text.removeprefix("+"), locale, strict=True)) if locale else None
    return None


def date_text(when: str, code: str) -> str:
    """An ISO date or month as the language writes it. Other words for a time stay as they are."""
    when = " ".join(when.split())
    if len(when) > MOST_DATE_CHARACTERS or not re.search(r"(?<!\d)\d{4}(?!\d)", when):
        raise InputError(f"--as-of {when[:40]!r} is no date. Give one with its year: 2024, 2024-03 or 2024-03-15.")
    if not (found := _ISO_DATE.fullmatch(when)):
        return when
    from babel.dates import format_date, format_skeleton

    try:
        day = date(int(found[1]), int(found[2]), int(found[3] or 1))
    except ValueError as error:
        raise InputError(f"--as-of {when} is no date ({error}). Write it as year-month-day.") from None
    if not (locale := _locale(code)):
        return when
    return format_date(day, "long", locale) if found[3] else format_skeleton("yMMMM", day, locale=locale)


def time_units(code: str) -> dict[str, float]:
    """By each word for a length of time, its seconds."""
    from babel.units import format_unit

    locale, words = _locale(code), {}
    for unit, seconds in _SECONDS.items() if locale else ():
        for count, length in product((1, 2, 5), ("long", "short")):
            text = format_unit(count, f"duration-{unit}", length, locale=locale)  # type: ignore[arg-type]
            words[re.sub(r"\d", "", text).strip()] = seconds
    # A lone letter, as in 5 m, may be any unit.
    return {word: seconds for word, seconds in words.items() if len(word) > 1 or not word.isascii()}
