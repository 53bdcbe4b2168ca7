"""`analysis.R` for a study that is yet to be fielded: the one R script, reading Qualtrics's export."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from silab.analyses.curves.demand import priced
from silab.analyses.effects.amces import Attributes
from silab.analyses.effects.contrasts import OverStimuli
from silab.analyses.effects.estimands import Estimand, estimands_of
from silab.analyses.effects.passing import cells_checked
from silab.analyses.effects.script import ScriptWriter
from silab.analyses.effects.variable import ScoredItem, Variable, variables_named
from silab.analyses.fielding.levels import level_lines
from silab.designs.flows.model import Judgement, in_lap
from silab.designs.flows.places import Place
from silab.designs.levels.ordered import buying
from silab.designs.measures import measure_name
from silab.designs.model import Ask, Cell, Design
from silab.designs.plan import plan_of
from silab.designs.variables import Variables
from silab.display.page import render
from silab.display.r_script import Code, Counted, RScript, call, literal
from silab.display.wide import Column, Wide, free
from silab.evidence.columns import apart_from
from silab.evidence.people.reading import WEIGHT
from silab.languages.locales import decimal_mark
from silab.questions.logic import as_number
from silab.questions.question import Question

PEOPLE, PASSED = "people", "passed"


class FieldScript(NamedTuple):
    text: str
    left_out: list[str]  # the measures and contrasts that R does not compute


class _ExportScript(RScript):
    """Its measures read the export's answers, where a pilot's read the wide table."""

    def __init__(self, design: Design) -> None:
        taken = set(map(str.casefold, design.pages.factors))
        columns = [Column(free(WEIGHT, taken), "", holds=("about", WEIGHT))]
        for factor in plan_of(design).factors:
            if not factor.is_dealt:
                columns.append(Column(free(factor.name, taken), "", holds=("level", factor.name)))
        super().__init__(Wide(columns, []), design.factors)
        self._questions = {ask.question.id: ask.question for ask in design.asks}
        self.read: set[str] = set()

    def measure(
        self, strategy: str, ask: Ask, share_of: str | None, counted: Counted | None, *, weighted: bool = False
    ) -> Code:
        name = ask.question.id
        values = self.numbers(strategy, name, None) if share_of is None else self.counts(name, {share_of: 1})
        return call("number", values, w=self.cells("about", WEIGHT) if weighted else None)

    def numbers(self, strategy: str, question: str, counted: Counted | None) -> Code:
        self.read.add(question)
        asked = self._questions[question]
        if asked.correct is not None:
            return call("chose_just", question, asked.correct)
        if asked.number and (asked.number.times, asked.number.plus) != (1, 0):
            return call("scored", call("values", question), asked.number.times, asked.number.plus)
        return call("values", question)

    def counts(self, question: str, worth: Mapping[str, float], *, off_scale: bool = False) -> Code:
        self.read.add(question)
        amounts = None if set(worth.values()) == {1} else list(worth.values())
        return call("counts", question, list(worth), worth=amounts, off_scale=off_scale or None)


class _ExportWriter(ScriptWriter):
    """What a pilot's script is handed in further files, this one works out."""

    def __init__(self, script: _ExportScript, design: Design, sample: str) -> None:
        super().__init__(script, design, sample)
        self._export = script
        self._variables = Variables(design)
        self._has_moderators = sample == PASSED  # they keep everyone's groups and points

    def _values(self, item: ScoredItem) -> Code:
        return self._export.counts(item.question.id, item.worth) if item.worth else super()._values(item)

    def _covariates(self, names: Sequence[str]) -> Iterator[Code]:
        for name in names:
            if name not in self._variables:
                yield call("covariate_in", name)
                continue
            variable = variables_named(self._variables, name)[0]
            question = variable.items[0].question
            if question.options and not variable.composite:
                yield call("categories", self._labels(variable))
            else:
                yield call("covariate", call("unless_blank", self._measure(variable, variable.items)))

    def _moderator(self, name: str) -> Code:
        if name not in self._variables:
            return call("moderator_in", name)
        variable = variables_named(self._variables, name)[0]
        if not variable.share_of or variable.composite:
            return call("moderator", name, call("unless_blank", self._measure(variable, variable.items)))
        levels = list(variable.items[0].question.choices)
        return call("moderator", name, call("match", self._labels(variable), levels), levels)

    def _labels(self, variable: Variable) -> Code:
        """From whichever arm's copy a person was asked."""
        copies = [item.question.id for item in variable.items]
        self._export.read.update(copies)
        return call("first_filled", call("list", *(call("label_of", copy) for copy in copies)))

    def _add_demand(self, estimands: Sequence[Estimand]) -> Iterator[str]:
        """Yields what R does not compute."""
        buys = buying(self._design)
        for estimand, price in priced(self._design, estimands):
            variable, given = estimand.variable, self._levels(estimand)
            if variable.id not in buys:
                continue
            if given is None or variable.composite or price.estimator is OverStimuli:
                self._export.leave_out(name := f"demand for {variable.id}")
                yield name
                continue
            measures = self._by_condition(variable, given, partial(self._bought, variable, buys[variable.id]))
            prices = call("list", price.name, list(price.amounts.values))
            line = call("demand", variable.id, *measures, prices, list(price.amounts.values.values()))
            self._export.add(self._strategy, line, "demand")

    def _bought(self, variable: Variable, buys: Sequence[str], copies: Sequence[ScoredItem]) -> Code:
        weights = self._export.cells("about", WEIGHT) if variable.weighted else None
        counts = (self._export.counts(copy.question.id, dict.fromkeys(buys, 1), off_scale=True) for copy in copies)
        return call("copies", call("list", *(call("number", own, w=weights) for own in counts)))

    def _conjoint(self, variable: Variable) -> None:
        conjoint = self._design.conjoint
        assert conjoint
        attributes = Attributes.of(conjoint, ())
        judged: dict[tuple[int, int], Code] = {}
        for judgement in conjoint.judgements:
            for profile in judgement.profiles if judgement.outcome == variable.id else ():
                # A task that comes twice counts once.
                judged.setdefault((judgement.task, profile), self._judged(judgement, profile))
        table = call("profiles_of", variable.id, attributes.levels, conjoint.prefix, *judged.values())
        forbidden = call("list", *map(attributes.named, attributes.rules)) if attributes.rules else None
        line = call("amces", variable.id, table, attributes.levels, forbidden=forbidden, range=variable.span)
        self._export.add(self._strategy, line, "conjoint")

    def _judged(self, judgement: Judgement, profile: int) -> Code:
        if judgement.chosen:
            labels = [label for label, meant in judgement.chosen.items() if meant == profile]
            values = self._export.counts(judgement.question, dict.fromkeys(labels, 1))
        else:
            values = self._export.numbers(PEOPLE, judgement.question, None)
        return call("judged", judgement.task, profile, values)

    def add_all(self, estimands: Sequence[Estimand]) -> list[str]:
        """Returns what R does not compute. Those who passed a check all gave its right answer."""
        design, left_out = self._design, []
        skipped = design.declared.checks if self._strategy == PASSED else {}
        for estimand in (own for own in estimands if own.variable.id not in skipped):
            lacks_levels = estimand.of_profiles and design.conjoint and not design.conjoint.attributes
            if lacks_levels:
                self._export.leave_out(estimand.variable.name)
                left_out.append(estimand.variable.id)
            else:
                left_out += self.add(estimand)
        if self._strategy == PEOPLE:
            left_out += self._add_demand(estimands)
        if not any(estimand.contrasts for estimand in estimands):
            for ask in design.without_tasks().asks:
                if ask.question.id not in skipped:
                    self._add_topline(ask)
        return left_out

    def _add_topline(self, ask: Ask) -> None:
        """Its mean, and each option's share of all answers."""
        question, script = ask.question, self._export
        weights = script.cells("about", WEIGHT)
        if question.has_mean:
            measure = script.measure(PEOPLE, ask, None, None, weighted=True)
            shape = {"range": question.span, "ends": question.span, "amount": bool(question.number) or None}
            script.add(self._strategy, call("between", question.id, measure, {}, **shape))
        for label in (*question.choices, *question.off_scale):
            measure = call("number", script.counts(question.id, {label: 1}, off_scale=True), w=weights)
            script.add(self._strategy, call("between", measure_name(question.id, label), measure, {}, (0, 1), (0, 1)))


