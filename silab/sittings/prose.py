"""One subject on its way through a design, a question a call, in prose."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from silab.designs.flows.model import Flow
from silab.designs.flows.walker import Subject
from silab.designs.model import Ask, Route, joined
from silab.journal.answers import Response
from silab.journal.records import Labels
from silab.prompts.rules import Rulebook
from silab.questions.forms import Answer, Given, MultiChoice
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing


@dataclass
class Prose:
    flow: Flow
    route: Route  # of the subject's cell
    subject: Subject
    labels: Labels  # with a place for the `question_id`
    briefing: Briefing
    recall: Rulebook | None = None  # words its earlier answers; without it, all questions are asked at once
    nothing: str = ""  # the label of ticking nothing, where it states each combination's probability
    _said: list[str] = field(default_factory=list)
    _asked: int = 0

    @property
    def done(self) -> bool:
        return self._asked == len(self.route.asks)

    def next(self, heard: Sequence[Response]) -> list[Asking]:
        if self.recall and heard:
            self._said.append(_recalled(self.recall, self.route.asks[self._asked - 1], heard[0].answer))
        asks = self.route.asks[self._asked : self._asked + 1] if self.recall else self.route.asks
        self._asked += len(asks)
        return [
            Asking(
                {**self.labels, "question_id": ask.question.id},
                self.briefing,
                joined(self.route.opening, *self._said, ask.question.text),
                self._form(ask),
            )
            for ask in asks
        ]

    def _form(self, ask: Ask) -> Answer:
        """An option such as "None of these" already stands for no tick."""
        form = ask.form(self._choices(ask))
        lists_nothing = self.nothing and isinstance(form, MultiChoice) and not ask.alone
        return form.model_copy(update={"nothing": self.nothing}) if lists_nothing else form

    def _choices(self, ask: Ask) -> list[str]:
        """In this subject's order. The form adds those off the scale."""
        if not ask.item or not ask.item.balanced:
            return list(ask.question.choices)
        (box,) = ask.item.boxes
        labels = {option.key: option.label for option in box.options if not option.off_scale}
        return [labels[key] for key in self.subject.option_order(self.flow, ask.item, box, list(labels))]


def _recalled(rulebook: Rulebook, ask: Ask, given: Given | None) -> str:
    if given is None:
        return rulebook.phrase("earlier_unanswered", question=ask.question.text)
    words = "; ".join(given) if isinstance(given, list) else given
    answer = rulebook.number(words) if isinstance(words, float) else words
    return rulebook.phrase("earlier_answer", question=ask.question.text, answer=answer)
