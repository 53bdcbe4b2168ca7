"""What a study is about: its measures, and the factors that each is compared by."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Literal

from silab.designs.measures import measure_name
from silab.designs.plan.chance.trees import (
    Draw,
    Tree,
    at_level,
    both,
    by_level,
    chance_of,
    combine,
    draws_in,
    either,
    in_all,
    in_any,
    leaves_where,
    where,
)
from silab.questions.question import Question

LONGEST_QUOTE = 80  # characters

_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[^\W\d][\w.=+-]*(?: [\w.=+-]+)*", re.IGNORECASE)

Cell = Mapping[str, str]  # a level of each factor


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
    levels: tuple[str, ...]  # the control first
    kind: Literal["arm", "order", "subset", "questions", "cells"]  # the last joins factors that are not fully crossed
    level: Tree[str] = ""  # a person's, by their draws. It is blank for those who meet none, and within subjects.
    glosses: Mapping[str, str] = field(default_factory=dict)  # by a level whose name says little, what it shows
    fields: tuple[str, ...] = ()  # those that its levels set differently

    @cached_property
    def draws(self) -> frozenset[Draw]:
        return draws_in(self.level)

    @cached_property
    def is_dealt(self) -> bool:
        """Whether it is one of the flow's own factors, under the flow's names."""
        namesakes = (by_level(draw, str) for draw in self.draws if draw.name == self.name and not draw.place)
        return any(combine(lambda own, dealt: own in ("", dealt), self.level, tree) is True for tree in namesakes)


@dataclass(frozen=True, eq=False)
class Part:
    """A question that counts toward a measure."""

    question: Question
    asked: Tree[bool]  # the draws under which it can be
    chosen: tuple[str, ...] = ()  # for a share, the options that count
    reverse: bool = False
    levels: Cell = field(default_factory=dict)  # of the factors that are made of questions
    stimulus: str = ""  # copies of a question in different arms have the same
    item: str = ""  # of a scale. Copies have the same here too.
    recoded: Mapping[str, float] | None = None  # by label, its counterpart's values, where its own are others

    @property
    def worth(self) -> Mapping[str, float] | None:
        """By label, what an answer counts as, if not its own value."""
        return dict.fromkeys(self.chosen, 1.0) if self.chosen else self.recoded

    @property
    def span(self) -> tuple[float, float] | None:
        return (min(self.recoded.values()), max(self.recoded.values())) if self.recoded else self.question.span


@dataclass(frozen=True, eq=False)
class Measure:
    """One number for a person: `times` the mean of the parts that they answered, if they answered at least `least`."""

    id: str
    parts: tuple[Part, ...]
    span: tuple[float, float] | None
    share_of: str | None = None
    times: int = 1
    least: int = 1
    is_scale: bool = False
    is_list: bool = False  # the count of a list experiment
    over_stimuli: bool = False  # its parts stand for others that might have been shown

    @property
    def name(self) -> str:
        return measure_name(self.id, self.share_of)

    @property
    def text(self) -> str:
        return self.parts[0].question.text

    @property
    def is_share(self) -> bool:
        return bool(self.parts[0].chosen)

    @cached_property
    def questions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.question.id for part in self.parts))

    @cached_property
    def is_mean(self) -> bool:
        """Whether one person can answer several of its parts in one condition, and not just one arm's copy."""
        asked: dict[tuple[str, ...], Tree[bool]] = {}
        for part in self.parts:
            earlier = asked.get(condition := tuple(part.levels.values()), False)
            if both(earlier, part.asked) is not False:
                return True
            asked[condition] = either(earlier, part.asked)
        return False


