"""What the flow cannot say. Each request has an example, which the researcher corrects: silab uses none of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import combinations

from silab.designs.flows.factors import UNNAMED
from silab.designs.flows.words import few, is_telling, shared_start, some
from silab.designs.plan.chance.tracing import Asked
from silab.designs.plan.chance.trees import draws_in, in_any, leaves_where
from silab.designs.plan.copies import LEAST_ALIKE, Copies, answers_of, likeness, matched
from silab.designs.plan.factors import Candidate
from silab.designs.plan.model import Request, asking, quoted
from silab.designs.plan.quantities import SHARE, Quantity

FEWEST_ALIKE = 8  # questions with the same words, before they look like stimuli
MOST_SEARCHED = 150  # questions, for two that run in parallel
MOST_IN_EXAMPLE = 8
OPTION = "<option>"  # the first of each may mean opposite things, so none is suggested


def _ids(quantities: Sequence[Quantity]) -> tuple[str, ...]:
    return tuple(question.question.id for quantity in quantities for question in quantity.questions)


def _part(question: Asked, *, as_share: bool, name: str = "") -> str:
    name = name or question.question.id
    if not question.question.choices or (question.question.has_mean and not as_share):
        return name
    return f"{name}{SHARE}{OPTION}"


def _arm_example(quantities: Sequence[Quantity], candidates: Sequence[Candidate]) -> dict[str, object]:
    """A factor made of these questions, under the names of the arms that ask them."""
    name, levels = "version", [quantity.id for quantity in quantities]
    for candidate in candidates:
        asked = [leaves_where(candidate.factor.level, quantity.asked) for quantity in quantities]
        if all(len(own) == 1 and "" not in own for own in asked) and len(set().union(*asked)) == len(asked):
            levels = [own.pop() for own in asked]
            name = "version" if candidate.name.startswith(UNNAMED) else candidate.name
            break
    as_share = not all(quantity.questions[0].question.has_mean for quantity in quantities)
    parts: list[object] = []
    for quantity in quantities:
        own = [_part(question, as_share=as_share) for question in quantity.questions[:MOST_IN_EXAMPLE]]
        parts.append(own if len(own) > 1 else own[0])
    return {name: dict(zip(levels, parts, strict=True))}


def for_other_answers(quantities: Sequence[Quantity], candidates: Sequence[Candidate]) -> Iterator[Request]:
    """Questions that stand in the same place in different arms, and whose answers differ."""
    quantity_of = {Copies(quantity.questions): quantity for quantity in quantities if draws_in(quantity.asked)}
    for group in matched(list(quantity_of), lambda _: None):
        fills_every_arm = draws_in(in_any(single.asked for single in group)) < draws_in(group[0].asked)
        is_alike = all(likeness(group[0], single) >= LEAST_ALIKE for single in group)
        if len({single.answers for single in group}) > 1 and (fills_every_arm or is_alike):
            own = [quantity_of[single] for single in group]
            text = (
                f"{_and([quantity.id for quantity in own])} stand in the same place in different arms, with different"
                " answers. Say which answer of each counts."
            )
            yield Request("other_answers", text, _ids(own), _arm_example(own, candidates))


def for_other_questions(quantities: Sequence[Quantity], candidates: Sequence[Candidate]) -> Iterator[Request]:
    """A factor each of whose arms has questions that no other's could be matched with."""
    for candidate in candidates:
        by_level: defaultdict[str, list[Quantity]] = defaultdict(list)
        for quantity in quantities:
            if candidate.draws & draws_in(quantity.asked):
                levels = leaves_where(candidate.factor.level, quantity.asked)
                if len(levels) == 1:
                    by_level[levels.pop()].append(quantity)
        if len(candidate.factor.levels) > 1 and by_level.keys() >= set(candidate.factor.levels):
            lasts = [by_level[level][-1] for level in candidate.factor.levels]
            text = (
                f"{_and(candidate.factor.levels)} each have questions of their own, such as"
                f" {_and([quantity.id for quantity in lasts])}. To compare the arms on them, say which are one measure."
            )
            own = [quantity for level in candidate.factor.levels for quantity in by_level[level]]
            yield Request("other_questions", text, _ids(own), _arm_example(lasts, [candidate]))


