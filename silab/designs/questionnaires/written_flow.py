"""A questionnaire written in YAML as a `flow`."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import BeforeValidator, Field, model_validator

from silab.base.errors import InputError, unknown
from silab.base.files import Record, validate
from silab.designs.declared import DECLARED_KEYS, as_list
from silab.designs.flows.factors import unused
from silab.designs.flows.model import (
    MOST_DEPTH,
    Arm,
    Block,
    Box,
    End,
    Flow,
    Group,
    Item,
    Order,
    ProfileDraw,
    Repeated,
    Shuffle,
    Step,
)
from silab.designs.flows.pipes import FIELD, locators, piped
from silab.designs.model import PLACEHOLDER, Ask
from silab.designs.prose import assignment, box_of, crossed, has_level, level_text
from silab.designs.questionnaires.model import Levels, Name, Only, WrittenQuestion
from silab.designs.questionnaires.words import non_answers_in, nones_among
from silab.designs.questionnaires.written_conjoint import WrittenConjoint
from silab.designs.questionnaires.written_values import Corrections, Valuer
from silab.languages.locales import ENGLISH, Code
from silab.questions.forms import number_text
from silab.questions.logic import ALWAYS, Condition, all_of, any_of, negated
from silab.questions.question import Label

MOST_CELLS = 1024
MOST_REPEATS = 32  # conditions that one subject meets
MOST_CONDITION = 1000  # characters

_SIGNS: dict[type, str] = {
    ast.Eq: "EqualTo",
    ast.Gt: "GreaterThan",
    ast.GtE: "GreaterThanOrEqual",
    ast.Lt: "LessThan",
    ast.LtE: "LessThanOrEqual",
}
_NEGATIONS: dict[type, ast.cmpop] = {ast.NotEq: ast.Eq(), ast.NotIn: ast.In()}
_OWN_KEYS = ("show_if", "order", "min", "max", "rank", "allocate")

Rows = Annotated[tuple[Name, ...], Field(min_length=2, max_length=100)]
Steps = Annotated[list[dict[str, object]], Field(min_length=1), BeforeValidator(as_list)]


class Allocation(Record):
    total: float = Field(gt=0)
    among: Rows


class WrittenAsking(Record):
    """What a question of a flow may say beside a plain one's keys."""

    show_if: str | None = None
    order: Literal["written", "balanced"] | None = None
    min: int = Field(default=0, ge=0)
    max: int | None = Field(default=None, gt=0)
    rank: Rows | None = None
    allocate: Allocation | None = None


class WrittenText(Record):
    text: str = Field(min_length=1)
    show_if: str | None = None
    only: Only = {}


class WrittenPage(Record):
    page: Steps


class Shuffled(Record):
    shuffle: Steps
    pick: int | None = Field(default=None, gt=0)


class If(Record):
    when: str = Field(alias="if")
    then: Steps
    otherwise: Steps = Field(default=[], alias="else")


class Repeating(Record):
    repeat: Annotated[tuple[Name, ...], Field(min_length=1), BeforeValidator(as_list)]
    do: Steps


class Tasks(Record):
    conjoint: WrittenConjoint


class Ending(Record):
    end: Label


class WrittenFlow(Record):
    title: str = ""
    language: Code = ENGLISH
    factors: dict[Name, Levels] = {}
    within: dict[Name, Levels] = {}  # the factors with `assign: within`
    flow: Steps

    @model_validator(mode="before")
    @classmethod
    def _shorthands(cls, data: object) -> object:
        """A `conjoint` beside the flow is its last step."""
        if not isinstance(data, dict):
            return data
        data, factors = dict(data), data.get("factors")
        if "within" in data:
            raise ValueError("write a within-subject factor under `factors`, as {levels: [...], assign: within}")
        keys = [*(name for name in cls.model_fields if name != "within"), "conjoint", *DECLARED_KEYS]
        for key in data:
            if key not in keys:
                raise unknown("key", key, keys)
        if "conjoint" in data:
            flow = data.get("flow") or []
            data["flow"] = [*(flow if isinstance(flow, list) else [flow]), {"conjoint": data.pop("conjoint")}]
        if isinstance(factors, dict):
            within = {name: its for name, its in factors.items() if isinstance(its, dict) and "levels" in its}
            data["within"] = {
                name: {**its, "assign": "between"} for name, its in within.items() if its.get("assign") == "within"
            }
            data["factors"] = {name: its for name, its in factors.items() if name not in data["within"]}
        return data

    @model_validator(mode="after")
    def _few_cells(self) -> Self:
        cells = 1
        for levels in self.factors.values():
            if (cells := cells * len(levels)) > MOST_CELLS:
                raise ValueError(f"the factors make more than the limit of {MOST_CELLS:,} cells")
        return self


