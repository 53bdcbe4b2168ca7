"""People's answers to a flow, from Qualtrics's export or a file like silab's. Columns are joined on their ImportId."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from silab import tables
from silab.base.errors import InputError, unknown
from silab.designs.flows.html_text import one_line
from silab.designs.flows.model import Block, Box, Flow, Option, Set, Shuffle, in_lap, within
from silab.designs.flows.places import Place
from silab.designs.flows.words import plain_text
from silab.designs.model import Design
from silab.evidence.columns import MISSING, match
from silab.evidence.long_files import long_file
from silab.evidence.people_file import people_table
from silab.questions.forms import number_text
from silab.questions.logic import as_number
from silab.tables.qualtrics import answers_are

UNANSWERED = (None, MISSING, "-99")  # Qualtrics writes -99, if asked to, for what was seen and not answered
# How a file may spell an option. A wide file has a scale's value, and any other option's label.
_STYLES: dict[str, Callable[[Box, Option], str]] = {
    "labels": lambda box, option: option.export_label or option.label,
    "codes": lambda box, option: option.code,
    "wide": lambda box, option: number_text(option.value) if box.kind == "scale" else option.label,
}


@dataclass(frozen=True)
class Person:
    row: tables.Row
    levels: dict[str, str]  # of the factors that the row shows
    orders: dict[str, list[int]]  # by randomizer, its arms as they were shown, where the file says
    answers: dict[str, Option | float]  # by place, for those that take one option or a number


@lru_cache(maxsize=4096)
def _spelt(cell: str) -> str:
    return number_text(number) if (number := as_number(cell)) is not None else one_line(plain_text(cell))


def _has(row: tables.Row, fields: Mapping[str, str]) -> bool:
    return bool(fields) and all(_spelt(row.text(name) or "") == _spelt(value) for name, value in fields.items())


def _is_overwritten(flow: Flow, name: str) -> bool:
    """Whether a later step may leave another level in the factor's field. An export has only a field's last value."""
    factor, steps = flow.factors[name], flow.every_step
    draws = [step for step in flow.shuffles if name in step.factors]
    if not factor.field or not draws:
        return False
    own = {
        id(one)
        for arm in (arm for draw in draws for arm in draw.arms)
        for one in within(arm.steps)
        if isinstance(one, Set) and dict(one.fields).get(factor.field) == arm.levels[name]
    }
    # Within a randomizer that shows several arms, any step may be the later one.
    around = (step for step in flow.shuffles if step.pick > 1 and any(one is draws[0] for one in within([step])))
    first = next(around, draws[0])
    later = steps[next(at for at, one in enumerate(steps) if one is first) :]
    values = (dict(one.fields).get(factor.field) for one in later if isinstance(one, Set) and id(one) not in own)
    return any(value and ("$" in value or match(_spelt(value), factor.shares)) for value in values)


class Export:
    def __init__(self, path: Path, design: Design) -> None:
        self._design, self._flow = design, design.pages
        if long_file(path, design):
            raise InputError(
                f"{path}: it has several rows a person, which serves only a pilot's conjoint or within-subject effects."
                " For scales, checks, moderators or a forecast, give a file with a row a person."
            )
        self.table = table = people_table(path, design)
        self._by_id = {re.sub(r"(?<=\d)-", "_", id_): name for name, id_ in table.import_ids.items()}
        found = {id_: self.column(place) for id_, place in design.places.items() if place.box.kind != "several"}
        self.columns = {id_: name for id_, name in found.items() if name and design.places[id_].box.kind != "text"}
        if not self.columns:
            table.require(*design.only)
        self._is_wide = not self._by_id and {"subject_id", "ended"} <= set(table.columns)  # silab's own
        self._options = self._read_options()
        self.overwritten = [name for name in self._flow.factors if _is_overwritten(self._flow, name)]
        self._factors = {name: self._factor_column(name) for name in self._flow.factors}
        self._arms = {step.id: self._arm_columns(step) for step in self._flow.shuffles}

    def column(self, place: Place) -> str | None:
        """A name counts only in a column that has no import id, since a matrix's names go by position."""
        box = place.box
        if found := self._by_id.get(in_lap(place.lap, box.import_id)):
            return found
        named = in_lap(place.lap, box.id)
        if named in self.table.renamed or (box.import_id and any("QID" in one for one in self._by_id)):
            return None
        return self.table.find(named)

    def _factor_column(self, name: str) -> str | None:
        field = self._flow.factors[name].field or name
        if name not in self.overwritten:
            return self.table.find(name, field)
        return self.table.find(name) if self._is_wide or name != field else None

    def _read_options(self) -> dict[str, dict[str, Option]]:
        """By question, the option that each cell means. Other columns tell whether numbers are labels or codes."""
        cells: dict[str, dict[str, tables.Row]] = {id_: {} for id_ in self.columns if self._box(id_).options}
        for row in self.table.rows():
            for id_, seen in cells.items():
                seen.setdefault(row.label(self.columns[id_]) or MISSING, row)
        styles = [one for one in _STYLES if one != "wide" or not self._by_id]
        styles = ["wide"] if self._is_wide else styles
        readings = {id_: self._readings(id_, seen, styles) for id_, seen in cells.items()}
        usual = [style for style in styles if all(style in its for its in readings.values())]
        if len(usual) != 1 and (shown := answers_are(self.table)) and (shown in usual or not usual):
            usual = [shown]
        options = {}
        for id_, its in readings.items():
            first, *others = [its[style] for style in usual if style in its] or its.values()
            if any(one != first for one in others):
                raise InputError(
                    f"{self.table.source}: the numbers in {self.columns[id_]} could be its options' labels or their"
                    " codes, and no other column shows which. Export it with the columns Status and Finished."
                )
            self._require_one_meaning(id_, first, [style for style in usual if style in its] or list(its))
            options[id_] = first
        return options

    def _require_one_meaning(self, id_: str, read: Mapping[str, Option], styles: list[str]) -> None:
        """Options may share a code. That does no harm only where they count the same in a mean."""
        box = self._box(id_)
        spell = _STYLES[styles[0]]
        for cell, option in read.items():
            for other in box.options:
                if other is option or _spelt(spell(box, other)) != _spelt(cell):
                    continue
                both_off_scale = option.off_scale and other.off_scale
                same_amount = box.kind == "scale" and (option.value, option.off_scale) == (other.value, other.off_scale)
                if not (both_off_scale or same_amount or cell == option.label != other.label):
                    raise InputError(
                        f"{self.table.source}: in {self.columns[id_]}, {cell!r:.60} stands for both"
                        f" {option.label!r:.60} and {other.label!r:.60}. Export it with labels in place of values,"
                        " or remove the column."
                    )

    def _box(self, id_: str) -> Box:
        return self._design.places[id_].box

    def _readings(self, id_: str, seen: Mapping[str, tables.Row], styles: list[str]) -> dict[str, dict[str, Option]]:
        box, readings, unread = self._box(id_), {}, []
        for style in styles:
            known = {_spelt(_STYLES[style](box, one)): one for one in reversed(box.options)}
            known |= {one.label: one for one in box.options if one.off_scale and one.label not in known}
            read = {cell: known.get(match(_spelt(cell), known) or "") for cell in seen}
            unread.append([cell for cell, option in read.items() if not option and cell not in UNANSWERED])
            if not unread[-1]:
                readings[style] = {cell: option for cell, option in read.items() if option}
        if not readings:
            cell, valid = min(unread, key=len)[0], (f"{one.code} ({one.label[:40]})" for one in box.options)
            raise InputError(f"{seen[cell].place}: {unknown(f'answer to {self.columns[id_]}', cell, valid)}")
        return readings

    def _arm_columns(self, step: Shuffle) -> dict[str, list[int]]:
        """Qualtrics gives the order in a column for each arm, or in one column for all."""
        names = [arm.export_name or arm.name for arm in step.arms]
        columns: dict[str, list[int]] = {}
        for at, name in enumerate(names):
            own = f"{step.id}_DO_{name}"
            if column := self._by_id.get(own) or (own if own in self.table.columns else None):
                columns.setdefault(column, []).append(at)
        return {name: arms for name, arms in columns.items() if not self.table.is_repeated(name)}

    def _order(self, step: Shuffle, row: tables.Row) -> list[int]:
        if columns := self._arms[step.id]:
            places = {arms[0]: row.number(column) for column, arms in columns.items() if len(arms) == 1}
            return sorted((at for at in places if places[at]), key=lambda at: places[at] or 0)
        names = [arm.export_name or arm.name for arm in step.arms]
        listed = row.text(f"{step.id}_DO") if f"{step.id}_DO" in self.table.columns else None
        return [names.index(name) for name in (listed or "").split("|") if names.count(name) == 1]

    def people(self) -> Iterator[Person]:
        own = {step.id: self._own_questions(step) for step in self._flow.shuffles if step.factors}
        marks = {step.id: self._own_fields(step) for step in self._flow.shuffles if step.factors}
        for row in self.table.rows():
            answers = dict(self._answers(row))
            orders = {step.id: order for step in self._flow.shuffles if (order := self._order(step, row))}
            levels: dict[str, str] = {}
            for step in (step for step in self._flow.shuffles if step.factors):
                answered = [at for at, questions in enumerate(own[step.id]) if not questions.isdisjoint(answers)]
                answered = answered or [at for at, fields in enumerate(marks[step.id]) if _has(row, fields)]
                for at in orders.get(step.id, answered if len(answered) == 1 else [])[-1:]:
                    levels |= step.arms[at].levels
            yield Person(row, dict(self._levels(row)) | levels, orders, answers)

    def _own_questions(self, step: Shuffle) -> list[set[str]]:
        """For each arm, the questions that only its level is asked. An answer to one shows the level."""
        name = step.factors[0]
        twins = [one for one in self._flow.shuffles if name in one.factors]
        own = []
        for arm in step.arms:
            same = (one for twin in twins for one in twin.arms if one.levels == arm.levels)
            inside = [one for its in same for one in within(its.steps) if isinstance(one, Block)]
            items = {
                item
                for block in inside
                if inside.count(block) == self._flow.blocks.count(block)
                for item in block.items
            }
            own.append({id_ for id_, place in self._design.places.items() if place.item.id in items})
        return own

    def _own_fields(self, step: Shuffle) -> list[dict[str, str]]:
        """For each arm, by column, the values that it sets and nothing else does."""
        pairs = [[pair for one in arm.steps if isinstance(one, Set) for pair in one.fields] for arm in step.arms]
        only_here = Counter(name for name, _ in self._flow.settings) - Counter(name for its in pairs for name, _ in its)
        known = set(self.table.columns).difference(only_here)
        return [{name: value for name, value in its if name in known and "$" not in value} for its in pairs]

    def _levels(self, row: tables.Row) -> Iterator[tuple[str, str]]:
        for name, column in self._factors.items():
            if column and (text := row.label(column)) not in (None, MISSING):
                levels = self._flow.factors[name].shares
                if level := match(str(text), levels) or match(_spelt(str(text)), levels):
                    yield name, level
                elif sum(field == column for field, _ in self._flow.settings) <= sum(levels.values()):
                    raise InputError(f"{row.place}: {unknown(f'level of {column}', text, levels)}")

    def _answers(self, row: tables.Row) -> Iterator[tuple[str, Option | float]]:
        for id_, column in self.columns.items():
            cell, box = row.label(column), self._box(id_)
            if box.options:
                yield from [(id_, self._options[id_][cell])] if cell in self._options[id_] else ()
            elif cell not in UNANSWERED and (number := row.number(column)) is not None:
                low, high = as_number(box.min), as_number(box.max)
                if (low is not None and number < low) or (high is not None and number > high):
                    raise InputError(
                        f"{row.place}: {number:g} is no possible answer to {column}. Leave it blank if it is missing."
                    )
                yield id_, number
