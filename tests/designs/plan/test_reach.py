"""Over generated flows, the plan agrees with what walking every outcome of every draw shows."""

import random
from itertools import count, permutations, product

import pytest

from silab.designs.flows.model import FROM_POOL
from silab.designs.flows.rehearsing.stand_in import conversed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.plan import plan_of, walked_in
from silab.designs.questionnaires import read_design
from tests.qsf import block, branch, field_is, group, logic, passage, question, randomizer, setting, survey

SCALE = ("Low", "Medium", "High")
MOST_WALKS = 200


class Generator:
    def __init__(self, seed):
        self.chance, self.numbers, self.fields = random.Random(seed), count(1), []

    def text(self, **more):
        number = next(self.numbers)
        piped = (
            f" ${{e://Field/{self.chance.choice(self.fields)}}}" if self.fields and self.chance.random() < 0.3 else ""
        )
        return passage(f"t{number}", f"Story {number}{piped}", **more)

    def ask(self, words=None, **more):
        number = next(self.numbers)
        return question(f"q{number}", text=words or f"Question {number}?", choices=SCALE, **more)

    def test(self):
        return field_is(self.chance.choice(self.fields), self.chance.choice("ab"))

    def block(self):
        items = []
        for _ in range(self.chance.randint(1, 2)):
            shown = {"DisplayLogic": logic(self.test())} if self.fields and self.chance.random() < 0.25 else {}
            items.append(self.chance.choice([self.text, self.ask])(**shown))
        return block(f"b{next(self.numbers)}", *items)

    def step(self, depth=0):
        sort = self.chance.choice(["block"] if depth > 1 else [*SORTS, *["block"] * (1 + 4 * depth)])
        if sort == "field":
            self.fields.append(name := f"f{next(self.numbers)}")
            return randomizer(*(setting(**{name: level}) for level in "ab"))
        if sort == "branch" and self.fields:
            return branch(self.test(), self.step(depth + 1))
        if sort == "arms":
            return randomizer(*(group(self.step(depth + 1), self.block()) for _ in "ab"))
        if sort == "copies":  # a pre-test and an outcome in each arm, with the text between or after them
            place = self.chance.randint(0, 2)
            arms = [[self.ask("How keen?"), self.ask("How keen?")] for _ in "ab"]
            return randomizer(
                *(block(f"b{next(self.numbers)}", *own[:place], self.text(), *own[place:]) for own in arms)
            )
        if sort == "order":
            return randomizer(self.step(depth + 1), self.block(), pick=2)
        if sort == "subset":
            return randomizer(*(block(f"b{next(self.numbers)}", self.text()) for _ in "abc"), pick=2)
        if sort == "pool":
            before, texts, after = self.ask(), [self.text(), self.text()], self.ask()
            advanced = {
                "FixedOrder": [before["QuestionID"], FROM_POOL, after["QuestionID"]],
                "RandomSubSet": [text["QuestionID"] for text in texts],
                "TotalRandSubset": 1,
            }
            options = {"RandomizeQuestions": "Advanced", "Randomization": {"Advanced": advanced}}
            return block(f"b{next(self.numbers)}", before, *texts, after, **options)
        return self.block()


SORTS = ["field", "field", "branch", "arms", "copies", "order", "subset", "pool"]


def outcomes_of(flow):
    """By a factor's name or by the place of any other draw, all that it can give."""
    outcomes = {name: list(factor.shares) for name, factor in flow.factors.items()}
    for step in (step for step in flow.shuffles if not step.factors):
        outcomes[step.id] = list(permutations(map(str, range(len(step.arms))), step.pick))
    for looked_at in (own for own in flow.blocks if own.order):
        places = looked_at.order.places
        outcomes[looked_at.id] = [(places[0], key, places[2]) for key in looked_at.order.pool]
    return outcomes


def generated(seed):
    for attempt in range(1000):
        generator = Generator(seed * 1000 + attempt)
        steps = [generator.step() for _ in range(generator.chance.randint(2, 4))]
        design = read_design(survey(*steps, generator.ask())).design()
        outcomes = outcomes_of(design.pages)
        every = list(product(*outcomes.values()))
        if 1 < len(every) <= MOST_WALKS:
            return design, [dict(zip(outcomes, drawn, strict=True)) for drawn in every]
    raise AssertionError("no flow of that size")


class Person:
    def __init__(self, flow, drawn):
        levels = {name: drawn[name] for name in flow.factors}
        self.drawn, self.walker = drawn, Walker(flow, Subject(0, 0, levels, arranged=drawn))
        self.read = {}  # by question, all that was read up to it
        texts = ()
        for page, _ in conversed(self.walker.pages(), lambda page: {}):
            for shown in page:
                texts += (shown.text,)
                self.read.update((box.id, texts) for box in shown.boxes)

    def read_before(self, questions):
        return tuple(self.read[name] for name in questions if name in self.read)


def can_change(people, keys, questions):
    """Whether two people who differ in these draws alone both answer, having read different things."""
    read = {}
    for person in people:
        others = tuple(outcome for key, outcome in person.drawn.items() if key not in keys)
        if before := person.read_before(questions):
            read.setdefault(others, set()).add(before)
    return any(len(own) > 1 for own in read.values())


@pytest.mark.parametrize("seed", range(50))
def test_effects_stand_where_a_factor_reaches_and_the_rest_is_named(seed):
    design, every = generated(seed)
    plan, people = plan_of(design), [Person(design.pages, drawn) for drawn in every]
    given = set()
    for experiment in plan.experiments:
        for factor, measure in product(experiment.factors, experiment.measures):
            keys = {draw.place or draw.name for draw in factor.draws}
            assert can_change(people, keys, measure.questions), (factor.name, measure.id)
            given.update(product(keys, [measure.id]))

    measures = [measure for own in (*plan.experiments, *plan.unmoved) for measure in own.measures]
    assert {name for measure in measures for name in measure.questions} == {
        name for person in people for name in person.read
    }
    for draw, measure in product(plan.draws, measures):
        key = draw.place or draw.name
        if (key, measure.id) not in given and can_change(people, {key}, measure.questions):
            assert any(measure.id in named for named in plan.omitted.values()), (draw.name, measure.id)
            assert plan.left_out or plan.requests

    for name in plan.covariates:
        assert len({person.read[name] for person in people}) == 1


@pytest.mark.parametrize("seed", range(50, 65))
def test_a_walk_in_a_cell_is_read_back_as_that_cell(seed):
    design, _ = generated(seed)
    plan = plan_of(design)
    for experiment in plan.experiments:
        for cell in experiment.cells:
            walker, met, _ = walked_in(design, experiment, cell)
            asked = {box.id for shown in met for box in shown.boxes}
            assert cell.items() <= plan.levels_of(walker.levels, walker.arranged, asked).items()
            for measure in experiment.measures:
                assert asked.intersection(part.question.id for part in experiment.parts_in(measure, cell))
