"""Rows of totals and statistics under a table, which would count as answers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from silab.base.errors import InputError
from silab.tables.cells import CellValue, Line, text_of
from silab.tables.numbers import readings

_TOTALS = ("total", "totals", "grand total", "sum")
_STATISTIC = re.compile(
    r"((overall|grand|sample|group) )?"
    r"(means?|averages?|avg|median|variance|s ?d|std|(st|std|standard) ?(dev|deviation|err|error))"
    r"( (value|score|answer|response)s?)?"
)
# These may also start a subject's name or group, such as Max or N.
_PERHAPS = re.compile(
    rf"({_STATISTIC.pattern}|{'|'.join(_TOTALS)}|n|m|s ?e|sem|var|min|max|minimum|maximum|mode|range|count|overall)\b"
)
_MARKS = re.compile(r"[\s.:=()]+")
_DIGIT = re.compile(r"[0-9]")


def _label(cells: Sequence[CellValue]) -> str:
    return _MARKS.sub(" ", next(filter(None, map(text_of, cells)), "").casefold()).strip()


def _is_numbers(cells: Sequence[CellValue]) -> bool:
    """Whether the row is numbers, after a label or with none."""
    texts = list(filter(None, map(text_of, cells)))
    return bool(texts) and all(map(readings, texts[1:] or texts))


def without_footer(lines: Iterable[Line], source: str, *, row_names: bool) -> Iterator[Line]:
    """Leaves out last rows of totals, and refuses other summaries. A label that other rows have too is data.

    Beside its label, two signs mark a summary: a gap above it, and no digit where each row above has one, as ids do.
    """
    held: list[tuple[str | None, Line]] = []  # None for a note under a summary
    seen: Counter[str] = Counter()
    previous, numbered, apart = 0, True, False
    for line in lines:
        number, cells = line
        if row_names and text_of(cells[0]).isdigit():
            cells = cells[1:]
        has_digit = bool(_DIGIT.search(text_of(cells[0])))
        apart = 0 < previous < number - 1 or (apart and bool(held))
        signs = apart + (previous > 0 and numbered and not has_digit)
        previous, label = number, _label(cells)
        if known := _PERHAPS.match(label):
            seen[label] += 1
        certain = known and (label in _TOTALS or _STATISTIC.fullmatch(label))
        if (certain or signs + bool(known) > 1) and _is_numbers(cells):
            held.append((label, line))
        elif held and not has_digit and not any(map(text_of, cells[1:])):
            held.append((None, line))
        else:
            numbered = numbered and has_digit and not held
            yield from (earlier for _, earlier in held)
            held.clear()
            yield line
    for word, line in held:
        if word is None or seen[word] > 1:
            yield line
        elif word not in _TOTALS:
            raise InputError(f"{source}, row {line[0]}: {word[:60]!r} looks like a summary. Remove or move it.")
