"""Which draws can change the answer to a question: those that change it, or anything that is read before it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from silab.designs.plan.chance.tracing import Showing, Trace, TracedQuestion
from silab.designs.plan.chance.trees import Draw, Tree, both, combine, draws_in, either, for_some, given, in_all, in_any


class _Read(NamedTuple):
    unchanged_before: int  # places it among what every level reads
    content: object
    piped: tuple[object, ...]
    shown: Tree[bool]


class Reach:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.changed: defaultdict[Draw, list[Showing]] = defaultdict(list)  # in who sees them, or in their words
        self.moved: defaultdict[Draw, list[Showing]] = defaultdict(list)  # in their order
        for showing in trace.showings:
            for draw in showing.draws:
                self.changed[draw].append(showing)
            for slot in showing.slots:
                self.moved[slot.draw].append(showing)
        self._beside = {
            draw: frozenset[Draw]().union(*(showing.draws for showing in showings))
            for draw, showings in self.changed.items()
        }
        self._projections: dict[tuple[Tree[bool], Draw], Tree[bool]] = {}
        self._shown: dict[tuple[Draw, int], list[tuple[Showing, int, Tree[bool]]]] = {}

    def draws_reaching(self, questions: Sequence[TracedQuestion]) -> set[Draw]:
        """Taking the questions as one measure."""
        asked = in_any(question.asked for question in questions)
        showings = list(dict.fromkeys(showing for question in questions for showing in question.showings))
        met = (draw for draw, where_met in self._trace.met.items() if both(where_met, asked) is not False)
        return {draw for draw in met if self._reaches(draw, asked, showings)}

    def only_orders(self, draw: Draw) -> bool:
        """Whether all its levels read the same, in different orders."""
        shown: defaultdict[object, list[Tree[bool]]] = defaultdict(list)
        for showing in self.changed.get(draw, ()):
            if draw in draws_in(*showing.piped):
                return False
            shown[showing.content, showing.gates].append(showing.shown)
        return bool(shown) and not any(draw in draws_in(in_any(places)) for places in shown.values())

    def reorders_blocks(self, draw: Draw) -> bool:
        """Whether all its levels meet the same blocks in different places, whatever else it changes in them."""
        places: defaultdict[str, defaultdict[int, list[Tree[bool]]]] = defaultdict(lambda: defaultdict(list))
        for showing in self.changed.get(draw, ()):
            places[showing.block.id][showing.block_start].append(showing.shown)
        met = [list(map(in_any, block.values())) for block in places.values()]
        is_moved = any(len(block) > 1 and draw in draws_in(*block) for block in met)
        return is_moved and not any(draw in draws_in(in_any(block)) for block in met)

    def _reaches(self, draw: Draw, asked: Tree[bool], showings: Sequence[Showing]) -> bool:
        if draw in self.changed:
            return self._levels_read_differently(draw, asked, showings)
        if draw in self.moved:
            earlier = self.moved[draw]
        else:  # a sample of a block's questions
            start = self._trace.starts[draw]
            earlier = [] if draw.levels else self._trace.showings[start : start + 1]
        return any(showing.may_precede(place) for showing in earlier for place in showings)

    def _levels_read_differently(self, draw: Draw, asked: Tree[bool], showings: Sequence[Showing]) -> bool:
        """Among those who would be asked at any of its levels, or else among all who are."""
        asked = self._projected(asked, draw)
        at_level = {position: given(asked, draw, position) for position in range(len(draw.levels))}
        positions = [position for position, is_asked in at_level.items() if is_asked is not False]
        among = in_all(at_level[position] for position in positions) or True

        def reading(position: int) -> Iterator[_Read]:
            places = {showing: given(self._projected(showing.shown, draw), draw, position) for showing in showings}
            return self._reading(draw, position, among, {place: who for place, who in places.items() if who})

        pairs = (pair for other in positions[1:] for pair in zip_longest(reading(positions[0]), reading(other)))
        return any(first != second for first, second in pairs)

    def _projected(self, tree: Tree[bool], draw: Draw) -> Tree[bool]:
        """Without the draws that have no part in what this one changes."""
        if (tree, draw) not in self._projections:
            self._projections[tree, draw] = for_some(tree, draws_in(tree) - self._beside[draw])
        return self._projections[tree, draw]

    def _reading(
        self, draw: Draw, position: int, among: Tree[bool], places: Mapping[Showing, Tree[bool]]
    ) -> Iterator[_Read]:
        """Of all that the draw changes, what one of its levels can read before it comes to one of these places."""
        last: _Read | None = None
        for showing, unchanged_before, shown in self._shown_at(draw, position):
            is_followed = in_any(who for place, who in places.items() if showing.may_precede(place))
            shown = both(both(shown, among), is_followed)
            if shown is False:
                continue
            piped = tuple(combine(_if_shown, given(tree, draw, position), shown) for tree in showing.piped)
            read = _Read(unchanged_before, showing.content, piped, shown)
            if last and last[:3] == read[:3] and both(last.shown, shown) is False:
                read = read._replace(shown=either(last.shown, shown))  # a copy, in the next arm
            elif last:
                yield last
            last = read
        if last:
            yield last

    def _shown_at(self, draw: Draw, position: int) -> list[tuple[Showing, int, Tree[bool]]]:
        if (draw, position) not in self._shown:
            every = [
                (showing, showing.position - changed_before, given(showing.shown, draw, position))
                for changed_before, showing in enumerate(self.changed[draw])
            ]
            self._shown[draw, position] = [entry for entry in every if entry[2] is not False]
        return self._shown[draw, position]


def _if_shown(value: object, is_shown: bool) -> object:
    return value if is_shown else None
