"""A run as a wide table, under the names that Qualtrics's export has: as silab writes it, or as Qualtrics would."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Literal, NamedTuple, TextIO

from silab.base.errors import InputError
from silab.designs.flows.html_text import one_line, unmarked
from silab.designs.flows.memory import Entered
from silab.designs.flows.model import Box, Flow, Option, in_lap
from silab.designs.flows.places import Place
from silab.designs.flows.showing import entered_of
from silab.designs.flows.walker import Walker
from silab.designs.flows.words import plain_text
from silab.designs.model import Ask, Design, reaches
from silab.designs.prose import box_of
from silab.display.wide import Column, SubjectColumns, Value, Wide, free
from silab.journal.answers import Response
from silab.journal.records import RunSpec
from silab.populations.selection import Panel
from silab.questions.forms import Given
from silab.questions.logic import as_number
from silab.tables import write_rows
from silab.tables.qualtrics import MADE_UP, SIMULATED

# Ours has a scale's value and an option's label. Qualtrics's has codes throughout, or labels.
# `listed` has labels too, with several choices in one column, as Qualtrics gives them unless it is asked to split them.
Style = Literal["ours", "codes", "labels", "listed"]
Walked = Iterable[tuple[Response, Walker]]

NONE_CHOSEN = "(none)"
_WITH_EXPONENT = re.compile(r"-?\d(\.\d+)?e-\d+")  # as a very small answer is stored
_QUALTRICS_OWN = {
    "StartDate": ("Start Date", "startDate"),
    "EndDate": ("End Date", "endDate"),
    "Status": ("Response Type", "status"),
    "Progress": ("Progress", "progress"),
    "Duration (in seconds)": ("Duration (in seconds)", "duration"),
    "Finished": ("Finished", "finished"),
    "RecordedDate": ("Recorded Date", "recordedDate"),
    "ResponseId": ("Response ID", "_recordId"),
    "DistributionChannel": ("Distribution Channel", "distributionChannel"),
}


class WideInputs(NamedTuple):
    """What a table is made from."""

    spec: RunSpec
    designs: Sequence[Design]
    panel: Panel
    responses: Iterable[Response]
    walked: Callable[[], Walked] | None  # where each subject takes one design from end to end, as in a pilot


@dataclass
class _Row:
    who: Response | None  # a made-up person is nobody
    walker: Walker | None = None
    given: dict[str, Given | None] = field(default_factory=dict)  # by column, the answers that no walk holds


@dataclass(frozen=True)
class _Filling:
    """A column, with the way to its cell in a row."""

    column: Column
    cell: Callable[[_Row], Value]
    header: str = ""  # Qualtrics's name, where the column's own had to differ
    import_id: tuple[str, ...] = ()  # and its choice


@dataclass(frozen=True)
class _Question:
    name: str
    text: str
    box: Box
    ask: Ask | None  # None where nobody is asked, as with a fixed answer
    place: Place | None = None  # where a walk holds its answer

    @property
    def lap(self) -> str:
        return self.place.lap if self.place else ""

    def entered(self, row: _Row) -> Entered | None:
        if self.name in row.given:
            given = row.given[self.name]
            return (given,) if self.box.kind == "text" and isinstance(given, str) else entered_of(self.box, given)
        if not self.place or not row.walker:
            return None
        filled = row.walker.memory.filled.get(self.place.item.id, {}).get(self.lap)
        return filled.entered.get(self.box.id) if filled else None

    def cell(self, read: Callable[[Entered], Value]) -> Callable[[_Row], Value]:
        """Only an unusable or unasked answer is blank."""

        def cell(row: _Row) -> Value:
            entered = self.entered(row)
            return None if entered is None else read(entered)

        return cell


def _questions(designs: Sequence[Design]) -> Iterator[_Question]:
    wordings = defaultdict(list)
    for design in designs:
        wordings[design.id].append(design)
    for protocol_id, variants in wordings.items():
        yield from _of_protocol(variants) if protocol_id else _of_design(variants[0])


def _of_design(design: Design) -> Iterator[_Question]:
    """A column for each place in its pages, and then for each question that stands in none, as a coder's labels."""
    asks = {ask.question.id: ask for ask in design.asks}
    for name, place in design.places.items():
        ask = asks.get(design.pages.question_id(place.lap, place.box))
        text = ask.question.text if ask else plain_text(place.item.text, html=design.pages.html)
        yield _Question(name, one_line(text), place.box, ask, place)
    for name, ask in asks.items():
        if ask.item is None:
            yield _Question(name, one_line(ask.question.text), box_of(ask), ask)