@dataclass(frozen=True, eq=False)
class Experiment:
    """Measures that are compared by the same factors, among the same people."""

    factors: tuple[Factor, ...]  # between subjects, and fully crossed
    within: tuple[Factor, ...]
    measures: tuple[Measure, ...]
    among: Tree[bool] = True  # the other draws under which its measures are asked
    among_text: str = ""
    examples: tuple[str, ...] = ()  # the ids of the measures that show best what it is about
    arms: Factor | None = None  # if it crosses the arms beside an added control: they, in whose forecast its cells are

    def among_arms(self, cell: Cell) -> tuple["Experiment", Cell]:
        """The experiment and the cell under which this one's is forecast."""
        if not self.arms:
            return self, cell
        (arm,) = leaves_where(self.arms.level, self.draws_of(cell))
        return replace(self, factors=(self.arms,), arms=None), {**cell, self.arms.name: arm}

    @property
    def only_orders(self) -> bool:
        return not self.within and bool(self.factors) and all(factor.kind == "order" for factor in self.factors)

    @cached_property
    def cells(self) -> list[dict[str, str]]:
        """The versions that a person can be in."""
        return cells_of(self.factors)

    @property
    def share(self) -> float:
        """Of a study's people, who are in one of its cells."""
        levels = (combine(frozenset(factor.levels).__contains__, factor.level) for factor in self.factors)
        return chance_of(both(self.among, in_all(levels)))

    def draws_of(self, cell: Cell) -> Tree[bool]:
        """Those that put a person in the cell."""
        return both(self.among, in_all(where(factor.level, cell[factor.name]) for factor in self.factors))

    def parts_in(self, measure: Measure, cell: Cell) -> list[Part]:
        draws = self.draws_of(cell)
        return [part for part in measure.parts if both(part.asked, draws) is not False]


@dataclass(frozen=True)
class Request:
    """What the researcher must say, since the flow cannot."""

    kind: Literal["other_answers", "other_questions", "sampled", "stimuli", "within"]
    text: str
    questions: tuple[str, ...]
    example: Mapping[str, object]  # for the key `measures`
    leads: bool = False  # it is likelier to be the study than any effect that is given
    is_task: bool = False  # only some arms give these ratings, on unlike scales, so they may be the treatments

    @property
    def is_needed(self) -> bool:
        """Whether a draw's effects are held back until it is answered."""
        return self.kind not in ("stimuli", "within")


