"""A forecaster: it sees a design's cells together, under neutral names, and states each one's distribution."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from string import ascii_uppercase

from silab.base.errors import InputError
from silab.base.files import Folder, bundled
from silab.base.seeds import digest, seeded
from silab.designs.measures import cell_name, points_of
from silab.designs.model import Ask, Design, Route, joined
from silab.journal.answers import Response, factor_column
from silab.journal.records import Labels
from silab.languages.language import Language
from silab.languages.locales import ENGLISH, date_text
from silab.prompts.rules import fill, read_phrases
from silab.questions.forms import Doubted, Line, Number, Points, Shares, number_text
from silab.sittings.base import Asking
from silab.sittings.briefing import Briefing

PROMPT_FILE = "prompt.yaml"
LAYOUT = 2  # raise it when a change to this file changes what a forecaster reads
MOST_CELLS = 12  # in one prompt
MOST_CHARACTERS = 120_000
MOST_NUMBERS = 400  # in one reply
DOUBT = "Q"  # begins the id of a question's doubt. No version has that letter.


def prompt_files(language: Language = Language()) -> Mapping[str, str]:
    if not language.is_english:
        return {PROMPT_FILE: language.within("rules/forecast")[PROMPT_FILE]}
    return Folder(bundled("rules") / "forecast", PROMPT_FILE)


@dataclass
class Once:
    """A sitting that asks everything at once."""

    askings: Sequence[Asking]
    done: bool = False

    def next(self, heard: Sequence[Response]) -> Sequence[Asking]:
        self.done = True
        return self.askings


class Wording:
    def __init__(self, files: Mapping[str, str], language: Language = Language()) -> None:
        self._code = language.code
        self._phrases = read_phrases(f"forecast/{PROMPT_FILE}", files[PROMPT_FILE])
        self.version = digest(LAYOUT, self._phrases)[:8]

    def __call__(self, phrase: str, /, **values: object) -> str:
        """With the phrase's own spaces and line breaks, which `fill` would strip."""
        return fill(f"|{self._phrases[phrase]}|", **values)[1:-1]

    def date(self, date: str | None) -> str:
        if date and self._code != ENGLISH:
            with suppress(InputError):  # a forecast's date may be any words
                date = date_text(date, self._code)
        return self("date", date=date) if date else ""


@dataclass(frozen=True)
class Part:
    """What one prompt covers."""

    cells: Sequence[int]
    questions: Sequence[str]