def _of_protocol(variants: Sequence[Design]) -> Iterator[_Question]:
    """A column for each condition and wording of a question."""
    for cell, design in product(variants[0].cells, variants):
        for ask in design.asks:
            if reaches(ask.only, cell):
                name = _joined(design.id, *cell.values(), ask.question.id, design.variant)
                yield _Question(name, one_line(ask.question.text), box_of(ask), ask)


def _column_of(response: Response) -> str:
    if not response.protocol_id:
        return response.question_id
    return _joined(response.protocol_id, response.condition_id, response.question_id, response.variant)


def _joined(*names: str | None) -> str:
    return "_".join(filter(None, names))


class _AnswerColumns:
    def __init__(self, style: Style, taken: set[str], *, from_qualtrics: bool) -> None:
        self._style, self._taken, self._from_qualtrics = style, taken, from_qualtrics

    def of(self, question: _Question) -> Iterator[_Filling]:
        return self._several(question) if question.box.kind == "several" else self._single(question)

    def _spelt(self, question: _Question, option: Option) -> Value:
        if self._style == "codes":
            return option.code
        if self._style != "ours":
            return option.export_label or option.label
        if question.box.kind != "scale" or not question.ask:
            return option.label
        if not option.off_scale:
            return option.value
        return option.label if self._from_qualtrics else question.ask.off_scale_codes.get(option.label, option.label)

    def _number(self, question: _Question, typed: str) -> Value:
        """Ours is as it is scored, and Qualtrics's as it was typed."""
        number = float(typed) if _WITH_EXPONENT.fullmatch(typed) else as_number(typed)
        scoring = question.ask and question.ask.question.number
        if number is None or not scoring or self._style != "ours":
            return number
        return round(number * scoring.times + scoring.plus, 10)

    def _single(self, question: _Question) -> Iterator[_Filling]:
        box, name, ask = question.box, question.name, question.ask
        options = {option.key: option for option in box.options}
        codes, off_scale = (ask.codes, ask.question.off_scale) if ask and self._style == "ours" else ({}, ())

        def answer(entered: Entered) -> Value:
            if not entered:
                return None
            if options:
                return self._spelt(question, options[entered[0]])
            return self._number(question, entered[0]) if box.kind == "number" else entered[0] or None

        def value(entered: Entered) -> Value:
            return next((options[key].value for key in entered if not options[key].off_scale), None)

        column = Column(name, question.text, codes, off_scale, holds=("answer", name))
        import_id = in_lap(question.lap, box.import_id) or name
        yield _Filling(column, question.cell(answer), in_lap(question.lap, box.column), (import_id,))
        if box.kind == "scale" and off_scale:
            label = f"{name} as a number, and blank where the answer is off the scale"
            column = Column(free(f"{name}_value", self._taken), label, csv_only=True, holds=("value", name))
            yield _Filling(column, question.cell(value))

    def _several(self, question: _Question) -> Iterator[_Filling]:
        box, name = question.box, question.name

        def all_chosen(entered: Entered) -> Value:
            return "; ".join(option.label for option in box.options if option.key in entered) or NONE_CHOSEN

        def listed(entered: Entered) -> Value:
            return ",".join(option.export_label or option.label for option in box.options if option.key in entered)

        def chose(option: Option, entered: Entered) -> Value:
            if self._style == "ours":
                return int(option.key in entered)
            if option.key not in entered:
                return None
            return 1 if self._style == "codes" else self._spelt(question, option)

        if self._style == "ours":
            yield _Filling(Column(name, question.text, holds=("answer", name)), question.cell(all_chosen))
        header = in_lap(question.lap, box.column) or name
        import_id = in_lap(question.lap, box.import_id) or name
        if self._style == "listed":
            yield _Filling(Column(name, question.text), question.cell(listed), header, (import_id,))
            return
        for place, option in enumerate(box.options, start=1):
            suffix = option.code if self._from_qualtrics else str(place)
            label = f"1 if it chose {option.label!r}: {question.text}"
            column = Column(free(f"{name}_{suffix}", self._taken), label, holds=("chose", name, option.label))
            cell = question.cell(partial(chose, option))
            yield _Filling(column, cell, f"{header}_{suffix}", (import_id, option.code))


