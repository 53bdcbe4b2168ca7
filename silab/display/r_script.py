"""`analysis.R`: a script in base R that works a pilot's main table out again from its export.

A user's text enters it only as a string of printable ASCII and escapes, and never as a name or in a comment.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from silab.base.errors import InputError
from silab.base.files import write_atomic, writing
from silab.designs.measures import measure_name
from silab.designs.model import Ask
from silab.display.page import render
from silab.display.wide import Holds, Value, Wide, free
from silab.journal.answers import Response, factor_column
from silab.questions.forms import number_text
from silab.tables import safe_cell, spreadsheet_text, write_csv

SCRIPT_FILE = "analysis.R"
FUNCTIONS_FILE = "functions.R"
WIDE_FILE = "wide.csv"
COMPUTED_FILE = "computed.csv"
LONGEST_LITERAL = 500  # characters; R's parser limits a string that has escapes
SAME = 1e-9

Counted = Mapping[str, tuple[float, float]]  # by subject, its value of a measure and its weight


class Code(str):
    """R that silab wrote, as against text."""


def literal(value: object) -> str:
    """Text is spelt as the export spells it, behind an apostrophe if a spreadsheet would take it for a formula."""
    if isinstance(value, Code):
        return value
    if isinstance(value, str):
        text = safe_cell(value).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")  # as R reads a file
        parts = [_string(text[at : at + LONGEST_LITERAL]) for at in range(0, len(text) or 1, LONGEST_LITERAL)]
        return parts[0] if len(parts) == 1 else f"paste0({', '.join(parts)})"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return number_text(value)
    if isinstance(value, Mapping):
        return call("list", *(call("list", name, list(its)) for name, its in value.items()))
    return call("c", *value) if isinstance(value, Iterable) else "NULL"


def _string(text: str) -> str:
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(letter: str) -> str:
    return letter if " " <= letter <= "~" and letter not in '"\\' else f"\\U{{{ord(letter):x}}}"


def call(function: str, *given: object, **named: object) -> Code:
    """A named argument that is None is left to its default."""
    arguments = list(map(literal, given))
    arguments += [f"{name} = {literal(value)}" for name, value in named.items() if value is not None]
    return Code(f"{function}({', '.join(arguments)})")


class _Reading(NamedTuple):
    """A way to read a measure from the export's cells, and what it gives for each row."""

    code: Code
    rows: list[tuple[float, float]]


