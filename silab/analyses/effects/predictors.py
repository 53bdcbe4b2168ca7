"""Moderators and covariates: a field of personas or of people, an earlier answer, or a scale."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from statistics import median

import numpy as np

from silab.analyses.effects.estimands import estimands_of, moderable
from silab.analyses.effects.measurements import drawn_values
from silab.analyses.effects.power import PLAUSIBLE_SDS
from silab.analyses.effects.variable import Variable, variables_named
from silab.base.errors import InputError
from silab.designs.flows.words import some
from silab.designs.model import Design
from silab.designs.variables import Variables
from silab.evidence.columns import match
from silab.evidence.observations import Observations
from silab.populations.packs import Pack
from silab.populations.selection import Panel, field_values, folded, has_field
from silab.prompts.rules import STRATEGIES
from silab.stats.paired import Floats

MOST_LEVELS = 12  # of a moderator
MOST_TERMS = 400  # in a regression

FieldValue = float | str


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str
    levels: Sequence[str] | None  # None for a number. The first is the reference.
    asked: Variable | None = None  # unless it is a field

    def given(self, sample: Observations) -> Sequence[FieldValue | None]:
        if self.asked is None:
            return sample.fields[self.name].tolist() if self.name in sample.fields else [None] * len(sample)
        if self.levels is None:
            return [None if np.isnan(value) else value for value in drawn_values(sample, self.asked).tolist()]
        copies = [sample.answers_to(item.question).chosen for item in self.asked.items]
        answers = (next(filter(None, own), None) for own in zip(*copies, strict=True))
        return [chosen[0] if chosen and chosen[0] in self.levels else None for chosen in answers]

    def values(self, sample: Observations) -> Floats:
        """The number, or the level's place. NaN where it is not known, or is none of the levels."""
        given = self.given(sample)
        if self.levels is None:
            return np.array(given, dtype=np.float64)
        place_of: dict[FieldValue | None, int] = {}
        for value in set(given) - {None}:
            if (level := match(str(value), self.levels)) is not None:
                place_of[value] = self.levels.index(level)
        return np.array([place_of.get(value) for value in given], dtype=np.float64)

    def among_people(self, sample: Observations) -> Floats:
        """Values that are spread as people's are taken to be. What a model answered, or failed to, has no part."""
        if self.asked is None:
            values = self.values(sample)
            return values[np.isfinite(values)]
        if self.levels is not None:
            return np.arange(len(self.levels), dtype=np.float64)
        if self.asked.span is None:
            return np.zeros(0)
        low, high = self.asked.span
        middle, sd = (low + high) / 2, median(PLAUSIBLE_SDS) * (high - low)
        return np.array([middle - sd, middle + sd])

    def columns(self, sample: Observations) -> Iterator[Floats]:
        """As a covariate. A subject who lacks it is kept, with the mean and a mark."""
        if self.levels is not None:
            given = np.array([str(value or "").casefold() for value in self.given(sample)])
            levels = np.unique(given)
            if len(levels) > MOST_TERMS:
                raise InputError(f"The covariate {self.name} has {len(levels):,} values. The limit is {MOST_TERMS}.")
            yield from ((given == level).astype(np.float64) for level in levels[1:])
            return
        values = self.values(sample)
        known = np.isfinite(values)
        if known.any():
            yield np.where(known, (values - values[known].mean()) / (values[known].std() or 1), 0)
        if known.any() and not known.all():
            yield (~known).astype(np.float64)


def field_names(variables: Variables) -> list[str]:
    """The moderators and covariates that are no question or scale."""
    return [name for name in variables.declared.analysis.predictors if name not in variables]


def unasked(design: Design) -> list[str]:
    """The moderators and covariates that the survey does not collect."""
    fields = set(map(str.casefold, design.pages.fields))
    return [name for name in field_names(Variables(design)) if name.casefold() not in fields]


def predictor_notes(design: Design) -> Iterator[str]:
    """For a study of people. Refuses what its analysis would."""
    variables = Variables(design)
    predictors_of(variables, {})
    yield from moderator_cautions(design)
    yield from asked_after_treatment(variables)
    for name in unasked(design):
        nearest = get_close_matches(name, list(variables.questions), n=1, cutoff=0.8)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        yield f"The plan uses {name}, which the survey does not ask.{hint} Add a question of that id, or a column."


