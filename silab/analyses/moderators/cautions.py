"""Reasons why a moderator cannot show what it would among people. They are known before any call."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from silab.analyses.effects.predictors import (
    asked_after_treatment,
    is_seen,
    persona_fields,
    predictors_of,
    values_in_panel,
)
from silab.base.gate import common_groups
from silab.designs.measures import cell_name
from silab.designs.variables import Variables
from silab.populations.selection import Panel

MOST_NAMED = 3
MOST_SEATS = 10_000  # a larger run is not searched for empty cells


def cautions(variables: Variables, strategies: Sequence[str], panel: Panel) -> Iterator[str]:
    yield from asked_after_treatment(variables)
    for name in (name for name in variables.declared.analysis.moderators if name not in variables):
        if blind := [strategy for strategy in strategies if not is_seen(name, strategy, panel)]:
            remedy = "Use a strategy with personas." if blind == ["none"] else f"Make a new run with --show {name}."
            yield (
                f"This run's subjects were never shown their {name} under the strategy {', '.join(blind)}, so they"
                f" have no effects by it. {remedy}"
            )


def empty_cells(variables: Variables, panel: Panel, seats: Iterator[tuple[str, object]]) -> Iterator[str]:
    """`seats` has each subject's cell, by name, and its persona."""
    fields, seated = persona_fields(variables, panel.pack), defaultdict[str, set[object]](set)
    predictors = predictors_of(variables, values_in_panel(fields, panel))
    for cell, persona in islice(seats, MOST_SEATS):
        seated[cell].add(persona)
    if next(seats, None):
        return
    cells = [cell_name(cell) for cell in variables.design.cells]
    if empty := [cell for cell in cells if cell not in seated]:
        yield f"No subject is in the cell {_some(empty)}, so effects will be missing. Raise --n."
        return
    for name in filter(fields.__contains__, variables.declared.analysis.moderators):
        common = common_groups(map(str, fields[name].values()))
        groups = {cell: Counter(str(fields[name].get(str(persona))) for persona in seated[cell]) for cell in cells}
        thin = []
        for level in predictors[name].levels or ():
            named = level if panel.pack.info.generated or level in common else "a rare group"
            thin += [f"{named} in {cell}" for cell in cells if groups[cell][level] < 2]
        if thin and any(filter(None, seated[cells[0]])):
            yield (
                f"Cells by {name} are empty or hold one persona ({_some(thin)}), so their effects will have no"
                " interval. Raise --n, or use a larger pack."
            )


def _some(names: list[str]) -> str:
    listed, rest = "; ".join(names[:MOST_NAMED]), len(names) - MOST_NAMED
    return f"{listed}; and {rest:,} more" if rest > 0 else listed
