"""Target shares for a generated pack, from a table or YAML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from silab.content.files import parse_yaml, read_text
from silab.content.population.mapping import Coding, Numbers, SurveyMapping, code_of
from silab.content.tables import read_table
from silab.content.tables.cells import fold
from silab.content.tables.numbers import readings
from silab.errors import InputError, unknown

ROUNDING = 0.02  # published shares seldom add up exactly
OTHERS = "(all others)"
FIELD_COLUMNS = ("field", "variable", "trait")
CATEGORY_COLUMNS = ("category", "value", "level", "group")
SHARE_COLUMNS = ("share", "percent", "percentage", "proportion", "target", "%", "share (%)")

_RANGES = {
    r"(\d+)(?:-|\u2013|\u2014|to)(\d+)": lambda low, high: (low, high),
    r"(\d+)(?:\+|(?:or|and)(?:older|over|more|above|up))": lambda low: (low, None),
    r">=(\d+)": lambda low: (low, None),
    r"(?:>|over|above)(\d+)": lambda low: (low + 1, None),
    r"<=(\d+)": lambda high: (None, high),
    r"(\d+)(?:or|and)(?:younger|under|less|fewer|below)": lambda high: (None, high),
    r"(?:<|under|below)(\d+)": lambda high: (None, high - 1),
    r"(\d+)": lambda only: (only, only),
}
_OTHER_WORDS = {"female": "woman", "women": "woman", "male": "man", "men": "man"}


@dataclass(frozen=True)
class Margin:
    """The categories of one trait or field. Without `shares`, it only keeps them in proportion."""

    name: str
    column: str
    categories: list[str]
    of_level: list[int]  # the category of each of the column's codes, and last, of people with no value
    shares: list[float] | None = None


@dataclass(frozen=True)
class _Target:
    place: str
    field: str
    category: str
    share: float
    percent: bool


def natural_margin(name: str, mapping: SurveyMapping, codes: dict[str, list[str]]) -> Margin:
    coding = mapping.traits[name]
    categories = list(dict.fromkeys(coding.values.values()))
    of_level = [categories.index(coding.values[code]) for code in codes[coding.column]]
    return Margin(name, coding.column, [*categories, OTHERS], [*of_level, len(categories)])


def _table_targets(path: Path) -> Iterator[_Target]:
    table = read_table(path, expect=(*FIELD_COLUMNS, *CATEGORY_COLUMNS, *SHARE_COLUMNS))
    names, categories, shares = (table.require(*one) for one in (FIELD_COLUMNS, CATEGORY_COLUMNS, SHARE_COLUMNS))
    field = None
    for row in table.rows():
        field = row.text(names) or field  # spreadsheets often name a field once, beside its first category
        category, text = row.text(categories), row.text(shares)
        share = row.number(shares)
        if category is None and text is None:
            continue
        if field is None or category is None or text is None or share is None:
            raise InputError(f"{row.place}: needs a field, a category and a share, such as gender, woman, 0.52.")
        yield _Target(row.place, field, category, share, "%" in text + shares or "percent" in shares.lower())


def _yaml_targets(path: Path) -> Iterator[_Target]:
    data = parse_yaml(read_text(path), path)
    if not isinstance(data, dict) or not all(isinstance(shares, dict) and shares for shares in data.values()):
        raise InputError(f"{path}: give each field its shares, such as `gender: {{woman: 0.52, man: 0.48}}`.")
    for field, shares in data.items():
        for category, share in shares.items():
            place, values = f"{path}, {field}: {category}", readings(str(share))
            if not values:
                raise InputError(f"{place}: {share!r} is not a share. Write it like 0.52 or 52%.")
            yield _Target(place, str(field), str(category), min(values.values()), "%" in str(share))


def _levels(target: _Target, coding: Coding, mapping: SurveyMapping, codes: list[str]) -> set[int]:
    """The levels that a category names: a label, a range of numbers, or several of them joined by |."""
    words = [mapping.words(coding, code) or "" for code in codes]
    levels = set()
    for part in target.category.split("|"):
        wanted = fold(part).replace("\u2019", "'")
        found = {level for level, text in enumerate(words) if text and fold(text) in (wanted, _OTHER_WORDS.get(wanted))}
        if coding.number:
            span = _span(part)
            found = {level for level, code in enumerate(codes) if span and span.holds(code_of(code))}
            if not found:
                hint = f"Give a range within {codes[0]} to {codes[-1]}, such as 18-29 or 65+, as text and not as a date"
                raise InputError(f"{target.place}: no persona has {target.field} {part!r}. {hint}.")
        if not found:
            raise InputError(f"{target.place}: {unknown(target.field, part, dict.fromkeys(filter(None, words)))}")
        levels |= found
    return levels


def _span(text: str) -> Numbers | None:
    for pattern, bounds in _RANGES.items():
        if found := re.fullmatch(pattern, "".join(text.lower().split())):
            low, high = bounds(*map(int, found.groups()))  # type: ignore[operator]
            return Numbers(min=low, max=high)
    return None


def _shares(path: Path, name: str, targets: list[_Target], covers_all: bool) -> list[float]:
    """The listed categories' shares, and last the share of all others."""
    for target in targets:
        if target.share < 0:
            raise InputError(f"{target.place}: a share cannot be negative.")
    marked = any(target.percent for target in targets)
    scale = 100 if marked or any(target.share > 1 for target in targets) else 1
    shares = [target.share / scale for target in targets]
    total = sum(shares)
    if total > 1 + ROUNDING + 1e-9 or (covers_all and total < 1 - ROUNDING - 1e-9):
        raise InputError(f"{path}: the shares of {name} add up to {total * scale:g}. Make them add up to {scale}.")
    if covers_all or total > 1 - ROUNDING / 4:
        return [*(share / total for share in shares), 0]
    return [*shares, 1 - total]


def read_margins(path: Path, mapping: SurveyMapping, codes: dict[str, list[str]]) -> list[Margin]:
    codings = mapping.fields | mapping.traits
    names = {fold(name): name for name in codings} | {"sex": "gender"}
    by_name: dict[str, list[_Target]] = {}
    for target in _yaml_targets(path) if path.suffix.lower() in (".yaml", ".yml") else _table_targets(path):
        if fold(target.field) not in names:
            raise InputError(f"{target.place}: {unknown('field', target.field, [*mapping.traits, *mapping.fields])}")
        by_name.setdefault(names[fold(target.field)], []).append(target)
    if not by_name:
        raise InputError(f"{path}: it holds no shares. Give rows such as gender, woman, 0.52.")
    margins = []
    for name, targets in by_name.items():
        coding = codings[name]
        listed = codes[coding.column]
        of_level = [len(targets)] * (len(listed) + 1)
        for position, target in enumerate(targets):
            for level in _levels(target, coding, mapping, listed):
                if of_level[level] != len(targets):
                    earlier = targets[of_level[level]].category
                    raise InputError(f"{target.place}: {target.category!r} overlaps {earlier!r}. Keep them apart.")
                of_level[level] = position
        shares = _shares(path, name, targets, covers_all=len(targets) not in of_level[:-1])
        margins.append(Margin(name, coding.column, [*(one.category for one in targets), OTHERS], of_level, shares))
    return margins