def _from_walk(column: Column, read: Callable[[Walker], Value], header: str = "", *import_id: str) -> _Filling:
    return _Filling(column, lambda row: read(row.walker) if row.walker else None, header, import_id)


class _WalkColumns:
    """What a walk holds beside its answers: levels, fields, orders and its ending."""

    def __init__(self, flow: Flow, places: Iterable[Place], style: Style, taken: set[str]) -> None:
        self._flow, self._places, self._ours, self._taken = flow, list(places), style == "ours", taken

    def factors(self) -> Iterator[_Filling]:
        for name, factor in self._flow.factors.items():
            codes: dict[str, float] = {level: code for code, level in enumerate(factor.shares, start=1)}
            if self._ours or factor.field not in self._flow.fields:
                yield _from_walk(Column(name, "Factor", codes), partial(_level, name))

    def fields(self, scripted: Iterable[str]) -> Iterator[_Filling]:
        for category, name in self._flow.scores.items():
            yield _from_walk(Column(free(name, self._taken), "Score"), partial(_score, category), name, category)
        for name in dict.fromkeys([*self._flow.fields, *scripted]):
            is_factor = name in self._flow.factors
            if not is_factor or not self._ours:
                column = Column(name if is_factor else free(name, self._taken), "Embedded data")
                yield _from_walk(column, partial(_field, name), name, name)

    def orders(self) -> Iterator[_Filling]:
        flow = self._flow
        for step in flow.shuffles:
            if not (flow.has_declared_factors and step.factors):
                arms = [arm.export_name or arm.name for arm in step.arms]
                yield from self._order(step.id, step.id, {arm: arm for arm in arms}, partial(_order_at, step.id))
        for block in {block.id: block for block in flow.blocks}.values():
            name = re.sub(r"\s", "", block.name) or block.id
            if block.order:
                items = {item_id: flow.items[item_id].name for item_id in block.items if item_id}
                for lap in block.laps or [""]:
                    block_id = in_lap(lap, block.id)
                    yield from self._order(in_lap(lap, name), block_id, items, partial(_order_at, block_id))
            if block.laps:
                column = Column(free(f"{name}_laps", self._taken), "The loops shown, in order")
                laps = {lap: lap for lap in block.laps}
                yield _from_walk(column, partial(_listed, partial(_order_at, f"{block.id} laps"), laps))
        for place in {(place.lap, place.item.id): place for place in self._places}.values():
            yield from self._choice_order(place)

    def _choice_order(self, place: Place) -> Iterator[_Filling]:
        item, first = place.item, place.item.boxes[0]
        rows = {box.id: box.row for box in item.boxes if box.row}
        is_varied = item.rows if rows else first.options and (item.options or item.balanced)
        if not is_varied:
            return

        def shown(walker: Walker) -> list[str]:
            filled = walker.memory.filled.get(item.id, {}).get(place.lap)
            boxes = filled.boxes if filled else {}
            return list(dict.fromkeys(rows[box_id] for box_id in boxes)) if rows else boxes.get(first.id, [])

        if not rows:
            names = {option.key: option.code for option in first.options}
        elif first.options:  # a matrix's rows go by position
            names = {row: str(number) for number, row in enumerate(dict.fromkeys(rows.values()), start=1)}
        else:
            names = {row: row for row in rows.values()}
        name = item.name if rows else first.column or item.name
        yield from self._order(in_lap(place.lap, name), in_lap(place.lap, item.id), names, shown)

    def _order(
        self, name: str, import_id: str, names: dict[str, str], shown: Callable[[Walker], list[str]]
    ) -> Iterator[_Filling]:
        """Ours lists the order in one column. Qualtrics has a column for each of `names`, with its place."""
        if self._ours:
            column = Column(free(f"{name}_DO", self._taken), "What was shown, in order")
            yield _from_walk(column, partial(_listed, shown, names))
            return
        for key, label in names.items():
            column = Column(free(f"{name}_DO_{label}", self._taken), f"{name} - Display Order - {label}")
            yield _from_walk(column, partial(_place_of, shown, key), f"{name}_DO_{label}", f"{import_id}_DO", label)

    def ending(self) -> Iterator[_Filling]:
        yield _from_walk(Column(free("ended", self._taken), "complete, screened or unfinished"), _ended)
        because = Column(free("ended_because", self._taken), "The logic that ended its survey")
        yield _from_walk(because, lambda walker: (walker.ending and walker.ending.reason) or None)


