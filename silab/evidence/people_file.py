"""Opening a file with a row a person, and finding a design's questions among its columns."""

import re
from collections import defaultdict
from pathlib import Path

from silab.base.errors import InputError
from silab.designs.model import Design, fill, reaches
from silab.tables import Table, read_table
from silab.tables.cells import composed, fold
from silab.tables.persons import keep_a_row_a_person

_COPY_NUMBER = re.compile(r"\.+[0-9]+$")  # which R and pandas add to a repeated heading


def people_table(path: Path, design: Design) -> Table:
    """A question with no column of its name goes by the columns that its text heads, as in Google Forms."""
    questions = design.places or [ask.question.id for ask in design.asks]
    names = [*design.factors, *questions]
    table = read_table(path, expect=[*names, *(ask.question.text for ask in design.asks)])
    keep_a_row_a_person(table, names)
    if not (table.import_ids and _has_import_ids(design)):
        _name_by_text(table, design, {fold(name) for name in names})
    return table


def _has_import_ids(design: Design) -> bool:
    return any(place.box.import_id for place in design.places.values())


def _wording(text: str) -> str:
    """The same whatever the punctuation, since a grid's row is headed `Question [Row]`."""
    return " ".join(re.findall(r"[^\W_]+", composed(text).casefold()))


def _questions_by_wording(design: Design) -> dict[str, set[str]]:
    """Each question, as it reads in every cell that is asked it."""
    found: dict[str, set[str]] = defaultdict(set)
    for question in (ask.question for ask in design.asks):
        texts = {question.text}
        if "{" in question.text and not design.by_page:
            cells = (cell for cell in design.cells if reaches(design.only[question.id], cell))
            texts.update(fill(question.text, design.factors, cell) for cell in cells)
        for wording in filter(None, map(_wording, texts)):
            found[wording].add(question.id)
    return found


def _name_by_text(table: Table, design: Design, names: set[str]) -> None:
    asked = _questions_by_wording(design)
    named = {*map(fold, table.columns), *table.other_names}
    for position, heading in enumerate(table.header):
        if not heading or fold(heading) in names:
            continue
        texts = (heading, table.labels.get(heading, ""), _COPY_NUMBER.sub("", heading))
        same = next((asked[wording] for wording in map(_wording, texts) if wording in asked), set())
        unnamed = sorted(name for name in same if fold(name) not in named)
        if len(unnamed) > 1:
            raise InputError(
                f"{table.source}: the column {heading!r:.80} could hold {' or '.join(unnamed[:5])}, which read the"
                " same. Head each of their columns with its question's id."
            )
        if unnamed:
            table.also_call(position, unnamed[0])
