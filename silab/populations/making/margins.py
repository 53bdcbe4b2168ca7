"""Target shares, matched to the fields and codes of a survey."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from silab.base.errors import InputError, unknown
from silab.populations.making.mapping import ColumnCoding, Numbers, SurveyMapping, code_of
from silab.populations.making.tabulations import Tabulation, read_tabulations, spelling
from silab.tables.cells import fold

OTHERS = "(all others)"
MOST_CATEGORY_COMBINATIONS = 2_000_000

_PADDING = re.compile(r"\b(?:aged?|years?(?: old)?|yrs|jahren?|ans|años|anos|anni|jaar|von|de)\b|岁|\s")
_RANGES = (
    r"(?P<min>\d+)(?:-|\u2013|\u2014|to|bis|à|a|tot)(?P<max>\d+)",
    r"(?P<min>\d+)(?:tounder|bisunter|àmoins|-<)(?P<below>\d+)",
    r"(?P<min>\d+)(?:\+|plus|及以上|(?:or|and|und|oder|ou|et|y|o|e)(?:older|over|more|above|up|älter|mehr|plus|más|mais))",
    r"(?P<max>\d+)(?:or|and)(?:younger|under|less|fewer|below)",
    r"(?:>=|ab)(?P<min>\d+)|(?:<=|bis)(?P<max>\d+)",
    r"(?:>|over|above|über)(?P<above>\d+)|(?:<|under|below|unter|moins|menos)(?P<below>\d+)",
    r"(?P<min>(?P<max>\d+))",
)
_OTHER_WORDS = {"female": "woman", "women": "woman", "male": "man", "men": "man"}


@dataclass(frozen=True)
class Margin:
    """The categories of a field, or of crossed fields. Without `shares`, it only keeps them in proportion."""

    name: str
    columns: dict[str, int]  # each one's number of levels: its codes, and last, people with no value
    categories: list[str]
    of_level: list[int]  # the category of each level, or of each combination of levels
    shares: list[float] | None = None
    places: tuple[str, ...] = ()  # of each listed category in the file

    def describe(self, at: int) -> str:
        """A category and its row, for a message. All others have the table's first row."""
        return f"{self.places[at % len(self.places)]}: {self.name} {self.categories[at]!r}"

    def categories_of(self, levels: Mapping[str, NDArray[np.integer]]) -> NDArray[np.int32]:
        """Each person's category, from their level in each column, which is -1 for no value."""
        table = np.array(self.of_level, dtype=np.int32).reshape(list(self.columns.values()))
        return np.asarray(table[tuple(levels[column] for column in self.columns)], dtype=np.int32)


@dataclass(frozen=True)
class CategoryShare:
    field: str
    category: str
    target: float
    achieved: float
    count: int  # of real respondents, or of personas where there are none


def natural_margin(name: str, mapping: SurveyMapping, codes: dict[str, list[str]]) -> Margin:
    coding = mapping.traits[name]
    categories = list(dict.fromkeys(coding.values.values()))
    of_level = [*(categories.index(coding.values[code]) for code in codes[coding.column]), len(categories)]
    return Margin(name, {coding.column: len(of_level)}, [*categories, OTHERS], of_level)


def span(text: str) -> Numbers | None:
    """The whole numbers that a category such as 18-29 or 65+ names."""
    for pattern in _RANGES:
        if found := re.fullmatch(pattern, _PADDING.sub("", text.lower())):
            ends = {name: float(digits[:15]) for name, digits in found.groupdict().items() if digits}
            low = ends["above"] + 1 if "above" in ends else ends.get("min")
            return Numbers(min=low, max=ends["below"] - 1 if "below" in ends else ends.get("max"))
    return None


