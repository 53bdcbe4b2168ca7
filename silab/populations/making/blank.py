"""A pack from margins alone: quotas filled, with no survey behind them."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from silab.base.errors import InputError, unknown
from silab.populations.making.copula import stream
from silab.populations.making.generate import Generated, require_size
from silab.populations.making.margins import CategoryShare, span
from silab.populations.making.raking import Goal, fit
from silab.populations.making.render import LEAST_ID_DIGITS
from silab.populations.making.rounding import WHOLE, Wholes, rounded
from silab.populations.making.tabulations import Tabulation, check_agreement, read_tabulations, spelling
from silab.populations.packs import PackInfo, Persona

MOST_CROSSED = 200_000
TRADING_ROUNDS, TRADES_TRIED = 200, 100
MOST_RANGES_COMPARED = 300
MODULE = "demographics"  # the one that every strategy shows

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-. ]+(?:Jan|Feb|Mar|Mrz|Apr|Ma[iy]|Jun|Jul|Aug|Sep|O[ck]t|Nov|De[cz])")
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")

_Labels = dict[str, list[str]]  # each field's categories
_People = dict[str, Wholes]  # for each field, the category of each person or cell


def _labels(tables: Sequence[Tabulation]) -> _Labels:
    places: dict[str, dict[str, str]] = {}
    for table in tables:
        for field in table.fields:
            for target in table.sums([field]).values():
                places.setdefault(field, {}).setdefault(target.label, target.place)
    for known in places.values():
        dates = [label for label in known if _DATE.fullmatch(label)]
        if dates and len(dates) < len(known):
            raise InputError(f"{known[dates[0]]}: {dates[0]!r} looks like a range turned into a date. Type it as text.")
        spans = [(label, found) for label in list(known)[:MOST_RANGES_COMPARED] if (found := span(label))]
        ends = [(label, span.min or 0, math.inf if span.max is None else span.max) for label, span in spans]
        for (first, low, high), (second, start, end) in combinations(ends, 2):
            if start < high and low < end:  # bands of income often share an end
                raise InputError(f"{known[second]}: {second!r} overlaps {first!r}. Keep them apart, in every table.")
    return {field: list(known) for field, known in places.items()}


def _linked(tables: Sequence[Tabulation], labels: _Labels) -> list[list[str]]:
    """Groups of fields that crossed tables tie together."""
    groups = {field: {field} for field in labels}
    for table in tables:
        for field in table.fields:
            if field not in labels:
                raise InputError(f"{table.place}: {unknown('field', field, labels)} Give it shares above 0.")
        joined = set().union(*(groups[field] for field in table.fields))
        groups |= dict.fromkeys(joined, joined)
    in_order = [tuple(field for field in labels if field in group) for group in groups.values()]
    return [list(group) for group in dict.fromkeys(in_order)]


def _rule_out(table: Tabulation, labels: _Labels, cells: _People) -> NDArray[np.bool_]:
    """The cells that a table of zeros leaves. Its categories may be several, joined by |."""
    allowed = np.ones([len(labels[field]) for field in table.fields], dtype=bool)
    known = [{spelling(label): at for at, label in enumerate(labels[field])} for field in table.fields]
    for target in table.targets:
        named = []
        for field, category, levels in zip(table.fields, target.categories, known, strict=True):
            parts = [category] if spelling(category) in levels else [part.strip() for part in category.split("|")]
            if strange := [part for part in parts if spelling(part) not in levels]:
                raise InputError(f"{target.place}: {unknown(field, strange[0], labels[field])}")
            named.append([levels[spelling(part)] for part in parts])
        for cell in product(*named):
            allowed[cell] = False
    return allowed[tuple(cells[field] for field in table.fields)]


def _goal(table: Tabulation, labels: _Labels, people: _People) -> Goal:
    """A combination that the table does not list has nobody."""
    levels = [{label: at for at, label in enumerate(labels[field])} for field in table.fields]
    rows = np.full(list(map(len, levels)), len(table.targets))
    for at, target in enumerate(table.targets):
        rows[tuple(known[category] for known, category in zip(levels, target.categories, strict=True))] = at
    names = [f"{target.place}: {table.name} {target.label!r}" for target in table.targets]
    categories = rows[tuple(people[field] for field in table.fields)]
    return Goal(categories, np.array(table.shares(covers_all=True)), [*names, names[0]])


def _fill(
    fields: list[str], tables: Sequence[Tabulation], labels: _Labels, n: int, seed: int
) -> tuple[_People, Wholes]:
    """Every possible combination of linked fields, and how many personas it gets."""
    shape = [len(labels[field]) for field in fields]
    if math.prod(shape) > MOST_CROSSED:
        raise InputError(
            f"{tables[-1].place}: {', '.join(fields)} are tied together, in more than the limit of {MOST_CROSSED:,} "
            "combinations. Cross fewer fields, or merge categories."
        )
    cells = dict(zip(fields, np.unravel_index(np.arange(math.prod(shape)), shape), strict=True))
    possible = np.ones(math.prod(shape))
    for table in tables:
        possible *= 1 if table.total else _rule_out(table, labels, cells)
    goals = [_goal(table, labels, cells) for table in tables if table.total]
    groupings = [*(goal.categories for goal in goals if len(goal.shares) <= len(possible)), *cells.values()]
    return cells, rounded(fit(possible, goals) * n, groupings, stream(seed, "quotas", fields))


def _deal(counts: Wholes, people: _People, draw: np.random.RandomState) -> Wholes:
    """A cell for each person, spread evenly over the kinds of people so far, so that chance ties no fields together."""
    cells = np.repeat(np.arange(len(counts)), counts)
    rank = np.arange(len(cells)) - np.repeat(np.cumsum(counts) - counts, counts)
    spread = cells[np.argsort((rank + draw.random_sample(len(cells))) / counts[cells], kind="stable")]
    dealt = np.empty_like(cells)
    dealt[np.lexsort([draw.permutation(len(cells)), *reversed(people.values())])] = spread
    return dealt


def _stacked(people: _People) -> Wholes:
    """People by fields, with no two fields sharing a number for a category."""
    columns = np.column_stack(list(people.values()))
    sizes = columns.max(axis=0) + 1
    return np.asarray(columns + np.cumsum(sizes) - sizes, dtype=np.int64)


def _evened(old: _People, new: _People, draw: np.random.RandomState) -> _People:
    """Lets people trade their new fields while that brings each pair of an old and a new field nearer independence."""
    rows, columns = _stacked(old), _stacked(new)
    order = np.arange(len(rows))
    if (rows.max() + 1) * (columns.max() + 1) > MOST_CROSSED:
        return new
    excess = -np.outer(np.bincount(rows.ravel()), np.bincount(columns.ravel())) / len(rows)
    np.add.at(excess, (rows[:, :, None], columns[:, None, :]), 1)
    for _ in range(TRADING_ROUNDS):
        pairs = draw.randint(len(rows), size=(2, TRADES_TRIED))
        (first, second), (own, other) = rows[pairs][..., None], columns[order[pairs]][:, :, None, :]
        slope = excess[first, other] + excess[second, own] - excess[first, own] - excess[second, other]
        change = (slope + 2 * ((first != second) & (own != other))).sum(axis=(1, 2)).round(6)  # in squared excess
        if change[best := change.argmin()] < 0:
            for person, gained, lost in ((first, other, own), (second, own, other)):
                excess[person[best], gained[best]] += 1
                excess[person[best], lost[best]] -= 1
            order[pairs[:, best]] = order[pairs[::-1, best]]
    return {field: categories[order] for field, categories in new.items()}


def _personas(labels: _Labels, people: _People, crossed: Sequence[Goal], order: Wholes) -> Iterator[Persona]:
    numeric = {field for field, known in labels.items() if all(map(_NUMBER.fullmatch, known))}
    digits = max(LEAST_ID_DIGITS, len(str(len(order))))
    # A field of a crossed table is a quota in its own right.
    quota_rows = [*people.values(), *(goal.categories for goal in crossed)]
    for number, person in enumerate(order, start=1):
        words = {field: known[people[field][person]] for field, known in labels.items()}
        traits = {field: float(text) if field in numeric else text for field, text in words.items()}
        quotas = tuple(int(rows[person]) for rows in quota_rows)
        yield Persona(persona_id=f"p_{number:0{digits}}", traits=traits, quotas=quotas, modules={MODULE: words})


def _shares(table: Tabulation, goal: Goal, n: int) -> Iterator[CategoryShare]:
    counts = np.bincount(goal.categories, minlength=len(goal.shares)).tolist()
    for target, share, count in zip(table.targets, goal.shares.tolist(), counts, strict=False):
        yield CategoryShare(table.name, target.label, share, count / n, count)


def _warnings(shares: Sequence[CategoryShare], n: int) -> Iterator[str]:
    worst = max(shares, key=lambda share: abs(share.count - share.target * n))
    if abs(worst.count - worst.target * n) > 1 + WHOLE:
        yield (
            f"Not every target could be met within one persona. The farthest is {worst.field} {worst.category!r}, "
            f"with {worst.count:,} for {worst.target * n:,.1f}."
        )
    if empty := [share for share in shares if share.target and not share.count]:
        yield f"{len(empty):,} row(s) are too rare to get a persona, such as {empty[0].field} {empty[0].category!r}."


def _unlisted(tables: Sequence[Tabulation], labels: _Labels) -> Iterator[str]:
    for table in tables:
        listed = {target.categories for target in table.targets}
        cells = [cell for cell in product(*(labels[field] for field in table.fields)) if cell not in listed]
        if cells and len(table.fields) > 1:
            first = " x ".join(cells[0])
            yield f"{table.name}: {len(cells):,} combination(s) are not listed and get nobody, such as {first!r}."


def _source(file: Path, seed: int, tables: Sequence[Tabulation], labels: _Labels) -> str:
    crossed = [table.name for table in tables if table.total and len(table.fields) > 1]
    ruled = [table.name for table in tables if not table.total]
    parts = [f"Filled as quotas with seed {seed}, from the margins in {file.name} alone: {', '.join(labels)}."]
    parts += [f"Crossed: {', '.join(crossed)}."] if crossed else []
    parts += [f"Some combinations are ruled out: {', '.join(ruled)}."] if ruled else []
    if len(labels) > max(len(table.fields) for table in tables if table.total):
        unless = ", but for what they share with a third" if len(crossed) + len(ruled) > 1 else ""
        parts.append(f"Fields that the file does not cross are independent of each other{unless}.")
    return " ".join(parts)


def generate_blank(n: int, seed: int, margins_file: Path) -> Generated:
    """`n` personas that have the file's fields, in its own words, and nothing else. `write_pack` saves them."""
    require_size(n)
    notes: list[str] = []
    tables = read_tabulations(margins_file, notes)
    filled = [table for table in tables if table.total]
    for table in filled:
        try:
            table.shares(covers_all=True)  # a wrong sum is the plainest fault, so it is named first
        except InputError as error:
            raise InputError(f"{error} For Americans matched to some categories only, use --us-survey.") from None
    labels = _labels(filled)
    check_agreement(filled)
    people: _People = {}
    for fields in _linked(tables, labels):
        cells, counts = _fill(fields, [table for table in tables if table.fields[0] in fields], labels, n, seed)
        dealt = _deal(counts, people, stream(seed, "deal", fields))
        new = {field: categories[dealt] for field, categories in cells.items()}
        people |= _evened(people, new, stream(seed, "trades", fields)) if people else new
    shares = [share for table in filled for share in _shares(table, _goal(table, labels, people), n)]
    source = _source(margins_file, seed, tables, labels)
    info = PackInfo(name=margins_file.stem, generated=True, source=source, modules={MODULE: tuple(labels)})
    crossed = [_goal(table, labels, people) for table in filled if len(table.fields) > 1]
    personas = _personas(labels, people, crossed, stream(seed, "order").permutation(n))
    return Generated(info, personas, shares, [*notes, *_unlisted(filled, labels), *_warnings(shares, n)])