@dataclass(frozen=True, eq=False)
class Plan:
    experiments: tuple[Experiment, ...]  # all the effects that there are to give
    unmoved: tuple[Experiment, ...] = ()  # with no factors: the measures that get no effect
    outcomes: tuple[str, ...] = ()  # the ids of the measures that count as the study's outcomes
    named: Mapping[str, tuple[Measure, ...]] = field(default_factory=dict)  # all measures, by all of their names
    requests: tuple[Request, ...] = ()
    left_out: tuple[str, ...] = ()  # sentences on what a draw can reach, and gets no effect on
    omitted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the same in full: by factor, the measures
    reach: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by draw, all questions that it can change
    chance: Mapping[str, str] = field(default_factory=dict)  # by each draw that is no factor here, what it does
    covariates: tuple[str, ...] = ()  # the questions that no draw can change
    paperwork: frozenset[str] = frozenset()  # the items that ask for consent or for contact details
    asides: tuple[str, ...] = ()  # the questions that toplines show last, in this order
    draws: Mapping[Draw, Tree[bool]] = field(default_factory=dict)  # each with the draws under which it is made
    under_answers: frozenset[Draw] = frozenset()  # those that are made only after some answers
    # By those that are made in several branches, the items whose answers choose the branch.
    routing: Mapping[Draw, frozenset[str]] = field(default_factory=dict)
    asked: Mapping[str, Tree[bool]] = field(default_factory=dict)  # by question

    @cached_property
    def measures(self) -> list[Measure]:
        """Those that get effects, each once."""
        return list(dict.fromkeys(measure for experiment in self.experiments for measure in experiment.measures))

    @cached_property
    def factors(self) -> list[Factor]:
        """Those whose levels are drawn, each once. A factor that is made of questions has its levels in the parts."""
        widest: dict[str, Factor] = {}  # an experiment may have only some of a factor's levels
        for factor in (own for experiment in self.experiments for own in experiment.factors if own.kind != "questions"):
            if len(factor.levels) > len(widest.setdefault(factor.name, factor).levels):
                widest[factor.name] = factor
        return list(widest.values())

    def asked_before(self, factor: Factor) -> set[str]:
        """The questions that the factor cannot change."""
        if not self.reach or not factor.draws:
            return set()
        reached = {name for draw in factor.draws for name in self.reach.get(draw.name, ())}
        return {name for name, asked in self.asked.items() if factor.draws.isdisjoint(draws_in(asked))} - reached

    def levels_of(self, dealt: Cell, arranged: Mapping[str, Sequence[str]], answered: Collection[str]) -> Cell:
        """A person's levels, as far as they show in the flow's own factors, in the keys that each randomizer, block
        or loop showed, and in which questions were answered.
        """
        seen = {draw: _seen(draw, dealt, arranged) for draw in self.draws}
        met = [self.draws[draw] for draw, clue in seen.items() if clue is not True]
        asked = {self.asked[question] for question in answered if question in self.asked}
        levels = {}
        for factor in self.factors:
            known = in_all(clue for draw, clue in seen.items() if draw in factor.draws)
            # What was seen wins. A subject has a level even of a draw that it never came to.
            for clue in (in_all(clue for clue in asked if factor.draws & draws_in(clue)), *met):
                if factor.draws & draws_in(clue):
                    known = both(known, clue) or known
            possible = leaves_where(factor.level, known)
            if len(possible) == 1 and "" not in possible:
                levels[factor.name] = possible.pop()
        return levels

    @cached_property
    def needs_walks(self) -> bool:
        """Whether the levels that subjects were dealt do not tell their levels of its factors."""
        return any(draw.place or draw in self.under_answers for factor in self.factors for draw in factor.draws)


def asking(text: str) -> list[str]:
    """The lines in which a long text comes to its question: the last that asks, and any row or labels below it."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()] or [""]
    asks = [line for line in lines if "?" in line or "\uff1f" in line]
    if asks and asks[-1] == lines[-1]:
        return lines[-1:]
    return [asks[-1], lines[-1]] if asks else lines[-2:]


def quoted(text: str) -> str:
    """Short, and cut between words."""
    first, *below = asking(text)
    lines = [first, *(line for line in below if not line.startswith("("))]  # without a key to the answers
    most = LONGEST_QUOTE - min(LONGEST_QUOTE // 2, sum(map(len, lines[1:])))
    return " ".join(shortened(line, most) for line in lines)


def shortened(line: str, most: int) -> str:
    return line if len(line) <= most else f"{line[:most].rsplit(' ', 1)[0]} ..."


def as_yaml(value: object) -> str:
    """On one line. JSON's quoted texts are YAML's too."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_yaml(key)}: {as_yaml(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_yaml, value)) + "]"
    text = str(value)
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=not text.isprintable())


def cells_of(factors: Sequence[Factor]) -> list[dict[str, str]]:
    names = [factor.name for factor in factors]
    return [dict(zip(names, levels, strict=True)) for levels in product(*(factor.levels for factor in factors))]


def asked_of(measure: Measure) -> Tree[bool]:
    return in_any(part.asked for part in measure.parts)


def _seen(draw: Draw, dealt: Cell, arranged: Mapping[str, Sequence[str]]) -> Tree[bool]:
    if not draw.levels:
        return True
    if not draw.place:
        return at_level(draw, dealt[draw.name]) if draw.name in dealt else True
    drawn_keys = {key for keys in draw.picks.values() for key in keys}
    shown = [key for key in arranged.get(draw.place, ()) if key in drawn_keys]
    if not shown:
        return True
    telling = set(shown[:1] if draw.kind == "order" else shown)
    return by_level(draw, lambda level: telling.issubset(draw.picks[level]))