def _levels(place: str, field: str, category: str, coding: ColumnCoding, words: dict[str, str]) -> set[int]:
    """The levels that a category names: a label, a range of numbers, or several of them joined by |."""
    levels = set()
    for part in category.split("|"):
        if coding.number and (named := span(part)):
            numbers = {at: code for at, code in enumerate(map(code_of, words)) if coding.number.holds(code)}
            found = {level for level, code in numbers.items() if named.holds(code)}
        else:
            wanted, labels = spelling(part.strip()), list(map(spelling, words.values()))
            found = {level for level, text in enumerate(labels) if text and text == wanted}
            loosely = fold(wanted), _OTHER_WORDS.get(fold(wanted))
            found = found or {level for level, text in enumerate(labels) if text and fold(text) in loosely}
        if not found and coding.number and (held := sorted(filter(coding.number.holds, words), key=float)):
            hint = f"Give a range within {held[0]} to {held[-1]}, such as 18-29 or 65+, as text and not as a date"
            raise InputError(f"{place}: no persona has {field} {part!r}. {hint}.")
        if not found:
            raise InputError(f"{place}: {unknown(field, part, dict.fromkeys(filter(None, words.values())))}")
        levels |= found
    return levels


def _named(
    table: Tabulation, mapping: SurveyMapping, codes: dict[str, list[str]]
) -> Iterator[tuple[str, ColumnCoding]]:
    """A field goes by its name in the mapping, or by its column's name or label."""
    codings = mapping.fields | mapping.traits
    names = {fold(alias): name for name, coding in codings.items() for alias in (coding.label, coding.column) if alias}
    names |= {"sex": "gender"} if "gender" in codings else {}
    names |= {fold(name): name for name in codings}
    for field in table.fields:
        if fold(field) not in names:
            raise InputError(f"{table.place}: {unknown('field', field, mapping.traits | mapping.fields)}")
        coding = codings[names[fold(field)]]
        if coding.several or not codes.get(coding.column):
            cause = "a person can have several" if coding.several else "the survey has no answers for it"
            raise InputError(f"{table.place}: {field} cannot have targets, since {cause}. Remove its rows.")
        yield names[fold(field)], coding


def _margin(table: Tabulation, mapping: SurveyMapping, codes: dict[str, list[str]]) -> Margin:
    names, codings = zip(*_named(table, mapping, codes), strict=True)
    columns = {coding.column: len(codes[coding.column]) + 1 for coding in codings}
    if len(columns) < len(codings) or math.prod(columns.values()) > MOST_CATEGORY_COMBINATIONS:
        raise InputError(
            f"{table.place}: cross different columns, with up to {MOST_CATEGORY_COMBINATIONS:,} combinations."
        )
    levels = []
    for field, coding in zip(table.fields, codings, strict=True):
        words = {code: mapping.words(coding, code) or "" for code in codes[coding.column]}
        sums = table.sums([field]).values()
        levels.append({target.label: _levels(target.place, field, target.label, coding, words) for target in sums})
    targets = table.targets
    of_level = np.full(list(columns.values()), len(targets))
    for position, target in enumerate(targets):
        for cell in product(*(known[category] for known, category in zip(levels, target.categories, strict=True))):
            if of_level[cell] != len(targets):
                earlier = targets[of_level[cell]].label
                raise InputError(f"{target.place}: {target.label!r} overlaps {earlier!r}. Keep them apart.")
            of_level[cell] = position
    shares = table.shares(covers_all=len(targets) not in of_level[(slice(-1),) * len(columns)])
    categories, places = [*(target.label for target in targets), OTHERS], tuple(target.place for target in targets)
    return Margin(" x ".join(names), columns, categories, of_level.ravel().tolist(), shares, places)


def read_margins(
    path: Path, mapping: SurveyMapping, codes: dict[str, list[str]], notes: list[str] | None = None
) -> list[Margin]:
    """`codes` lists each column's levels. `notes` gains what was left out of the file."""
    tables = read_tabulations(path, [] if notes is None else notes)
    return [_margin(table, mapping, codes) for table in tables]
