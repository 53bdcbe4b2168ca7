"""A table with one row a subject, and the columns that say who each is. `wide_columns` fills it from a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from silab.journal.answers import Response
from silab.populations.selection import Panel

Value = str | float | None
# What a column is, whatever it had to be called: ("about", name), ("field", a persona's), ("answer", question),
# ("value", question) for the numbers of a scale with off-scale options, ("chose", question, option)
# or ("score", scale).
Holds = tuple[str, ...]

_ABOUT = {
    "subject_id": "The subject",
    "persona_id": "Its persona",
    "strategy": "How it learnt who it is",
    "phase": "The phase of the ablation",
    "replicate": "Which use of the persona this is, from 0",
    "weight": "The persona's weight in its pack",
    "model": "The model that answered",
    "generated": "1 if the persona is generated, 0 if it is a real respondent's",
}


@dataclass
class Column:
    name: str
    label: str
    codes: dict[str, float] = field(default_factory=dict)  # each label's code, where the answers are labels
    off_scale: tuple[str, ...] = ()
    csv_only: bool = False  # Stata and SPSS mark missing answers in the question's own column
    holds: Holds = ()


@dataclass
class Wide:
    columns: list[Column]
    rows: list[dict[str, Value]]

    def column(self, *holds: str) -> str | None:
        return next((column.name for column in self.columns if column.holds == holds), None)

    def subjects(self) -> list[tuple[Value, Value]]:
        """Each row's subject and strategy."""
        subject, strategy = (str(self.column("about", name)) for name in ("subject_id", "strategy"))
        return [(row[subject], row[strategy]) for row in self.rows]

    def add(self, column: Column, cells: Mapping[tuple[Value, Value], Value]) -> None:
        """`cells` is by subject and strategy. A score comes after the answers, and a field last."""
        answers = (place for place, other in enumerate(self.columns) if _is_answer(other))
        self.columns.insert(1 + max(answers, default=0) if _is_answer(column) else len(self.columns), column)
        rows = (row | {column.name: cells.get(who)} for who, row in zip(self.subjects(), self.rows, strict=True))
        self.rows = [{kept.name: row[kept.name] for kept in self.columns} for row in rows]


def _is_answer(column: Column) -> bool:
    return bool(column.holds) and column.holds[0] not in ("about", "field")


def field_column(name: str) -> str:
    """A persona's field that is named like one of the export's own columns, such as a body `weight`, gives way."""
    return f"persona_{name}" if name.casefold() in _ABOUT else name


def field_of(name: str, taken: set[str]) -> Column:
    return Column(free(field_column(name), taken), f"The persona's {name}", holds=("field", name))


class SubjectColumns:
    """The columns that say who a subject is."""

    def __init__(self, panel: Panel, taken: set[str], *, phases: bool) -> None:
        self._panel = panel
        traits = dict.fromkeys(trait for member in panel.members for trait in member.traits)
        own = {name: Column(free(name, taken), label, holds=("about", name)) for name, label in _ABOUT.items()}
        self._own = {name: column for name, column in own.items() if phases or name != "phase"}
        self._traits = {name: field_of(name, taken) for name in traits}
        self.columns = [*self._own.values(), *self._traits.values()]

    def row(self, response: Response) -> dict[str, Value]:
        member = self._panel.pack.members.get(response.persona_id or "")
        known = {name: getattr(response, name, None) for name in _ABOUT}
        known |= {"weight": member.weight if member else 1, "generated": int(response.generated)}
        traits = {column.name: member.traits.get(name) if member else None for name, column in self._traits.items()}
        return {column.name: known[name] for name, column in self._own.items()} | traits


def free(name: str, taken: set[str]) -> str:
    """The researcher's own names come first, so a question called `age` moves the persona's to `silab_age`."""
    while name.casefold() in taken:
        name = f"silab_{name}"
    taken.add(name.casefold())
    return name
