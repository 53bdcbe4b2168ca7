"""A forecaster of a conjoint: it sees one task, the attributes and the restrictions, and states marginal means."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase

from silab.base.seeds import seeded
from silab.designs.flows.factors import dealt
from silab.designs.flows.model import Judgement, Rule
from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.levels.profiles import ComparedLevels, profile_space
from silab.designs.model import Cell, Design, joined
from silab.designs.plan import plan_of
from silab.journal.answers import OF_PROFILES, VERSIONS
from silab.journal.records import Labels
from silab.questions.forms import Doubted, Line, Points, Shares, number_text
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing
from silab.sittings.forecast_wording import Wording
from silab.sittings.forecaster import DOUBT, MOST_NUMBERS, versions_heading, versions_read, who_answers
from silab.sittings.merging import ScriptPassage

MOST_VERSIONS = 8  # of what is read before the tasks
MOST_WALKS = 20  # to find a person who reaches the tasks
MEANS = "M"  # begins the id of a line of marginal means


class ConjointForecaster:
    """`say` has the phrases of every forecast, and `own` those of a conjoint."""

    def __init__(self, design: Design, say: Wording, own: Wording, seed: int) -> None:
        assert design.conjoint
        self._design, self._conjoint, self._say, self._own, self._seed = design, design.conjoint, say, own, seed
        self._space = profile_space(design)
        self._questions = {ask.question.id: ask.question for ask in design.asks}
        every = list(design.conjoint.outcomes.values())
        stated = [task for task in every if self._space.attributes and self._can_be_stated(task)]
        self.left_out = [task.outcome for task in every if task not in stated]
        numbers = sum(len(comparison.levels) + 2 for comparison in self._space.comparisons)
        together = max(1, MOST_NUMBERS // max(1, numbers))
        self.parts = [stated[start : start + together] for start in range(0, len(stated), together)]

    def _can_be_stated(self, task: Judgement) -> bool:
        """A rating is stated in points of its range."""
        return task.question in self._questions and bool(task.chosen or self._questions[task.question].span)

    def askings(self, population: str, date: str | None, repeat: int, **labels: str | None) -> list[Asking]:
        """`labels` tell this forecast from the run's others."""
        who = who_answers(self._say, population, date, self._design.setting)
        shared: Labels = {"subject_id": f"f{repeat + 1}", "strategy": "none", "replicate": repeat, **labels}
        parts = enumerate(self.parts, start=1)
        return [self._asking(tasks, {**shared, "part": f"conjoint {number}"}, who) for number, tasks in parts]

    def _asking(self, tasks: Sequence[Judgement], labels: Labels, who: Mapping[str, str]) -> Asking:
        attributes = list(self._space.attributes)
        seeded(self._seed, "attributes", labels).shuffle(attributes)
        form, wanted = self._wanted(tasks, attributes)
        prompt = self._own(
            "prompt",
            **who,
            design=joined(*self._described(tasks)),
            tasks=len({judgement.task for judgement in self._conjoint.judgements}),
            attributes=joined(*self._attributes(attributes)),
            outcomes="\n".join(self._outcome(number, task) for number, task in enumerate(tasks, start=1)),
            lines="\n".join(wanted),
        )
        return Asking(labels, Briefing(self._say("system")), prompt, form)

    def _described(self, tasks: Sequence[Judgement]) -> Iterator[str]:
        say, cells = self._say, self._design.cells[:MOST_VERSIONS]
        scripts = dict.fromkeys(tuple(self._script(cell, tasks)) for cell in cells)
        versions = dict(zip(ascii_uppercase, filter(None, scripts), strict=False)) or {"A": ()}
        yield versions_heading(say, versions)
        yield from versions_read(say, versions)
        if len(versions) > 1:
            yield self._own("all_versions")

    def _script(self, cell: Cell, tasks: Sequence[Judgement]) -> list[ScriptPassage]:
        """What one person reads, until each outcome has been asked once. Empty if nobody in the cell is asked."""
        flow, say, paperwork = self._design.pages, self._say, plan_of(self._design).paperwork
        numbers = {task.question: number for number, task in enumerate(tasks, start=1)}
        aims = self._design.ways_to(numbers)
        for position, levels in zip(range(MOST_WALKS), dealt(flow, 0), strict=False):
            pages = rehearsed(Walker(flow, Subject(0, position, {**levels, **cell})), aims)
            lines, end = list[str](), 0
            for shown in (shown for page in pages for shown in page if shown.item.id not in paperwork):
                boxes = [box for box in shown.boxes if box.box.beside is None]
                if not any(box.id in numbers for box in boxes):
                    lines.append(say("also_asked", text=shown.text or boxes[0].text) if boxes else shown.text)
                for box in (box for box in boxes if box.id in numbers):
                    lines.append(say("question", name=numbers[box.id], text=f"{shown.text}\n{box.text}".strip()))
                    if box.options:
                        lines.append(say("shares", answers="\n".join(f"- {option}" for option in box.options)))
                    end = len(lines)
            if end:
                return [ScriptPassage(line) for line in lines[:end] if line.strip()]
        return []

    def _attributes(self, order: Sequence[str]) -> Iterator[str]:
        yield "\n".join(f"- {_spoken(name)}: {_quoted(self._space.attributes[name])}" for name in order)
        if self._space.rules:
            yield self._own("rules", rules="\n".join(f"- {self._rule(rule)}" for rule in self._space.rules))

    def _rule(self, rule: Rule) -> str:
        parts = (f"{_spoken(name)} {_quoted(levels, ' / ')}" for name, levels in rule.items())
        return self._own("rule_and").join(parts)

    def _outcome(self, number: int, task: Judgement) -> str:
        if task.chosen:
            phrase, count = "optional" if 0 in task.chosen.values() else "forced", len(task.profiles)
            return self._own(phrase, name=number, count=count, mean=number_text(round(100 / count, 1)))
        question = self._questions[task.question]
        labels = {value: label for label, value in question.choices.items()}
        low, high = (labels.get(end, number_text(end)) for end in question.span or ())
        return self._own("rating", name=number, low=low, high=high)

    def _wanted(self, tasks: Sequence[Judgement], attributes: Sequence[str]) -> tuple[Shares, list[str]]:
        """The reply's form, and the line that asks for each of its entries."""
        lines: dict[str, Line] = {}
        doubts: dict[str, Doubted] = {}
        wanted = []
        for number, task in enumerate(tasks, start=1):
            for attribute in attributes:
                asked = {}
                for comparison in (each for each in self._space.comparisons if each.attribute == attribute):
                    id_ = f"{MEANS}{len(lines) + 1}"
                    labels = {"question_id": task.outcome, "condition_id": comparison.name, VERSIONS: OF_PROFILES}
                    points = Points(sort="each", labels=comparison.levels, keys=comparison.levels)
                    lines[id_], asked[id_] = Line(labels=labels, points=points), self._means(comparison)
                id_ = f"{DOUBT}{len(doubts) + 1}"
                doubts[id_] = Doubted(lines=tuple(asked), of_levels=True)
                asked[id_] = self._own("doubts", attribute=_spoken(attribute))
                wanted += [self._say("line", id=id_, place="", question=number, numbers=asked[id_]) for id_ in asked]
        return Shares(lines=lines, doubts=doubts, is_reasoned=True), wanted

    def _means(self, comparison: ComparedLevels) -> str:
        attribute, levels = _spoken(comparison.attribute), _quoted(comparison.levels)
        asked = self._own("means", count=len(comparison.levels), attribute=attribute, levels=levels)
        if comparison.without:
            asked += self._own("within", without=self._own("rule_or").join(map(self._rule, comparison.without)))
        return asked


def _spoken(attribute: str) -> str:
    return attribute.replace("_", " ")


def _quoted(levels: Sequence[str], between: str = ", ") -> str:
    return between.join(f'"{" ".join(level.split())}"' for level in levels)