def _question_line(question: Question, places: Mapping[str, Place], language: str) -> Code:
    """`places` are those of its copies, by their own names."""
    box = next(iter(places.values())).box
    columns = [in_lap(place.lap, place.box.column) or name for name, place in places.items()]
    ids = [in_lap(place.lap, place.box.import_id) for place in places.values()]
    found: dict[str, object] = {"columns": None if columns == [question.id] else columns}
    found["ids"] = ids if any(ids) else None
    if not box.options:
        low, high = as_number(box.min), as_number(box.max)
        ends = Code("-Inf") if low is None else low, Code("Inf") if high is None else high
        return call(
            "question", question.id, **found, range=ends, typed=decimal_mark(language) if box.unchecked else None
        )
    labels = [option.label for option in box.options]
    exported = [option.export_label or (option.text if "&" in option.text else option.label) for option in box.options]
    codes = [option.code for option in box.options]
    values = [Code("NA") if option.off_scale else option.value for option in box.options]
    return call(
        "question",
        question.id,
        **found,
        labels=labels,
        codes=codes,
        values=values,
        exported=None if exported == labels else exported,
        several=box.kind == "several" or None,
        blank=next((option.label for option in box.options if option.is_blank), None),
    )


def _question_lines(design: Design, wanted: set[str]) -> Iterator[Code]:
    copies: dict[str, dict[str, Place]] = {}
    for name, place in design.places.items():
        copies.setdefault(design.pages.question_id(place.lap, place.box), {})[name] = place
    for question in (ask.question for ask in design.asks):
        if question.id in wanted:
            yield _question_line(question, copies[question.id], design.pages.language)