class Forecaster:
    """For one design.

    `beside` has, by question id, a text to show with it. Each question then has prompts of its own, since that text may
    hold what people answered to another.
    """

    def __init__(self, design: Design, say: Wording, seed: int, beside: Mapping[str, str] | None = None) -> None:
        self._design, self._say, self._seed, self._beside = design, say, seed, beside or {}
        self._route = cache(lambda place: design.route(design.cells[place]))
        self._asks = cache(lambda place: {ask.question.id: ask for ask in self._route(place).asks})
        self._points = cache(self._possible_points)
        self.parts = list(self._parts())

    def _possible_points(self, place: int, question: str) -> Points | None:
        ask = self._asks(place).get(question)
        return points_of(ask) if ask else None

    @property
    def left_out(self) -> list[str]:
        covered = {question for part in self.parts for question in part.questions}
        return [question for question in self._design.only if question not in covered]

    def _parts(self) -> Iterator[Part]:
        """Parts of a large design share their first cell, by which they are joined again."""
        every = range(len(self._design.cells))
        asked = {name: tuple(one for one in every if self._points(one, name)) for name in self._design.only}
        whole = len(self._chunks(every)) == 1
        by_cells: dict[Sequence[int], list[str]] = {}
        for name in filter(asked.get, asked):
            by_cells.setdefault(every if whole else asked[name], []).append(name)
        for places, names in by_cells.items():
            for cells in self._chunks(places):
                yield from self._within_reply(cells, names)

    def _chunks(self, places: Sequence[int]) -> list[list[int]]:
        chunks = [[places[0]]]
        for place in places[1:]:
            text = sum(len(self._route(one).opening) for one in (*chunks[-1], place))
            if len(chunks[-1]) == MOST_CELLS or (len(chunks[-1]) > 1 and text > MOST_CHARACTERS):
                chunks.append([places[0]])
            chunks[-1].append(place)
        return chunks

    def _within_reply(self, cells: Sequence[int], names: Sequence[str]) -> Iterator[Part]:
        groups: list[list[str]] = []
        room = 0
        for name in names:
            numbers = sum(points.size for place in cells if (points := self._points(place, name)))
            if numbers > room or self._beside:
                groups.append([])
                room = MOST_NUMBERS
            groups[-1].append(name)
            room -= numbers
        for group in groups:
            yield Part([place for place in cells if any(self._points(place, name) for name in group)], group)

    def askings(self, population: str, date: str | None, repeat: int, **labels: str | None) -> list[Asking]:
        """`labels` tell this forecast from the run's others."""
        say, setting = self._say, self._design.setting
        who = {
            "population": population,
            "date": say.date(date),
            "setting": say("setting", setting=setting) if setting else say("no_setting"),
        }
        shared: Labels = {
            "subject_id": f"f{repeat + 1}",
            "protocol_id": self._design.id,
            "variant": self._design.variant,
            "strategy": "none",
            "replicate": repeat,
            **labels,
        }
        return [self._asking(part, {**shared, "part": number}, who) for number, part in enumerate(self.parts)]

    def _labels(self, place: int, question: str) -> dict[str, str]:
        cell = self._design.cells[place]
        levels = {factor_column(name): level for name, level in cell.items() if self._design.id is None}
        return {"question_id": question, "condition_id": cell_name(cell), **levels}

    def _asking(self, part: Part, labels: Labels, who: Mapping[str, str]) -> Asking:
        say, order = self._say, list(part.cells)
        seeded(self._seed, "versions", labels).shuffle(order)
        letters = dict(zip(order, ascii_uppercase, strict=False))
        design = joined(self._described(part, letters), self._beside.get(part.questions[0], ""))
        form, wanted = self._wanted(part, letters)
        comparison = say("comparison").rstrip() if len(order) > 1 else ""
        prompt = say("prompt", **who, design=design, comparison=comparison, lines="\n".join(wanted))
        return Asking(labels, Briefing(say("system")), prompt, form)

    def _described(self, part: Part, letters: Mapping[int, str]) -> str:
        """What each version reads, and then the questions."""
        say, questions = self._say, []
        read = {place: [self._route(place).opening] for place in letters}
        for number, name in enumerate(part.questions, start=1):
            asks = {place: self._asks(place)[name] for place in letters if self._points(place, name)}
            answers = {place: self._answers(ask) for place, ask in asks.items()}
            texts = {place: self._text(self._route(place), ask, part) for place, ask in asks.items()}
            same_answers = len(set(answers.values())) == 1
            all_the_same = same_answers and len(set(texts.values())) == 1
            if not all_the_same:
                for place in asks:
                    own = joined(texts[place], "" if same_answers else answers[place])
                    read[place].append(say("own_wording", name=number, text=own))
            first = next(iter(asks))
            text = texts[first] if all_the_same else say("worded_by_version")
            questions.append(say("question", name=number, text=text, answers=answers[first] if same_answers else ""))
        versions = self._versions({letters[place]: joined(*texts) for place, texts in read.items()})
        return joined(*versions, *questions)

    def _wanted(self, part: Part, letters: Mapping[int, str]) -> tuple[Shares, list[str]]:
        """The reply's form, and the line that asks for each of its entries."""
        say, lines, doubts, wanted = self._say, {}, {}, []
        for number, name in enumerate(part.questions, start=1):
            asked = {place: points for place in letters if (points := self._points(place, name))}
            for place, points in asked.items():
                id_ = f"{letters[place]}{number}"
                lines[id_] = Line(labels=self._labels(place, name), points=points)
                numbers = say(f"{points.sort}_numbers", count=points.size, range=self._range(points.number))
                version = say("place", name=letters[place]) if len(letters) > 1 else ""
                wanted.append(say("line", id=id_, place=version, question=number, numbers=numbers))
            id_ = f"{DOUBT}{number}"
            doubts[id_] = Doubted(question_id=name, compared=len(asked) > 1)
            is_amount = any(points.sort == "tenths" for points in asked.values())
            phrase = "both_doubts" if doubts[id_].compared else "level_doubt"
            numbers = say(phrase, units=say("own_units") if is_amount else "")
            wanted.append(say("line", id=id_, place="", question=number, numbers=numbers))
        return Shares(lines=lines, doubts=doubts), wanted

    def _text(self, route: Route, ask: Ask, part: Part) -> str:
        """With memory a text is shown once, so what was read beside a question of another part is put back."""
        unseen: list[str] = []
        for earlier in route.asks if self._design.memory else ():
            if earlier is ask:
                break
            unseen = [] if earlier.question.id in part.questions else [*unseen, earlier.read]
        return joined(*unseen, ask.question.text)

    def _versions(self, texts: Mapping[str, str]) -> list[str]:
        say = self._say
        if len(texts) == 1:
            return [say("only_version", text=text) for text in texts.values() if text]
        return [
            say("versions"),
            *(say("version", name=name, text=text or say("nothing_read")) for name, text in texts.items()),
        ]

    def _answers(self, ask: Ask) -> str:
        points = points_of(ask)
        assert points
        listed = _listed(points.labels)
        if ask.question.correct is not None:
            return self._say("combinations", options=_listed(ask.question.choices), answers=listed)
        phrase = "amounts" if points.number and points.labels else points.sort
        return self._say(phrase, answers=listed, range=self._range(points.number))

    def _range(self, number: Number | None) -> str:
        ends = {"from": ("min", number.min), "up_to": ("max", number.max)} if number else {}
        return "".join(self._say(name, **{end: number_text(at)}) for name, (end, at) in ends.items() if at is not None)


def _listed(labels: Iterable[str]) -> str:
    return "\n".join(f"- {label}" for label in labels)
