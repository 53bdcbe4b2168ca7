"""From a flow's draws to the factors that results can be split by, under the researcher's names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial

from silab.base.errors import unknown
from silab.designs.declared import Declared
from silab.designs.flows.words import distinct_names, few, is_telling, plain_text, words_of
from silab.designs.plan.chance.reach import Reach
from silab.designs.plan.chance.tracing import Showing, Trace
from silab.designs.plan.chance.trees import Draw, Tree, both, by_level, combine, draws_in, either, given, leaves_of
from silab.designs.plan.model import Factor, shortened
from silab.designs.plan.words import says

LONGEST_CODE = 4  # characters of a level's name that says little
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

    @property
    def name(self) -> str:
        return self.factor.name


class Naming:
    """The keys `names` and `control`, and which of their entries have been used."""

    def __init__(self, declared: Declared) -> None:
        self._names, self._control = declared.names, declared.analysis.control
        self.known: dict[str, None] = {}  # all that could have been renamed
        self.factors: dict[str, None] = {}  # all that could have been given a control

    def of(self, name: str, *aliases: str) -> str:
        self.known.update(dict.fromkeys((name, *aliases)))
        return next((self._names[key] for key in (*aliases, name) if key in self._names), name)

    def has_control(self, *names: str) -> bool:
        return not self._control.keys().isdisjoint(names)

    def renamed(self, factor: Factor, aliases: Mapping[str, str], *, guess_control: bool) -> Factor:
        """Levels that are given one name become one level."""
        name = self.of(factor.name)
        new = {}
        for level in factor.levels:
            others = [alias for alias, own in aliases.items() if own == level]
            new[level] = self.of(level, f"{factor.name} = {level}", *others)
        levels = list(dict.fromkeys(new.values()))
        self.factors.update(dict.fromkeys((name, factor.name)))
        wanted = self._control.get(name, self._control.get(factor.name))
        controls = [level for level in levels if guess_control and says("control", level)]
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

    def require_used(self) -> None:
        for name in self._names:
            if name not in self.known:
                raise unknown("level, factor or question in `names`", name, self.known)
        for name in self._control:
            if name not in self.factors:
                raise unknown("factor in `control`", name, self.factors)


def candidates_of(trace: Trace, reach: Reach, naming: Naming, *, html: bool) -> list[Candidate]:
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
        if html and len(own) == 1:
            glosses = _glosses(first, levels, reach)
            factor = replace(factor, glosses={key: f"{own} first" if is_order else own for key, own in glosses.items()})
        aliases = {
            alias: name for draw in sorted(own, key=lambda draw: draw.rank) for alias, name in draw.aliases.items()
        }
        turns = _turns(first, reach) if is_free and not is_order and len(own) == 1 else {}
        if turns and not any(map(str.isdigit, levels)):
            factor, aliases = _named_as_orders(factor, aliases)
        factor = naming.renamed(factor, aliases, guess_control=not first.is_written)
        found.append(
            Candidate(
                factor, frozenset(own), first.is_written, trace.by_answers.isdisjoint(own), counterbalances, turns
            )
        )
    return found


def _turns(draw: Draw, reach: Reach) -> dict[Showing, str]:
    """Where two arms' texts differ by the same words, now one way round and now the other: each text's own words."""
    changed = reach.changed.get(draw, []) if len(draw.levels) == 2 else []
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
    if len(set(blocks)) == len(blocks) and all(is_telling(name) and not says("code", name) for name in blocks):
        glosses = blocks
    elif all(len(own) > MOST_GLOSSED and own[0].item.boxes for own in seen.values()):
        glosses = [f"asked {few((showing.item.name for showing in own), 2)}" for own in seen.values()]
    else:
        texts = [words_of([own[0].item], html=True) for own in seen.values()]
        glosses = [_own_words(text, texts[0] if place else texts[-1]) for place, text in enumerate(texts)]
        if len(glosses) == 2 and any(glosses):
            glosses = [gloss or "without those words" for gloss in glosses]
    codes = [level for level in levels if not says("control", level)]
    return {level: gloss for level, gloss in zip(seen, glosses, strict=True) if gloss not in level and level in codes}


def _says_little(level: str) -> bool:
    return len(level) <= LONGEST_CODE or says("code", level) or says("control", level)


def _own_words(text: str, other: str) -> str:
    words, others = (own.split()[:MOST_WORDS_COMPARED] for own in (text, other))
    edits = SequenceMatcher(None, words, others, autojunk=False).get_opcodes()
    stretches = [" ".join(words[start:end]) for edit, start, end, _, _ in edits if edit in ("replace", "delete")]
    return shortened(" ... ".join(stretches).strip(" .,;:"), LONGEST_GLOSS)
