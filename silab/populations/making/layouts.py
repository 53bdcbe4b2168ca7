"""Finding the numbers in a margins file, and whom each one counts: in lists, long tables and cross-tables."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal

from silab.base.errors import InputError
from silab.base.files import Record, bundled, parse_yaml, read_text, read_yaml
from silab.tables import read_table
from silab.tables.cells import CellValue, composed, fold, text_of
from silab.tables.numbers import readings

MOST_TABLE_ROWS = 200_000
FEWEST_FILLED = 0.25  # of the combinations, in a table whose numbers have no known heading
LONGEST_HEADING = 40
NOBODY = ("-", "\u2013", "\u2014", "never")  # statistics offices print a dash for none
EXAMPLE = "such as gender, woman, 0.52 under the header field, category, share"

Unit = Literal["share", "count", "either"]

_CROSS = re.compile(r"\s+[xX*]\s+|\s*\u00d7\s*")
_OF_PEOPLE = "this looks like a list of people, and not their shares. For respondents, use `silab personas init`."
_EMAIL = re.compile(r"[^\s@]+@[\w-]+\.[\w.-]+")
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d-\d\d)?")


class _Words(Record):
    format: Literal[1] = 1
    field: list[str]
    category: list[str]
    share: set[str]
    count: set[str]
    wanted: set[str]
    either: set[str]
    bookkeeping: str
    filler: set[str]
    total: set[str]
    sexes: dict[str, set[str]]


@dataclass(frozen=True)
class WrittenNumber:
    """One number as it is written, with a category for each of its fields."""

    place: str
    fields: tuple[str, ...]
    categories: tuple[str, ...]
    written: CellValue
    unit: Unit


@dataclass(frozen=True)
class _Line:
    place: str
    number: int
    cells: dict[int, CellValue]  # the filled ones, by position

    def text(self, position: int) -> str:
        return _tidy(text_of(self.cells.get(position)))

    @property
    def first(self) -> str:
        return self.text(min(self.cells))

    @property
    def numbers(self) -> set[int]:
        """The positions of its numbers. The first cell is a label, whatever it holds."""
        texts = {at: self.text(at) for at in list(self.cells)[1:]}
        return {at for at, text in texts.items() if text.lower() in NOBODY or readings(without_percent(text))}

    @property
    def names_units(self) -> bool:
        return any(_unit(self.text(at)) for at in self.cells if at)


@dataclass
class _Block:
    """One table of a sheet. `head` may begin with titles, and `body` may hold headings and end with footnotes."""

    head: list[_Line] = field(default_factory=list)
    body: list[_Line] = field(default_factory=list)


@cache
def _words() -> _Words:
    return read_yaml(_Words, bundled("personas") / "init" / "margins.yaml")


def _tidy(text: str) -> str:
    return " ".join(composed(text).replace("\u200b", "").replace("\ufeff", "").split())


def without_percent(text: str) -> str:
    return text.strip().removesuffix("%").removesuffix("\uff05").strip()


def is_total(label: str) -> bool:
    return label.casefold().strip(" :.") in _words().total


def _unit(header: str) -> Unit | None:
    words, found = _words(), set(re.findall(r"[^\W\d_]+|%", header.casefold()))
    known = words.filler | words.share | words.count | words.wanted | words.either | {"%"}
    if not found - words.filler or found - known or re.match(r"\d\d?\b", header):  # "2 persons" is a category
        return None
    return "share" if "%" in found or found & words.share else "count" if found & words.count else "either"


def _entry(place: str, name: str, category: str, written: CellValue, unit: Unit) -> WrittenNumber:
    fields = _CROSS.split(name)
    categories = _CROSS.split(category) if len(fields) > 1 else [category]
    if is_total(category):
        categories = [category] * len(fields)
    if len(categories) != len(fields) or not all((*fields, *categories)):
        raise InputError(f"{place}: {name!r} needs a category for each field, joined by x, such as woman x 18-29.")
    return WrittenNumber(place, tuple(fields), tuple(categories), written, unit)


def _list_columns(header: _Line) -> tuple[int, int] | None:
    """The columns of fields and of categories, if this is the header of a list."""
    at = {fold(header.text(position)): position for position in reversed(header.cells)}
    names, categories = (
        [at[fold(name)] for name in spellings if fold(name) in at] for spellings in (_words().field, _words().category)
    )
    return (names[0], categories[0]) if names and categories else None


def _lacks_numbers(line: _Line, above: _Line) -> bool:
    """Whether a row of words is a first row of data, and no second header."""
    if len(line.cells) == 1 or line.names_units or line.number > above.number + 1 or above.first.endswith(":"):
        return False
    alike = min(line.cells) == min(above.cells) and line.cells.keys() <= above.cells.keys()
    return alike or (above.names_units and len(set(list(line.cells.values())[1:])) == 1)


def _is_header(line: _Line, block: _Block) -> bool:
    numbers = line.numbers
    if not block.body:
        named = any(len(heading.cells) > 1 for heading in block.head)
        years = not named and all(_YEAR.fullmatch(line.text(at)) for at in numbers)
        if "\\" in line.first or _list_columns(line):
            return True
        return (not numbers or years) and not (block.head and _lacks_numbers(line, block.head[-1]))
    if len(line.cells) == 1 and not (line.names_units and min(line.cells) in block.body[0].numbers):
        return False
    if numbers:
        return "\\" in line.first
    above = next(earlier for earlier in reversed(block.body) if len(earlier.cells) > 1)
    if any(map(_list_columns, block.head)) and not above.numbers & set(line.cells):
        return "\\" in line.first  # or else it is a row that lacks its share
    return line.names_units or line.number > above.number + 1 or "\\" in line.first


def _blocks(lines: Sequence[_Line]) -> list[_Block]:
    blocks = [_Block()]
    for line in lines:
        block = blocks[-1]
        if not _is_header(line, block):
            block.body.append(line)
        elif block.body:
            titles: list[_Line] = []
            while len(block.body[-1].cells) == 1 and block.body[-1].number > block.body[-2].number + 1:
                titles.append(block.body.pop())
            blocks.append(_Block([*reversed(titles), line]))
        else:
            block.head.append(line)
    return blocks


def _amount_column(line: _Line, headers: dict[int, str], notes: list[str]) -> tuple[int, Unit] | None:
    """Of several columns, the one whose header says that it holds the targets."""
    ranked = {
        at: (fold(text) != "share", _unit(text) != "share", not _words().wanted & set(text.casefold().split()))
        for at, text in headers.items()
        if _unit(text)
    }
    ranked = ranked or {at: (True, True, True) for at, text in headers.items() if "%" in text}
    best = [at for at in ranked if ranked[at] == min(ranked.values())]
    if len(best) > 1:
        both = " and ".join(repr(headers[at]) for at in best[:2])
        raise InputError(f"{line.place}: {both} could each hold the targets. Keep one, or name it share.")
    if best and (others := [repr(text) for at, text in headers.items() if at != best[0] and text]):
        notes.append(f"{line.place}: read the column {headers[best[0]]!r}, and not {', '.join(others)}.")
    return (best[0], _unit(headers[best[0]]) or "share") if best else None


def _listed(
    header: _Line, columns: tuple[int, int], rows: Sequence[_Line], notes: list[str]
) -> Iterator[WrittenNumber]:
    others = {at: header.text(at) for at in header.cells if at not in columns}
    chosen = _amount_column(header, others, notes)
    if not chosen and len(others) != 1:
        raise InputError(f"{header.place}: needs a column 'share' or 'count'.")
    amounts, unit = chosen or (min(others), "either")
    name = ""
    for row in rows:
        if max(row.cells) > max(header.cells):
            raise InputError(f"{row.place}: has more cells than the header. Quote a cell that holds the separator.")
        name = row.text(columns[0]) or name  # spreadsheets often name a field once, beside its first category
        category = row.text(columns[1])
        if (not category and amounts not in row.cells) or (is_total(name) and (not category or is_total(category))):
            continue
        if [row.text(at) for at in columns] == [header.text(at) for at in columns]:
            continue
        if not name or not category or amounts not in row.cells:
            raise InputError(f"{row.place}: needs a field, a category and a share, such as gender, woman, 0.52.")
        yield _entry(row.place, name, category, row.cells[amounts], unit)


class _Grid:
    """A table whose first columns are fields, before one column of numbers or one for each category of a last field."""

    def __init__(self, block: _Block, notes: list[str]) -> None:
        self._notes = notes
        self._body = list(block.body)
        rows = [line for line in block.body if len(line.cells) > 1]
        used = sorted({at for line in rows for at in line.cells})
        numeric = [at for at in used[1:] if _mostly_numbers(rows, at)]
        if not numeric:
            raise InputError(f"{rows[0].place}: found no column of shares or counts. Give rows {EXAMPLE}.")
        self._head = [line for line in block.head if max(line.cells) >= numeric[0]]
        gaps = [at for at in range(1, len(self._head)) if self._head[at].number > self._head[at - 1].number + 1]
        del self._head[: max(gaps, default=0)]
        top = (self._head or rows)[0].number
        self._titles = [line for line in block.head if line.number < top and len(line.cells) == 1]
        below = [line for line in block.head if line.number > (self._head or rows)[-1].number]
        self._body[:0] = below if self._head else self._titles[-1:]
        self._line = self._head[-1] if self._head else rows[0]
        self._unit: Unit = "either"
        self._across = ""  # the field of the columns
        self._amounts = self._amount_columns(numeric, used)
        self._labels = [at for at in used if at < min(self._amounts)]
        self._labels = [at for at in self._labels if not self._is_bookkeeping(at, rows)] or self._labels
        if self._unit == "either" and self._lists_people(rows):
            raise InputError(f"{self._line.place}: {_OF_PEOPLE} If its numbers count people, head their column count.")
        self._names = [next(filter(None, (line.text(at) for line in reversed(self._head))), "") for at in self._labels]
        if len(self._amounts) > 1:
            self._name_columns()
        elif not self._names[0] and self._head and self._titles and len(self._titles[-1].first) <= LONGEST_HEADING:
            self._names[0] = self._titles[-1].first

    def _amount_columns(self, numeric: list[int], used: list[int]) -> dict[int, str]:
        """The category that each column of numbers stands for, or one column that stands for none."""
        tiers = [{at: line.text(at) for at in numeric} for line in self._head]
        naming = [tier for tier in tiers if len(set(filter(None, tier.values()))) > 1]
        if len(naming) > 1 and len({text for text in naming[0].values() if text and not is_total(text)}) == 1:
            naming.pop(0)  # a field's name above its categories, beside "Total"
        if len(numeric) > 1 and len(naming) != 1:
            raise InputError(
                f"{self._line.place}: cannot tell what each column of numbers counts. Give them one row of headers, "
                "with a corner such as `age \\ children` if those are numbers, and keep either counts or percentages."
            )
        for text in (text for tier in tiers if tier not in naming for text in tier.values() if text):
            if unit := _unit(text) or ("share" if "%" in text else None):
                self._unit = unit
            elif not is_total(text) and not _YEAR.search(text):
                self._across = text
        if naming and self._across in tiers[-1].values() and self._across and tiers[-1] is not naming[0]:
            raise InputError(f"{self._line.place}: {self._across!r} is no number and no unit. Correct or remove it.")
        if len(numeric) == 1:
            return {numeric[0]: ""}
        totals = {at: text for tier in tiers for at, text in tier.items() if is_total(text)}
        headers = {at: text or totals.get(at, "") for at, text in naming[0].items()}
        named = [at for at in numeric if _unit(headers[at]) or "%" in headers[at]]
        if not named:  # numbers before the last column of words are labels too
            last_label = max(at for at in used if at not in numeric and at < numeric[-1])
            kept = {at: text for at, text in headers.items() if at > last_label}
            return kept if len(kept) > 1 else dict.fromkeys(kept, "")
        if any(named[0] < at < named[-1] and at not in numeric for at in used):
            raise InputError(f"{self._line.place}: if tables stand side by side, leave an empty column between them.")
        chosen = _amount_column(self._line, {at: headers[at] for at in numeric if at >= named[0]}, self._notes)
        assert chosen
        # Numbers before the targets are a field if they tell rows apart, as ages do beside each sex.
        before = [at for at in numeric if at < chosen[0]]
        used[:] = [at for at in used if at not in before or (at < named[0] and self._repeats(at))]
        self._unit = chosen[1]
        return {chosen[0]: ""}

    def _lists_people(self, rows: Sequence[_Line]) -> bool:
        """A table has a row for most combinations of its categories. A list of people has one for very few."""
        sizes = [len({line.text(at) for line in rows} - {""}) for at in self._labels]
        return len(rows) < FEWEST_FILLED * math.prod(sizes)

    def _is_bookkeeping(self, at: int, rows: Sequence[_Line]) -> bool:
        """A column of codes, or the row numbers that R and pandas write with no header."""
        header = " ".join(line.text(at) for line in self._head).strip()
        if re.fullmatch(_words().bookkeeping, header, re.IGNORECASE):
            self._notes.append(f"{self._line.place}: left out the column {header!r}.")
            return True
        return not header and at == self._labels[0] and all(line.text(at).isdigit() for line in rows)

    def _repeats(self, at: int) -> bool:
        """Whether the labels before this column leave rows that only it tells apart."""
        rows = [line for line in self._body if at in line.cells]
        if len({tuple(line.text(column) for column in range(at)) for line in rows}) < len(rows):
            return True
        self._notes.append(f"{self._line.place}: left out the column {self._line.text(at)!r}.")
        return False

    def _name_columns(self) -> None:
        categories = {text.casefold() for text in self._amounts.values() if not is_total(text)}
        if "\\" in self._names[-1]:
            self._names[-1], self._across = (part.strip() for part in self._names[-1].split("\\", 1))
        sexes = (name for name, words in _words().sexes.items() if categories <= words)
        self._across = self._across or next(sexes, "")
        if not self._across or not all(self._amounts.values()):
            raise InputError(
                f"{self._line.place}: if these columns are categories, name their field in the corner, such as "
                "`age \\ region`, and give each a header. If one column holds the targets, name it share or count."
            )

    def entries(self) -> Iterator[WrittenNumber]:
        while len(self._body[-1].cells) == 1:
            note = self._body.pop()
            self._notes.append(f"{note.place}: left out {note.first[:LONGEST_HEADING]!r}, which has no number.")
        if _YEAR.search(self._body[0].first) and [len(line.cells) == 1 for line in self._body].count(True) == 1:
            self._body = self._body[len(self._body[0].cells) == 1 :]  # the table's one date
        names, above = [re.sub(r" \(\d+ categories\)", "", name) for name in self._names], [""] * len(self._labels)
        for line in self._body:
            if len(line.cells) == 1:
                names = self._heading(line)
                continue
            if self._head and len(self._amounts) == 1 and self._spills(line):
                raise InputError(
                    f"{line.place}: has more cells than the header. Quote a cell that holds the separator."
                )
            labels = above = _filled_down([line.text(at).rstrip(": ") or line.text(at) for at in self._labels], above)
            cell = [(name, label) for name, label in zip(names, labels, strict=True) if label]
            if not cell or not all(name for name, _ in cell):
                raise InputError(f"{line.place}: needs a category, and its field's name, such as age, atop its column.")
            for at, category in self._amounts.items():
                fields, categories = zip(*cell, *([(self._across, category)] if category else []), strict=True)
                place = f"{line.place}, column {category!r}" if category else line.place
                if len(fields) == 1:
                    yield _entry(place, fields[0], categories[0], line.cells.get(at), self._unit)
                else:
                    yield WrittenNumber(place, fields, categories, line.cells.get(at), self._unit)

    def _spills(self, line: _Line) -> bool:
        return max(line.cells) > max(max(heading.cells) for heading in self._head)

    def _heading(self, line: _Line) -> list[str]:
        """A field's name on a row of its own, above its categories."""
        generic = fold(self._names[0]) in ("", *map(fold, (*_words().field, *_words().category)))
        if len(self._labels) > 1 or len(self._body[0].cells) > 1 or not generic:
            raise InputError(
                f"{line.place}: {line.first[:LONGEST_HEADING]!r} has no number. Give it one. If it names a field, "
                "head the first column `field`; if a group of the rows below, give it a column of its own."
            )
        return [line.first.rstrip(":")]