def asked_after_treatment(variables: Variables) -> Iterator[str]:
    for name in variables.declared.analysis.moderators:
        if name in variables and variables.follows_treatment(name):
            yield f"The moderator {name} is asked after the treatment, which may move it, and so bias its effects."


def moderator_cautions(design: Design) -> list[str]:
    if not (moderators := design.declared.analysis.moderators):
        return []
    moderated = (own for own in estimands_of(design) if own.moderators and own.contrasts)
    unsplit = [own.variable.id for own in moderated if not moderable(own)]
    if not unsplit:
        return []
    return [f"Effects on {some(unsplit)} are not split by {some(moderators)}, as they have a factor within subjects."]


def persona_fields(variables: Variables, pack: Pack) -> dict[str, dict[str, FieldValue]]:
    """By field and persona."""
    fields = {}
    for name in field_names(variables):
        try:
            fields[name] = field_values(pack, name)
        except InputError as error:
            if has_field(pack, name):
                raise
            raise InputError(f"The moderator or covariate {name} is no question or scale. {error}") from None
    return fields


def is_numeric(values: Iterable[FieldValue]) -> bool:
    return not any(isinstance(value, str) for value in values)


def values_in_panel(fields: Mapping[str, Mapping[str, FieldValue]], panel: Panel) -> dict[str, set[FieldValue]]:
    """Refuses a field in which the personas do not differ."""
    found: dict[str, set[FieldValue]] = {}
    for name, by_persona in fields.items():
        values = {by_persona[member.persona_id] for member in panel.members if member.persona_id in by_persona}
        if len(values) < 2:
            raise InputError(f"These personas do not differ in {name}, so it can be no moderator or covariate.")
        found[name] = values if is_numeric(by_persona.values()) else set(map(str, values))
    return found


def predictors_of(variables: Variables, fields: Mapping[str, set[FieldValue]]) -> dict[str, Predictor]:
    """`fields` has the values that each field takes. Refuses what no study could use."""
    plan, found = variables.declared.analysis, {}
    for name in plan.predictors:
        if name in variables:
            asked = variables_named(variables, name)[0]
            options = list(asked.items[0].question.choices) if asked.share_of and not asked.composite else None
            found[name] = Predictor(name, options, asked)
        else:
            values = fields.get(name, set())
            found[name] = Predictor(name, None if is_numeric(values) else sorted(map(str, values)))
        if name in plan.moderators and len(found[name].levels or ()) > MOST_LEVELS:
            raise InputError(f"The moderator {name} has more than the limit of {MOST_LEVELS} levels.")
    sizes = {name: len(predictor.levels or ()) for name, predictor in found.items()}
    terms_a_cell = max((sizes[name] or 2 for name in plan.moderators), default=1)
    cells = max((len(experiment.cells) for experiment in variables.plan.experiments), default=1)
    terms = cells * terms_a_cell + sum(sizes[name] or 1 for name in plan.covariates)
    if found and terms > MOST_TERMS:
        raise InputError(f"The cells, moderators and covariates make {terms:,} terms. The limit is {MOST_TERMS}.")
    return found


def predictor_warnings(predictors: Iterable[Predictor], people: Observations | None) -> Iterator[str]:
    if people is None:
        return
    for predictor in predictors:
        given, values = predictor.given(people), predictor.values(people)
        strange = sorted(str(text) for text, value in zip(given, values, strict=True) if text and np.isnan(value))
        if all(text is None for text in given):
            yield f"The file of people has no {predictor.name}, so their figures go without it."
        elif strange and predictor.name in people.design.declared.analysis.moderators:
            yield (
                f"{len(strange):,} people have a {predictor.name} such as {strange[0]!r}, and are left out of its"
                f" groups, which are {', '.join(map(repr, predictor.levels or ()))}."
            )


def is_among(field: str, shows: str, pack: Pack, show: Sequence[str]) -> bool:
    """`shows` is a strategy's. The field `party_id` shows the trait `party`, of which it is the longer form."""
    shown = list(show)
    for module, fields in pack.info.modules.items():
        if shows in ("everything", module):
            shown += fields
    return not {folded(field), f"{folded(field)}_id"}.isdisjoint(map(folded, shown))


def is_seen(field: str, strategy: str, panel: Panel) -> bool:
    """Whether it was in the prompt, or within reach of the tools."""
    how = STRATEGIES[strategy]
    return strategy != "none" and is_among(field, "everything" if how.tools else how.shows, panel.pack, panel.show)
