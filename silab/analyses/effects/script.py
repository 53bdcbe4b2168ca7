"""The lines of R that work a design's means and effects out again from the wide export, for everyone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from silab.analyses.effects.amces import Attributes, JudgedProfiles
from silab.analyses.effects.contrasts import Between, Contrast, ListShare, OfCells, OverStimuli, Within
from silab.analyses.effects.effect import INTERACTION, MAIN_EFFECT, TREND, described
from silab.analyses.effects.estimands import Estimand, moderable
from silab.analyses.effects.measurements import Measurements, item_values
from silab.analyses.effects.samples import Samples
from silab.analyses.effects.variable import ScoredItem, Variable
from silab.designs.flows.conjoints import NOT_SHOWN
from silab.designs.model import Design
from silab.display.r_script import Code, Counted, RScript, call, literal
from silab.display.wide import Value, free
from silab.evidence.observations import Observations
from silab.stats.cells import Measured, is_crossed

PROFILES_FILE = "profiles.csv"
# R reads these, and the attributes between them, by their places.
_BEFORE, _AFTER = ("strategy", "cluster", "outcome", "value"), ("subject_id", "task", "profile")
_ESTIMATORS_IN_R = (Between, ListShare, Within, OverStimuli)


class ScriptWriter:
    """Without `samples` the lines come from the design alone, for answers that are yet to be collected."""

    def __init__(self, script: RScript, design: Design, strategy: str, samples: Samples | None = None) -> None:
        self._script, self._design, self._strategy, self._samples = script, design, strategy, samples
        self._own = samples.own if samples else None
        self._further = call("list")
        self._has_moderators = False

    def add(self, estimand: Estimand) -> list[str]:
        """The script names what R does not compute. This returns those of them that a preregistration lists."""
        variable = estimand.variable
        if not self._add_lines(estimand):
            self._script.leave_out(variable.name)
            return [variable.id]
        computed, left_out = _computed_in_r(estimand), []
        for contrast in estimand.contrasts:
            if contrast not in computed:
                name = f"{described({'kind': contrast.kind, 'levels': contrast.levels})} on {variable.name}"
                self._script.leave_out(name)
                if isinstance(contrast, OfCells):
                    left_out.append(name)
        return left_out

    def _add_lines(self, estimand: Estimand) -> bool:
        """False if R has no function for the measure."""
        variable = estimand.variable
        kinds = _computed_in_r(estimand)
        given = self._levels(estimand)
        self._set_further(estimand, kinds)
        if estimand.of_profiles:
            self._conjoint(variable)
        elif not is_crossed(variable.cells) or given is None:
            return False
        elif self._own is not None and Measurements(self._own, variable).is_empty:
            pass
        elif any(isinstance(contrast, OverStimuli) for contrast in kinds):
            self._over_stimuli(variable, given)
        elif variable.own_factors:
            self._within(variable, given)
        elif all(isinstance(contrast, Between) for contrast in kinds):
            self._between(estimand, given)
        else:
            return False
        if given is not None and self._is_moderated(estimand):
            self._moderated(estimand, given)
        for name in estimand.unreachable:
            is_it = f"results$measure == {literal(variable.name)} & results$contrast == {literal(name)}"
            self._script.add(self._strategy, Code(f"results <- results[!({is_it}), ]  # partly asked before the draw"))
        return True

    def _set_further(self, estimand: Estimand, contrasts: Sequence[OfCells]) -> None:
        """For the lines that follow: each trend and pair of treatments, with the weight of each level's mean."""
        variable, further = estimand.variable, []
        for contrast in (own for own in contrasts if _is_further(estimand, own)):
            ((factor, ends),) = contrast.levels.items()
            weights = dict.fromkeys((cell[factor] for cell in variable.cells), 0.0)
            for cell, coefficient in zip(variable.cells, contrast.coefficients.tolist(), strict=True):
                weights[cell[factor]] += coefficient
            exact = [Code(repr(weight)) for weight in weights.values()]
            kept = None
            if contrast.kind == TREND and (amounts := estimand.trends_alone.get(factor)):
                kept = call("list", *(level for level in weights if level not in amounts.values))
            further.append(call("list", factor, ends, exact, contrast.kind, levels=kept))
        if (listed := call("list", *further)) != self._further:
            self._further = listed
            self._script.add(self._strategy, Code(f"further <- {listed}"))

    def _levels(self, estimand: Estimand) -> dict[str, Code] | None:
        """Each row's level of the factors that have no column of their own name. None if the export lacks one."""
        given = {}
        for factor in estimand.experiment.factors if estimand.experiment else ():
            if factor.kind == "questions":
                items = estimand.variable.items
                by_level = [[item for item in items if item.levels[factor.name] == level] for level in factor.levels]
                alone = replace(estimand.variable, least=1)
                measures = call("list", *(self._measure(alone, own) for own in by_level))
                given[factor.name] = call("level_answered", measures, factor.levels)
            elif self._script.wide.column("level", factor.name):
                given[factor.name] = self._script.cells("level", factor.name)
            elif not factor.is_dealt:
                return None
        return given

    def _between(self, estimand: Estimand, levels: Mapping[str, Code]) -> None:
        variable, script = estimand.variable, self._script
        given = variable.name, self._measure(variable, variable.items), script.factors(variable.cells, levels)
        if covariates := list(self._covariates(estimand.covariates)):
            line = call("outcome", *given, **self._shape(variable), covariates=call("list", *covariates))
            script.add(self._strategy, line, "outcomes")
        else:
            has_effects = None if estimand.contrasts or len(variable.cells) == 1 else False
            script.add(self._strategy, call("between", *given, **self._shape(variable), effects=has_effects))

    def _is_moderated(self, estimand: Estimand) -> bool:
        is_unasked = self._own is not None and Measurements(self._own, estimand.variable).is_empty
        return bool(estimand.moderators and moderable(estimand)) and not is_unasked

    def _moderated(self, estimand: Estimand, levels: Mapping[str, Code]) -> None:
        variable, script = estimand.variable, self._script
        script.need("outcomes")
        if not self._has_moderators:
            self._has_moderators = True
            moderators = call("list", *map(self._moderator, estimand.moderators))
            script.add(self._strategy, Code(f"moderators <- {moderators}"))
        given = variable.name, self._measure(variable, variable.items), script.factors(variable.cells, levels)
        for number, name in enumerate(estimand.moderators, start=1):
            others = list(self._covariates([other for other in estimand.covariates if other != name]))
            covariates = call("list", *others) if others else None
            line = call(
                "moderated", *given, Code(f"moderators[[{number}]]"), **self._shape(variable), covariates=covariates
            )
            script.add(self._strategy, line, "moderators")

    def _moderator(self, name: str) -> Code:
        assert self._samples
        sample, predictor = self._samples.own, self._samples.predictors[name]
        values = predictor.values(sample) + (predictor.levels is not None)  # R counts places from 1
        pairs = zip(sample.subjects["id"], values.tolist(), strict=True)
        known = {who: value for who, value in pairs if np.isfinite(value)}
        return call("moderator", name, self._script.computed(self._strategy, name, known), levels=predictor.levels)

    def _within(self, variable: Variable, given: Mapping[str, Code]) -> None:
        measures = self._by_condition(variable, given, lambda items: self._measure(variable, items))
        line = call("repeated", variable.name, *measures, **self._shape(variable), step=variable.step)
        self._script.add(self._strategy, line, "within")

    def _by_condition(
        self, variable: Variable, given: Mapping[str, Code], measure: Callable[[Sequence[ScoredItem]], Code]
    ) -> tuple[Code, object, object]:
        """A measure for each cell within subjects, the factors between subjects, and those within."""
        own_factors = variable.own_factors
        levels = {factor: list(dict.fromkeys(cell[factor] for cell in variable.cells)) for factor in variable.cells[0]}
        conditions: dict[tuple[int, ...], list[ScoredItem]] = {}
        for item in variable.items:
            conditions.setdefault(tuple(levels[name].index(item.levels[name]) for name in own_factors), []).append(item)
        dealt_cells = [{name: cell[name] for name in cell if name not in own_factors} for cell in variable.cells]
        own_levels = {name: levels[name] for name in own_factors}
        measures = call("list", *(measure(conditions[key]) for key in sorted(conditions)))
        return measures, self._script.factors(dealt_cells, given), own_levels

    def _over_stimuli(self, variable: Variable, given: Mapping[str, Code]) -> None:
        levels = {factor: list(dict.fromkeys(cell[factor] for cell in variable.cells)) for factor in variable.cells[0]}
        stimuli = list(dict.fromkeys(item.stimulus for item in variable.items))
        parts: dict[tuple[int, tuple[int, ...]], list[ScoredItem]] = {}
        for item in variable.items:
            at = (own.index(item.levels[name]) + 1 if name in item.levels else 0 for name, own in levels.items())
            parts.setdefault((stimuli.index(item.stimulus), tuple(at)), []).append(item)
        listed = (call("list", self._measure(variable, items), *place) for place, items in parts.items())
        factors = self._script.factors(variable.cells, given)
        line = call("over_stimuli", variable.name, call("list", *listed), factors, range=variable.span)
        self._script.add(self._strategy, line, "stimuli")

    def _shape(self, variable: Variable) -> dict[str, object]:
        """As `with_shape` has it."""
        one_prompt = self._own is not None and len(self._own.stated) and not self._own.has_personas
        ends = None if variable.composite or one_prompt else variable.span
        return {"range": variable.span, "ends": ends, "amount": variable.is_amount or None}

    def _measure(self, variable: Variable, items: Sequence[ScoredItem]) -> Code:
        """The value and the weight of each row, from the items of one condition."""
        script, strategy, own = self._script, self._strategy, self._own
        if len(items) > 1 and not variable.composite:
            return call("copies", call("list", *(self._measure(variable, [item]) for item in items)))
        counted = None
        if own is not None:
            alone = replace(variable, items=[item._replace(levels={}) for item in items], cells=[{}])
            counted = by_subject(own, Measurements(own, alone).scores)
        (first, *others), worth = items, items[0].worth or {}
        if not others and not first.reverse and (not worth or list(worth.values()) == [1]):
            ask = next(ask for ask in self._design.asks if ask.question.id == first.question.id)
            return script.measure(strategy, ask, next(iter(worth), None), counted, weighted=variable.weighted)
        if own is not None and counted and len(own.stated):  # the export has only the answers that were drawn
            return script.computed_measure(strategy, variable.name, counted)
        script.need("outcomes")
        reversed_items = [number for number, item in enumerate(items, start=1) if item.reverse]
        least = variable.least if variable.least < len(items) else None
        times = variable.times if variable.times > 1 else None
        return call(
            "score",
            call("list", *(self._values(item) for item in items)),
            reverse=reversed_items or None,
            range=items[0].question.span,
            least=least,
            times=times,
            w=script.cells("about", "weight") if variable.weighted else None,
        )

    def _values(self, item: ScoredItem) -> Code:
        counted = None
        if item.worth and list(item.worth.values()) == [1]:
            share = self._measure(Variable(id=item.question.id, items=[item], cells=[{}]), [item])
            return Code(f"with({share}, ifelse(w > 0, y, NA))")
        if item.worth and not item.question.several and item.worth.keys() == (item.question.scale or {}).keys():
            codes = [item.question.choices[label] for label in item.worth]
            as_coded = self._values(item._replace(worth=None))
            return Code(f"{literal(list(item.worth.values()))}[match({as_coded}, {literal(codes)})]")
        if (own := self._own) is not None:
            (values,) = item_values(own, [item._replace(reverse=False)]).T
            counted = by_subject(own, Measured(np.nan_to_num(values), np.isfinite(values) * 1.0, own.clusters))
        return self._script.numbers(self._strategy, item.question.id, counted)

    def _covariates(self, names: Sequence[str]) -> Iterator[Code]:
        for name in names:
            columns = []
            if samples := self._samples:
                ids = samples.own.subjects["id"].tolist()
                columns = [
                    dict(zip(ids, its.tolist(), strict=True)) for its in samples.predictors[name].columns(samples.own)
                ]
            for number, column in enumerate(columns if samples else [None], start=1):
                yield self._script.computed(self._strategy, f"covariate {name} {number}", column)

    def _conjoint(self, variable: Variable) -> None:
        assert self._design.conjoint
        attributes = self._samples.attributes if self._samples else Attributes.of(self._design.conjoint, ())
        assert attributes
        rules = attributes.rules if self._own is None else JudgedProfiles(self._own, variable.id, attributes).rules
        forbidden = call("list", *map(attributes.named, rules)) if rules else None
        table = call("read_export", PROFILES_FILE)
        if attributes.levels:
            line = call("amces", variable.id, table, attributes.levels, forbidden=forbidden, range=variable.span)
            self._script.add(self._strategy, line, "conjoint")


