"""From a flow's draws to the factors that results can be split by, under the researcher's names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial

from silab.base.errors import unknown
from silab.designs.flows.factors import unused
from silab.designs.flows.model import Flow
from silab.designs.flows.words import distinct_names, few, is_telling, plain_text, words_of
from silab.designs.model import Design
from silab.designs.plan.chance.crossed_names import crossed_in, parts_of_arm
from silab.designs.plan.chance.reach import Reach
from silab.designs.plan.chance.tracing import Showing, Trace
from silab.designs.plan.chance.trees import Draw, Tree, both, by_level, combine, draws_in, either, given, leaves_of
from silab.designs.plan.model import Factor, shortened
from silab.designs.plan.words import says

LONGEST_CODE = 4  # characters of a level's name that says little
FEWEST_CROSSED = 4  # arms
MOST_GLOSSED = 8
LONGEST_GLOSS = 70
LONGEST_PATH = 40  # characters of a name that is joined from those of nested arms
MOST_WORDS_COMPARED = 1000

Path = tuple[str, ...]  # an arm of a randomizer, and of each that stands alone in that arm


@dataclass(frozen=True, eq=False)
class Candidate:
    """A factor that a measure may be compared by."""

    factor: Factor
    draws: frozenset[Draw]  # its own
    is_written: bool = False
    is_random: bool = True  # chance alone decides who gets each level
    counterbalances: bool = False  # it gets effects only if the researcher asks
    turns: Mapping[Showing, str] = field(default_factory=dict)  # in a crossover, the version that each text is
    parts: tuple[Factor, ...] = ()  # those that its levels cross, or that all but its control do

    @property
    def name(self) -> str:
        return self.factor.name


class Naming:
    """The keys `names` and `control`, and which of their entries have been used."""

    def __init__(self, design: Design) -> None:
        self._names, self._control = design.declared.names, design.declared.analysis.control
        self._chosen = design.declared.analysis.factors
        self._reads_names = design.infers_plan and not design.has_first_rules
        self.known: dict[str, None] = {}  # all that could have been renamed
        self.factors: dict[str, None] = {}  # all that could have been given a control

    def of(self, name: str, *aliases: str) -> str:
        self.known.update(dict.fromkeys((name, *aliases)))
        return next((self._names[key] for key in (*aliases, name) if key in self._names), name)

    def has_control(self, *names: str) -> bool:
        return not self._control.keys().isdisjoint(names)

    def renamed(self, factor: Factor, aliases: Mapping[str, str], *, is_written: bool) -> Factor:
        """Levels that are given one name become one level."""
        name = self.of(factor.name)
        new = {}
        for level in factor.levels:
            others = [alias for alias, own in aliases.items() if own == level]
            new[level] = self.of(level, f"{factor.name} = {level}", *others)
        levels = list(dict.fromkeys(new.values()))
        self.factors.update(dict.fromkeys((name, factor.name)))
        wanted = self._control.get(name, self._control.get(factor.name))
        if self._reads_names:
            controls = _controls(levels, factor.glosses, is_written=is_written)
        else:
            controls = [level for level in levels if not is_written and says("control", level)]
        if wanted is not None:
            controls = [wanted if wanted in levels else new.get(aliases.get(wanted, wanted), "")]
            if not controls[0]:
                raise unknown(f"level of {name} in `control`", wanted, levels)
        return replace(
            factor,
            name=name,
            levels=tuple(dict.fromkeys((*controls[:1], *levels))),
            level=combine(lambda level: new.get(level, ""), factor.level),
            glosses={level: gloss for level, gloss in factor.glosses.items() if new[level] == level},
        )

    def parts_of(self, whole: Factor, draw: Draw, flow: Flow) -> tuple[Factor, ...]:
        """The factors that its levels cross, unless the researcher compares those as they are.

        A control that is added to a factorial has no level of them.
        """
        if not self._reads_names:
            return ()
        fields = {}
        for arm in (arm for step in flow.shuffles for arm in step.arms if draw.name in arm.levels):
            level = given(whole.level, draw, draw.levels.index(arm.levels[draw.name]))
            fields[str(level)] = parts_of_arm(arm)
        boxes = (box.id for item in flow.items.values() for box in item.boxes)
        taken = set(map(str.casefold, (*flow.factors, *flow.fields, *boxes, *self.factors)))
        taken -= set(map(str.casefold, whole.fields)) - {whole.name.casefold()}
        arms, names = whole.levels, (whole.name, draw.name)
        if not (crossed := crossed_in(arms, fields)):
            arms = whole.levels[1:]
            crossed = crossed_in(arms, fields) if len(arms) >= FEWEST_CROSSED else []
        elif self.has_control(*names) or any(name in self._chosen for name in names):
            return ()
        parts = []
        for letter, (wanted, column) in zip("abc", crossed, strict=False):
            name = unused(wanted or f"{whole.name}_{letter}", taken)
            taken.add(name.casefold())
            part_of = dict.fromkeys(("", *whole.levels), "") | dict(zip(arms, column, strict=True))
            part = Factor(name, tuple(dict.fromkeys(column)), "arm", combine(part_of.__getitem__, whole.level))
            parts.append(self.renamed(part, {}, is_written=False))
        return tuple(parts)

    def require_used(self) -> None:
        for name in self._names:
            if name not in self.known:
                raise unknown("level, factor or question in `names`", name, self.known)
        for name in self._control:
            if name not in self.factors:
                raise unknown("factor in `control`", name, self.factors)


def _controls(levels: Sequence[str], glosses: Mapping[str, str], *, is_written: bool) -> list[str]:
    """The likeliest first. A randomizer's order says nothing, so less will do there than in a list that was written."""
    plain = [level for level in levels if says("plain_control", level, glosses.get(level, ""))]
    named = [level for level in levels if says("control", level)]
    named += [level for level in levels if all(says("control", part) for part in level.split(", "))]  # none, none
    lacking = [] if is_written else [level for level in levels if says("absent", level)]
    return plain or named or (lacking if len(lacking) == 1 else [])