def _mostly_numbers(rows: Sequence[_Line], at: int) -> bool:
    texts = [line.text(at) for line in rows if at in line.cells]
    return 2 * sum(text.lower() in NOBODY or bool(readings(without_percent(text))) for text in texts) >= len(texts)


def _filled_down(labels: list[str], above: list[str]) -> list[str]:
    """Blank first cells repeat those above, as merged cells do, where the rest of the row is of the same fields."""
    start = next((at for at, label in enumerate(labels) if label), 0)
    same = list(map(bool, labels[start:])) == list(map(bool, above[start:]))
    return [*above[:start], *labels[start:]] if same or is_total(labels[start]) else labels


def _side_by_side(lines: list[_Line]) -> list[list[_Line]]:
    """Tables that an empty column parts, if each has labels and numbers of its own."""
    used = sorted({at for line in lines for at in line.cells})
    neighbours = groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    runs = [[at for _, at in run] for _, run in neighbours]
    parts = []
    for run in runs if len(runs) > 1 else ():
        cut = (replace(line, cells={at - run[0]: line.cells[at] for at in run if at in line.cells}) for line in lines)
        parts.append([line for line in cut if line.cells])
    apart = parts and all(any(line.numbers for line in part) and not _mostly_numbers(part, 0) for part in parts)
    return parts if apart else [lines]