def _level(factor: str, walker: Walker) -> Value:
    return walker.levels.get(factor)


def _field(name: str, walker: Walker) -> Value:
    return unmarked(walker.memory.fields.get(name, "")) or None


def _score(category: str, walker: Walker) -> Value:
    return walker.memory.score(category)


def _order_at(step_id: str, walker: Walker) -> list[str]:
    return walker.orders.get(step_id, [])


def _listed(shown: Callable[[Walker], list[str]], names: dict[str, str], walker: Walker) -> Value:
    return "|".join(names[key] for key in shown(walker)) or None


def _place_of(shown: Callable[[Walker], list[str]], key: str, walker: Walker) -> Value:
    order = shown(walker)
    return order.index(key) + 1 if key in order else None


def _ended(walker: Walker) -> str:
    if not walker.ending:
        return "unfinished"
    return "screened" if walker.ending.screened else "complete"


def _rows(run: WideInputs, questions: Sequence[_Question]) -> Iterator[_Row]:
    """One at a time, as a walk takes far more memory than its row."""
    # A walk keeps a text as it may be piped, and the export keeps it whole.
    walked = {question.name for question in questions if run.walked and question.place and question.box.kind != "text"}
    unwalked = {question.name for question in questions} - walked
    rows: dict[tuple[str, str], _Row] = {}
    for response in run.responses if unwalked else ():
        row = rows.setdefault((response.subject_id, response.strategy), _Row(response))
        if response.status == "ok" and (name := _column_of(response)) in unwalked:
            row.given[name] = response.answer
    for who, walker in run.walked() if run.walked else ():
        row = rows.pop((who.subject_id, who.strategy), _Row(who))
        yield _Row(who, walker, row.given)
    yield from rows.values()


def _table(run: WideInputs, style: Style) -> tuple[Iterator[_Row], list[_Filling], SubjectColumns]:
    if not run.designs:
        raise InputError(f"A {run.spec.kind} has no row for each subject. Export it with no other flag.")
    design, questions = run.designs[0], list(_questions(run.designs))
    walkers = (walker for _, walker in run.walked()) if run.walked else None
    taken: set[str] = set()
    fillings = _fillings(design, questions, walkers, style, taken)
    return _rows(run, questions), fillings, SubjectColumns(run.panel, taken, phases=bool(run.spec.params.get("phases")))


def _fillings(
    design: Design, questions: Sequence[_Question], walkers: Iterable[Walker] | None, style: Style, taken: set[str]
) -> list[_Filling]:
    """`taken` gains their columns' names. `walkers` are read only for the fields that scripts set."""
    taken.update(name.casefold() for name in (*design.pages.factors, *(question.name for question in questions)))
    answers = _AnswerColumns(style, taken, from_qualtrics=design.pages.html)
    fillings = [filling for question in questions for filling in answers.of(question)]
    if walkers is None:
        return fillings
    walk = _WalkColumns(design.pages, design.places.values(), style, taken)
    scripted = [name for walker in walkers for name in walker.display.fields_set] if design.pages.html else []
    return [*walk.factors(), *fillings, *walk.fields(scripted), *walk.orders(), *walk.ending()]