class RScript:
    """Lines are added to it one strategy at a time.

    Where a method is given what was `counted`, it takes the simplest reading of the export that gives just that, and
    failing one writes the values beside the export. Given None, as before any answers exist, it takes the simplest.
    """

    def __init__(self, wide: Wide, factors: Mapping[str, Iterable[str]]) -> None:
        self.wide, self._factors = wide, {name: list(levels) for name, levels in factors.items()}
        self._helpers: dict[str, None] = {}
        self._tables: dict[str, tuple[Sequence[str], Iterable[Mapping[str, Value]]]] = {}
        self._lines: dict[str, list[str]] = {}
        self._left_out: dict[str, None] = {}
        self._computed: dict[str, list[Value]] = {}
        self._assigned: dict[str, str] = {}
        self._taken = {column.name.casefold() for column in wide.columns}
        self._subjects = wide.subjects()

    def add(self, strategy: str, line: Code, helpers: str | None = None) -> None:
        """`helpers` names the template with the functions that the line calls."""
        self._lines.setdefault(strategy, []).append(line)
        if helpers:
            self.need(helpers)

    def leave_out(self, name: str) -> None:
        """Of a measure or a contrast that silab gives and R does not."""
        self._left_out[name] = None

    @property
    def left_out_lines(self) -> list[str]:
        return [f"# Not computed here, but by `silab analyze`: {literal(name)}" for name in self._left_out]

    def need(self, helpers: str) -> None:
        self._helpers[helpers] = None

    def attach(self, file: str, columns: Sequence[str], rows: Iterable[Mapping[str, Value]]) -> Code:
        self._tables[file] = columns, rows
        return call("read_export", file)

    def factors(self, cells: Sequence[Mapping[str, str]], given: Mapping[str, Code] | None = None) -> object:
        """Those of a set of crossed cells. `given` has each row's level, where no column of the factor's name does."""
        found = {name: list(dict.fromkeys(cell[name] for cell in cells)) for name in cells[0]}
        if given:
            own = {name: [given[name]] if name in given else [] for name in found}
            return call("list", *(call("list", name, levels, *own[name]) for name, levels in found.items()))
        return Code("factors") if [*found.items()] == [*self._factors.items()] else found

    def assign(self, responses: Iterable[Response]) -> None:
        """The export leaves a level blank for a subject who left before meeting it. Its earlier answers still count."""
        labels = {(response.subject_id, response.strategy): response.labels for response in responses}
        for factor in self._factors:
            rows = zip(self._subjects, self.wide.rows, strict=True)
            levels = [labels[who][factor_column(factor)] if who in labels else row[factor] for who, row in rows]
            if levels != [row[factor] for row in self.wide.rows]:
                self._assigned[factor] = name = free(f"assigned {factor}", self._taken)
                self._computed[name] = list(levels)

    def cells(self, *holds: str) -> Code:
        return Code(f"data[[{literal(self.wide.column(*holds))}]]")

    def measure(
        self, strategy: str, ask: Ask, share_of: str | None, counted: Counted | None, *, weighted: bool = False
    ) -> Code:
        """A question's value or an option's share, with each row's weight."""
        for code, rows in self._readings(ask, share_of, weighted):
            if self._gives(strategy, rows, counted):
                return code
        return self.computed_measure(strategy, measure_name(ask.question.id, share_of), counted)

    def numbers(self, strategy: str, question: str, counted: Counted | None) -> Code:
        """A question's values, blank where the weight is zero."""
        for holds in (("value", question), ("answer", question)):
            rows = self._numbers(holds)
            if rows is not None and self._gives(strategy, rows, counted):
                return self.cells(*holds)
        values = None if counted is None else {who: value for who, (value, weight) in counted.items() if weight}
        return self.computed(strategy, question, values)

    def computed_measure(self, strategy: str, name: str, counted: Counted | None) -> Code:
        columns = []
        for place, part in enumerate(("value", "weight")):
            values = None if counted is None else {who: pair[place] for who, pair in counted.items()}
            columns.append(self.computed(strategy, f"{part} of {name}", values))
        return call("number", *columns)

    def computed(self, strategy: str, name: str, by_subject: Mapping[str, float] | None) -> Code:
        """A column that the export lacks, in a file of the same rows."""
        if by_subject is None:
            raise InputError(f"The R script cannot work out the {name} from an export alone.")
        name = free(f"{name}, {strategy}", self._taken)
        self._computed[name] = [by_subject.get(str(who)) if its == strategy else None for who, its in self._subjects]
        return Code(f"data[[{literal(name)}]]")

    def _gives(self, strategy: str, rows: Sequence[tuple[float, float]], counted: Counted | None) -> bool:
        if counted is None:
            return True
        pairs = zip(self._subjects, rows, strict=True)
        return all(_same(row, counted.get(str(who), (0, 0))) for (who, its), row in pairs if its == strategy)

    def _numbers(self, holds: Holds) -> list[tuple[float, float]] | None:
        if not (column := self.wide.column(*holds)) or any(isinstance(row[column], str) for row in self.wide.rows):
            return None
        return [(float(row[column] or 0), row[column] is not None) for row in self.wide.rows]

    def _readings(self, ask: Ask, share_of: str | None, weighted: bool) -> Iterator[_Reading]:
        question, rows = ask.question, self.wide.rows
        w, weight = self.cells("about", "weight") if weighted else None, str(self.wide.column("about", "weight"))
        weights = [float(row[weight] or 0) if weighted else 1.0 for row in rows]
        sorts = (
            [("value", question.id), ("answer", question.id), ("score", question.id)]
            if share_of is None
            else [("chose", question.id, share_of)]
        )
        for holds in sorts:
            if (numbers := self._numbers(holds)) is not None:
                values = [(value, given * its) for (value, given), its in zip(numbers, weights, strict=True)]
                yield _Reading(call("number", self.cells(*holds), w=w), values)
        if share_of is None or question.several or not (column := self.wide.column("answer", question.id)):
            return
        texts = [_text(row[column]) for row in rows]
        spellings = [share_of, number_text(ask.codes[share_of])]
        for label in spellings[::-1] if question.scale and share_of in question.choices else spellings:
            for off in (list(question.off_scale) or None, None):
                values = [
                    (float(text == label), its * (text not in ("", *(off or ()))))
                    for text, its in zip(texts, weights, strict=True)
                ]
                yield _Reading(call("share", self.cells("answer", question.id), label, off_scale=off, w=w), values)

    @property
    def factors_line(self) -> str:
        return f"factors <- {literal(self._factors)}"

    def lines(self, strategy: str) -> list[str]:
        return self._lines.get(strategy, [])

    def functions(self) -> str:
        """All that its lines call."""
        return render(FUNCTIONS_FILE, helpers=list(self._helpers)).rstrip()

    def write(self, folder: Path) -> list[Path]:
        """Nothing, if no analysis added a line."""
        if not self._lines:
            return []
        export = call("read_export", WIDE_FILE)
        if computed := self._computed:
            # With its subject, no row is an empty line, which R would skip.
            ids = free("subject", self._taken)
            computed = {ids: [who for who, _ in self._subjects], **computed}
            rows = (dict(zip(computed, row, strict=True)) for row in zip(*computed.values(), strict=True))
            export = call("cbind", export, self.attach(COMPUTED_FILE, list(computed), rows))
        lines = [f"export <- {export}", self.factors_line, *self.left_out_lines]
        lines += [f"export[[{literal(name)}]] <- export[[{literal(its)}]]" for name, its in self._assigned.items()]
        persona, subject = (self.cells("about", name) for name in ("persona_id", "subject_id"))
        for strategy, own in self._lines.items():
            lines += [
                "",
                f"strategy <- {literal(strategy)}",
                *(["further <- list()"] if any(line.startswith("further <- ") for line in own) else []),
                f"data <- export[export[[{literal(self.wide.column('about', 'strategy'))}]] == strategy, ]",
                f'cluster <- as.integer(factor(ifelse({persona} == "", {subject}, {persona})))',
                *own,
            ]
        for file, (columns, table) in self._tables.items():
            with writing(folder / file) as raw, spreadsheet_text(raw) as stream:
                write_csv(stream, columns, table)
        write_atomic(folder / FUNCTIONS_FILE, self.functions() + "\n")
        write_atomic(folder / SCRIPT_FILE, render(SCRIPT_FILE, lines=lines) + "\n")
        return [folder / name for name in (*self._tables, FUNCTIONS_FILE, SCRIPT_FILE)]


def _text(cell: Value) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else number_text(cell)


def _same(read: tuple[float, float], wanted: tuple[float, float]) -> bool:
    return abs(read[1] - wanted[1]) < SAME and (not wanted[1] or abs(read[0] - wanted[0]) < SAME)
