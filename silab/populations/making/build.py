"""From a survey file and a mapping to a pack."""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from silab.base.errors import InputError
from silab.populations.making.mapping import PLAIN_NUMBER, ColumnCoding, Respondent, SurveyMapping, code_of
from silab.populations.making.render import Renderer
from silab.populations.making.writing import require_free, write_pack
from silab.populations.packs import PackInfo
from silab.questions.forms import number_text
from silab.tables import Row, read_table
from silab.tables.persons import keep_a_row_a_person

if TYPE_CHECKING:
    from silab.populations.making.weighting import Raked

USUAL_TRIM = 5.0
MOST_CODES_LISTED = 5
MOST_SHOWN = 40


@dataclass(frozen=True)
class SurveyCells:
    """The cells that a mapping needs, and all that was amiss in reading them."""

    columns: set[str]  # as the mapping spells them
    respondents: list[Respondent]
    weights: list[float]
    warnings: list[str]
    raked: "Raked | None" = None


class _ColumnReader:
    """Reads one column, and counts the codes that the mapping does not know."""

    def __init__(self, mapping: SurveyMapping, name: str, codings: list[ColumnCoding]) -> None:
        self.name = name
        self.unknown: Counter[str] = Counter()
        self.answered = False
        self._mapping = mapping
        self._codings = codings
        self._several = any(coding.several for coding in codings)
        self._numbers = any(coding.number for coding in codings)
        self._listed = {*mapping.missing, *(code for coding in codings for code in (*coding.values, *coding.missing))}
        self._coded = self._numbers or any(map(PLAIN_NUMBER.fullmatch, self._listed - set(mapping.missing)))
        self._known: set[str] = set()

    def read(self, row: Row) -> str | tuple[str, ...] | None:
        text = row.text(self.name)
        if text is None:
            return None
        if self._several and code_of(text) not in self._listed:
            return tuple(filter(self._check, row.several(self.name)))
        if text in self._known:
            return sys.intern(text)
        if self._coded and code_of(text) not in self._listed:
            try:
                number = row.number(self.name)
            except InputError:
                self.unknown[text] += 1
                return None
            if number is None:
                return None
            text = number_text(number)
        return text if self._check(text) else None

    def _check(self, text: str) -> bool:
        said = [self._mapping.words(coding, text) for coding in self._codings]
        pairs = zip(self._codings, said, strict=True)
        if any(words is None and not self._mapping.is_missing(coding, code_of(text)) for coding, words in pairs):
            self.unknown[text] += 1
            return any(said)
        self.answered = self.answered or any(said)
        if "." not in text:  # whether 1.234 is a decimal depends on the file, so the table decides each time
            self._known.add(text)
        return True

    def warning(self) -> str:
        codes = ", ".join(f"{code[:MOST_SHOWN]!r} ({n:,})" for code, n in self.unknown.most_common(MOST_CODES_LISTED))
        more = " and more" if len(self.unknown) > MOST_CODES_LISTED else ""
        remedy = "Add those that identify nobody."
        return f"{self.name}: left out codes that the mapping does not know: {codes}{more}. {remedy}"


def _weight(row: Row, column: str) -> float:
    weight = row.number(column) or 0
    if weight < 0:
        raise InputError(f"{row.place}: the weight in {column} is negative. Correct it, or leave it blank.")
    return weight


def _lacks(mapping: SurveyMapping, columns: set[str]) -> list[str]:
    items = {item.id: item.coding() for item in mapping.items}
    kinds = {"fields": mapping.fields, "traits": mapping.traits, "items": items}
    lacks = []
    for kind, parts in kinds.items():
        absent = [name for name, part in parts.items() if part.column not in columns]
        if absent:
            lacks.append(f"The file has no answers for {len(absent)} of the {len(parts)} {kind}: {', '.join(absent)}.")
    return lacks


def read_survey(mapping: SurveyMapping, path: Path) -> SurveyCells:
    if mapping.unsettled:
        remedy = "The draft had to guess. Check these in the mapping, and then delete its key `unsettled`."
        raise InputError("\n".join([remedy, *mapping.unsettled]))
    codings = defaultdict(list)
    for coding in mapping.codings():
        codings[coding.column].append(coding)
    table = read_table(path, expect=list(codings))
    keep_a_row_a_person(table, list(codings))
    found = {name: table.find(name) for name in codings}
    columns = {name: _ColumnReader(mapping, there, codings[name]) for name, there in found.items() if there}
    shown = {coding.column for coding in mapping.fields.values()}
    if not shown & set(columns):
        raise InputError(
            f"{path}: it has none of the columns that the mapping {mapping.name} reads, such as {next(iter(found))}. "
            "Is it from another year or survey? Name its mapping, or draft one with `silab personas init`."
        )
    weight = table.find(mapping.weight) if mapping.weight else None
    if mapping.weight and not weight:
        raise InputError(
            f"{path}: it has no column {mapping.weight}, which is the mapping's `weight`. Correct or remove that key,"
            " or add the column, with 1 in each row for an unweighted pack."
        )
    respondents: list[Respondent] = []
    weights, blank = [], 0
    for row in table.rows():
        cells = {name: cell for name, column in columns.items() if (cell := column.read(row))}
        if _says_anything(mapping, cells):
            respondents.append(cells)
            weights.append(_weight(row, weight) if weight else 1.0)
        else:
            blank += 1
    warnings = [column.warning() for column in columns.values() if column.unknown]
    if not respondents:
        raise InputError(" ".join([f"{path}: no row has an answer for any field of the mapping.", *warnings[:1]]))
    if not any(weights):
        raise InputError(f"{path}: every weight in {weight} is blank or 0. Name another weight in the mapping.")
    if blank:
        warnings.append(f"Left out {blank:,} row(s) with no answer for any field.")
    if unweighted := weights.count(0):
        warnings.append(f"{unweighted:,} row(s) have no weight in {weight}, and count for 0 in weighted results.")
    answered = {name for name, column in columns.items() if column.answered}
    return SurveyCells(answered, respondents, weights, [*table.notes, *_lacks(mapping, answered), *warnings])


def _says_anything(mapping: SurveyMapping, cells: Respondent) -> bool:
    for fields in mapping.modules.values():
        for coding in fields.values():
            cell = cells.get(coding.column, ())
            if any(mapping.words(coding, code) for code in ((cell,) if isinstance(cell, str) else cell)):
                return True
    return False


def build_pack(
    mapping: SurveyMapping, path: Path, out: Path, margins: Path | None = None, trim: float = USUAL_TRIM
) -> tuple[PackInfo, SurveyCells]:
    """With `margins` the weights are raked, and none ends above `trim` times the mean."""
    require_free(out)
    survey, source = read_survey(mapping, path), mapping.source
    if margins:
        from silab.populations.making.weighting import rake_survey

        raked = rake_survey(mapping, survey.respondents, survey.weights, margins, trim)
        survey = replace(survey, weights=raked.weights, warnings=[*survey.warnings, *raked.warnings], raked=raked)
        limit = f"trimmed at {trim:g} times the mean" if raked.trimmed else "not trimmed"
        how = f"Weights raked to {', '.join(raked.fields)} and {limit}: effective n {raked.effective:,.0f}."
        source = f"{source.rstrip('.')}. {how}" if source else how
    renderer = Renderer(mapping, len(survey.respondents))
    info = renderer.info(survey.columns, name=mapping.name, generated=False, source=source)
    people = enumerate(zip(survey.respondents, survey.weights, strict=True), start=1)
    write_pack(out, info, (renderer.persona(number, cells, weight) for number, (cells, weight) in people))
    return info, survey