def for_stimuli(quantities: Sequence[Quantity], ids: Sequence[str]) -> Iterator[Request]:
    """Many questions that end in the same words, and have the same answers. Only the largest such set is named."""
    alike: defaultdict[object, list[Quantity]] = defaultdict(list)
    for quantity in quantities:
        question = quantity.questions[0].question
        if not quantity.questions[0].lap:
            alike[_wording(quantity.questions[0]), answers_of(question)].append(quantity)
    own = max(alike.values(), key=len, default=[])
    if len(own) >= FEWEST_ALIKE:
        first, names = own[0].questions[0], _ids(own)
        patterns = [_part(first, as_share=False, name=pattern) for pattern in _patterns(names, ids)]
        text = (
            f'{len(names):,} questions ask "{quoted(first.question.text)}" of different things. List'
            " them to take their mean, or list them by level to compare kinds of them within subjects:"
            " {kind: {first: [...], second: [...]}}."
        )
        yield Request("stimuli", text, names, {"": patterns})


def _wording(question: Asked) -> tuple[str, ...]:
    """Without what it is about, which stands above or below a lone question. A matrix's row is part of it."""
    lines, item = asking(question.question.text), question.showings[0].item
    return tuple(lines if len(item.boxes) > 1 else lines[:1])


def _patterns(names: Sequence[str], ids: Sequence[str]) -> list[str]:
    """One that matches these ids and no others, if there is such a one."""
    start = names[0][: shared_start(names)]
    backwards = [name[len(start) :][::-1] for name in names]
    end = backwards[0][: shared_start(backwards)][::-1]
    guesses = [f"{start}*{end}"]
    if len(set(map(len, names))) == 1:
        guesses.append("".join(letters[0] if len(set(letters)) == 1 else "?" for letters in zip(*names, strict=True)))
    for pattern in guesses:
        if {name for name in ids if fnmatchcase(name, pattern)} == set(names):
            return [pattern]
    return list(names)


def for_blocks(quantities: Sequence[Quantity]) -> Iterator[Request]:
    """Where no draw changes what is read: blocks that ask much the same."""
    singles = [(Copies(quantity.questions), quantity) for quantity in quantities[:MOST_SEARCHED]]
    counts: Counter[tuple[str, str]] = Counter()
    likest: dict[tuple[str, str], tuple[float, Quantity, Quantity]] = {}
    for (first, ours), (second, theirs) in combinations(singles, 2):
        left, right = (single.first.showings[0].block for single in (first, second))
        alike = likeness(first, second)
        if left.name != right.name and first.answers == second.answers and alike > LEAST_ALIKE:
            pair = left.name.strip(), right.name.strip()
            counts[pair] += 1
            if alike > likest.get(pair, (0,))[0]:
                likest[pair] = alike, ours, theirs
    parallel = [pair for pair, count in counts.most_common() if count > 1]
    if parallel:
        own = likest[parallel[0]][1:]
        names = [name if is_telling(name) else quantity.id for name, quantity in zip(parallel[0], own, strict=True)]
        blocks = _and(names) if len(parallel) == 1 else f"{', '.join(names)} and other blocks"
        text = f"{blocks} ask much the same. To compare them within subjects, say which questions are one measure."
        parts = [_part(quantity.questions[0], as_share=False) for quantity in own]
        yield Request("within", text, _ids(own), {"block": dict(zip(names, parts, strict=True))})


def for_loop(quantities: Sequence[Quantity]) -> Iterator[Request]:
    """Where no draw changes what is read: a loop over too many things to compare each."""
    looped = [quantity for quantity in quantities if len(quantity.questions) > 1 and quantity.questions[0].lap]
    if looped:
        laps = looped[0].questions
        text = (
            f"A loop asks {few([quantity.id for quantity in looped], 1)} of {len(laps):,} things. Results give the"
            " mean over them. To compare kinds of them within subjects, list their laps by level."
        )
        parts = [_part(question, as_share=False) for question in laps]
        yield Request("within", text, _ids(looped), {"kind": {"first": parts[:2], "second": parts[2:4]}})


def _and(names: Sequence[str]) -> str:
    return some(names) if len(names) > MOST_IN_EXAMPLE else f"{', '.join(names[:-1])} and {names[-1]}"
