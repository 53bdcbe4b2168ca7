"""Headings, and as many tables as fit on a screen."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from silab.analyses.effects.effect import OfMeasure, Row, has_strategies, title_of
from silab.analyses.effects.estimands import Estimand
from silab.designs.flows.words import as_one_wording, cut
from silab.designs.plan.model import asking
from silab.display.blocks import Block, Notes, Table
from silab.display.formats import estimate

MOST_LINES = 30  # of tables that are shown whole
MOST_OTHERS = 15  # measures that get a line each
LONGEST_WORDING = 140  # characters

Asked = TypeVar("Asked", bound=Mapping[str, object])

_SENTENCE_END = re.compile(r"(?<=[.!:])\s+(?=[^\sa-z\d])")
_STEM_END = re.compile(r"(?<=[.?:])\s+")


def question_words(text: str) -> str:
    """Without the sentences that only lead up to the question, if it is long."""
    first, *below = asking(text)
    room = LONGEST_WORDING - min(LONGEST_WORDING // 2, sum(map(len, below)))
    sentences = _SENTENCE_END.split(first)
    while len(" ".join(sentences)) > room and "?" not in sentences[0] and "?" in " ".join(sentences):
        del sentences[0]
    first = cut(" ".join(sentences), room)
    return " ".join([first, *(cut(line, LONGEST_WORDING - len(first)) for line in below)])


def wording_of(estimands: Iterable[Estimand]) -> dict[str, str]:
    """By measure, the question that it comes from."""
    wording = {}
    for variable in (estimand.variable for estimand in estimands if estimand.variable.items):
        asked = list(dict.fromkeys(question_words(item.question.text) for item in variable.items))
        is_score = variable.composite and len(asked) > 1
        wording[variable.id] = f"a score of {len(asked):,} questions" if is_score else as_one_wording(asked)
    return wording


def without_stems(wording: Mapping[str, str]) -> dict[str, str]:
    """Without a first sentence that several share, as the rows of a matrix do."""
    parts = {name: _STEM_END.split(text, maxsplit=1) for name, text in wording.items()}
    stems = Counter(stem for stem, *_ in parts.values())
    return {name: own[-1] if stems[own[0]] > 1 else wording[name] for name, own in parts.items()}


def by_question(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The shares of one question's options stay together."""
    with_strategy = has_strategies(rows)
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(title_of(row, with_strategy=with_strategy), []).append(row)
    return grouped


def asides_last(questions: Iterable[Asked], asides: Sequence[str]) -> list[Asked]:
    """So that a result does not open with consent or an attention check."""
    places = {name: place for place, name in enumerate(asides)}
    return sorted(questions, key=lambda question: places.get(str(question["id"]), -1))


def heading(name: str, rows: Sequence[OfMeasure], wording: Mapping[str, str]) -> str:
    """The measure's name, its question and its units."""
    first = rows[0]
    title = f"{name}: {wording[first['id']]}" if wording.get(first["id"]) else name
    return f"{title} (shares, in points)" if has_options(rows) else title + units(first)


def units(row: OfMeasure, longest_option: int = LONGEST_WORDING) -> str:
    if row["share_of"] is not None:
        return f" (share of {cut(row['share_of'], longest_option)}, in points)"
    return " (in points)" if row["is_share"] else range_text(row["range"])


def range_text(ends: Sequence[float] | None) -> str:
    return f" ({ends[0]:,.10g} to {ends[1]:,.10g})" if ends else ""


def difference(value: float | None, *, share: bool) -> str:
    """Under a heading that gives its units."""
    return estimate(value, share=share, signed=True).removesuffix(" points")


def has_options(rows: Sequence[OfMeasure]) -> bool:
    return len({row["share_of"] for row in rows}) > 1


def fitting(tables: Iterable[Table]) -> list[Table]:
    """The first always, and those after it while there is room."""
    shown: list[Table] = []
    lines = 0
    for table in tables:
        lines += 1 + len(table.rows)
        if shown and lines > MOST_LINES:
            break
        shown.append(table)
    return shown


def first_that_fit(tables: Sequence[Table]) -> list[Block]:
    """With a line on any that do not."""
    shown = fitting(tables)
    blocks: list[Block] = [replace(table, rows=table.rows[:MOST_LINES]) for table in shown]
    rows = sum(len(table.rows[MOST_LINES:]) for table in shown)
    return blocks + not_shown(rows, len(tables) - len(shown))


def not_shown(rows: int, measures: int) -> list[Block]:
    counts = {"row": rows, "measure": measures}
    parts = [f"{count:,} more {noun}{'' if count == 1 else 's'}" for noun, count in counts.items() if count]
    return [Notes("", [f"Not shown here: {' and '.join(parts)}."], brief=True)] if parts else []
