"""Which people answer a question, so that a forecaster forecasts for them and not for everyone."""

from collections.abc import Collection, Iterator, Sequence

from silab.designs.flows.model import Flow
from silab.designs.flows.rehearsing.stand_in import screens
from silab.designs.flows.rehearsing.ways import items_tested, options_that_allow, own_ways
from silab.designs.flows.showing import Shown
from silab.designs.flows.words import cut
from silab.designs.plan.chance.gates import gates_of
from silab.questions.logic import ALWAYS, Condition, all_of, negated
from silab.sittings.forecast_wording import Wording

MOST_ANSWERS = 12  # that are named
LONGEST_QUESTION = 140  # characters


class WhoIsAsked:
    def __init__(self, flow: Flow, paperwork: Collection[str], say: Wording) -> None:
        self._flow, self._say = flow, say
        self._gates = gates_of(flow, paperwork)
        self._past_screens = all_of(*map(negated, screens(flow)))
        self._screeners = items_tested(self._past_screens)
        self._ways = own_ways(flow) if self._gates else {}

    def lines(self, shown: Shown, met: Sequence[Shown]) -> Iterator[str]:
        """`met` is all that the person is shown."""
        if gates := self._gates.get(shown.item.id):
            way = self._ways.get(shown.item.id, ALWAYS)
            earlier = ((gate, self._answers(gate, way)) for gate in met if gate.item.id in gates)
            named = [self._for_those(gate, answers) for gate, answers in earlier if answers]
            yield from named or [self._say("for_some")]
        if shown.item.id in self._screeners and (answers := self._answers(shown, self._past_screens)):
            yield self._say("screens", answers=answers)

    def _for_those(self, gate: Shown, answers: str) -> str:
        question = cut(" ".join(gate.text.split()), LONGEST_QUESTION)
        return self._say("for_those", question=question, answers=answers)

    def _answers(self, shown: Shown, way: Condition) -> str:
        """Empty unless it is a single choice, of which only a few answers leave the way open."""
        boxes = [box for box in shown.item.boxes if box.beside is None]
        if len(boxes) != 1 or boxes[0].kind not in ("options", "scale") or not shown.boxes:
            return ""
        allowing = options_that_allow(self._flow, shown.item, way)
        if len(allowing) > MOST_ANSWERS or len(allowing) == len(boxes[0].options):
            return ""
        words = {option.key: words for box in shown.boxes for words, option in box.options.items()}
        shown_keys = [option.key for option in boxes[0].options if option.key in words]
        return " / ".join(f'"{words[key]}"' for key in shown_keys if key in allowing)