class _Compiler:
    def __init__(self, written: WrittenFlow, source: object, order: str, corrections: Corrections) -> None:
        self._factors, self._source, self._order = written.factors, source, order
        self.valuer = Valuer(written.language, corrections)
        self._words = non_answers_in(written.language)
        self.items: dict[str, Item] = {}
        self._asked: dict[str, Item] = {}
        self._taken = {name.casefold() for name in (*written.factors, *written.within)}
        self._count = 0
        self._within = written.within
        self._cell: dict[str, str] = {}  # inside a repeat, the levels of the condition in hand
        self._renamed: dict[str, str] = {}  # and the ids that its questions have there
        self._repeats: set[str] = set()
        self._shuffles: set[str] = set()
        self.draw: ProfileDraw | None = None
        self.used: set[str] = set()

    def steps(self, steps: Sequence[dict[str, object]], place: str, depth: int = 0) -> tuple[Step, ...]:
        if depth > MOST_DEPTH:
            raise InputError(f"{self._source}: its flow is nested deeper than the limit of {MOST_DEPTH} levels.")
        numbered = enumerate(steps, start=1)
        return tuple(made for at, step in numbered for made in self._step(step, f"{place} {at}", depth + 1))

    def _step(self, step: dict[str, object], place: str, depth: int) -> Iterator[Step]:
        self._count += 1
        name = f"step {self._count}"
        if "if" in step:
            branch = validate(If, step, place)
            when = self._condition(branch.when, place)
            for its, steps, word in ((when, branch.then, "then"), (negated(when), branch.otherwise, "else")):
                inside = () if self._never(its) else self.steps(steps, f"{place}, {word}", depth)
                reason = branch.when if its is when else f"not ({branch.when})"
                ended = (
                    inner.model_copy(update={"reason": reason}) if isinstance(inner, End) else inner for inner in inside
                )
                if inside:
                    yield Group(when=its, steps=tuple(ended))
        elif "shuffle" in step:
            shuffled = validate(Shuffled, step, place)
            each = enumerate(shuffled.shuffle, start=1)
            arms = [
                Arm(name=str(arm.get("id", at)), steps=self.steps([arm], f"{place}, {at},", depth)) for at, arm in each
            ]
            # A shuffle that ends with another has the same count of steps behind it.
            self._shuffles.add(shuffle_id := unused(f"shuffle_{self._count}", self._shuffles))
            yield Shuffle(
                id=shuffle_id,
                arms=tuple(arms),
                pick=min(shuffled.pick or len(arms), len(arms)),
                even=True,
            )
        elif "repeat" in step:
            yield self._repeat(validate(Repeating, step, place), place, depth)
        elif "conjoint" in step:
            yield from self._tasks(validate(Tasks, step, place).conjoint, place, depth)
        elif "end" in step:
            yield End(screened=validate(Ending, step, place).end == "screened")
        else:
            page = validate(WrittenPage, step, place).page if "page" in step else [step]
            if items := tuple(self._item(part, place).id for part in page if not self._passed_over(part, place)):
                yield Block(id=name, items=items)

    def _repeat(self, step: Repeating, place: str, depth: int) -> Shuffle:
        """Its steps are compiled once for each condition, where `fair` becomes `fair_low`."""
        if self._cell:
            raise InputError(f"{place}: a repeat cannot hold another. To cross two factors, write repeat: [a, b].")
        for name in step.repeat:
            if name not in self._within:
                raise InputError(
                    f"{place}: {name!r} is no factor with `assign: within`. Declare it so under `factors`."
                )
        factors = {name: self._within[name] for name in step.repeat}
        if math.prod(map(len, factors.values())) > MOST_REPEATS:
            raise InputError(f"{place}: it makes more than the limit of {MOST_REPEATS} conditions for one subject.")
        cells = [dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())]
        before, after, arms, used = self._asked, dict(self._asked), [], self.used
        questions: dict[str, dict[int, str]] = {}
        self.used = set()
        for at, self._cell in enumerate(cells):
            self._asked, self._renamed = dict(before), {}  # another condition may not have come yet
            arms.append(Arm(name="_".join(self._cell.values()), steps=self.steps(step.do, f"{place}, do", depth)))
            after |= self._asked
            boxes = {box.id for item in self._asked.values() for box in item.boxes}
            for written, id_ in self._renamed.items():
                if id_ in boxes:
                    questions.setdefault(written, {})[at] = id_
        for name in factors:
            if name not in self.used:
                raise InputError(f"{place}: nothing in it uses {name!r}. Put {{{name}}} in a text, or test it.")
        for name in questions:
            if name.casefold() in self._taken:
                raise InputError(f"{place}: {name!r} names more than one question or factor. Rename one.")
        self._taken.update(map(str.casefold, questions))
        self._cell, self._renamed, self._asked, self.used = {}, {}, after, used | self.used
        self._repeats.add((id_ := unused("_".join(factors), self._repeats)).casefold())
        repeated = Repeated(cells=tuple(cells), questions=questions)
        return Shuffle(id=id_, arms=tuple(arms), pick=len(arms), even=True, repeated=repeated)

    def _tasks(self, conjoint: WrittenConjoint, place: str, depth: int) -> Iterator[Step]:
        if self.draw or self._cell:
            raise InputError(f"{place}: a design takes one conjoint, and not inside a repeat.")
        self.draw = conjoint.draw(self._order)
        yield self.draw
        for task in range(1, conjoint.tasks + 1):
            yield from self._step({"page": conjoint.page(task)}, place, depth)
        for name in (*conjoint.attributes, *{judgement.outcome for judgement in self.draw.judgements}):
            if name.casefold() in map(str.casefold, (*self._factors, *self._within)):
                raise InputError(f"{place}: {name!r} also names a factor. Rename one.")

    def _never(self, condition: Condition) -> bool:
        """In the condition of a repeat that is in hand."""
        return bool(self._cell) and True not in condition.outcomes(lambda text: None if locators(text) else [text])

    def _passed_over(self, step: dict[str, object], place: str) -> bool:
        logic = {key: value for key, value in step.items() if key in ("show_if", "only")}
        own = validate(WrittenText, logic | {"text": "-"}, place)
        return self._never(self._shown(own.show_if, own.only, place))

    def _level(self, factor: str) -> str:
        if factor not in self._cell:
            raise InputError(f"{factor!r} varies within subjects, so it has a level only inside `repeat: {factor}`.")
        self.used.add(factor)
        return self._cell[factor]

    def _item(self, step: dict[str, object], place: str) -> Item:
        name = f"Q{len(self.items) + 1}"
        if step.keys() <= WrittenText.model_fields.keys():
            reading = validate(WrittenText, step, place)
            show_if = self._shown(reading.show_if, reading.only, place)
            item = Item(
                id=name, name=f"the text {reading.text[:30]!r}", text=self._piped(reading.text), show_if=show_if
            )
        else:
            item = self._question(name, step, place)
        self.items[name] = item
        return item

    def _question(self, name: str, step: dict[str, object], place: str) -> Item:
        own = validate(WrittenAsking, {key: step[key] for key in _OWN_KEYS if key in step}, place)
        rows = own.rank or (own.allocate.among if own.allocate else ())
        plain = {key: value for key, value in step.items() if key not in _OWN_KEYS}
        question = self.valuer.valued(validate(WrittenQuestion, {**plain, "free_text": True} if rows else plain, place))
        if (own.min or own.max) and not (question.several and own.min <= (own.max or own.min) <= len(question.several)):
            raise InputError(f"{place}: min and max say how many of `several` to choose, and must be possible.")
        if (own.rank and own.allocate) or question.correct or (question.number and question.number.times != 1):
            raise InputError(f"{place}: a question of a flow takes one form, and no `correct` or `times`.")
        if self._cell:
            id_, endings = (
                "_".join((question.id, *self._cell.values())),
                ["", *(f"_{at + 1}" for at in range(len(rows)))],
            )
            self._renamed |= {question.id + ending: id_ + ending for ending in endings}
            question = question.model_copy(update={"id": id_})
        total = number_text(own.allocate.total) if own.allocate else ""
        boxes = [
            Box(
                id=f"{question.id}_{at}",
                row=str(at),
                text=self._piped(row),
                kind="number",
                min="0" if total else "1",
                max=total,
                whole=not total,
            )
            for at, row in enumerate(rows, start=1)
        ] or [self._box(question, own)]
        for taken in dict.fromkeys([question.id, *(box.id for box in boxes)]):
            if taken.casefold() in self._taken:
                raise InputError(f"{place}: {taken!r} names more than one question or factor. Rename one.")
            self._taken.add(taken.casefold())
        balanced = (own.order or self._order) == "balanced"
        item = Item(
            id=name,
            name=question.id,
            text=self._piped(question.text),
            boxes=tuple(boxes),
            show_if=self._shown(own.show_if, question.only, place),
            rows=Order.at_random([box.row for box in boxes]) if rows and balanced else None,
            balanced=balanced,
            ranks=bool(own.rank),
            total=total,
        )
        self._asked[question.id] = item
        return item

    def _box(self, question: WrittenQuestion, own: WrittenAsking) -> Box:
        catch_alls = (
            [] if question.scale else filter(self._words.is_catch_all, [*question.choices, *question.off_scale])
        )
        ask = Ask(
            question,
            question.off_scale_codes,
            pinned={*question.pin_last, *catch_alls},
            alone=nones_among(question.several or ()),
        )
        return box_of(ask, self._piped).model_copy(update={"least": own.min, "most": own.max})

    def _piped(self, text: str) -> str:
        """`${price}` is a dollar sign and a placeholder."""

        def pipe(found: re.Match[str]) -> str:
            name = found[1]
            if name in self._factors:
                self.used.add(name)
                return level_text(name)
            if name in self._within:
                return self._within[name][self._level(name)]
            if item := self._asked.get(self._renamed.get(name, name)):
                what = "ChoiceGroup/SelectedChoices" if item.boxes[0].options else "ChoiceTextEntryValue"
                return piped(f"q://{item.id}/{what}")
            return found[0]

        return PLACEHOLDER.sub(pipe, text)

    def _shown(self, show_if: str | None, only: dict[str, tuple[str, ...]], place: str) -> Condition:
        for factor in only:
            if factor not in self._factors and factor not in self._within:
                raise InputError(f"{place}: {unknown('factor', factor, [*self._factors, *self._within])}")
        levels = (self._condition(f"{factor} in {list(its)!r}", place) for factor, its in only.items())
        return all_of(self._condition(show_if, place) if show_if else ALWAYS, *levels)

    def _condition(self, text: str, place: str) -> Condition:
        """Parsed, and never run."""
        try:
            return self._parsed(ast.parse(text.strip() if len(text) <= MOST_CONDITION else "", mode="eval").body)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise InputError(
                f'{place}: cannot read the condition {text[:100]!r}. Write it as way == "Car", age >= 18 or'
                ' way in ["Car", "Bus"], joined by and, or and not.'
            ) from None

    def _parsed(self, node: ast.expr) -> Condition:
        match node:
            case ast.BoolOp():
                return (all_of if isinstance(node.op, ast.And) else any_of)(*map(self._parsed, node.values))
            case ast.UnaryOp(op=ast.Not()):
                return negated(self._parsed(node.operand))
            case ast.Compare(ops=[sign]) if type(sign) in _NEGATIONS:
                return negated(self._parsed(ast.Compare(node.left, [_NEGATIONS[type(sign)]], node.comparators)))
            case ast.Compare(left=ast.Constant(value=value), ops=[ast.In()], comparators=[ast.Name(id=name)]):
                return self._test(name, "EqualTo", value)
            case ast.Compare(left=ast.Name(id=name), ops=[ast.In()], comparators=[ast.List() | ast.Tuple() as values]):
                return any_of(*(self._test(name, "EqualTo", value) for value in ast.literal_eval(values)))
            case ast.Compare(left=ast.Name(id=name), ops=[sign], comparators=[right]) if type(sign) in _SIGNS:
                return self._test(name, _SIGNS[type(sign)], ast.literal_eval(right))
        raise ValueError(node)

    def _test(self, name: str, how: str, value: object) -> Condition:
        if name in self._factors:
            self.used.add(name)
            if str(value) not in self._factors[name]:
                raise unknown(f"level of {name}", value, self._factors[name])
            if how == "EqualTo":
                return has_level(name, str(value), self._factors[name])
            return Condition(operator=how, left=piped(FIELD + quote(name)), right=str(value))
        if name in self._within:
            if str(value) not in self._within[name]:
                raise unknown(f"level of {name}", value, self._within[name])
            return Condition(operator=how, left=self._level(name), right=str(value))
        name = self._renamed.get(name, name)
        found = {box.id: (item, box) for item in self._asked.values() for box in item.boxes}
        if name not in found:
            raise unknown("factor or earlier question", name, [*self._factors, *found])
        item, box = found[name]
        keys = {option.label: option.key for option in box.options}
        if keys and how == "EqualTo":
            if str(value) not in keys:
                raise unknown(f"option of {name}", value, keys)
            return Condition(operator="NotEmpty", left=piped(f"q://{item.id}/SelectableChoice/{keys[str(value)]}"))
        if how != "EqualTo" and (box.kind not in ("scale", "number") or not isinstance(value, int | float)):
            raise InputError(f"{name}: only a scale or a number can be more or less than a number.")
        what = "SelectedChoicesRecode" if keys else "/".join(filter(None, ("ChoiceTextEntryValue", box.row)))
        off = [self._test(name, "EqualTo", option.label) for option in box.options if option.off_scale]
        return all_of(
            Condition(operator=how, left=piped(f"q://{item.id}/{what}"), right=str(value)), *map(negated, off)
        )


def from_written(
    data: object, source: object, order: str | None, unsettled: list[str], corrections: Corrections = Corrections()
) -> Flow:
    """`unsettled` gains what the researcher must still say."""
    written = validate(WrittenFlow, data, source)
    compiler = _Compiler(written, source, order or "balanced", corrections)
    steps = compiler.steps(written.flow, f"{source}, step")
    for factor in written.factors:
        if factor not in compiler.used:
            raise InputError(f"{source}: nothing uses the factor {factor!r}. Put {{{factor}}} in a text, or test it.")
    for factor in written.within:
        if factor not in compiler.used:
            raise InputError(
                f"{source}: no step repeats the factor {factor!r}. Add `repeat: {factor}`, with steps to `do`."
            )
    if not any(item.boxes for item in compiler.items.values()):
        raise InputError(f"{source}: its flow asks no question.")
    compiler.valuer.require_corrections_used()
    unsettled += compiler.valuer.unsettled
    return Flow(
        title=written.title,
        language=written.language,
        steps=(*assignment(written.factors), *steps),
        items=compiler.items,
        notes=tuple(dict.fromkeys(compiler.valuer.notes)),
        fields=tuple(compiler.draw.fields if compiler.draw else ()),
        factors=crossed(written.factors),
    )