def _check_lines(design: Design, script: _ExportScript) -> Iterator[Code]:
    """One for each check and right answer."""
    variables = Variables(design)
    for name, check in design.declared.checks.items():
        script.read.add(name)
        by_right: dict[tuple[str, ...], list[Cell]] = {}
        for cell in (design.cells[place] for place in cells_checked(variables, name)):
            by_right.setdefault(check.right_in(cell), []).append(cell)
        for right, cells in by_right.items():
            levels = {factor: list(dict.fromkeys(cell[factor] for cell in cells)) for factor in design.factors}
            some_only = {factor: own for factor, own in levels.items() if len(own) < len(design.factors[factor])}
            yield call("passes", _is_right(variables.questions[name], right), conditions=some_only or None)


def _is_right(question: Question, right: Sequence[str]) -> Code:
    if question.number:
        return Code(f"{call('values', question.id)} %in% {literal(list(map(float, right)))}")
    return (
        call("chose_just", question.id, right)
        if question.several
        else call("counts", question.id, right, off_scale=True)
    )


def field_script(design: Design) -> FieldScript:
    script, estimands = _ExportScript(design), estimands_of(design)
    left_out = _ExportWriter(script, design, PEOPLE).add_all(estimands)
    if passed := list(_check_lines(design, script)):
        _ExportWriter(script, design, PASSED).add_all(estimands)
    outcomes = [estimand.variable.name for estimand in estimands if estimand.outcome and estimand.contrasts]
    script.need("qualtrics")
    levels = list(level_lines(design, script, script.read))
    is_weighted = design.declared.analysis.weighted
    weights = call("weights_in", apart_from(WEIGHT, [*design.only, *design.factors])) if is_weighted else 1
    text = render(
        "fielded.R",
        functions=script.functions(),
        questions=list(_question_lines(design, script.read)),
        lines=[
            f"{script.cells('about', WEIGHT)} <- {weights}",
            *levels,
            script.factors_line,
            *script.left_out_lines,
            "",
            *script.lines(PEOPLE),
        ],
        passed=passed,
        among_passed=script.lines(PASSED),
        outcomes=literal(list(dict.fromkeys(outcomes))) if outcomes else "",
    )
    return FieldScript(text + "\n", list(dict.fromkeys(left_out)))