def _labels_first(lines: list[_Line]) -> list[_Line]:
    """Where a table opens with a column of counts or totals, its columns of words are moved before it."""
    rows = [line for line in lines if len(line.cells) > 1]
    if len(rows) < 2 or not (_unit(rows[0].first) or is_total(rows[0].first)):
        return lines
    used = sorted({at for line in rows for at in line.cells})
    if not _mostly_numbers(rows[1:], min(rows[0].cells)):
        return lines
    order = sorted(used, key=lambda at: (_mostly_numbers(rows[1:], at), at == used[0]))
    return [
        replace(line, cells={new: line.cells[old] for new, old in enumerate(order) if old in line.cells} or line.cells)
        for line in lines
    ]


def _table_entries(path: Path, notes: list[str]) -> Iterator[WrittenNumber]:
    table = read_table(path, expect=("field", "variable", "trait", "category", "share", "percent", "target", "count"))
    notes += [f"{path}: left out the sheet {name!r}. Put every table on one sheet." for name in table.other_sheets]
    lines: list[_Line] = []
    for number, cells in table.grid():
        if filled := {at: cell for at, cell in enumerate(cells) if _tidy(text_of(cell))}:
            lines.append(_Line(table.place(number), number, filled))
        if len(lines) > MOST_TABLE_ROWS:
            raise InputError(f"{path}: has more than the limit of {MOST_TABLE_ROWS:,} rows. Merge categories.")
    for line in lines:
        if any(_EMAIL.fullmatch(line.text(at)) for at in line.cells) and len(line.cells) > 2:
            raise InputError(f"{line.place}: {_OF_PEOPLE}")
    for block in (block for part in _side_by_side(lines) for block in _blocks(_labels_first(part))):
        lists = [(line, columns) for line in block.head if (columns := _list_columns(line))]
        if lists:
            header, columns = lists[-1]
            rows = [line for line in (*block.head, *block.body) if line.number > header.number]
            yield from _listed(header, columns, rows, notes)
        elif block.body:
            yield from _Grid(block, notes).entries()
        elif block.head:
            notes.append(f"{block.head[0].place}: left out this row and those below, which have no numbers.")


def _yaml_entries(path: Path) -> Iterator[WrittenNumber]:
    data = parse_yaml(read_text(path), path)
    if not isinstance(data, dict) or not all(isinstance(shares, dict) and shares for shares in data.values()):
        raise InputError(f"{path}: give each field its shares, such as `gender: {{woman: 0.52, man: 0.48}}`.")
    for name, shares in data.items():
        for category, share in shares.items():
            written = share if isinstance(share, float) or share is None else str(share)
            yield _entry(f"{path}, {name}: {category}", _tidy(str(name)), _tidy(str(category)), written, "either")


def read_entries(path: Path, notes: list[str]) -> list[WrittenNumber]:
    """`notes` gains what was left out."""
    return list(_yaml_entries(path) if path.suffix.lower() in (".yaml", ".yml") else _table_entries(path, notes))
