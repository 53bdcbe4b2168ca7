"""A walked flow with one row a subject, under the names that Qualtrics's export has."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TextIO

from silab.designs.flows.html_text import one_line, unmarked
from silab.designs.flows.memory import Entered, Filled
from silab.designs.flows.model import Option, in_lap
from silab.designs.flows.places import Place
from silab.designs.flows.walker import Walker
from silab.designs.flows.words import plain_text
from silab.designs.model import Design
from silab.display.wide import About, Column, Value, Wide, free
from silab.journal.answers import Response
from silab.populations.selection import Panel
from silab.questions.logic import as_number
from silab.tables import write_rows

# Ours: a scale's value and an option's label. Or as Qualtrics exports them, by code or by label.
Style = Literal["wide", "codes", "labels"]
Walked = Iterable[tuple[Response, Walker]]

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


@dataclass(frozen=True)
class _Filling:
    column: Column
    cell: Callable[[Walker], Value]
    header: str = ""  # Qualtrics's name, where the column's own had to differ
    import_id: tuple[str, ...] = ()  # and its choice


def _filled(walker: Walker, place: Place) -> Filled | None:
    return walker.memory.filled.get(place.item.id, {}).get(place.lap)


def _entered(place: Place, cell: Callable[[Entered], Value]) -> Callable[[Walker], Value]:
    def read(walker: Walker) -> Value:
        filled = _filled(walker, place)
        return cell(filled.entered[place.box.id]) if filled and place.box.id in filled.entered else None

    return read


class _Columns:
    def __init__(self, design: Design, style: Style) -> None:
        self._design, self._flow, self._style = design, design.pages, style
        self._ours = style == "wide"
        self._asks = {ask.question.id: ask for ask in design.asks}
        self.taken = {name.casefold() for name in (*map(self._name, design.places.values()), *self._flow.factors)}

    def _name(self, place: Place) -> str:
        return in_lap(place.lap, place.box.id)

    def factors(self) -> Iterator[_Filling]:
        for name, factor in self._flow.factors.items():
            column = Column(name, "Factor", {level: code for code, level in enumerate(factor.shares, 1)})
            if self._ours or factor.field not in self._flow.fields:
                yield _Filling(column, lambda walker, name=name: walker.levels.get(name))  # type: ignore[misc]

    def answers(self) -> Iterator[_Filling]:
        for place in self._design.places.values():
            ask = self._asks.get(self._flow.question_id(place.lap, place.box))
            text = ask.question.text if ask else plain_text(place.item.text)
            yield from (self._several if place.box.kind == "several" else self._one)(place, one_line(text))

    def _said(self, option: Option, *, scale: bool) -> Value:
        if self._style == "codes":
            return option.code
        if self._ours and scale:
            return option.value if not option.off_scale or not self._flow.html else option.label
        return option.export_label or option.label if self._style == "labels" else option.label

    def _one(self, place: Place, text: str) -> Iterator[_Filling]:
        box, name = place.box, self._name(place)
        options, scale = {one.key: one for one in box.options}, box.kind == "scale"
        ask = self._asks.get(self._flow.question_id(place.lap, box))
        codes, off = (ask.codes, ask.question.off_scale) if ask and self._ours else ({}, ())

        def cell(entered: Entered) -> Value:
            if not entered or options:
                return self._said(options[entered[0]], scale=scale and bool(codes)) if entered else None
            return as_number(entered[0]) if box.kind == "number" else entered[0] or None

        def value(entered: Entered) -> Value:
            return next((options[key].value for key in entered if not options[key].off_scale), None)

        names = in_lap(place.lap, box.column), (in_lap(place.lap, box.import_id or box.id),)
        id_ = in_lap(place.lap, box.id)
        yield _Filling(Column(name, text, codes, off, holds=("answer", id_)), _entered(place, cell), *names)
        if scale and off:
            label = f"{name} as a number, and blank where the answer is off the scale"
            column = Column(free(f"{name}_value", self.taken), label, csv_only=True, holds=("value", id_))
            yield _Filling(column, _entered(place, value))

    def _several(self, place: Place, text: str) -> Iterator[_Filling]:
        box, name = place.box, self._name(place)

        def chose(option: Option) -> Callable[[Entered], Value]:
            if self._ours:
                return lambda entered: int(option.key in entered)
            said = 1 if self._style == "codes" else self._said(option, scale=False)
            return lambda entered: said if option.key in entered else None

        def all_chosen(entered: Entered) -> Value:
            return "; ".join(one.label for one in box.options if one.key in entered) or "(none)"

        if self._ours:
            yield _Filling(Column(name, text, holds=("answer", in_lap(place.lap, box.id))), _entered(place, all_chosen))
        for at, option in enumerate(box.options, 1):
            suffix = str(at) if not self._flow.html else option.code
            holds = "chose", in_lap(place.lap, box.id), option.label
            column = Column(
                free(f"{name}_{suffix}", self.taken), f"1 if it chose {option.label!r}: {text}", holds=holds
            )
            header, import_id = in_lap(place.lap, f"{box.column or box.id}_{suffix}"), box.import_id or box.id
            yield _Filling(column, _entered(place, chose(option)), header, (in_lap(place.lap, import_id), option.code))

    def fields(self, scripted: Iterable[str]) -> Iterator[_Filling]:
        def field(name: str) -> Callable[[Walker], Value]:
            return lambda walker: unmarked(walker.memory.fields.get(name, "")) or None

        def score(category: str) -> Callable[[Walker], Value]:
            return lambda walker: walker.memory.score(category)

        for category, name in self._flow.scores.items():
            yield _Filling(Column(free(name, self.taken), "Score"), score(category), name, (category,))
        for name in dict.fromkeys([*self._flow.fields, *scripted]):
            if name not in self._flow.factors or not self._ours:
                own = name if name in self._flow.factors else free(name, self.taken)
                yield _Filling(Column(own, "Embedded data"), field(name), name, (name,))

    def orders(self) -> Iterator[_Filling]:
        flow = self._flow
        for step in flow.shuffles:
            if flow.html or not step.factors:
                names = {name: name for name in (arm.export_name or arm.name for arm in step.arms)}
                yield from self._order(step.id, step.id, names, _order_at(step.id))
        for block in {block.id: block for block in flow.blocks}.values():
            name = re.sub(r"\s", "", block.name) or block.id
            for lap in (block.laps or [""]) if block.order else ():
                names, id_ = {one: flow.items[one].name for one in block.items if one}, in_lap(lap, block.id)
                yield from self._order(in_lap(lap, name), id_, names, _order_at(id_))
            if block.laps:
                column = Column(free(f"{name}_laps", self.taken), "The loops shown, in order")
                yield _Filling(column, _listed(_order_at(f"{block.id} laps"), {lap: lap for lap in block.laps}))
        for place in {(one.lap, one.item.id): one for one in self._design.places.values()}.values():
            yield from self._choice_order(place)

    def _choice_order(self, place: Place) -> Iterator[_Filling]:
        item, first = place.item, place.item.boxes[0]
        rows = {box.id: box.row for box in item.boxes if box.row}
        if not (item.rows if rows else first.options and (item.options or item.balanced)):
            return

        def shown(walker: Walker) -> list[str]:
            boxes = filled.boxes if (filled := _filled(walker, place)) else {}
            return list(dict.fromkeys(map(rows.__getitem__, boxes))) if rows else boxes.get(first.id, [])

        numbers = {key: str(at) for at, key in enumerate(dict.fromkeys(rows.values()), start=1)}
        names = numbers if first.options else {key: key for key in numbers}
        names = names or {option.key: option.code for option in first.options}
        yield from self._order(
            in_lap(place.lap, item.name if rows else first.column or item.name),
            in_lap(place.lap, item.id),
            names,
            shown,
        )

    def _order(
        self, name: str, id_: str, names: dict[str, str], shown: Callable[[Walker], list[str]]
    ) -> Iterator[_Filling]:
        def place_of(key: str) -> Callable[[Walker], Value]:
            return lambda walker: order.index(key) + 1 if key in (order := shown(walker)) else None

        if self._ours:
            yield _Filling(Column(free(f"{name}_DO", self.taken), "What was shown, in order"), _listed(shown, names))
            return
        for key, its in names.items():
            column = Column(free(f"{name}_DO_{its}", self.taken), f"{name} - Display Order - {its}")
            yield _Filling(column, place_of(key), f"{name}_DO_{its}", (f"{id_}_DO", its))

    def ending(self) -> Iterator[_Filling]:
        yield _Filling(Column(free("ended", self.taken), "complete, screened or unfinished"), ended)
        because = Column(free("ended_because", self.taken), "The logic that ended its survey")
        yield _Filling(because, lambda walker: (walker.ending and walker.ending.reason) or None)


def _order_at(id_: str) -> Callable[[Walker], list[str]]:
    return lambda walker: walker.orders.get(id_, [])


def _listed(shown: Callable[[Walker], list[str]], names: dict[str, str]) -> Callable[[Walker], Value]:
    return lambda walker: "|".join(names[key] for key in shown(walker)) or None


def ended(walker: Walker) -> str:
    return "unfinished" if not walker.ending else "screened" if walker.ending.screened else "complete"


def _table(design: Design, panel: Panel, walked: Walked, style: Style) -> tuple[Wide, list[_Filling]]:
    every, columns = list(walked), _Columns(design, style)
    scripted = [name for _, walker in every for name in walker.display.fields_set]
    fillings = [*columns.factors(), *columns.answers(), *columns.fields(scripted), *columns.orders(), *columns.ending()]
    about = About(panel, columns.taken, phases=False)
    rows = [about.row(who) | {one.column.name: one.cell(walker) for one in fillings} for who, walker in every]
    first, second, *rest = about.columns
    listed = [first, second, *(one.column for one in fillings), *rest]
    return Wide(listed, [{column.name: row[column.name] for column in listed} for row in rows]), fillings


def flow_table(design: Design, panel: Panel, walked: Walked) -> Wide:
    return _table(design, panel, walked, "wide")[0]


def write_as_qualtrics(design: Design, panel: Panel, walked: Walked, stream: TextIO, *, labels: bool) -> None:
    """With Qualtrics's three header rows. Times are blank, and silab's own columns come last."""
    wide, fillings = _table(design, panel, walked, "labels" if labels else "codes")
    theirs, ending = [one for one in fillings if one.import_id], fillings[-2].column.name
    rest = [one for one in wide.columns if one.name not in {its.column.name for its in theirs}]
    names = [*_QUALTRICS_OWN, *(one.header or one.column.name for one in theirs), *(one.name for one in rest)]
    columns = [*(one.column for one in theirs), *rest]
    ids = [
        *((id_,) for _, id_ in _QUALTRICS_OWN.values()),
        *(one.import_id for one in theirs),
        *((one.name,) for one in rest),
    ]

    def lines() -> Iterator[list[Value]]:
        yield [*(label for label, _ in _QUALTRICS_OWN.values()), *(one.label for one in columns)]
        yield [json.dumps(dict(zip(("ImportId", "choiceId"), one, strict=False)), separators=(",", ":")) for one in ids]
        for number, row in enumerate(wide.rows, start=1):
            done = row[ending] != "unfinished"
            status, finished = ("IP Address", str(done)) if labels else (0, int(done))
            cells = (row[one.name] for one in columns)
            own: list[Value] = [
                None,
                None,
                status,
                100 if done else None,
                None,
                finished,
                None,
                f"R_silab{number:08}",
                "simulated",
            ]
            yield [*own, *(int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells)]

    write_rows(stream, [list(names), *lines()])
