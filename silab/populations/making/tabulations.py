"""The numbers of a margins file, gathered into one table for each field or set of crossed fields, and checked."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from silab.base.errors import InputError
from silab.populations.making.layouts import EXAMPLE, NOBODY, WrittenNumber, is_total, read_entries, without_percent
from silab.tables.cells import fold, text_of
from silab.tables.numbers import readings

PUBLISHED_ROUNDING = 0.02  # published shares seldom add up exactly
MOST_APART = 0.0101  # two tables may differ by a point on one category
TOTALS_APART = 0.005
FEWEST_COUNTED = 150  # numbers of no stated unit that add up to less are percentages gone wrong
LARGEST_QUOTA = 2_000
MOST_FIELDS = 100
LONGEST_LABEL = 300
LARGEST_COUNT = 1e15

Cell = tuple[str, ...]  # a category for each field


@dataclass(frozen=True)
class Quota:
    place: str
    categories: Cell
    amount: float
    percent: bool  # it was written with its sign

    @property
    def label(self) -> str:
        return " x ".join(self.categories)


@dataclass(frozen=True)
class Tabulation:
    fields: tuple[str, ...]
    targets: list[Quota]
    counted: bool = False
    bare_percents: bool = False  # the file has 52 for 52%

    @property
    def name(self) -> str:
        return " x ".join(self.fields)

    @property
    def place(self) -> str:
        return self.targets[0].place

    @property
    def total(self) -> float:
        return sum(target.amount for target in self.targets)

    @property
    def scale(self) -> float:
        """What everyone adds up to."""
        if self.counted:
            return self.total or 1
        return 100 if any(target.amount > 1 or target.percent for target in self.targets) else 1

    def sums(self, fields: Sequence[str]) -> dict[Cell, Quota]:
        """The table summed over its other fields. Each sum has the place of its first part."""
        places = [self.fields.index(field) for field in fields]
        found: dict[Cell, Quota] = {}
        for target in self.targets:
            cell = tuple(target.categories[at] for at in places)
            first = found.get(cell) or Quota(target.place, cell, 0, False)
            found[cell] = Quota(first.place, cell, first.amount + target.amount, False)
        return found

    def shares(self, covers_all: bool) -> list[float]:
        """The listed categories' shares, and last the share of all others."""
        scale = self.scale
        mixed = any(target.percent for target in self.targets) or (scale == 1 and self.bare_percents and not covers_all)
        for target in self.targets if mixed and not self.counted else ():
            if not target.percent and 0 < target.amount <= 1:
                either = f"{target.amount:g}% or {target.amount * 100:g}%"
                raise InputError(f"{target.place}: {target.amount:g} could be {either}. Write the one that you mean.")
        shares = [target.amount / scale for target in self.targets]
        total = sum(shares)
        if total > 1 + PUBLISHED_ROUNDING + 1e-9 or (covers_all and total < 1 - PUBLISHED_ROUNDING - 1e-9):
            whole = all(target.amount.is_integer() and not target.percent for target in self.targets)
            raise InputError(
                f"{self.place}: the shares of {self.name}, which start here, add up to {total * scale:g}. "
                f"Make them add up to {scale:g}{', or name their column count' * whole}."
            )
        if covers_all or total > 1 - PUBLISHED_ROUNDING / 4:
            return [*(share / total for share in shares), 0]
        return [*shares, 1 - total]


def spelling(label: str) -> str:
    """What two spellings of one category have in common."""
    plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label
    return re.sub(r" ?[-\u2010-\u2014] ?", "-", plain.replace("\u2019", "'"))


def _readings(entry: WrittenNumber) -> dict[str, float]:
    text = text_of(entry.written)
    if isinstance(entry.written, float) and abs(entry.written) < LARGEST_COUNT:
        values = dict.fromkeys(".,", entry.written)
    else:
        values = dict.fromkeys(".,", 0.0) if text.lower() in NOBODY else readings(without_percent(text))
    if not values or max(values.values()) >= LARGEST_COUNT:
        raise InputError(f"{entry.place}: {text[:60]!r} is not a share or a count. Write it like 0.52, 52% or 520.")
    if min(values.values()) < 0:
        raise InputError(f"{entry.place}: a share cannot be negative.")
    return values