def _columns(fillings: Sequence[_Filling], about: SubjectColumns) -> list[Column]:
    subject, persona, *rest = about.columns
    return [subject, persona, *(filling.column for filling in fillings), *rest]


def _cells(row: _Row, fillings: Sequence[_Filling], about: SubjectColumns | None) -> dict[str, Value]:
    known = about.row(row.who) if about and row.who else {}
    return known | {filling.column.name: filling.cell(row) for filling in fillings}


def wide_table(run: WideInputs) -> Wide:
    rows, fillings, about = _table(run, "ours")
    columns = _columns(fillings, about)
    filled = (_cells(row, fillings, about) for row in rows)
    return Wide(columns, [{column.name: cells[column.name] for column in columns} for cells in filled])


def write_as_qualtrics(run: WideInputs, stream: TextIO, *, labels: bool) -> None:
    """Times are blank, and silab's own columns come last."""
    rows, fillings, about = _table(run, "labels" if labels else "codes")
    _write_export(stream, rows, fillings, about, SIMULATED, labels=labels)


def write_mock_export(design: Design, walkers: Iterable[Walker], stream: TextIO) -> None:
    """With labels. It has only Qualtrics's columns, and leaves out the order of each question's choices."""
    walkers = list(walkers)
    every = _fillings(design, list(_of_design(design)), walkers, "listed", set())
    choice_orders = {f"{in_lap(place.lap, place.item.id)}_DO" for place in design.places.values()}
    fillings = [filling for filling in every if filling.import_id and filling.import_id[0] not in choice_orders]
    _write_export(stream, (_Row(None, walker) for walker in walkers), fillings, None, MADE_UP, labels=True)


def _write_export(
    stream: TextIO,
    rows: Iterable[_Row],
    fillings: Sequence[_Filling],
    about: SubjectColumns | None,
    channel: str,
    *,
    labels: bool,
) -> None:
    """With Qualtrics's three header rows. `channel` says in each row where its answers came from."""
    theirs = {filling.column.name: filling for filling in fillings if filling.import_id}
    ours = [column for column in _columns(fillings, about) if column.name not in theirs] if about else []
    # For each column, its three header cells.
    headers = [(name, label, _import_id(import_id)) for name, (label, import_id) in _QUALTRICS_OWN.items()]
    for name, filling in theirs.items():
        headers.append((filling.header or name, filling.column.label, _import_id(*filling.import_id)))
    headers += [(column.name, column.label, _import_id(column.name)) for column in ours]
    lines: list[list[Value]] = [list(line) for line in zip(*headers, strict=True)]
    names = [*theirs, *(column.name for column in ours)]
    for number, row in enumerate(rows, start=1):
        cells = _cells(row, fillings, about)
        finished = row.walker is None or row.walker.ending is not None
        own = _response_cells(number, channel, finished, labels=labels)
        lines.append([*own, *(_whole(cells[name]) for name in names)])
    write_rows(stream, lines)


def _import_id(question: str, choice: str | None = None) -> str:
    parts = {"ImportId": question} if choice is None else {"ImportId": question, "choiceId": choice}
    return json.dumps(parts, separators=(",", ":"))


def _response_cells(number: int, channel: str, finished: bool, *, labels: bool) -> list[Value]:
    cells: dict[str, Value] = {
        "Status": 0,
        "Progress": 100 if finished else None,
        "Finished": int(finished),
        "ResponseId": f"R_silab{number:08}",
        "DistributionChannel": channel,
    }
    if labels:
        cells |= {"Status": "IP Address", "Finished": str(finished)}
    return [cells.get(name) for name in _QUALTRICS_OWN]


def _whole(cell: Value) -> Value:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
