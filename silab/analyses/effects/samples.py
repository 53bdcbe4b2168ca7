"""The samples whose figures stand side by side: everyone, those who passed the checks, and people."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from silab.analyses.effects.amces import Attributes
from silab.analyses.effects.passing import checks_in, passed_all
from silab.analyses.effects.predictors import (
    FieldValue,
    Predictor,
    field_names,
    is_numeric,
    is_seen,
    persona_fields,
    predictors_of,
    values_in_panel,
)
from silab.base.errors import InputError
from silab.designs.model import Design
from silab.designs.variables import Variables
from silab.display.wide import field_column
from silab.evidence.columns import spelling
from silab.evidence.observations import PEOPLE, Observations
from silab.evidence.people.reading import WEIGHT, FieldColumn, Wanted, read_people
from silab.evidence.subjects import with_personas
from silab.populations.selection import Panel, groups_by

MOST_GROUPS = 60


@dataclass(frozen=True, eq=False)
class Samples:
    """One strategy's subjects with any people beside them, or people alone."""

    strategy: str
    own: Observations
    people: Observations | None = None  # beside subjects
    predictors: Mapping[str, Predictor] = field(default_factory=dict)
    unseen: Sequence[str] = ()  # the moderators that these subjects were never told
    attributes: Attributes | None = None  # a conjoint's
    by: str | None = None  # the factor or field that subjects are grouped by
    labelled: Mapping[str, Observations] = field(default_factory=dict)  # by question, people's labelled open answers

    @cached_property
    def each(self) -> dict[str, Observations]:
        """By the key that its figures have in an effect. The samples' own, which stand at its top, are `own`."""
        each = {"own": self.own}
        if checks_in(self.own):
            each["passed"] = self.own.where(passed_all(self.own))
        if self.people is not None:
            each["human"] = self.people
            if checks_in(self.people):
                each["human_passed"] = self.people.where(passed_all(self.people))
        return each

    def groups(self, by: str) -> list[str]:
        """The subjects' groups, and then any that only people are in."""
        theirs = groups_in(self.people, by) if self.people is not None else []
        return list(dict.fromkeys([*groups_in(self.own, by), *theirs]))

    @property
    def whose(self) -> str:
        return "people" if self.own.file else "subjects"

    @property
    def real_people(self) -> Observations | None:
        return self.own if self.own.file else self.people

    @property
    def conjoint_by(self) -> str | None:
        """Without --by, a conjoint is split by the factor of a YAML design that has just one."""
        design = self.own.design
        has_one_factor = len(design.factors) == 1 and design.pages.has_declared_factors
        return self.by or (next(iter(design.factors)) if has_one_factor else None)


def whole_samples(every_strategy: Sequence[Samples]) -> dict[str, Observations]:
    """Each strategy's subjects and any people, by what a sentence calls them."""
    named = {}
    for samples in every_strategy:
        named[f"subjects under {samples.strategy}" if len(every_strategy) > 1 else samples.whose] = samples.own
    if (people := every_strategy[0].people) is not None:
        named["people"] = people
    return named


def groups_in(sample: Observations, by: str) -> list[str]:
    """Those that somebody is in, in their order."""
    groups = list(sample.groups(by).remove_unused_categories().categories)
    if len(groups) > MOST_GROUPS:
        raise InputError(f"--by {by} makes {len(groups):,} groups of people. Recode it into at most {MOST_GROUPS}.")
    return groups


def of_subjects(
    design: Design,
    subjects: Mapping[str, Observations],
    panel: Panel,
    by: str | None,
    people_file: Path | None,
    labelled: Mapping[str, Observations],
) -> list[Samples]:
    """For each strategy."""
    variables, by = Variables(design), _as_designed(design, by)
    fields = persona_fields(variables, panel.pack)
    predictors = predictors_of(variables, values_in_panel(fields, panel))
    group_of = groups_by(panel.pack, by) if by and by not in design.factors else {}
    groups = list(dict.fromkeys(group_of.values()))
    if len(groups) > MOST_GROUPS:
        raise InputError(f"--by {by} makes {len(groups):,} groups. Choose a field with at most {MOST_GROUPS}.")
    subjects = {strategy: with_personas(own, panel.pack, fields, group_of) for strategy, own in subjects.items()}
    attributes, people = _attributes(design, subjects.values()), None
    if people_file:
        columns = {name: _column(design, name, is_numeric(values.values())) for name, values in fields.items()}
        met = list(attributes.levels) if attributes else []
        people = read_people(people_file, design, Wanted(columns, by if design.conjoint else None, groups, met))
        attributes = _attributes(design, [*subjects.values(), people])
    samples = []
    for strategy, own in subjects.items():
        unseen = [name for name in fields if not is_seen(name, strategy, panel)]
        samples.append(Samples(strategy, own, people, predictors, unseen, attributes, by, labelled))
    return samples


def of_people(design: Design, path: Path, by: str | None) -> Samples:
    variables, by = Variables(design), _as_designed(design, by)
    columns = {name: _column(design, name, numeric=None) for name in field_names(variables)}
    people = read_people(path, design, Wanted(columns, by))
    if by and not groups_in(people, by):
        raise InputError(
            f"{path}: --by {by} is no factor of the design, and no column of the file that holds anything."
        )
    values: dict[str, set[FieldValue]] = {name: set(column.dropna()) for name, column in people.fields.items()}
    return Samples(PEOPLE, people, None, predictors_of(variables, values), (), _attributes(design, [people]), by)


def _as_designed(design: Design, by: str | None) -> str | None:
    return next((factor for factor in design.factors if by and factor.casefold() == by.casefold()), by)


def _attributes(design: Design, samples: Iterable[Observations]) -> Attributes | None:
    return Attributes.of(design.conjoint, list(samples)) if design.conjoint else None


def _column(design: Design, name: str, numeric: bool | None) -> FieldColumn:
    """In a weighted analysis, the column `weight` is not the field of that name."""
    is_taken = design.declared.analysis.weighted and spelling(name) == WEIGHT
    return FieldColumn([field_column(name)] if is_taken else [field_column(name), name], numeric)