def _targets(entries: Sequence[WrittenNumber]) -> Iterator[Quota]:
    """1.234 is read by the decimal mark of the other numbers, or else as a share if it can be one."""
    values = [_readings(entry) for entry in entries]
    marks = {mark for value in values if len(value) == 1 for mark in value}
    small: dict[frozenset[str], float] = defaultdict(float)
    for entry, value in zip(entries, values, strict=True):
        small[frozenset(entry.fields)] += 0 if any(map(is_total, entry.categories)) else min(value.values())
    percents = all(total <= 100 * (1 + PUBLISHED_ROUNDING) for total in small.values())
    for entry, value in zip(entries, values, strict=True):
        percent = without_percent(text_of(entry.written)) != text_of(entry.written)
        low, high = min(value.values()), max(value.values())
        if percent or entry.unit == "share" or low == high:
            amount = low
        elif len(marks) == 1:
            amount = value[min(marks)]
        elif entry.unit == "count" or not percents:
            amount = high
        elif abs(small[frozenset(entry.fields)] - 100) <= 100 * PUBLISHED_ROUNDING:
            amount = low
        elif len(entry.fields) > 1:  # a crossed table is of everyone
            amount = high
        else:
            raise InputError(
                f"{entry.place}: this could be {low:g}% or {high:g} people. Name its column share or count."
            )
        yield Quota(entry.place, entry.categories, amount, percent)


def _respelt(entries: Iterable[WrittenNumber]) -> Iterator[WrittenNumber]:
    """Each field and category as it was first spelt, and crossed fields in the order in which they first came."""
    names: dict[str, str] = {}
    labels: dict[tuple[str, str], str] = {}
    for entry in entries:
        fields = [names.setdefault(fold(spelling(field)), field) for field in entry.fields]
        if len(set(fields)) < len(fields):
            raise InputError(f"{entry.place}: names one field twice. Give each column a name of its own.")
        if len(names) > MOST_FIELDS or max(map(len, (*fields, *entry.categories))) > LONGEST_LABEL:
            raise InputError(
                f"{entry.place}: the limits are {MOST_FIELDS} fields and {LONGEST_LABEL} characters a label."
            )
        pairs = zip(fields, entry.categories, strict=True)
        cell = {field: labels.setdefault((field, spelling(label)), label) for field, label in pairs}
        ordered = tuple(field for field in names.values() if field in cell)
        yield replace(entry, fields=ordered, categories=tuple(cell[field] for field in ordered))


def _add(cells: dict[Cell, Quota], target: Quota) -> None:
    if (earlier := cells.setdefault(target.categories, target)) is not target:
        raise InputError(f"{target.place}: {target.label!r} overlaps the same at {_row(earlier)}. List it once.")


def _row(target: Quota) -> str:
    """A place without its file, for a message that has named the file."""
    found = re.search(r", ((?:row|line|record) \d+.*)", target.place)
    return found[1] if found else target.place


def _check_joint(table: Tabulation, stated_counts: bool) -> None:
    """Percentages within rows, or a list under headers that are not known, would pass for a crossed table of counts."""
    for field in table.fields if len(table.fields) > 1 else ():
        sums = [target.amount for target in table.sums([field]).values()]
        if len(sums) < 2 or not min(sums) or max(sums) > min(sums) * (1 + 2 * PUBLISHED_ROUNDING):
            continue
        nested = len(table.fields) == 2 and len(table.sums(table.fields[1:])) == len(table.targets) > len(sums)
        if nested and field == table.fields[0] and not (table.scale <= 100 and table.total <= table.scale * 1.1):
            raise InputError(
                f"{table.place}: each {field!r} has categories of its own and the same total. If these are separate "
                "fields, name the columns field, category and share (or count). If not, give percentages of everyone."
            )
        whole = table.scale if not table.counted else 100
        if not stated_counts and abs(sums[0] - whole) <= whole * PUBLISHED_ROUNDING:
            raise InputError(
                f"{table.place}: the numbers add up to {whole:g} within each {field!r}, which does not say how large "
                "each is. Give percentages of everyone, or counts under the header count."
            )


def _check_totals(table: Tabulation, totals: Sequence[tuple[tuple[str, ...], Quota]]) -> None:
    sums = {fields: table.sums(fields) for fields in {fields for fields, _ in totals}}
    slack = (
        table.total * TOTALS_APART + len(table.targets) ** 0.5 if table.counted else table.scale * PUBLISHED_ROUNDING
    )
    for fields, total in totals:
        parts = sums[fields].get(total.categories)
        if parts and (fields or table.counted) and abs(parts.amount - total.amount) > slack:
            raise InputError(
                f"{total.place}: this total is {total.amount:,.10g}, but its parts add up to {parts.amount:,.10g}. "
                "Add what is missing, or remove subtotals and rows that overlap."
            )


