"""People's answers to a flow, from Qualtrics's export or a file like silab's. Columns are joined on their ImportId."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np

from silab import tables
from silab.base.errors import InputError, unknown
from silab.designs.flows.conjoints import Conjoint
from silab.designs.flows.html_text import one_line
from silab.designs.flows.model import Block, Box, Flow, Group, Option, Set, Shuffle, in_lap, within
from silab.designs.flows.places import Place
from silab.designs.flows.words import plain_text, some
from silab.designs.model import Design
from silab.designs.plan.chance.trees import Draw
from silab.evidence.columns import MISSING, match
from silab.evidence.observations import UNKNOWN, factors_of
from silab.evidence.people.answer_columns import PersonsAnswer, typed_amount
from silab.evidence.people.file import UNANSWERED, PeopleFile, ReadColumn
from silab.evidence.planned_levels import Arranged
from silab.evidence.profiles import Shown, Spelling
from silab.languages.locales import decimal_mark
from silab.questions.forms import number_text
from silab.questions.logic import as_number
from silab.stats.cells import Ints, Mask
from silab.stats.paired import Floats
from silab.tables.qualtrics import answers_are


def _in_wide_file(box: Box, option: Option) -> str:
    return number_text(option.value) if box.kind == "scale" else option.label


# How a file may spell an option.
_STYLES: dict[str, Callable[[Box, Option], str]] = {
    "labels": lambda box, option: option.export_label or option.label,
    "codes": lambda box, option: option.code,
    "wide": _in_wide_file,
}


@lru_cache(maxsize=4096)
def _spelt(cell: str) -> str:
    return number_text(number) if (number := as_number(cell)) is not None else one_line(plain_text(cell))


def is_overwritten(flow: Flow, name: str) -> bool:
    """Whether another step may leave a level in the factor's field. An export has only a field's last value."""
    factor, steps = flow.factors[name], flow.every_step
    draws = [step for step in flow.shuffles if name in step.factors]
    if not factor.field or not draws:
        return False
    own_settings = set()
    for arm in (arm for draw in draws for arm in draw.arms):
        settings = (step for step in within(arm.steps) if isinstance(step, Set))
        own_settings |= {id(step) for step in settings if dict(step.fields).get(factor.field) == arm.levels[name]}
    # Within a randomizer that shows several arms, any step may be the later one.
    around = (step for step in flow.shuffles if step.pick > 1 and id(draws[0]) in map(id, within([step])))
    first = next(around, draws[0])
    later = steps[list(map(id, steps)).index(id(first)) :]
    # Those who pass a branch by keep what an earlier step set, and would count as a level that they never drew.
    in_branches = {id(inner) for step in steps if isinstance(step, Group) and step.when for inner in within(step.steps)}
    if in_branches.issuperset(map(id, draws)):
        later = steps
    other_settings = (step for step in later if isinstance(step, Set) and id(step) not in own_settings)
    values = (dict(step.fields).get(factor.field) for step in other_settings)
    return any(value and ("$" in value or match(_spelt(value), factor.shares)) for value in values)


def _own_items(flow: Flow, step: Shuffle) -> list[set[str]]:
    """For each arm, the items that only its level is shown."""
    twins = [twin for twin in flow.shuffles if step.factors[0] in twin.factors]
    own = []
    for arm in step.arms:
        steps = [inner for twin in twins for same in twin.arms if same.levels == arm.levels for inner in same.steps]
        blocks = [inner for inner in within(steps) if isinstance(inner, Block)]
        only_here = [block for block in blocks if blocks.count(block) == flow.blocks.count(block)]
        own.append({item for block in only_here for item in block.items if item})
    return own


def own_questions(design: Design, step: Shuffle) -> list[set[str]]:
    """For each arm, the questions that only its level is asked. An answer to any of them shows the level."""
    each_arm = _own_items(design.pages, step)
    return [{id_ for id_, place in design.places.items() if place.item.id in items} for items in each_arm]


def own_traces(design: Design, step: Shuffle) -> list[list[tuple[str, str]]]:
    """For each arm, the name and the import id of other columns that show it: typed texts, ticks and timers."""
    flow, own = design.pages, []
    tags = Counter(item.name for item in flow.items.values())
    for items in _own_items(flow, step):
        columns = []
        for lap, item in ((lap, flow.items[name]) for lap, name in flow.showings if name in items):
            boxes = (box for box in item.boxes if box.kind in ("text", "several") or box.unchecked)
            pairs = [(box.column, box.import_id) for box in boxes]
            if not (item.text or item.boxes):
                pairs.append((f"{item.name}_Page Submit", f"{item.id}_PAGE_SUBMIT"))
            columns += [(in_lap(lap, name) if tags[item.name] == 1 else "", in_lap(lap, id_)) for name, id_ in pairs]
        own.append(columns if flow.is_fielded_as_brought else [])
    return own


def own_fields(flow: Flow, step: Shuffle) -> list[dict[str, str]]:
    """For each arm, by field, the values that it sets and nothing else does. An earlier step may have set another."""
    own_steps = [[inner for inner in arm.steps if isinstance(inner, Set)] for arm in step.arms]
    set_here = {id(inner) for steps in own_steps for inner in steps}
    start = list(map(id, flow.every_step)).index(id(step))
    earlier, doubtful = set[tuple[str, str]](), set[str]()
    for position, other in enumerate(flow.every_step):
        if isinstance(other, Set) and id(other) not in set_here:
            earlier.update((name, _spelt(value)) for name, value in other.fields)
            doubtful.update(name for name, value in other.fields if position > start or "$" in value)
    by_arm = [dict(pair for inner in steps for pair in inner.fields) for steps in own_steps]
    return [
        {
            name: value
            for name, value in own.items()
            if not (name in doubtful or (name, _spelt(value)) in earlier or "$" in value)
        }
        for own in by_arm
    ]


def _the_only(arms: Sequence[Mask]) -> Ints:
    """For each row, the one arm that holds, or UNKNOWN if none does or several do."""
    holding = np.array(arms)
    return np.where(holding.sum(axis=0) == 1, holding.argmax(axis=0), UNKNOWN)


class Export:
    def __init__(self, file: PeopleFile, design: Design) -> None:
        self._file, self._design, self._flow = file, design, design.pages
        self.table = table = file.table
        self._by_id = {re.sub(r"(?<=\d)-", "_", id_): name for name, id_ in table.import_ids.items()}
        found = {id_: self.column(place) for id_, place in design.places.items() if place.box.kind != "several"}
        self.columns = {id_: name for id_, name in found.items() if name and design.places[id_].box.kind != "text"}
        if not self.columns:
            table.require(*design.only)
        self._is_wide = not self._by_id and {"subject_id", "ended"} <= set(table.columns)  # silab's own
        self._options = self._read_options()
        self.overwritten = [name for name in self._flow.factors if is_overwritten(self._flow, name)]

    def column(self, place: Place, suffix: str = "") -> str | None:
        """A name counts only in a column that has no import id, since a matrix's names go by position."""
        box = place.box
        if found := self._by_id.get(in_lap(place.lap, box.import_id) + suffix):
            return found
        named = in_lap(place.lap, box.id) + suffix
        if named in self.table.renamed or (box.import_id and any("QID" in import_id for import_id in self._by_id)):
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
        for id_, seen in cells.items():
            for row in filter(None, self._file.by_row(self.columns[id_], lambda row: row).meanings):
                seen.setdefault(row.label(self.columns[id_]) or MISSING, row)
        styles = [style for style in _STYLES if style != "wide" or not self._by_id]
        styles = ["wide"] if self._is_wide else styles
        readings = {id_: self._readings(id_, seen, styles) for id_, seen in cells.items()}
        usual = [style for style in styles if all(style in its for its in readings.values())]
        if len(usual) != 1 and (shown := answers_are(self.table)) and (shown in usual or not usual):
            usual = [shown]
        options = {}
        for id_, its in readings.items():
            first, *others = [its[style] for style in usual if style in its] or its.values()
            if any(other != first for other in others):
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
                        f"{self.table.source}: in {self.columns[id_]}, {cell[:60]!r} stands for both"
                        f" {option.label[:60]!r} and {other.label[:60]!r}. Export it with labels in place of"
                        " values, or remove the column."
                    )

    def _box(self, id_: str) -> Box:
        return self._design.places[id_].box

    def _readings(self, id_: str, seen: Mapping[str, tables.Row], styles: list[str]) -> dict[str, dict[str, Option]]:
        box, readings, unread = self._box(id_), {}, []
        for style in styles:
            known = {_spelt(_STYLES[style](box, option)): option for option in reversed(box.options)}
            known = {option.label: option for option in box.options if option.off_scale} | known
            read = {cell: known.get(match(_spelt(cell), known) or "") for cell in seen}
            unread.append([cell for cell, option in read.items() if not option and cell not in UNANSWERED])
            if not unread[-1]:
                readings[style] = {cell: option for cell, option in read.items() if option}
        if not readings:
            cell, valid = min(unread, key=len)[0], (f"{option.code} ({option.label[:40]})" for option in box.options)
            raise InputError(f"{seen[cell].place}: {unknown(f'answer to {self.columns[id_]}', cell, valid)}")
        return readings

    @cached_property
    def places(self) -> dict[str, Ints]:
        """By randomizer whose order the file gives, where each person met each of its arms."""
        found = {}
        for step in self._flow.shuffles:
            names = [arm.export_name or arm.name for arm in step.arms]
            if step.factors:  # an arm may stand twice, for twice the people. Its first then stands for both.
                arms = [(name, arm.levels) for name, arm in zip(names, step.arms, strict=True)]
                names = [name if arms.index(arms[at]) == at else f"{name} ({at})" for at, name in enumerate(names)]
            found[step.id] = self._places(step.id, step.id, names)
        return {randomizer: places for randomizer, places in found.items() if (places != UNKNOWN).any()}

    def arranged(self, draws: Iterable[Draw]) -> list[Arranged]:
        """For each person, the keys that these draws showed, as far as the file gives their order."""
        found: list[dict[str, list[str]]] = [{} for _ in self._file.rows]
        for draw in {draw.place: draw for draw in draws if draw.place}.values():
            places = self.places.get(draw.place)
            for block in self._flow.blocks:
                name = re.sub(r"\s", "", block.name) or block.id
                if draw.place == block.id:
                    places = self._places(block.id, name, [self._flow.items[key].name for key in draw.keys])
                elif draw.place == f"{block.id} laps":
                    places = self._places_listed(f"{name}_laps", draw.keys)
            for person, own in enumerate(places.tolist() if places is not None else ()):
                shown = sorted(pair for pair in zip(own, draw.keys, strict=True) if pair[0] != UNKNOWN)
                found[person][draw.place] = [key for _, key in shown]
        return list(found)

    def _places(self, import_id: str, heading: str, names: Sequence[str]) -> Ints:
        """Qualtrics gives an order in a column for each of its parts, or in one column for all."""
        positions = np.full((len(self._file.rows), len(names)), math.inf)
        columns = [self._order_column(f"{import_id}_DO_{name}", f"{heading}_DO_{name}") for name in names]
        if not any(columns):
            return self._places_listed(self._order_column(f"{import_id}_DO", f"{heading}_DO"), names)
        for part, column in enumerate(columns):
            if column and columns.count(column) == 1:
                numbers = self._file.by_row(column, partial(tables.Row.number, column=column))
                positions[:, part] = numbers.array(lambda number: number or math.inf, math.inf, float)
        return _ranks(positions)

    def _order_column(self, import_id: str, heading: str) -> str:
        column = self._by_id.get(import_id) or (heading if heading in self.table.columns else "")
        return "" if self.table.is_repeated(column) else column

    def _places_listed(self, column: str, names: Sequence[str]) -> Ints:
        positions = np.full((len(self._file.rows), len(names)), math.inf)
        if column in self.table.columns:
            lists = self._file.by_row(column, lambda row: (row.text(column) or "").split("|"))
            for part, name in enumerate(names):
                if names.count(name) == 1:
                    positions[:, part] = lists.array(partial(_position_of, name), math.inf, float)
        return _ranks(positions)

    def levels(self) -> dict[str, Ints]:
        """By factor, the place of each person's level. The arm that a row shows wins over a factor's column."""
        factors = factors_of(self._design)
        arms_shown = [(step, self._arm_shown(step)) for step in self._flow.shuffles if step.factors]
        told = {name for step, shown in arms_shown if (shown != UNKNOWN).any() for name in step.factors}
        found = {
            name: self._levels_in_column(name, factors[name], has_other_signs=name in told)
            for name in self._flow.factors
        }
        for step, shown in arms_shown:
            for number, arm in enumerate(step.arms):
                for name, level in arm.levels.items():
                    found[name][shown == number] = factors[name].index(level)
        return found

    def _levels_in_column(self, name: str, levels: list[str], *, has_other_signs: bool) -> Ints:
        if not (column := self._factor_column(name)):
            return np.full(len(self._file.rows), UNKNOWN)
        settings = sum(field == column for field, _ in self._flow.settings)
        factor = self._flow.factors[name]
        # With no field, the column may be the researcher's own, with their codes.
        may_be_other = not factor.field and self._flow.is_fielded_as_brought and has_other_signs
        holds_only_levels = settings <= sum(factor.shares.values()) and not may_be_other

        def level_in(row: tables.Row) -> str | None:
            if (text := row.label(column)) is None or text == MISSING:
                return None
            level = match(text, levels) or match(_spelt(text), levels)
            if level is None and holds_only_levels:
                raise InputError(f"{row.place}: {unknown(f'level of {column}', text, levels)}")
            return level

        return self._file.by_row(column, level_in).array(levels.index, UNKNOWN, np.int64)

    def _arm_shown(self, step: Shuffle) -> Ints:
        """By the order that the file gives; or else by the questions answered; or else by the fields set."""
        nobody = np.zeros(len(self._file.rows), dtype=bool)
        answered = []
        for questions, traces in zip(own_questions(self._design, step), own_traces(self._design, step), strict=True):
            filled = [self.given[id_].filled for id_ in questions & self.given.keys()]
            filled += [self._is_filled(column) for name, id_ in traces if (column := self._trace_column(name, id_))]
            answered.append(np.any([nobody, *filled], axis=0))
        marked = [self._has(fields) for fields in own_fields(self._flow, step)]
        shown = np.where(np.any(answered, axis=0), _the_only(answered), _the_only(marked))
        if (places := self.places.get(step.id)) is None:
            return shown
        return np.where(places.max(axis=1) != UNKNOWN, places.argmax(axis=1), shown)

    def _trace_column(self, name: str, import_id: str) -> str | None:
        has_ids = any("QID" in other for other in self._by_id)
        column = self._by_id.get(import_id) if has_ids else name
        return column if column and column in self.table.columns and not self.table.is_repeated(column) else None

    def _is_filled(self, column: str) -> Mask:
        return self._file.by_row(column, lambda row: row.text(column) not in UNANSWERED or None).filled

    def _has(self, fields: Mapping[str, str]) -> Mask:
        known = {column: value for column, value in fields.items() if column in self.table.columns}
        holds = np.full(len(self._file.rows), bool(known))
        for column, value in known.items():
            texts = self._file.by_row(column, partial(tables.Row.text, column=column))
            holds &= texts.array(_spelt, _spelt(""), object) == _spelt(value)
        return holds

    @cached_property
    def given(self) -> dict[str, ReadColumn[PersonsAnswer]]:
        """By place, for those that take one option or a number."""
        return {id_: self._file.by_row(column, partial(self._answer, id_)) for id_, column in self.columns.items()}

    def _answer(self, id_: str, row: tables.Row) -> PersonsAnswer | None:
        column, box = self.columns[id_], self._box(id_)
        cell = row.label(column)
        if box.options:
            if (option := self._options[id_].get(cell or "")) is None:
                return None
            return PersonsAnswer((option.label,), math.nan if option.off_scale else option.value)
        if box.unchecked and cell not in UNANSWERED:
            amount = typed_amount(str(cell), "." if self._is_wide else decimal_mark(self._flow.language))
            return None if amount is None else PersonsAnswer((), amount)
        if cell in UNANSWERED or (number := row.number(column)) is None:
            return None
        low, high = as_number(box.min), as_number(box.max)
        if (low is not None and number < low) or (high is not None and number > high):
            raise InputError(
                f"{row.place}: '{number:g}' is no possible answer to {column}. Leave it blank if it is missing."
            )
        return PersonsAnswer((), number)

    def unusable_notes(self) -> list[str]:
        """Counts alone, since what people typed stays on the machine."""
        counts = []
        for id_ in (id_ for id_ in self.columns if self._box(id_).unchecked):
            typed = self._is_filled(self.columns[id_])
            if unusable := np.count_nonzero(typed & ~self.given[id_].filled):
                counts.append(f"{id_} ({unusable:,} of {np.count_nonzero(typed):,})")
        left_out = f"Left out typed answers that are no plain number, such as words or ranges: {some(counts)}."
        return [f"{left_out} To count them, write them as numbers in the file."] if counts else []

    def answers(self) -> dict[str, ReadColumn[PersonsAnswer]]:
        """By question, of which each arm may have a copy in a place of its own."""
        found: dict[str, ReadColumn[PersonsAnswer]] = {}
        for id_, given in self.given.items():
            place = self._design.places[id_]
            question = self._flow.question_id(place.lap, place.box)
            if earlier := found.get(question):
                kinds = np.where(given.filled, given.kinds + len(earlier.meanings), earlier.kinds)
                found[question] = ReadColumn(kinds, earlier.meanings + given.meanings)
            else:
                found[question] = given
        return found

    def profiles(self, conjoint: Conjoint) -> Callable[[int], Shown]:
        """What the person in each row was shown, from the fields of the tasks that the file has."""
        tasks = [judgement for judgement in conjoint.judgements if judgement.question in self.columns]
        places = sorted({(judgement.task, profile) for judgement in tasks for profile in judgement.profiles})
        fields = [name for place in places for pair in conjoint.fields(*place) for name in pair]
        columns = {name: self.table.require(name) for name in fields}
        spelling = Spelling(conjoint)

        def shown_to(person: int) -> Shown:
            row = self._file.rows[person]
            values = {name: row.label(column) for name, column in columns.items()}
            return {place: spelling.profile(row, written) for place, written in conjoint.shown(values.get)}

        return shown_to


def _position_of(name: str, listed: list[str]) -> float:
    """The spaces in a name may be gone, or be of another kind."""
    bare = ["".join(own.split()) for own in (name, *listed)]
    return bare.index(bare[0], 1) if bare.count(bare[0]) > 1 else math.inf


def _ranks(positions: Floats) -> Ints:
    ranks = positions.argsort(axis=1, kind="stable").argsort(axis=1)
    return np.where(np.isfinite(positions), ranks, UNKNOWN)