def candidates_of(trace: Trace, reach: Reach, naming: Naming, flow: Flow) -> list[Candidate]:
    inner = set(trace.nested.values())
    found = []
    # Once blocks swap places, a field that swaps with them, as Advice1 does with Advice2, goes with no one question.
    rotates = any(draw.swaps and reach.reorders_blocks(draw) for draw in trace.met)
    for draws in _twins([draw for draw in trace.met if draw.levels and draw not in inner], trace):
        first = draws[0]
        names = _level_names(list(dict.fromkeys(path for draw in draws for path in _paths(draw, trace))))
        own = set(draws)
        level: Tree[str] = ""
        for draw in draws:
            flat = _flattened(draw, trace)
            own |= draws_in(flat)
            level = combine(partial(_level_if_met, names), trace.met[draw], flat, level)
        is_free = not first.is_written and first.kind == "arm"
        is_named = says("counterbalance", first.name, *first.levels) and reach.reorders_blocks(first)
        only_orders = all(map(reach.only_orders, draws))
        counterbalances = is_free and (is_named or (rotates and first.swaps and not only_orders))
        is_order = counterbalances or (is_free and only_orders)
        possible = leaves_of(level)
        levels = tuple(name for name in names.values() if name in possible)
        factor = Factor(first.name, levels, "order" if is_order else first.kind, level, fields=first.fields)
        if flow.html and len(own) == 1:
            glosses = _glosses(first, levels, reach)
            factor = replace(factor, glosses={key: f"{own} first" if is_order else own for key, own in glosses.items()})
        aliases = {
            alias: name for draw in sorted(own, key=lambda draw: draw.rank) for alias, name in draw.aliases.items()
        }
        turns = _turns(first, reach) if is_free and not is_order and len(own) == 1 else {}
        if turns and not any(map(str.isdigit, levels)):
            factor, aliases = _named_as_orders(factor, aliases)
        factor = naming.renamed(factor, aliases, is_written=first.is_written)
        parts = naming.parts_of(factor, first, flow) if is_free and not (is_order or turns) else ()
        is_random = trace.by_answers.isdisjoint(own)
        found.append(Candidate(factor, frozenset(own), first.is_written, is_random, counterbalances, turns, parts))
    return found


def _turns(draw: Draw, reach: Reach) -> dict[Showing, str]:
    """Where two arms' texts differ by the same words, now one way round and now the other: each text's own words."""
    changed = reach.changed.get(draw, []) if len(draw.levels) == 2 else []
    changed = [own for own in changed if own.gates == changed[0].gates]  # one person must read both
    arms = [[own for own in changed if given(own.shown, draw, other) is False] for other in (1, 0)]
    turns: dict[Showing, str] = {}
    contrasts = []
    for pair in zip(*arms, strict=True) if len(arms[0]) == len(arms[1]) else ():
        first, second = (Counter(plain_text(own.item.text).split()) for own in pair)
        if first - second and second - first:
            contrasts.append((" ".join(first - second), " ".join(second - first)))
            turns.update(zip(pair, contrasts[-1], strict=True))
    if not contrasts or contrasts[0][::-1] not in contrasts:
        return {}
    return {showing: shortened(words, LONGEST_PATH) for showing, words in turns.items() if words in contrasts[0]}