def _check_counts(tables: Sequence[Tabulation], notes: list[str]) -> None:
    counted = [table for table in tables if table.counted and table.total]
    for table in counted:
        if abs(table.total / counted[0].total - 1) > PUBLISHED_ROUNDING:
            raise InputError(
                f"{table.place}: the counts of {table.name}, which start here, add up to {table.total:,.10g}, and "
                f"those of {counted[0].name} to {counted[0].total:,.10g}. Count the same people, or give percentages."
            )
        for field in table.fields:
            sums = list(table.sums([field]).values())
            for end in (sums[0], sums[-1]) if len(sums) > 2 else ():
                if abs(2 * end.amount / table.total - 1) > 1e-4:
                    continue
                doubt = f"{end.place}: {end.label!r} is as large as all others together."
                if end.amount > LARGEST_QUOTA and end.amount % 100:  # no coincidence, and no round quota
                    raise InputError(f"{doubt} If it is their total, remove it or call it Total.")
                notes.append(f"{doubt} Is it their total?")


def check_agreement(tables: Sequence[Tabulation]) -> None:
    """Whole tables that share fields must give them the same categories and shares."""
    for first, second in combinations(tables, 2):
        shared = [field for field in first.fields if field in second.fields]
        if not shared:
            continue
        sums = first.sums(shared), second.sums(shared)
        totals = first.total, second.total
        for cell in dict.fromkeys([*sums[1], *sums[0]]):
            this, other = (
                found[cell].amount / total if cell in found else 0 for found, total in zip(sums, totals, strict=True)
            )
            if abs(this - other) > MOST_APART or bool(this) != bool(other):
                earlier, later = sums[0].get(cell, first.targets[0]), sums[1].get(cell, second.targets[0])
                raise InputError(
                    f"{later.place}: {second.name} gives {' x '.join(cell)!r} {other:.1%}, but {first.name} gives it "
                    f"{this:.1%} at {_row(earlier)}. Make them agree, in the same categories."
                )


def read_tabulations(path: Path, notes: list[str]) -> list[Tabulation]:
    """`notes` gains what was left out, and what looks doubtful."""
    entries = list(_respelt(read_entries(path, notes)))
    cells: dict[tuple[str, ...], dict[Cell, Quota]] = defaultdict(dict)
    units: dict[tuple[str, ...], set[str]] = defaultdict(set)
    totals: dict[tuple[str, ...], list[tuple[tuple[str, ...], Quota]]] = defaultdict(list)
    whole = dict.fromkeys(entry.fields for entry in entries if not any(map(is_total, entry.categories)))
    for entry, target in zip(entries, _targets(entries), strict=True):
        kept = {
            field: category
            for field, category in zip(entry.fields, entry.categories, strict=True)
            if not is_total(category)
        }
        fields, target = tuple(kept), replace(target, categories=tuple(kept.values()))
        wider = (
            crossing for crossing in (entry.fields, *whole) if crossing in whole and set(entry.fields) <= set(crossing)
        )
        if fields != entry.fields and (summed := next(wider, None)):
            totals[summed].append((fields, target))
        elif fields:
            _add(cells[fields], target)
            units[fields].add("share" if target.percent else entry.unit)
    if not cells:
        raise InputError(f"{path}: it holds no shares. Give rows {EXAMPLE}.")
    tables = [Tabulation(fields, list(targets.values())) for fields, targets in cells.items()]
    sizes = [table.total for table in tables if table.total]
    alike = len(sizes) > 1 and min(sizes) == max(sizes) > 100 * (1 + PUBLISHED_ROUNDING)
    for at, table in enumerate(tables):
        unit = units[table.fields]
        counted = "share" not in unit and ("count" in unit or alike or table.total > FEWEST_COUNTED)
        tables[at] = replace(table, counted=counted)
    bare = any(
        target.amount > 1 and not target.percent for table in tables if not table.counted for target in table.targets
    )
    for table in tables:
        _check_joint(table, "count" in units[table.fields])
        _check_totals(table, totals[table.fields])
    _check_counts(tables, notes)
    return [replace(table, bare_percents=bare) for table in tables]
