"""Finding the header in a grid of cells, below any title, and the rows that belong to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from silab.base.errors import InputError
from silab.tables.cells import CellValue, Line, fold, text_of
from silab.tables.footer import without_footer
from silab.tables.numbers import readings
from silab.tables.qualtrics import header_rows, import_id, is_import_ids, own_columns_aside, told_apart
from silab.tables.table import DataTable

HEAD_ROWS = 60
MOST_TITLE_CELLS = 2


def filled_lines(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(map(text_of, line[1])))


def head_of(lines: Iterable[Line]) -> list[Line]:
    return list(islice(filled_lines(lines), HEAD_ROWS))


def matches(cells: Sequence[CellValue], expect: Sequence[str]) -> int:
    return len({fold(cell) for cell in cells if isinstance(cell, str)} & set(map(fold, expect)))


def _filled(cells: Sequence[CellValue]) -> set[int]:
    return {position for position, cell in enumerate(cells) if text_of(cell)}


def _is_wordy(cells: Sequence[CellValue]) -> bool:
    return not any(readings(text_of(cell)) for cell in cells)


def _is_title(head: Sequence[Line], index: int, filled: Sequence[set[int]]) -> bool:
    """A title is a few cells above a row of names, and leaves columns of the rows below without a name."""
    own, below = filled[index], filled[index + 1 :]
    if not below or len(own) > max(MOST_TITLE_CELLS, max(map(len, below)) // 2):
        return False
    later = zip(head[index + 1 :], below, strict=True)
    wider = next((cells for (_, cells), used in later if len(used) > len(own)), None)
    if wider is None:  # as narrow as the table: only a gap, then a name over numbers, tells them apart
        gap = head[index + 1][0] > head[index][0] + 1
        return gap and len(below) > 1 and _is_wordy(head[index + 1][1]) and not _is_wordy(head[index + 2][1])
    unnamed = sum(not used <= own | {0} for used in below)
    names = sum(1 for cell in wider if text_of(cell) and _is_wordy([cell]))
    return 2 * unnamed >= len(below) and names > len(own) and not readings(text_of(wider[0]))


def _names_numbers(head: Sequence[Line], index: int) -> bool:
    """Whether the row is all words, one of which stands over a column of numbers."""
    names, below = head[index][1], [cells for _, cells in head[index + 1 :]]
    columns = ([text_of(cells[at]) for cells in below if at < len(cells)] for at in _filled(names))
    return _is_wordy(names) and any(map(_is_mostly_numbers, columns))


def _is_mostly_numbers(column: Sequence[str]) -> bool:
    numbers = sum(bool(readings(text)) for text in column)
    filled = sum(text not in ("", "NA") for text in column)
    return 2 * numbers > filled


def header_index(head: Sequence[Line], expect: Sequence[str]) -> int:
    filled = [_filled(cells) for _, cells in head]
    first = next(index for index in range(len(head)) if not _is_title(head, index, filled))
    # Below Qualtrics's header, a conjoint's rows hold its attributes' names.
    if not expect or any(is_import_ids(cells) for _, cells in head[first + 2 : first + 3]):
        return first
    counts = [matches(cells, expect) for _, cells in head]
    best = counts.index(max(counts))
    if counts[best] <= counts[first]:
        return first
    # One expected word in a row below a full header is a value, unless that row is plainly the names.
    believable = counts[best] > 1 or best < first or len(filled[first]) <= MOST_TITLE_CELLS
    return best if believable or _names_numbers(head, best) else first


def grid_table(
    source: str,
    lines: Callable[[], Iterator[Line]],
    expect: Sequence[str],
    *,
    row_names: bool = False,
    points: bool = False,
) -> DataTable:
    """`row_names`: each row starts with a cell that the header has no place for, as R's write.table saves it."""
    head = head_of(lines())
    if not head:
        raise InputError(f"{source}: it is empty. It needs a row of column names, then the data.")
    index = header_index(head, expect)
    header = head[index][1]
    names = [""] * row_names + [text_of(cell) for cell in header]
    needed = max(position for position, name in enumerate(names) if name) + 1
    extra = header_rows(names, head[index + 1 :])
    written = names = own_columns_aside(names, extra) if extra else names
    if extra and is_import_ids(extra[-1]):
        names = told_apart(names, extra[-1], expect)
    # With one column, a row name alone is a blank answer.
    may_be_only_a_name = not names[0] and sum(map(bool, names)) > 1

    def body() -> Iterator[Line]:
        for number, cells in islice(filled_lines(lines()), index + 1 + len(extra), None):
            if (cells == header and needed > 1) or cells in extra:  # files joined end to end repeat these
                continue
            if may_be_only_a_name and not any(map(text_of, cells[1:])):
                continue
            if len(cells) < needed or any(map(text_of, cells[len(names) :])):
                raise InputError(
                    f"{source}, row {number}: the header in row {head[index][0]} has {needed} cells and this row has "
                    f"{len(cells)}. Give each row one cell a column, and quote a cell that holds the separator."
                )
            yield number, cells

    table = DataTable(source, names, lambda: without_footer(body(), source, row_names=not names[0]), points=points)
    table.grid = table.grid if row_names else lines
    for old, new in zip(written, names, strict=True):
        if old != new:
            table.renamed.setdefault(fold(old), []).append(new)
    if extra and is_import_ids(extra[-1]):
        ids = zip(names, map(import_id, extra[-1]), strict=False)
        table.import_ids = {name: id_ for name, id_ in ids if name and id_ and not table.is_repeated(name)}
    if extra and not is_import_ids(extra[0]):
        labels = zip(names, map(text_of, extra[0]), strict=False)
        table.labels = {name: label for name, label in labels if name and label}
    return table