def _named_as_orders(factor: Factor, aliases: Mapping[str, str]) -> tuple[Factor, dict[str, str]]:
    """An arm of a crossover gets both versions, so under its own name half its effects would read as reversed."""
    new = {level: level if level.endswith(" first") else f"{level} first" for level in factor.levels}
    level = combine(lambda old: new.get(old, ""), factor.level)
    renamed = replace(factor, levels=tuple(new.values()), level=level, glosses={})
    return renamed, {alias: new.get(old, old) for alias, old in aliases.items()} | new


def _level_if_met(names: Mapping[Path, str], is_met: bool, path: Path, otherwise: str) -> str:
    return names[path] if is_met else otherwise


def _twins(draws: Sequence[Draw], trace: Trace) -> Iterator[list[Draw]]:
    """Draws with the same levels, of which nobody meets two, are one factor."""
    groups: list[tuple[list[Draw], Tree[bool]]] = []
    for draw in draws:
        for position, (group, met) in enumerate(groups):
            is_alike = (group[0].kind, set(group[0].levels)) == (draw.kind, set(draw.levels))
            if is_alike and both(met, trace.met[draw]) is False:
                groups[position] = [*group, draw], either(met, trace.met[draw])
                break
        else:
            groups.append(([draw], trace.met[draw]))
    return (group for group, _ in groups)


def _flattened(draw: Draw, trace: Trace) -> Tree[Path]:
    """An arm that is only another randomizer gives way to that one's arms."""
    inner = [trace.nested.get((draw, level)) for level in draw.levels]
    if not any(inner):
        return by_level(draw, lambda level: (level,))
    below = [_flattened(own, trace) if own else () for own in inner]
    return combine(lambda level, *paths: (level, *paths[draw.levels.index(level)]), by_level(draw, str), *below)


def _paths(draw: Draw, trace: Trace) -> Iterator[Path]:
    """In the written order."""
    for level in draw.levels:
        inner = trace.nested.get((draw, level))
        yield from ((level, *path) for path in (_paths(inner, trace) if inner else [()]))


def _level_names(paths: Sequence[Path]) -> dict[Path, str]:
    last_steps = [path[-1] for path in paths]
    whole_paths = [", ".join(path) for path in paths]
    names = distinct_names(len(paths), lambda: last_steps, lambda: whole_paths)
    if any(len(name) > LONGEST_PATH and name != path[-1] for name, path in zip(names, paths, strict=True)):
        names = distinct_names(len(paths))
    return dict(zip(paths, names, strict=True)) if max(map(len, paths)) > 1 else {path: path[0] for path in paths}


def _glosses(draw: Draw, levels: Sequence[str], reach: Reach) -> dict[str, str]:
    """Where levels are codes such as 1 and 2: the block that each is first to see, or else the words that it alone has.

    The words of one among many stimuli would say little, so those go by their names.
    """
    if len(levels) > MOST_GLOSSED or not all(map(_says_little, levels)):
        return {}
    changed = [showing for showing in reach.changed.get(draw, ()) if draw in draws_in(showing.shown)]
    seen = {}
    for position, level in enumerate(draw.levels):
        if own := [showing for showing in changed if given(showing.shown, draw, position) is not False]:
            seen[level] = own
    blocks = [own[0].block.name.strip() for own in seen.values()]
    is_whole = len(seen) > 1 or all(map(_fills_its_block, seen.values()))
    if (
        is_whole
        and len(set(blocks)) == len(blocks)
        and all(is_telling(name) and not says("code", name) for name in blocks)
    ):
        glosses = blocks
    elif all(len(own) > MOST_GLOSSED and own[0].item.boxes for own in seen.values()):
        glosses = [f"asked {few((showing.item.name for showing in own), 2)}" for own in seen.values()]
    else:
        texts = [words_of([own[0].item], html=True) for own in seen.values()]
        others = [texts[-1], *[texts[0]] * (len(texts) - 1)] if len(texts) > 1 else [""] * len(texts)
        glosses = list(map(_own_words, texts, others))
        if len(glosses) == 2 and any(glosses):
            glosses = [gloss or "without those words" for gloss in glosses]
    codes = [level for level in levels if not says("control", level)]
    return {level: gloss for level, gloss in zip(seen, glosses, strict=True) if gloss not in level and level in codes}


def _fills_its_block(showings: Sequence[Showing]) -> bool:
    return {showing.item.id for showing in showings}.issuperset(filter(None, showings[0].block.items))


def _says_little(level: str) -> bool:
    return len(level) <= LONGEST_CODE or says("code", level) or says("control", level)


def _own_words(text: str, other: str) -> str:
    words, others = (own.split()[:MOST_WORDS_COMPARED] for own in (text, other))
    edits = SequenceMatcher(None, words, others, autojunk=False).get_opcodes()
    stretches = [" ".join(words[start:end]) for edit, start, end, _, _ in edits if edit in ("replace", "delete")]
    return shortened(" ... ".join(stretches).strip(" .,;:"), LONGEST_GLOSS)