def _computed_in_r(estimand: Estimand) -> list[OfCells]:
    """R is given cells, not contrasts. It makes their main effects and interactions, and further ones that are set."""
    cells = estimand.variable.cells
    if not estimand.contrasts or not is_crossed(cells):
        return []
    usual = [(contrast.kind, contrast.levels) for contrast in Between.crossed(cells)]
    computed = []
    for contrast in estimand.contrasts:
        is_of_a_trend = contrast.kind == INTERACTION and [TREND] in contrast.levels.values()
        is_usual = is_of_a_trend or _is_further(estimand, contrast) or (contrast.kind, contrast.levels) in usual
        if is_usual and isinstance(contrast, OfCells) and type(contrast) in _ESTIMATORS_IN_R:
            computed.append(contrast)
    return computed


def _is_further(estimand: Estimand, contrast: Contrast) -> bool:
    if contrast.kind != MAIN_EFFECT:
        return contrast.kind == TREND
    ((factor, (level, base)),) = contrast.levels.items()
    curve = estimand.trends_alone.get(factor)
    return base != estimand.variable.cells[0][factor] or (curve is not None and level in curve.values)


def by_subject(sample: Observations, scores: Measured) -> Counted:
    """`scores` has an entry for each subject."""
    pairs = zip(scores.values.tolist(), scores.weights.tolist(), strict=True)
    return dict(zip(sample.subjects["id"], pairs, strict=True))


def attach_profiles(script: RScript, every_strategy: Sequence[Samples]) -> None:
    """The table that a conjoint's lines read."""
    if not (attributes := every_strategy[0].attributes):
        return
    taken = {*_BEFORE, *_AFTER}
    columns = [*_BEFORE, *(free(name, taken) for name in attributes.levels), *_AFTER]
    lines = (line for samples in every_strategy for line in _profile_lines(samples, list(attributes.levels)))
    script.attach(PROFILES_FILE, columns, (dict(zip(columns, line, strict=True)) for line in lines))


def _profile_lines(samples: Samples, attributes: Sequence[str]) -> Iterator[list[Value]]:
    judged, subjects = samples.own.judged, samples.own.subjects
    assert judged
    ids, personas = subjects["id"].tolist(), subjects["persona"].tolist()
    levels = judged.levels.reindex(columns=attributes, fill_value=NOT_SHOWN).to_numpy().tolist()
    for row, profile in zip(judged.rows.itertuples(), levels, strict=True):
        value, subject = None if np.isnan(row.value) else row.value, ids[row.subject]
        yield [
            samples.strategy,
            personas[row.subject] or subject,
            row.outcome,
            value,
            *profile,
            subject,
            row.task,
            row.profile,
        ]
