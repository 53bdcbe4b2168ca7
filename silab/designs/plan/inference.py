"""Inferring a design's plan from its flow, as the researcher's keys amend it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product

from silab.base.errors import InputError, unknown
from silab.designs.flows.rehearsing.ways import items_tested
from silab.designs.flows.words import few
from silab.designs.model import Design
from silab.designs.plan import leading, requests, roles
from silab.designs.plan.catalog import Catalog
from silab.designs.plan.chance.fields import decided_outside, piped_random_numbers
from silab.designs.plan.chance.reach import Reach
from silab.designs.plan.chance.tracing import Showing, TracedQuestion, trace_of
from silab.designs.plan.chance.trees import Draw, Tree, combine, draws_in, for_some, leaves_of, leaves_where
from silab.designs.plan.comparing import Comparing, Crossing, is_nested
from silab.designs.plan.copies import Copies, matched, with_laps
from silab.designs.plan.factors import Candidate, Naming, candidates_of
from silab.designs.plan.model import Experiment, Factor, Measure, Plan, Request, as_yaml
from silab.designs.plan.plain import plain_plan
from silab.designs.plan.quantities import Quantity
from silab.questions.logic import Condition

MOST_PLANS_KEPT = 8
MOST_NAMED = 2
MOST_LISTED = 12  # outcomes, in a line to copy
FEWEST_PARALLEL = 3  # experiments, before blocks that ask the same look like one study of several things


@lru_cache(maxsize=MOST_PLANS_KEPT)
def plan_of(design: Design) -> Plan:
    return _Inference(design).plan() if design.infers_plan else plain_plan(design)


def require_compared_outcomes(design: Design) -> None:
    """An outcome that cannot have an effect is refused, unless a request or a sentence of the plan says why."""
    plan = plan_of(design)
    requested = {name for request in plan.requests for name in request.questions}
    for experiment in plan.unmoved if design.declared.analysis.outcomes else ():
        is_in_one_cell = not plan.draws or experiment.among is not True
        for measure in experiment.measures:
            if is_in_one_cell and requested.isdisjoint(measure.questions):
                raise InputError(f"The outcome {measure.id} is asked in too few cells to show an effect.")


class _Inference:
    def __init__(self, design: Design) -> None:
        self._design, self._declared = design, design.declared
        self._flow = design.pages
        self._trace = trace_of(design)
        self._reach = Reach(self._trace)
        self._naming = Naming(design)
        self._candidates = candidates_of(self._trace, self._reach, self._naming, self._flow)
        self._paperwork = roles.paperwork_of(self._trace, self._flow)
        self._catalog = Catalog(design, self._trace.questions, self._copies(), self._naming)
        labels = [quantity for quantity in self._catalog.quantities if quantity.questions[0].is_labels]
        self._outcomes = list(dict.fromkeys([*(self._catalog.chosen or self._usual_outcomes()), *labels]))
        self._movable = [quantity for quantity in self._outcomes if not self._is_fact(quantity)]
        self._naming.require_used()
        self._sampled = self._set_aside_samplers()
        self._comparing = Comparing(self._trace, self._reach, self._candidates, self._answering())
        self._given: defaultdict[Quantity, list[list[Candidate]]] = defaultdict(list)
        self._requested: set[TracedQuestion] = set()  # the questions that a request is about
        # The factors that only decide which question is asked, of those in a declared or a requested measure.
        self._replaced: set[Candidate] = set()

    def _set_aside_samplers(self) -> set[Draw]:
        """Draws that only pick stimuli, or only rearrange a conjoint's tasks, are no treatments. Returns the first."""
        free = [own for own in self._candidates if own.factor.kind == "arm" and not own.is_written]
        samplers = (
            set() if self._flow.has_declared_factors else requests.samplers(self._catalog.singles, free, self._reach)
        )
        aside = samplers | {own for own in free if self._changes_only_tasks(own)}
        self._candidates = [replace(own, counterbalances=True) if own in aside else own for own in self._candidates]
        return {draw for own in samplers for draw in own.draws}

    def _changes_only_tasks(self, candidate: Candidate) -> bool:
        tasks = self._design.conjoint.questions if self._design.conjoint else frozenset()
        items = [showing.item for draw in candidate.draws for showing in self._reach.changed.get(draw, ())]
        return bool(items) and all(any(box.id in tasks for box in item.boxes) for item in items)

    def _copies(self) -> list[Copies]:
        tasks = self._design.conjoint.questions if self._design.conjoint else frozenset()
        questions = self._trace.questions.items()
        singles = with_laps([asked for name, asked in questions if not asked.question.free_text and name not in tasks])
        groups = [[single] for single in singles if single.first.is_labels or self._flow.repeats]
        if not self._flow.repeats:
            groups = matched([own for own in singles if not own.first.is_labels], lambda own: own.answers) + groups
        return [Copies(tuple(asked for single in group for asked in single.questions)) for group in groups]

    def _usual_outcomes(self) -> list[Quantity]:
        """What is declared comes first."""
        declared = [quantity for quantity in self._catalog.unspent if quantity.is_declared]
        others = [quantity for quantity in self._catalog.unspent if not quantity.is_declared]
        others = [own for own in others if not roles.is_paperwork(own.questions[0], self._paperwork)]
        return declared + leading.by_importance(others, has_side_questions=self._flow.has_side_questions)

    def _answering(self) -> set[Showing]:
        """An outcome ends an experiment, and so does any question within its arms. A check does not."""
        outcomes = {asked for quantity in self._outcomes for asked in quantity.questions}
        answering: set[Showing] = set()
        for name, asked in self._trace.questions.items():
            is_aside = name in self._declared.checks or roles.is_check(asked) or roles.is_background(asked)
            if not (
                asked.question.free_text or asked.is_labels or is_aside or roles.is_paperwork(asked, self._paperwork)
            ):
                answering.update(showing for showing in asked.showings if showing.draws or asked in outcomes)
        return answering

    def _give_factors(self, undeclared: Sequence[Quantity]) -> list[Request]:
        """Chooses what each outcome is compared by. Returns what must be asked, where arms cannot be compared."""
        is_chosen = bool(self._declared.analysis.factors)
        if is_chosen:
            self._give_chosen(self._chosen_factors())
        else:
            self._give_treatments()
        asking = self._requests_of_arms(undeclared)
        self._withdraw(asking)
        self._requested = {self._trace.questions[name] for request in asking for name in request.questions}
        taken_up = draws_in(*(asked.asked for asked in (*self._catalog.used, *self._requested)))
        self._replaced = {own for own in self._candidates if own.draws & taken_up and not self._is_given(own)}
        if not is_chosen:
            treatments = (own for own in self._candidates if own.factor.kind == "arm" and own not in self._replaced)
            self._give_everywhere((own for own in treatments if not own.counterbalances), is_asked_for=False)
            self._give_orders()
            self._give_everywhere(filter(self._has_control, self._candidates), is_asked_for=True)
        return asking

    def _asides(self) -> tuple[str, ...]:
        """A declared outcome is never one."""
        outcomes = {asked.question.id for quantity in self._catalog.chosen for asked in quantity.questions}
        asides = roles.asides_of(self._trace, self._flow, self._paperwork, self._declared.checks)
        return tuple(name for name in asides if name not in outcomes)

    def _given_candidates(self) -> set[Candidate]:
        groups = chain.from_iterable(self._given.values())
        return set(chain.from_iterable(groups))

    def plan(self) -> Plan:
        undeclared = [quantity for quantity in self._outcomes if not quantity.is_declared and not quantity.made]
        asking = self._give_factors(undeclared)
        experiments = self._experiments(as_asked=bool(self._declared.analysis.factors))
        compared = [experiment for experiment in experiments if experiment.factors or experiment.within]
        tasks = []
        if self._flow.has_side_questions and not self._declared.analysis.outcomes:
            tasks = [request for request in asking if request.is_task and compared]
            asking = [request for request in asking if request not in tasks]
            asking += self._requests_of_questions(undeclared, compared)
        reach, omitted = self._reach_by_draw(), self._omitted()
        reached = {name for names in reach.values() for name in names}
        factors = {draw for candidate in self._given_candidates() for draw in candidate.draws}
        experiments_shown = tuple(leading.with_examples(experiment, self._trace) for experiment in compared)
        outcomes = [own for own in self._outcomes if self._given[own] or own.made]
        omitted_ids = {own.name: tuple(quantity.id for quantity in quantities) for own, quantities in omitted.items()}
        chance = {draw.name: draw.text for draw in self._trace.met if draw not in factors and draw.text}
        return Plan(
            experiments=experiments_shown,
            unmoved=tuple(experiment for experiment in experiments if experiment not in compared),
            outcomes=self._catalog.family(outcomes),
            named=self._catalog.measures,
            requests=tuple(leading.in_order(asking, compared, self._trace)),
            left_out=(*self._left_out(omitted), *_on_tasks(tasks)),
            omitted=omitted_ids,
            reach=reach,
            chance=chance,
            covariates=tuple(self._covariates(reached)),
            paperwork=self._paperwork,
            asides=self._asides(),
            draws=self._trace.met,
            under_answers=frozenset(self._trace.under_answers),
            routing=dict(self._routing()),
            asked={name: asked.asked for name, asked in self._trace.questions.items()},
        )

    def _routing(self) -> Iterator[tuple[Draw, frozenset[str]]]:
        for draw in (draw for draw, branches in self._trace.under_answers.items() if len(branches) > 1):
            gates = [own.gates for own in self._reach.changed.get(draw, ()) if own.gates]
            differing = frozenset().union(*gates) - frozenset.intersection(*gates) if gates else ()
            if conditions := [gate for gate in differing if isinstance(gate, Condition)]:
                yield draw, frozenset(name for condition in conditions for name in items_tested(condition))

    def _chosen_factors(self) -> list[Candidate]:
        by_name = {draw.name: own for own in self._candidates for draw in own.draws}
        by_name |= {factor.name: own for own in self._candidates for factor in (own.factor, *own.parts)}
        made = {factor.name for quantity in self._catalog.quantities for factor in quantity.made}
        for name in self._declared.analysis.factors:
            if name not in by_name and name not in made:
                raise unknown("factor in `factors`", name, [*(own.name for own in self._candidates), *sorted(made)])
        wanted = {by_name.get(name) for name in self._declared.analysis.factors}
        return [own for own in self._candidates if own in wanted]

    def _give_chosen(self, chosen: Sequence[Candidate]) -> None:
        for quantity in self._outcomes:
            reaching = [own for own in chosen if self._comparing.is_usable(own, quantity)]
            by_who_meets: dict[Tree[bool], list[Candidate]] = {True: []}
            for own in reaching:
                is_met = combine(bool, own.factor.level) if is_nested(own, quantity) else True
                by_who_meets.setdefault(is_met, []).append(own)
            self._given[quantity] = [group for group in by_who_meets.values() if group]

    def _give_treatments(self) -> None:
        comparing = self._comparing
        written = [own for own in self._candidates if own.is_written]
        for quantity in self._movable:
            groups = [[own for own in group if not own.is_written] for group in comparing.own_groups(quantity)]
            if crossed := [own for own in comparing.reaching(quantity) if own in written]:
                groups = [crossed + (groups[0] if len(groups) == 1 else [])]
            self._given[quantity] = [group for group in groups if group]

    def _withdraw(self, asking: Sequence[Request]) -> None:
        """Until its answers are matched, the arms that ask one copy of a question are only part of its comparison."""
        unmatched = {name for request in asking if request.kind == "other_answers" for name in request.questions}
        for quantity in self._outcomes:
            if quantity.questions[0].question.id in unmatched:
                self._given[quantity] = []

    def _give_everywhere(self, candidates: Iterable[Candidate], *, is_asked_for: bool) -> None:
        """Those that have no effect so far get one on the outcomes that they reach."""
        comparing = self._comparing
        unrequested = [quantity for quantity in self._movable if self._requested.isdisjoint(quantity.questions)]
        for candidate in [own for own in candidates if not self._is_given(own)]:
            for quantity in (own for own in unrequested if comparing.is_usable(candidate, own)):
                if is_asked_for or comparing.may_treat(candidate, quantity):
                    self._given[quantity].append([candidate])

    def _has_control(self, candidate: Candidate) -> bool:
        return self._naming.has_control(
            candidate.name, *(own.name for own in candidate.parts), *(draw.name for draw in candidate.draws)
        )

    def _is_fact(self, quantity: Quantity) -> bool:
        """A fact about a person, which is asked the same of everyone, and which the researcher did not ask for."""
        if quantity.is_declared or self._declared.analysis.outcomes or not self._flow.has_side_questions:
            return False
        first = quantity.questions[0]
        return (
            not first.is_labels and roles.is_background(first) and not any(showing.piped for showing in first.showings)
        )

    def _is_given(self, candidate: Candidate) -> bool:
        return any(candidate in group for groups in self._given.values() for group in groups)

    def _give_orders(self) -> None:
        """The order of two parts is a treatment where there is no other. Elsewhere it only counterbalances."""
        untreated = [
            quantity
            for quantity in self._movable
            if not (self._given[quantity] or quantity.made) and self._requested.isdisjoint(quantity.questions)
        ]
        orders = [own for own in self._candidates if own.factor.kind == "order" and len(own.factor.levels) == 2]
        for candidate in (own for own in orders if own.is_random and not (own.counterbalances or self._is_given(own))):
            moved = [quantity for quantity in self._outcomes if self._comparing.stands_in(candidate, quantity)]
            for quantity in (quantity for quantity in untreated if quantity in moved or not moved):
                if candidate in self._comparing.reaching(quantity):
                    self._given[quantity].append([candidate])

    def _experiments(self, *, as_asked: bool) -> list[Experiment]:
        measures: defaultdict[object, list[Measure]] = defaultdict(list)
        shapes: dict[object, Experiment] = {}
        for quantity in self._outcomes:
            within = tuple(factor for factor in quantity.made if not factor.draws)
            crossings = [
                crossing
                for group in self._given[quantity] or [[]]
                for crossing in self._comparing.crossings(quantity, group, as_asked=as_asked)
            ]
            for factors, arms in chain.from_iterable(map(self._in_parts, _widest(crossings))):
                among = _among(factors, quantity.asked)
                key = _key(factors), _key(within), among, arms and _key([arms])
                shapes.setdefault(key, Experiment(factors, within, (), among, self._described(among), arms=arms))
                measures[key] += quantity.measures
        experiments = [replace(shape, measures=tuple(measures[key])) for key, shape in shapes.items()]
        if self._declared.analysis.outcomes:
            return experiments
        declared = {measure for quantity in self._outcomes if quantity.is_declared for measure in quantity.measures}
        return sorted(experiments, key=lambda experiment: _unimportance(experiment, declared))

    def _in_parts(self, crossing: Crossing) -> Iterator[tuple[Crossing, Factor | None]]:
        """Arms that cross give way to their parts. Beside an added control they stay, and their parts come as well."""
        in_place, beside = {}, []
        for factor, candidate in product(crossing, self._candidates):
            if candidate.parts and candidate.name == factor.name:
                arms = leaves_where(candidate.factor.level, combine(bool, candidate.parts[0].level))
                if arms == set(factor.levels):
                    in_place[factor] = candidate.parts
                elif arms < set(factor.levels):
                    beside.append((candidate.parts, factor if len(crossing) == 1 else None))
        yield tuple(part for factor in crossing for part in in_place.get(factor, (factor,))), None
        yield from beside

    def _described(self, among: Tree[bool]) -> str:
        conditions = []
        for factor in (own.factor for own in self._candidates if own.draws & draws_in(among)):
            possible = leaves_where(factor.level, among)
            if "" not in possible and not possible.issuperset(factor.levels):
                levels = [level for level in factor.levels if level in possible]
                conditions.append(f"{factor.name} is {few(levels, 1) if len(levels) > 2 else ' or '.join(levels)}")
        return " and ".join(conditions)

    def _requests_of_arms(self, undeclared: Sequence[Quantity]) -> list[Request]:
        """An outcome's counterparts in other arms are sought among all questions."""
        free = [
            quantity
            for quantity in self._catalog.quantities
            if not (quantity.is_declared or quantity.made or self._catalog.used.intersection(quantity.questions))
            and not roles.is_paperwork(quantity.questions[0], self._paperwork)
            and quantity.id not in self._declared.checks
        ]
        found = [*requests.for_other_answers(free, self._candidates), *requests.for_drawn_options(free)]
        named = {name for request in found for name in request.questions}
        rest = [own for own in free if own.questions[0].question.id not in named and not self._given[own]]
        arms = [own for own in self._candidates if own.factor.kind == "arm" and not own.is_written]
        found += requests.for_other_questions(rest, [own for own in arms if not own.counterbalances])
        wanted = {asked.question.id for quantity in undeclared for asked in quantity.questions}
        return [request for request in found if wanted.intersection(request.questions)]

    def _requests_of_questions(self, undeclared: Sequence[Quantity], compared: Sequence[Experiment]) -> list[Request]:
        outcomes = [quantity for quantity in undeclared if not self._is_fact(quantity)]
        if self._declared.measures:
            return []
        has_treatment = any(factor.kind != "order" for experiment in compared for factor in experiment.factors)
        within = [request for own in self._candidates for request in requests.for_crossover(outcomes, own)]
        within += requests.for_before_and_after(outcomes)
        treated = {own.measures[0].id for own in compared if not own.only_orders}
        if len(treated) >= FEWEST_PARALLEL:
            within += (replace(request, leads=True) for request in requests.for_blocks(outcomes))
        elif not (self._sampled or has_treatment):
            within += requests.for_blocks(outcomes)
        within += requests.for_loop(outcomes, is_all=not (has_treatment or self._sampled))
        return [*within, *requests.for_stimuli(outcomes, list(self._trace.questions), self._sampled)]

    def _reach_by_draw(self) -> dict[str, tuple[str, ...]]:
        reach: dict[str, dict[str, None]] = {draw.name: {} for draw in self._trace.met}
        for quantity in self._catalog.singles:
            for draw in self._reach.draws_reaching(quantity.questions):
                reach[draw.name].update((asked.question.id, None) for asked in quantity.questions)
        return {name: tuple(questions) for name, questions in reach.items()}

    def _covariates(self, reached: set[str]) -> Iterator[str]:
        for quantity in self._catalog.singles:
            first = quantity.questions[0]
            is_common = quantity.asked is True and len(quantity.questions) == 1
            if is_common and first.question.id not in reached and not roles.is_paperwork(first, self._paperwork):
                yield first.question.id

    def _omitted(self) -> dict[Candidate, list[Quantity]]:
        omitted: defaultdict[Candidate, list[Quantity]] = defaultdict(list)
        for quantity in self._outcomes:
            for candidate in self._comparing.reaching(quantity):
                if not any(candidate in group for group in self._given[quantity]):
                    omitted[candidate].append(quantity)
        return {own: omitted[own] for own in self._candidates if own in omitted}

    def _left_out(self, omitted: Mapping[Candidate, Sequence[Quantity]]) -> Iterator[str]:
        effects, orders, balancing, idle = [], [], [], []
        repeats = {step.id for step, _ in self._flow.repeats}  # their order has effects of its own kind
        for candidate in (own for own in self._candidates if own not in self._replaced):
            if any(draw.place in repeats for draw in candidate.draws):
                continue
            reached = [own for own in omitted.get(candidate, ()) if own in self._movable]
            lacking = [quantity.id for quantity in reached if self._requested.isdisjoint(quantity.questions)]
            is_given = self._is_given(candidate)
            if lacking and not candidate.is_random:
                yield f"{candidate.name} gets no effect: people's own answers decide which of its levels they can get."
            elif lacking and candidate.counterbalances and not is_given:
                balancing.append(candidate)
            elif lacking and candidate.factor.kind == "order" and not is_given:
                orders.append(candidate.name)
            elif lacking:
                levels = "" if is_given else f" ({few(candidate.factor.levels, MOST_NAMED)})"
                effects.append(f"{candidate.name}{levels} on {few(lacking, 1)}")
            elif candidate.factor.kind == "arm" and not (is_given or reached):
                idle.append(candidate)
        yield from self._on_counterbalances(balancing)
        yield from self._on_idle(idle)
        if not self._declared.measures and (outside := decided_outside(self._flow)):
            yield (
                f"What people see depends on {few(outside, MOST_NAMED)}, which no randomizer sets. If that is the"
                " treatment, make each version's question a level of a factor in `measures`."
            )
        if drawn := piped_random_numbers(self._flow):
            yield (
                f"People read a random number, {few(drawn, MOST_NAMED)}, which has too many values to get an effect."
                " With 20 values or fewer, or with a randomizer that sets it, it is a factor."
            )
        yield from _on_other_factors(effects, orders)
        yield from self._on_other_questions()
        yield from _on_recoded(self._outcomes)

    def _on_idle(self, idle: Sequence[Candidate]) -> Iterator[str]:
        if rare := [own.name for own in idle if own.draws <= self._trace.under_answers.keys()]:
            yield f"No effect of {few(rare, MOST_NAMED)}, which is drawn only after some answers."
        if others := [own.name for own in idle if own.name not in rare]:
            yield f"No effect of {few(others, MOST_NAMED)}: no outcome is asked after what it changes, at two levels."

    def _on_counterbalances(self, balancing: Sequence[Candidate]) -> Iterator[str]:
        swapping = [own for own in balancing if any(draw.swaps and draw.fields for draw in own.draws)]
        if rotations := [own for own in swapping if "" not in leaves_of(own.factor.level)]:
            named = " and ".join(f"{own.name} ({', '.join(own.factor.levels)})" for own in rotations)
            crossed = ", ".join(own.name for own in self._candidates if own in rotations or self._is_given(own))
            yield (
                f"Within subjects, each person gets every level of {named} in turn. To compare those, cross them:"
                f"  analysis: {{factors: [{crossed}]}}"
            )
        if others := [own.name for own in balancing if own not in rotations]:
            yield f"No effect of what only counterbalances, unless `factors` lists it: {few(others, MOST_NAMED)}."

    def _on_other_questions(self) -> Iterator[str]:
        facts = (quantity for quantity in self._outcomes if quantity not in self._movable)
        if reached := [quantity.id for quantity in facts if self._comparing.reaching(quantity)]:
            yield f"No effect on facts about a person, unless `outcomes` lists them: {few(reached, MOST_NAMED)}."
        typed = (own for own in self._trace.questions.values() if roles.is_typed_amount(own))
        moved = (own for own in typed if draws_in(own.asked) or self._reach.draws_reaching([own]))
        if self._flow.html and (amounts := list(dict.fromkeys(own.box for own in moved))):
            outcomes = [*amounts, *(own.id for own in self._outcomes if self._given[own] or own.made)]
            is_whole = len(outcomes) <= MOST_LISTED
            line = as_yaml({"outcomes": outcomes if is_whole else amounts[:MOST_LISTED]})
            yield (
                f"No effect on amounts that are typed as free text: {few(amounts, MOST_NAMED)}. To read them as"
                f" numbers, list them{'' if is_whole else ' with your other outcomes'}:  analysis: {line}"
            )
        for quantity in self._catalog.chosen if self._candidates else ():
            if not quantity.made and not self._comparing.reaching(quantity):
                yield f"The outcome {quantity.id} gets no effect, as no factor changes what is read up to it."


