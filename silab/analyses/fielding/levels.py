"""The lines of R that find each person's conditions in an export: by the orders shown, the answers and the fields."""

import re
from collections.abc import Iterable, Iterator, Sequence

from silab.designs.flows.model import Flow
from silab.designs.model import Design
from silab.designs.plan import Factor, plan_of
from silab.designs.plan.chance.trees import Draw, Fork, Tree, draws_in, where
from silab.display.r_script import Code, RScript, call, literal
from silab.evidence.people.exports import is_overwritten, own_fields, own_questions, own_traces
from silab.evidence.people.unticked import Witnesses, witnesses_of

Sign = Sequence[Code]  # for each level, the test of whether a person has it

_NOBODY = Code("FALSE")


def _any(tests: Iterable[str]) -> Code:
    return Code(" | ".join(test for test in dict.fromkeys(tests) if test != _NOBODY) or _NOBODY)


def _column(name: str) -> Code:
    return Code(f"data[[{literal(name)}]]")


def _telling(signs: Iterable[Sign]) -> list[Code]:
    return [call("list", *sign) for sign in signs if any(test != _NOBODY for test in sign)]


class _Signs:
    """`read` gains the questions whose answers are signs."""

    def __init__(self, design: Design, read: set[str]) -> None:
        self._design, self._flow, self._read = design, design.pages, read
        self._asked = {ask.question.id for ask in design.asks if not ask.question.free_text}
        self._plan = plan_of(design)
        self._told = {question: self._plan.levels_of({}, {}, [question]) for question in sorted(self._asked)}

    def of_dealt(self, name: str) -> list[Code]:
        """A file that silab wrote keeps the level in a field. In another, the arm that a row shows wins."""
        flow, factor = self._flow, self._flow.factors[name]
        signs = _telling(self._of_arms(name)) if flow.is_fielded_as_brought else []
        if not is_overwritten(flow, name):
            settings = sum(field == factor.field for field, _ in flow.settings)
            holds_only_levels = settings <= sum(factor.shares.values()) and bool(factor.field or not signs)
            signs.append(call("level_in", factor.field or name, factor.shares.keys(), strict=holds_only_levels))
        return signs

    def _of_arms(self, name: str) -> Iterator[Sign]:
        levels = list(self._flow.factors[name].shares)
        by_order: dict[str, list[str]] = {level: [] for level in levels}
        by_answers: dict[str, list[str]] = {level: [] for level in levels}
        by_fields: dict[str, list[str]] = {level: [] for level in levels}
        for step in (step for step in self._flow.shuffles if name in step.factors):
            parts = [arm.export_name or arm.name for arm in step.arms]
            each_arm = zip(
                step.arms,
                own_questions(self._design, step),
                own_traces(self._design, step),
                own_fields(self._flow, step),
                strict=True,
            )
            for number, (arm, places, traces, fields) in enumerate(each_arm, start=1):
                level = arm.levels[name]
                if parts.count(parts[number - 1]) == 1:
                    by_order[level].append(call("shown", step.id, parts, number, "last"))
                by_answers[level].append(self._filled(places))
                if traces:
                    by_answers[level].append(call("filled", [name for name, _ in traces], [id_ for _, id_ in traces]))
                if fields:
                    by_fields[level].append(call("has_fields", fields.keys(), fields.values()))
        for tests in (by_order, by_answers, by_fields):
            yield [_any(tests[level]) for level in levels]

    def _filled(self, names: set[str]) -> Code:
        """By their own columns, since an arm's copy of a question shows the arm."""
        places = [place for name, place in self._design.places.items() if name in names and place.box.kind != "text"]
        prefixes = [f"{place.lap}_" if place.lap else "" for place in places]
        columns = [prefix + place.box.column for prefix, place in zip(prefixes, places, strict=True)]
        ids = [prefix + place.box.import_id for prefix, place in zip(prefixes, places, strict=True)]
        return call("filled", columns, ids) if places else _NOBODY

    def of_planned(self, factor: Factor) -> list[Code]:
        by_draws = [self._holds(where(factor.level, level)) for level in factor.levels]
        by_answers = []
        for level in factor.levels:
            questions = [question for question, told in self._told.items() if told.get(factor.name) == level]
            self._read.update(questions)
            by_answers.append(call("answered", *questions) if questions else _NOBODY)
        return _telling([by_draws, by_answers])

    def of_seeing(self, signs: Sequence[Witnesses]) -> Code:
        tests = []
        for sign in signs:
            self._read.update(sign.questions)
            needed = [] if sign.draws is True else [f"({self._holds(sign.draws)})"]
            if sign.questions:
                needed.append(call("answered", *sign.questions))
            if sign.needs_finishing:
                needed.append("export$finished")
            tests.append(" & ".join(needed))
        return _any(tests)

    def _holds(self, tree: Tree[bool]) -> Code:
        if not isinstance(tree, Fork):
            return Code(literal(tree))
        tests = []
        for level, rest in zip(tree.draw.levels, tree.branches, strict=True):
            if rest is not False:
                drawn = self._drawn(tree.draw, level)
                tests.append(drawn if rest is True else f"{drawn} & ({self._holds(rest)})")
        return _any(tests)

    def _drawn(self, draw: Draw, level: str) -> Code:
        if not draw.place:
            return Code(f"{_column(draw.name)} == {literal(level)}")
        heading, names = _order_columns(self._flow, draw)
        keys = list(dict.fromkeys(key for picked in draw.picks.values() for key in picked))
        wanted = [keys.index(key) + 1 for key in draw.picks[level]]
        return call("shown", heading, [names[key] for key in keys], wanted, "first" if draw.kind == "order" else "all")


def _order_columns(flow: Flow, draw: Draw) -> tuple[str, dict[str, str]]:
    """What the export calls the draw's randomizer or block, and each of its keys."""
    for step in flow.shuffles:
        if step.id == draw.place:
            return step.id, dict(zip(draw.keys, (arm.export_name or arm.name for arm in step.arms), strict=True))
    for block in flow.blocks:
        if block.id == draw.place:
            return re.sub(r"\s", "", block.name) or block.id, {key: flow.items[key].name for key in draw.keys}
    return draw.place, {key: key for key in draw.keys}


def level_lines(design: Design, script: RScript, read: set[str]) -> Iterator[str]:
    signs, factors = _Signs(design, read), plan_of(design).factors
    dealt = {draw.name for factor in factors for draw in factor.draws if not draw.place}
    unticked = {name: own for name, own in witnesses_of(design).items() if name in read}
    dealt |= {draw.name for own in unticked.values() for sign in own for draw in draws_in(sign.draws)}
    for name, factor in design.pages.factors.items():
        if name in dealt or name in design.factors:
            yield f"{_column(name)} <- {call('level_by', name, factor.shares.keys(), *signs.of_dealt(name))}"
    for name, own in unticked.items():
        yield call("none_ticked", name, signs.of_seeing(own))
    for planned in factors:
        if not planned.is_dealt:
            found = call("level_by", planned.name, planned.levels, *signs.of_planned(planned))
            yield f"{script.cells('level', planned.name)} <- {found}"
