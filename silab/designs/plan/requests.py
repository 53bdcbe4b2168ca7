"""What the flow cannot say. Each request has an example, which the researcher corrects: silab uses none of them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import combinations

from silab.designs.flows.words import few, is_telling, shared_start, some, words_of
from silab.designs.plan.chance.reach import Reach
from silab.designs.plan.chance.tracing import TracedQuestion
from silab.designs.plan.chance.trees import Draw, both, draws_in, in_any, leaves_where
from silab.designs.plan.copies import (
    LEAST_ALIKE,
    Copies,
    have_unlike_ranks,
    likeness,
    matched,
    overlap,
    wording_of,
    words_in,
)
from silab.designs.plan.factors import Candidate
from silab.designs.plan.model import Request, quoted
from silab.designs.plan.quantities import FEWEST_STIMULI, SHARE, Quantity
from silab.designs.plan.stimuli import attributes_of, kinds_of, kinds_of_laps
from silab.designs.plan.words import says

FEWEST_ALIKE = 8  # questions with the same words, before they look like stimuli
MOST_SEARCHED = 150  # questions, for two that run in parallel
MOST_IN_EXAMPLE = 8
OPTION = "<option>"  # the first of each may mean opposite things, so none is suggested

_NUMBERED = re.compile(r"Q(ID)?[\d._]+")


def _ids(quantities: Sequence[Quantity]) -> tuple[str, ...]:
    return tuple(question.question.id for quantity in quantities for question in quantity.questions)


def _part(question: TracedQuestion, *, as_share: bool, name: str = "") -> str:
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
            name = candidate.name
            break
    first, *others = (quantity.questions[0].question for quantity in quantities)
    as_share = not all(question.has_mean for question in (first, *others))
    as_share |= any(other.span != first.span and have_unlike_ranks(first, other) for other in others)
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
            names = _and([quantity.id for quantity in own])
            if _NUMBERED.fullmatch(own[0].id):
                names += f' ("{quoted(group[0].first.question.text)}")'
            text = (
                f"{names} stand in the same place in different arms, with different answers. Say which answer of each"
                " counts."
            )
            is_task = not fills_every_arm and _share_no_label(group)
            yield Request("other_answers", text, _ids(own), _arm_example(own, candidates), is_task=is_task)


def _share_no_label(group: Sequence[Copies]) -> bool:
    scales = [set(single.first.question.scale or ()) for single in group]
    return all(scales) and not set.intersection(*scales)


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


def for_drawn_options(quantities: Sequence[Quantity]) -> Iterator[Request]:
    """Questions with three or more options, each of which is nothing but a field that a draw sets."""
    own = [quantity for quantity in quantities if any(map(_has_drawn_options, quantity.questions))]
    if own:
        first = own[0].questions[0]
        text = (
            f'The options of {few([quantity.id for quantity in own], 1)} ("{quoted(first.question.text)}") change with'
            " the draw. Say which answer counts."
        )
        yield Request("other_answers", text, _ids(own), {"": [_part(first, as_share=True)]})


def _has_drawn_options(asked: TracedQuestion) -> bool:
    labels = asked.question.choices
    are_fields = all(re.fullmatch(r"\{[^{}]+\}", label) for label in labels)
    return len(labels) > 2 and are_fields and not asked.question.has_mean and bool(asked.showings[0].draws)


def _alike(quantities: Sequence[Quantity]) -> list[list[Quantity]]:
    alike: defaultdict[object, list[Quantity]] = defaultdict(list)
    for quantity in quantities:
        if not quantity.questions[0].lap:
            alike[wording_of(quantity.questions[0])].append(quantity)
    return list(alike.values())


def samplers(quantities: Sequence[Quantity], candidates: Sequence[Candidate], reach: Reach) -> set[Candidate]:
    """Many randomizers, whose arms all ask one question of texts that have little in common, only pick stimuli."""
    found: set[Candidate] = set()
    for alike in (own for own in _alike(quantities) if len(own) >= FEWEST_STIMULI):
        choosing = draws_in(*(question.asked for quantity in alike for question in quantity.questions))
        own = {candidate for candidate in candidates if candidate.draws & choosing}
        if len(own) >= FEWEST_STIMULI and not _name_one_contrast(own):
            unlike = [candidate for candidate in own if _has_unlike_arms(candidate, reach)]
            found |= own if len(unlike) > len(own) / 2 else set()
    return found


def _name_one_contrast(candidates: Collection[Candidate]) -> bool:
    """Whether one word, such as pro or control, tells an arm from the rest in most of them."""
    telling: Counter[str] = Counter()
    for candidate in candidates:
        words = [set(re.findall(r"\d+|[^\W\d_]+", level.casefold())) for level in candidate.factor.levels]
        telling.update(set.union(*words) - set.intersection(*words))
    return max(telling.values(), default=0) > len(candidates) / 2


def _has_unlike_arms(candidate: Candidate, reach: Reach) -> bool:
    words: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for showing in (showing for draw in candidate.draws for showing in reach.changed.get(draw, ())):
        for level in leaves_where(candidate.factor.level, showing.shown):
            words[level] |= words_in(words_of([showing.item], html=True))
    first, *others = (words[level] for level in candidate.factor.levels)
    return all(overlap(first, other) < LEAST_ALIKE for other in others)


def for_stimuli(quantities: Sequence[Quantity], ids: Sequence[str], sampled: Collection[Draw]) -> Iterator[Request]:
    """Many questions that end in the same words, and have the same answers. Only the largest such set is named."""
    alike = max(_alike(quantities), key=len, default=[])
    stimuli = [asked for quantity in alike for asked in quantity.questions]
    is_sampled = not draws_in(*(asked.asked for asked in stimuli)).isdisjoint(sampled)
    if len(alike) < FEWEST_ALIKE and not is_sampled:
        return
    first = stimuli[0].question
    text = f'{len(stimuli):,} questions ask "{quoted(first.text)}" of different things'
    text += ", and the randomizers only pick among them." if is_sampled else "."
    example: dict[str, object]
    if len(attributes := attributes_of(stimuli)) > 1:
        labels = list(first.choices)
        rated = f', each rated from "{labels[0]}" to "{labels[-1]}"' if labels and first.has_mean else ""
        text = (
            f"A fixed conjoint: {len(stimuli):,} profiles vary {_and(list(attributes))}{rated}. To get an attribute's"
            " effect within subjects, list the profiles by its levels."
        )
        name = min(attributes, key=lambda name: len(attributes[name]))
        example = {name: {level: _listed(own, ids) for level, own in attributes[name].items()}}
    elif kinds := kinds_of(stimuli):
        text += f" Their names show kinds to compare: {'; '.join(map(' / '.join, kinds))}."
        example = {"kind": {kind: _listed(own, ids) for kind, own in kinds[0].items()}}
    else:
        text += " List them to take their mean, or by level to compare kinds of them within subjects."
        example = {"": _listed(stimuli, ids)}
    yield Request("sampled" if is_sampled else "stimuli", text, _ids(alike), example)


def _listed(questions: Sequence[TracedQuestion], ids: Sequence[str]) -> list[str]:
    patterns = _patterns([asked.question.id for asked in questions], ids)
    return [_part(questions[0], as_share=False, name=pattern) for pattern in patterns]


def for_crossover(quantities: Sequence[Quantity], candidate: Candidate) -> Iterator[Request]:
    """The first question that is asked after both of its versions."""
    for alike in _alike(quantities) if candidate.turns else ():
        by_version: defaultdict[str, list[str]] = defaultdict(list)
        for asked in (asked for quantity in alike for asked in quantity.questions):
            place = asked.showings[0]
            read = [own for own in candidate.turns if own.position <= place.position and both(own.shown, place.shown)]
            if len({own.shown for own in read}) == 1:  # it is one arm's own
                by_version[candidate.turns[read[-1]]].append(_part(asked, as_share=False))
        if len(alike) > 1 and len(by_version) == 2:
            text = (
                f"A crossover: each person reads both {_and([repr(words) for words in by_version])}, and the arms"
                " take them in opposite turns. To compare the two within subjects, list the questions by version."
            )
            yield Request("within", text, _ids(alike), {"version": dict(by_version)}, leads=True)
            return


def for_before_and_after(quantities: Sequence[Quantity]) -> Iterator[Request]:
    """A question that one person is asked twice, where a name or its words say so. Only the first such is named."""
    for before, after in (own for own in _alike(quantities) if len(own) == 2):
        before, after = sorted((before, after), key=lambda own: own.questions[0].showings[0].position)
        first, second = before.questions[0], after.questions[0]
        added = words_in(second.question.text) - words_in(first.question.text)
        if says("asked_again", after.id, *added) and both(before.asked, after.asked) is not False:
            text = (
                f'{before.id} and {after.id} ask "{quoted(first.question.text)}" before and after. To get the change'
                " within subjects, make them one measure."
            )
            parts = [[_part(asked, as_share=False) for asked in own.questions] for own in (before, after)]
            yield Request("within", text, _ids([before, after]), {"time": {"before": parts[0], "after": parts[1]}})
            return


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
    """Blocks that ask much the same."""
    singles = [(Copies(quantity.questions), quantity) for quantity in quantities[:MOST_SEARCHED]]
    counts: Counter[tuple[str, str]] = Counter()
    likest: dict[tuple[str, str], tuple[tuple[bool, float], Quantity, Quantity]] = {}
    for (first, ours), (second, theirs) in combinations(singles, 2):
        left, right = (single.first.showings[0].block for single in (first, second))
        alike = likeness(first, second)
        if left.name != right.name and first.answers == second.answers and alike > LEAST_ALIKE:
            pair = left.name.strip(), right.name.strip()
            counts[pair] += 1
            worth = first.first.question.has_mean, alike  # as an example
            if worth > likest.get(pair, ((False, 0.0),))[0]:
                likest[pair] = worth, ours, theirs
    are_few = len(counts) < math.comb(FEWEST_ALIKE, 2)  # many blocks with one question each are stimuli
    parallel = [pair for pair, count in counts.most_common() if count > 1 or (are_few and likest[pair][0][1] == 1)]
    if parallel:
        own = likest[parallel[0]][1:]
        names = [name if is_telling(name) else quantity.id for name, quantity in zip(parallel[0], own, strict=True)]
        blocks = _and(names) if len(parallel) == 1 else f"{', '.join(names)} and other blocks"
        text = f"{blocks} ask much the same. To compare them within subjects, say which questions are one measure."
        parts = [_part(quantity.questions[0], as_share=False) for quantity in own]
        yield Request("within", text, _ids(own), {"block": dict(zip(names, parts, strict=True))})


def for_loop(quantities: Sequence[Quantity], *, is_all: bool) -> Iterator[Request]:
    """A loop over too many things to compare each: if a field sorts them into kinds, or if it `is_all` that varies."""
    looped = [quantity for quantity in quantities if len(quantity.questions) > 1 and quantity.questions[0].lap]
    if not looped:
        return
    laps = looped[0].questions
    kinds = kinds_of_laps(laps)
    text = f"A loop asks {few([quantity.id for quantity in looped], 1)} of {len(laps):,} things. Results give the mean"
    if kinds:
        text += f" over them. Its fields show kinds to compare within subjects: {' / '.join(kinds)}."
    else:
        text += " over them. To compare kinds of them within subjects, list their laps by level."
    if kinds or is_all:
        levels = kinds or {"first": list(laps[:2]), "second": list(laps[2:4])}
        example = {name: [_part(asked, as_share=False) for asked in own] for name, own in levels.items()}
        yield Request("within", text, _ids(looped), {"kind": example})


def _and(names: Sequence[str]) -> str:
    return some(names) if len(names) > MOST_IN_EXAMPLE else f"{', '.join(names[:-1])} and {names[-1]}"