def _on_recoded(outcomes: Sequence[Quantity]) -> Iterator[str]:
    for quantity in outcomes:
        if recoded := [part.question.id for part in quantity.measures[0].parts if part.recoded]:
            first = quantity.questions[0].question.id
            yield f"In {quantity.id}, the answers to {few(recoded, MOST_NAMED)} count as they do in {first}."


def _on_tasks(tasks: Sequence[Request]) -> Iterator[str]:
    if questions := [name for task in tasks for name in task.questions]:
        yield f"No effect on ratings that are part of only some arms' treatment: {few(questions, MOST_NAMED)}."


def _on_other_factors(effects: Sequence[str], orders: Sequence[str]) -> Iterator[str]:
    kinds = []
    if effects:
        rest = len(effects) - MOST_NAMED
        kinds.append("; ".join(effects[:MOST_NAMED]) + (f"; {rest:,} more factors" if rest > 0 else ""))
    if orders:
        kinds.append(f"random orders ({few(orders, MOST_NAMED)})")
    if kinds:
        yield f"Possible, but not given unless `factors` lists them: the effects of {'; '.join(kinds)}."


def _key(factors: Sequence[Factor]) -> object:
    return tuple((factor.name, factor.levels, factor.level) for factor in factors)


def _widest(crossings: Sequence[Crossing]) -> list[Crossing]:
    """Each once, and none that is part of another."""
    by_names = {frozenset(factor.name for factor in crossing): crossing for crossing in crossings}
    return [crossing for names, crossing in by_names.items() if not any(names < others for others in by_names)]


def _among(factors: Crossing, asked: Tree[bool]) -> Tree[bool]:
    """What else must be drawn for it to be asked, beside a cell."""
    return for_some(asked, {draw for factor in factors for draw in factor.draws})


def _unimportance(experiment: Experiment, declared: set[Measure]) -> tuple[int, ...]:
    """What was declared comes first, then what crosses both kinds of factor, then what has most measures.

    Draws within arms, and orders, come last."""
    factors = experiment.factors
    is_within_an_arm = any("" in leaves_where(factor.level, experiment.among) for factor in factors)
    return (
        declared.isdisjoint(experiment.measures),
        experiment.only_orders,
        is_within_an_arm,
        not (factors and experiment.within),
        -len({own.id for own in experiment.measures}),
    )
