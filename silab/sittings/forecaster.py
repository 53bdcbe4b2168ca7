"""A forecaster: it sees a design's versions together, under neutral names, and states each one's distribution."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from silab.base.seeds import digest, seeded
from silab.designs.measures import cell_name
from silab.designs.model import Design, joined
from silab.designs.plan.targets import MOST_WHOLE, ForecastTarget
from silab.journal.answers import ARM_WEIGHT, READING, VERSIONS, Response, factor_column
from silab.journal.records import Labels
from silab.questions.forms import Doubted, Line, Points, Shares
from silab.questions.question import Question
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing
from silab.sittings.forecast_wording import Wording
from silab.sittings.merging import ScriptPassage, merged
from silab.sittings.script import Narrator, Script
from silab.sittings.stages import Stage

MOST_CHARACTERS = 160_000  # of one prompt's versions
MOST_NUMBERS = 400  # in one reply
DOUBT = "Q"  # begins the id of a question's doubt
LETTERS = [letter for letter in ascii_uppercase if letter not in (DOUBT, "X")]  # X begins a check question's


@dataclass
class Once:
    """A sitting that asks everything at once."""

    askings: Sequence[Asking]
    done: bool = False

    def next(self, heard: Sequence[Response]) -> Sequence[Asking]:
        self.done = True
        return self.askings


class StagePart(NamedTuple):
    """What one prompt covers of a stage."""

    stage: Stage
    cells: Sequence[str]  # the control first
    targets: Sequence[ForecastTarget]


def who_answers(say: Wording, population: str, date: str | None, setting: str) -> dict[str, str]:
    """What a prompt says of the people, and of when and where they answer."""
    where = say("setting", setting=setting) if setting else say("no_setting")
    return {"population": population, "date": say.date(date), "setting": where}


def versions_heading(say: Wording, letters: Collection[str]) -> str:
    return say("versions", names=", ".join(letters)) if len(letters) > 1 else say("no_versions")


def versions_read(say: Wording, versions: Mapping[str, Sequence[ScriptPassage]]) -> Iterator[str]:
    """Each passage once, under the letters of the versions that have it, unless all do."""
    for letters, passages in merged(versions):
        text = "\n".join(passage.text for passage in passages) or say("nothing_read")
        is_shared = len(letters) == len(versions)
        yield say("text", text=text) if is_shared else say("version", name=", ".join(letters), text=text)


class Forecaster:
    """For one design.

    `beside` has, by question id, a text to show with it. Each question then has prompts of its own, since that text may
    hold what people answered to another.
    """

    def __init__(
        self, design: Design, stages: Sequence[Stage], say: Wording, seed: int, beside: Mapping[str, str] | None = None
    ) -> None:
        self._design, self._say, self._seed, self._beside = design, say, seed, beside or {}
        self._narrator = Narrator(design, say)
        self.parts = [share for stage in stages for share in self._shares(stage)]
        covered = {target.question.id for share in self.parts for target in share.targets}
        targets = (target.question.id for stage in stages for target in stage.targets)
        self.left_out = [name for name in dict.fromkeys(targets) if name not in covered]

    def _points(self, stage: Stage, cells: Sequence[str], target: ForecastTarget) -> dict[str, Points]:
        """Of each of these cells that is asked it."""
        points = {name: self._narrator.points(target, stage.versions[name]) for name in cells}
        return {name: stated_as for name, stated_as in points.items() if stated_as}

    def _shares(self, stage: Stage) -> Iterator[StagePart]:
        """The shares of a large stage have the same first cell, by which they are joined again."""
        every = tuple(stage.versions)
        asked = [(target, tuple(self._points(stage, every, target))) for target in stage.targets]
        targets = [target for target, cells in asked if cells]
        fits_one_prompt = len(self._chunks(stage, every, targets)) == 1
        by_cells: dict[Sequence[str], list[ForecastTarget]] = {}
        for target, cells in asked:
            if cells:
                by_cells.setdefault(every if fits_one_prompt else cells, []).append(target)
        for names, its_targets in by_cells.items():
            for chunk in self._chunks(stage, names, its_targets):
                yield from self._within_reply(stage, chunk, its_targets)

    def _chunks(self, stage: Stage, cells: Sequence[str], targets: Sequence[ForecastTarget]) -> list[list[str]]:
        texts = {name: set(self._narrator.script(stage.versions[name], targets).passages) for name in cells}
        shared = set.intersection(*texts.values())
        sizes = {name: sum(len(passage.text) for passage in text - shared) for name, text in texts.items()}
        room = MOST_CHARACTERS - sum(len(passage.text) for passage in shared)
        control = [name for name in cells if stage.versions[name].cell == stage.versions[cells[0]].cell]
        chunks = [control.copy()]
        for name in cells[len(control) :]:
            is_too_long = chunks[-1] != control and sum(sizes[cell] for cell in (*chunks[-1], name)) > room
            if is_too_long or len(chunks[-1]) == len(LETTERS):
                chunks.append(control.copy())
            chunks[-1].append(name)
        return chunks

    def _within_reply(
        self, stage: Stage, cells: Sequence[str], targets: Sequence[ForecastTarget]
    ) -> Iterator[StagePart]:
        groups: list[list[ForecastTarget]] = []
        room = 0
        for target in targets:
            lines = self._lines(StagePart(stage, cells, [target]), target, dict(zip(cells, cells, strict=True)))
            numbers = sum(line.size for line in lines.values())
            if numbers > room or self._beside:
                groups.append([])
                room = MOST_NUMBERS
            groups[-1].append(target)
            room -= numbers
        for group in groups:
            asked = {name for target in group for name in self._points(stage, cells, target)}
            yield StagePart(stage, [name for name in cells if name in asked], group)

    def askings(self, population: str, date: str | None, repeat: int, **labels: str | None) -> list[Asking]:
        """`labels` tell this forecast from the run's others."""
        who = who_answers(self._say, population, date, self._design.setting)
        shared: Labels = {
            "subject_id": f"f{repeat + 1}",
            "protocol_id": self._design.id,
            "variant": self._design.variant,
            "strategy": "none",
            "replicate": repeat,
            **labels,
        }
        return [self._asking(share, {**shared, "part": number}, who) for number, share in enumerate(self.parts)]

    def _asking(self, share: StagePart, labels: Labels, who: Mapping[str, str]) -> Asking:
        say, order = self._say, list(share.cells)
        seeded(self._seed, "versions", labels).shuffle(order)
        letters = dict(zip(order, LETTERS, strict=False))
        scripts = {name: self._narrator.script(share.stage.versions[name], share.targets) for name in order}
        beside = self._beside.get(share.targets[0].question.id, "")
        design = joined(*self._described(share, letters, scripts), beside)
        form, wanted = self._wanted(share, letters, scripts)
        is_compared = any(doubted.compared for doubted in form.doubts.values())
        comparison = say("comparison").rstrip() if is_compared else ""
        prompt = say("prompt", **who, design=design, comparison=comparison, lines="\n".join(wanted))
        return Asking(labels, Briefing(say("system")), prompt, form)

    def _described(self, share: StagePart, letters: Mapping[str, str], scripts: Mapping[str, Script]) -> Iterator[str]:
        say = self._say
        yield versions_heading(say, letters.values())
        if self._narrator.varies(share.stage.versions[share.cells[0]]):
            yield say("one_person")
        yield from versions_read(say, {letters[name]: script.passages for name, script in scripts.items()})
        for number, target in enumerate(share.targets, start=1):
            if target.is_score:
                yield self._narrator.score(number, target)

    def _lines(self, share: StagePart, target: ForecastTarget, ids: Mapping[str, str]) -> dict[str, Line]:
        """By cell. Of many cells, those after the first are stated as their differences from it."""
        points = self._points(share.stage, share.cells, target)
        lines = {name: Line(labels={}, points=stated_as) for name, stated_as in points.items()}
        if len(lines) <= MOST_WHOLE:
            return lines
        first, *others = points
        in_points = _in_points(target.question, points[first])
        for name in others:
            if in_points is not None and points[name] == points[first]:
                lines[name] = Line(labels={}, points=points[name], baseline=ids[first], in_points=in_points)
        return lines

    def _labels(self, stage: Stage, name: str, target: ForecastTarget, script: Script) -> dict[str, str]:
        labels = {"question_id": target.question.id, "condition_id": cell_name(stage.versions[name].cell)}
        if (weight := stage.versions[name].weight) != 1:
            labels[ARM_WEIGHT] = str(weight)
        if self._design.id is not None:
            return {**labels, VERSIONS: stage.name} if stage.name else labels
        read = script.passages[: script.ends[target.question.id]]
        levels = {factor_column(factor): level for factor, level in stage.versions[name].cell.items()}
        return {**labels, **levels, VERSIONS: stage.name, READING: digest(read)[:8]}

    def _wanted(
        self, share: StagePart, letters: Mapping[str, str], scripts: Mapping[str, Script]
    ) -> tuple[Shares, list[str]]:
        """The reply's form, and the line that asks for each of its entries."""
        say, lines, doubts, wanted = self._say, dict[str, Line](), {}, []
        together: dict[str, list[int]] = {}  # the numbers of the targets that share a doubt
        for number, target in enumerate(share.targets, start=1):
            together.setdefault(target.compared_as or target.question.id, []).append(number)
        for numbers in together.values():
            doubted_ids = []
            for number in numbers:
                target = share.targets[number - 1]
                ids = {name: f"{letter}{number}" for name, letter in letters.items()}
                asked = self._lines(share, target, ids)
                for name in sorted(asked, key=lambda name: (bool(asked[name].baseline), letters[name])):
                    labels = self._labels(share.stage, name, target, scripts[name])
                    lines[ids[name]] = asked[name].model_copy(update={"labels": labels})
                    doubted_ids.append(ids[name])
                    place = say("place", name=letters[name]) if len(letters) > 1 else ""
                    stated_as = self._numbers(asked[name], target.question)
                    wanted.append(say("line", id=ids[name], place=place, question=number, numbers=stated_as))
            id_ = f"{DOUBT}{numbers[0]}"
            doubts[id_] = Doubted(lines=tuple(doubted_ids))
            stated_as = self._doubt(doubts[id_], numbers, lines[doubted_ids[0]].points)
            wanted.append(say("line", id=id_, place="", question=numbers[0], numbers=stated_as))
        return Shares(lines=lines, doubts=doubts, is_reasoned=True), wanted

    def _numbers(self, line: Line, question: Question) -> str:
        say, points = self._say, line.points
        if not line.baseline:
            return say(f"{points.sort}_numbers", count=points.size, range=say.range(points.number))
        if not question.has_mean:
            return say("share_difference_numbers", name=line.baseline[0], answer=points.labels[0])
        units = say("own_units")
        if line.in_points:  # a scale may be listed from its top
            low, high = (points.labels[line.in_points.index(end)] for end in (0, 100))
            units = say("in_points", low=low, high=high)
        return say("difference_numbers", name=line.baseline[0], units=units)

    def _doubt(self, doubted: Doubted, numbers: Sequence[int], points: Points) -> str:
        say = self._say
        units = say("own_units") if points.sort == "tenths" else ""
        if len(numbers) > 1:
            return say("within_doubts", units=units, names=", ".join(map(str, numbers)))
        return say("both_doubts" if doubted.compared else "level_doubt", units=units)


def _in_points(question: Question, points: Points) -> tuple[float | None, ...] | None:
    """Each answer's value from 0 to 100. None where no one number says how two distributions differ."""
    if points.sort == "tenths":
        return ()
    on_scale = [key for key in points.keys if key not in question.off_scale]
    if points.sort == "each" or not (question.has_mean or len(on_scale) == 2):
        return None
    if not question.has_mean:
        return tuple({on_scale[0]: 100, on_scale[1]: 0}.get(key) for key in points.keys)
    low, high = min(map(float, on_scale)), max(map(float, on_scale))
    if low == high:
        return None
    return tuple((float(key) - low) / (high - low) * 100 if key in on_scale else None for key in points.keys)
