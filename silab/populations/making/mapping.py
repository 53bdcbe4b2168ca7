"""A mapping: which columns of a survey become which fields, traits and held-out items, and in what words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from silab.base.errors import InputError
from silab.base.files import Record, bundled, read_yaml, validate
from silab.base.paths import user_path
from silab.populations.packs import PackItem
from silab.questions.forms import number_text
from silab.questions.question import Label

NARRATIVE_MODULE = "life_narrative"

PLAIN_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(?:\.[0-9]+)?")
PLACEHOLDER = re.compile(r"\{(\w+)\}")

Respondent = Mapping[str, str | tuple[str, ...]]
"""One respondent, by column: a code, a text, or the codes of several choices."""


@lru_cache(maxsize=4096)
def code_of(text: str) -> str:
    """One spelling for a code, so that 1.0 is 1 and "Yes" is "yes"."""
    text = unicodedata.normalize("NFKC", text)
    return number_text(float(text)) if PLAIN_NUMBER.fullmatch(text) else " ".join(text.split()).casefold()


def _code(code: object) -> object:
    return code_of(str(code)) if isinstance(code, str | int | float) else code


def _distinct_codes(values: Any) -> Any:
    if isinstance(values, dict) and len(set(map(_code, values))) < len(values):
        raise ValueError("a code is listed twice, in two spellings")
    return values


Code = Annotated[str, BeforeValidator(_code)]
Words = Annotated[dict[Code, Label], BeforeValidator(_distinct_codes)]
Name = Annotated[str, Field(pattern=r"^\w+$")]


class Numbers(Record):
    min: float | None = None
    max: float | None = None
    unit: str = ""

    def holds(self, code: str) -> bool:
        if not PLAIN_NUMBER.fullmatch(code):
            return False
        return (self.min is None or self.min <= float(code)) and (self.max is None or float(code) <= self.max)


class ColumnCoding(Record):
    """How one column is put into words. With neither `values` nor `number`, the cell's text stands as it is."""

    column: str
    label: str = ""
    values: Words = {}
    number: Numbers | None = None
    several: bool = False
    missing: tuple[Code, ...] = ()

    @model_validator(mode="after")
    def _several_has_values(self) -> Self:
        if self.several and (self.number or not self.values):
            raise ValueError("several goes with values, and not with number")
        return self


class HeldOutItem(Record):
    id: str
    text: str
    column: str
    label: str = ""
    domain: str = "other"
    scale: Words = {}
    options: Words = {}
    off_scale: Words = {}
    missing: tuple[Code, ...] = ()
    stand_in: str | None = None

    def item(self) -> PackItem:
        forms = {name: list(dict.fromkeys(getattr(self, name).values())) for name in ("scale", "options", "off_scale")}
        about = self.model_dump(include={"id", "text", "domain", "stand_in"})
        return validate(PackItem, about | {name: labels for name, labels in forms.items() if labels}, f"item {self.id}")

    def coding(self) -> ColumnCoding:
        values = self.scale | self.options | self.off_scale
        return ColumnCoding(column=self.column, label=self.label, values=values, missing=self.missing)


class SurveyMapping(Record):
    format: Literal[1] = 1
    unsettled: tuple[str, ...] = ()  # a draft's guesses, which only the researcher can check
    name: str
    source: str = ""
    id_prefix: str = Field(default="persona", pattern=r"^[A-Za-z][A-Za-z0-9_]{0,40}$")
    weight: str | None = None
    missing: tuple[Code, ...] = ()
    shared: dict[str, object] = {}  # a place for YAML anchors
    traits: dict[Name, ColumnCoding] = {}
    narrative: tuple[tuple[str, ...], ...] = ()
    modules: dict[Name, dict[Name, ColumnCoding]] = Field(min_length=1)
    items: tuple[HeldOutItem, ...] = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [name for fields in self.modules.values() for name in fields]
        for kind, listed in (("field", names), ("item", [item.id for item in self.items])):
            if twice := [name for name, count in Counter(listed).items() if count > 1]:
                raise ValueError(f"the {kind} {twice[0]!r} is listed twice")
        shown = {coding.column.casefold(): name for name, coding in self.fields.items()}
        for item in self.items:
            item.item()
            if name := shown.get(item.column.casefold()):
                raise ValueError(f"the field {name!r} gives away the held-out item {item.id!r}. Remove one")
        if absent := self.narrative_fields - set(names):
            raise ValueError(f"the narrative uses {min(absent)!r}, which is not a field")
        if self.narrative and NARRATIVE_MODULE in self.modules:
            raise ValueError(f"give either narrative or a module {NARRATIVE_MODULE}")
        return self

    @property
    def fields(self) -> dict[str, ColumnCoding]:
        return {name: coding for fields in self.modules.values() for name, coding in fields.items()}

    @property
    def narrative_fields(self) -> set[str]:
        return {name for line in self.narrative for sentence in line for name in PLACEHOLDER.findall(sentence)}

    def codings(self) -> Iterator[ColumnCoding]:
        yield from self.fields.values()
        yield from self.traits.values()
        yield from (item.coding() for item in self.items)

    def words(self, coding: ColumnCoding, text: str) -> str | None:
        """None for a missing code, and for one that the coding does not know."""
        code = code_of(text)
        if code in coding.values:
            return coding.values[code]
        if self.is_missing(coding, code):
            return None
        if coding.number:
            return f"{code}{coding.number.unit}" if coding.number.holds(code) else None
        return None if coding.values else text

    def is_missing(self, coding: ColumnCoding, code: str) -> bool:
        return code not in coding.values and (code in coding.missing or code in self.missing)

    def trait(self, coding: ColumnCoding, text: str) -> float | str | None:
        """A number where the coding takes numbers, so that traits can be compared."""
        words = self.words(coding, text)
        if words and coding.number:
            if coding.number.holds(code_of(text)):
                return float(text)
            if coding.number.holds(words):
                return float(words)
        return words


def load_mapping(name: str | Path) -> SurveyMapping:
    """A bundled mapping by its name, or the mapping in a file."""
    shipped = {path.stem: path for path in sorted((bundled("personas") / "mappings").glob("*.yaml"))}
    path = shipped.get(str(name).lower(), user_path(name))
    if not path.is_file():
        raise InputError(f"No mapping {str(name)!r}. Give {', '.join(shipped)} or a file from `silab personas init`.")
    return read_yaml(SurveyMapping, path)
