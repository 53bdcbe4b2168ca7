"""What a person in one version reads, in order, as a forecaster is shown it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from silab.designs.flows.pipes import items_in
from silab.designs.flows.showing import Shown, ShownBox
from silab.designs.measures import cell_name, points_of
from silab.designs.model import Ask, Design
from silab.designs.plan import plan_of
from silab.designs.plan.model import Part
from silab.designs.plan.targets import ForecastTarget
from silab.prompts.rules import fill
from silab.questions.forms import Number, Points, number_text
from silab.sittings.forecast_wording import Wording
from silab.sittings.merging import ScriptPassage
from silab.sittings.stages import Version
from silab.sittings.who_is_asked import WhoIsAsked

MOST_OPTIONS_OF_OTHERS = 12  # shown of a question that is not forecast


class Script(NamedTuple):
    passages: list[ScriptPassage]  # up to its last target
    ends: Mapping[str, int]  # by target's id, how many passages have been read when it is answered


class Narrator:
    def __init__(self, design: Design, say: Wording) -> None:
        self._design, self._say = design, say
        self._asks: dict[str, list[Ask]] = {}
        for ask in design.asks:
            self._asks.setdefault(ask.question.id, []).append(ask)
        self._paperwork = plan_of(design).paperwork
        self._who_is_asked = WhoIsAsked(design.pages, self._paperwork, say)

    def points(self, target: ForecastTarget, version: Version) -> Points | None:
        """None where this version's distribution cannot be stated, as when it is offered only some of the options."""
        parts = target.parts.get(cell_name(version.cell), ())
        met = [part.question.id for part in parts if part.question.id in version.boxes]
        if not met:
            return None
        if target.is_score:
            return points_of(Ask(target.question))
        box = version.boxes[met[0]]
        ask = self._ask_in(box)
        if not ask.question.number and not 1 < len(box.options) == len(ask.codes):
            return None
        return points_of(ask)

    def _ask_in(self, box: ShownBox) -> Ask:
        """A protocol's conditions may each have their own answers under one id."""
        first, *others = self._asks[box.id]
        return next((ask for ask in others if ask.item and box.box in ask.item.boxes), first)

    def script(self, version: Version, targets: Sequence[ForecastTarget]) -> Script:
        """Targets are numbered from 1."""
        roles: dict[str, list[tuple[int, ForecastTarget, Part]]] = {}
        for number, target in enumerate(targets, start=1):
            for part in target.parts[cell_name(version.cell)] if self.points(target, version) else ():
                roles.setdefault(part.question.id, []).append((number, target, part))
        passages: list[ScriptPassage] = []
        ends: dict[str, int] = {}
        for shown in (shown for shown in version.shown if shown.item.id not in self._paperwork):
            boxes = [box for box in shown.boxes if box.box.beside is None]
            is_asked = self._design.memory or not boxes or any(box.id in roles for box in boxes)
            if len(boxes) != 1 and is_asked:
                passages += _paragraphs(shown.text)
            who_is_asked = list(self._who_is_asked.lines(shown, version.shown))
            for box in boxes if is_asked else ():
                text = self._text(shown, box, is_alone=len(boxes) == 1)
                text = text if box.id in roles else self._with_options(text, box)
                text = "\n".join(filter(None, [text, *who_is_asked]))
                for number, target, part in roles.get(box.id, ()):
                    passages += self._measured(number, target, part, text, box, passages)
                    ends[target.question.id] = len(passages)
                if box.id not in roles:
                    passages.append(ScriptPassage(self._say("also_asked", text=text)))
        return Script(passages[: max(ends.values(), default=0)], ends)

    def varies(self, version: Version) -> bool:
        """Whether others in this version may read something else, by chance or by their answers."""
        quoted = (name for shown in version.shown for text in shown.item.texts() for name in items_in(text))
        plan = plan_of(self._design)
        return bool(plan.chance or plan.routing) or any(quoted)

    def score(self, number: int, target: ForecastTarget) -> str:
        say, points = self._say, points_of(Ask(target.question))
        assert points
        if points.sort != "tenths":
            return say("share_score", name=number)
        times = say("times", count=target.times) if target.times != 1 else ""
        return say("score", name=number, times=times, range=say.range(points.number))

    def _text(self, shown: Shown, box: ShownBox, *, is_alone: bool) -> str:
        wording, lines = self._design.pages.wording, [shown.text if is_alone else "", box.text]
        if box.settled:
            lines.append(fill(wording["given"], answer=box.words(box.settled)))
        elif box.default:
            lines.append(fill(wording["default"], answer=box.words(box.default)))
        return "\n".join(filter(None, lines)).strip()

    def _with_options(self, text: str, box: ShownBox) -> str:
        if box.settled or not 0 < len(box.options) <= MOST_OPTIONS_OF_OTHERS:
            return text
        # In their written order, or versions would seem to differ by the order that each was dealt.
        places = {option.key: place for place, option in enumerate(box.box.options)}
        return f"{text} ({' / '.join(sorted(box.options, key=lambda words: places[box.options[words].key]))})"

    def _measured(
        self,
        number: int,
        target: ForecastTarget,
        part: Part,
        text: str,
        box: ShownBox,
        earlier: Sequence[ScriptPassage],
    ) -> list[ScriptPassage]:
        say = self._say
        if not target.is_score:
            question, answers = say("question", name=number, text=text), self._answers(box)
        else:
            question, answers = say("part", name=number, text=text), self._numbered_answers(part, box)
            last_answers = next((passage.text for passage in reversed(earlier) if passage.lists_answers), None)
            if answers == last_answers:
                return [ScriptPassage(f"{question} {say('same_answers')}", is_landmark=True)]
        return [ScriptPassage(question, is_landmark=True), ScriptPassage(answers, is_landmark=True, lists_answers=True)]

    def _answers(self, box: ShownBox) -> str:
        ask = self._ask_in(box)
        points, words = points_of(ask), _words(box)
        assert points
        listed = _listed(words.get(label, label) for label in points.labels)
        if ask.question.correct is not None:
            return self._say("combinations", options=_listed(ask.question.choices), answers=listed)
        phrase = "amounts" if points.number and points.labels else points.sort
        return self._say(phrase, answers=listed, range=self._say.range(points.number))

    def _numbered_answers(self, part: Part, box: ShownBox) -> str:
        """With the number that each adds to the score, so that nothing is left to reverse."""
        say, question = self._say, part.question
        ends = sum(question.span or ())
        if isinstance(box.form, Number):
            amounts = say("tenths", range=say.range(box.form))
            return f"{amounts} {say('reversed', total=number_text(ends))}" if part.reverse else amounts
        worth = {label: ends - value if part.reverse else value for label, value in question.choices.items()}
        worth |= part.recoded or {}
        if part.chosen:
            worth = {label: label in part.chosen for label in worth}
        words = _words(box)
        numbered = [f"{words[label]} ({number_text(float(worth[label]))})" for label in worth if label in words]
        off_scale = [words[label] for label in question.off_scale if label in words]
        return say("each" if question.several else "shares", answers=_listed([*numbered, *off_scale]))


def _words(box: ShownBox) -> dict[str, str]:
    """By label, an option as this person read it."""
    return {option.label: words for words, option in box.options.items()}


def _paragraphs(text: str) -> list[ScriptPassage]:
    return [ScriptPassage(line) for line in text.splitlines() if line.strip()]


def _listed(labels: Iterable[str]) -> str:
    return "\n".join(f"- {label}" for label in labels)
