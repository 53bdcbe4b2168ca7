"""A page as one subject meets it: its pipes filled, its scripts run, and its HTML read."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from silab.base.errors import InputError
from silab.designs.flows.html_text import MARK, SCRIPT, mark, media_name, one_line, text_of, unmarked
from silab.designs.flows.memory import Entered, Filled, Memory
from silab.designs.flows.model import Box, Flow, Gap, Item, Option
from silab.designs.flows.scripts import ItemOnPage, PlacedChoice, Ran, ScriptEngine, has_engine, is_empty, makes_content
from silab.prompts.rules import fill
from silab.questions.forms import Choice, Given, MultiChoice, Number, Text, number_text
from silab.questions.logic import as_number

HEADER = "SurveyHeader"
MOST_PAGE_CHARACTERS = 1_000_000


@dataclass
class ShownBox:
    id: str  # its question's, in results
    box: Box
    text: str
    options: dict[str, Option]  # by the words shown, in order
    form: Choice | MultiChoice | Number | Text
    default: Entered = ()
    settled: Entered | None = None  # an answer that the subject is not asked for

    def words(self, entered: Entered) -> str:
        chosen = [words for words, option in self.options.items() if option.key in entered]
        return "; ".join(chosen if self.options else entered)


@dataclass
class Shown:
    item: Item
    text: str
    boxes: list[ShownBox] = field(default_factory=list)
    total: float | None = None


def entered_of(box: Box, given: Given | None) -> Entered:
    """From an answer as results hold it."""
    if given is None or isinstance(given, dict):
        return ()
    if box.options:
        labels = given if isinstance(given, list) else [given if isinstance(given, str) else number_text(given)]
        return tuple(option.key for option in box.options if option.label in labels)
    return (number_text(given) if isinstance(given, int | float) else unmarked(str(given)).replace("\0", ""),)


def given_of(box: Box, entered: Entered) -> Given | None:
    labels = [option.label for option in box.options if option.key in entered]
    if box.kind == "several":
        return labels
    if box.options or not entered:
        return next(iter(labels), None)
    return as_number(entered[0]) if box.kind == "number" else entered[0]


def distinct(labels: Sequence[str], places: Sequence[int]) -> list[str]:
    """A scale may label its ends only, and the points between go by their place. So do options that read alike."""
    made: dict[str, str] = {}
    for label, place in zip(labels, places, strict=True):
        words = label or str(place)
        while words.casefold() in made:
            words = f"{words} ({place})"
        made[words.casefold()] = words
    return list(made.values())


class Display:
    """One subject's browser. `gaps` gathers what it could not show."""

    def __init__(self, flow: Flow, memory: Memory, seed: int, *, strict: bool) -> None:
        self._flow, self._memory, self._seed, self._strict = flow, memory, seed, strict
        self._engine: ScriptEngine | None = None
        self._placed: list[ItemOnPage] = []
        self._scripted: dict[str, Item] = {}
        self.gaps: dict[Gap, None] = {}
        self.faults: dict[str, str] = {}  # of scripts that make no content
        self.fields_set: dict[str, None] = {}  # by scripts

    def close(self) -> None:
        self._engine = None

    def show(self, page: Sequence[Filled], settled: Callable[[Filled, Box], Entered | None]) -> list[Shown]:
        self._placed = placed = list(map(self._place, page))
        self._scripted = {
            filled.item.id: filled.item for filled, its in zip(page, placed, strict=True) if its["script"]
        }
        faults: Mapping[str, str] = {}
        if self._scripted:
            ran = self._run("load")
            placed, faults = ran["items"], ran["faults"]
        shown = []
        for filled, before, after in zip(page, self._placed, placed, strict=True):
            after["html"] += self._script_gap(filled.item.id, faults)
            if read := self._read(filled, before, after, settled):
                shown.append(read)
        return shown

    def submit(self, page: Sequence[Filled]) -> None:
        if not self._scripted:
            return
        for filled, placed in zip(page, self._placed, strict=True):
            _enter(filled, placed, filled.entered)
            placed["html"] = placed["script"] = ""
        faults = self._run("submit")["faults"]
        for name, item in self._scripted.items():
            self.text(self._script_gap(name, faults), item)

    def _run(self, event: str) -> Ran:
        if not has_engine():
            faults = dict.fromkeys(self._scripted, "the package quickjs-ng is not installed")
            return Ran(items=[placed.copy() for placed in self._placed], fields={}, faults=faults)
        self._engine = self._engine or ScriptEngine(self._seed)
        names = ", ".join(item.name for item in self._scripted.values())
        fields = {name: unmarked(value) for name, value in self._memory.fields.items()}
        ran = self._engine.call(event, self._placed, fields, names)
        for name, value in ran["fields"].items():
            self._memory.set(name, value)
            self.fields_set[name] = None
        return ran

    def _script_gap(self, name: str, faults: Mapping[str, str]) -> str:
        if name not in faults or not (item := self._scripted.get(name)):
            return ""
        if name != HEADER and makes_content(script_of(item.text, item.script)):
            return mark("script", item.name, faults[name])
        self.faults[item.name] = faults[name]
        return ""

    def _place(self, filled: Filled) -> ItemOnPage:
        item, memory = filled.item, self._memory
        html = filled.texts["", ""] = memory.fill(item.text)
        if len(html) > MOST_PAGE_CHARACTERS:
            raise InputError(f"The text of {item.name} passes the limit of {MOST_PAGE_CHARACTERS:,} characters.")
        choices: dict[str, PlacedChoice] = {}
        for box in _boxes(filled):
            filled.texts[box.id, ""] = memory.fill(box.text)
            filled.texts |= {(box.id, option.key): memory.fill(option.text) for option in box.options}
            sort = {"several": "checkbox", "options": "radio", "scale": "radio"}.get(box.kind, "text")
            for key in [] if box.beside is not None else [box.row] if box.row else filled.boxes[box.id]:
                words = filled.texts[box.id, "" if box.row else key]
                choices.setdefault(
                    key, PlacedChoice(key=key, html=words, type=sort, hidden=False, checked=False, value="")
                )
        script = script_of(html, unmarked(memory.fill(item.script))) if self._flow.html else ""
        placed = ItemOnPage(id=item.id, html=html, script=script, hidden=False, choices=[*choices.values()], value=None)
        _enter(filled, placed, {box.id: self._default(box) for box in _boxes(filled)})
        return placed

    def _default(self, box: Box) -> Entered:
        return tuple(filter(None, map(self._memory.value, box.default)))

    def _read(
        self, filled: Filled, before: ItemOnPage, after: ItemOnPage, settled: Callable[[Filled, Box], Entered | None]
    ) -> Shown | None:
        item = filled.item
        choices = {choice["key"]: choice for choice in after["choices"]}
        if after["hidden"]:  # its defaults, and what its script entered, are still submitted
            filled.entered |= {box.id: _left(box, after) or self._default(box) for box in _boxes(filled)}
            return None
        shown = Shown(item, self.text(after["html"], item), total=as_number(self._memory.value(item.total)))
        for box in _boxes(filled):
            if (own := choices.get(box.row or box.beside or "")) and own["hidden"]:
                del filled.boxes[box.id]
                continue
            if box.options and not box.row:
                filled.boxes[box.id] = [key for key, choice in choices.items() if not choice["hidden"]]
                filled.texts |= {(box.id, key): choice["html"] for key, choice in choices.items()}
            elif own and box.beside is None and not box.part:
                filled.texts[box.id, ""] = own["html"]
            if filled.boxes[box.id] or not box.options:
                default = _left(box, after) if after is not before else ()
                shown.boxes.append(self._box(filled, box, default or self._default(box), settled(filled, box)))
        return shown if shown.text or shown.boxes else None

    def _box(self, filled: Filled, box: Box, default: Entered, settled: Entered | None) -> ShownBox:
        by_key = {option.key: (place, option) for place, option in enumerate(box.options, start=1)}
        listed = [by_key[key] for key in filled.boxes[box.id]]
        words = [one_line(self.text(filled.texts[box.id, option.key], filled.item)) for _, option in listed]
        options = dict(
            zip(distinct(words, [place for place, _ in listed]), (option for _, option in listed), strict=True)
        )
        form: Choice | MultiChoice | Number | Text = Text()
        if box.kind == "several":
            form = MultiChoice(options=tuple(options))
        elif options:
            values = tuple(None if option.off_scale else option.value for option in options.values())
            form = Choice(options=tuple(options), values=values)
        elif box.kind == "number":
            low, high = (as_number(self._memory.value(end)) for end in (box.min, box.max))
            form = Number(min=low, max=len(filled.boxes) if filled.item.ranks else high, whole=box.whole)
        if settled is None and box.kind == "text" and box.default and not default:
            settled = () if MARK.search(self._memory.fill(box.default[0])) else None  # such as an id from the link
        text = one_line(self.text(filled.texts[box.id, ""], filled.item))
        return ShownBox(
            self._flow.question_id(self._memory.looping.lap, box), box, text, options, form, default, settled
        )

    def text(self, source: str, item: Item) -> str:
        plain = text_of(source) if self._flow.html else source.strip()
        return MARK.sub(lambda found: self._stand_in(gap_of(found, item.name)), plain)

    def _stand_in(self, gap: Gap) -> str:
        flow = self._flow
        if gap.name in flow.pictures and gap.cause == "picture":
            return flow.pictures[gap.name]
        if gap.name in flow.descriptions and gap.cause != "field":
            phrase = {"picture": "described", "media": "described_media"}.get(gap.cause)
            return (
                fill(flow.wording[phrase], text=flow.descriptions[gap.name]) if phrase else flow.descriptions[gap.name]
            )
        if self._strict:
            detail = f" ({gap.detail})" if gap.detail else ""
            raise InputError(
                f"{gap.place} would lack its {gap.cause} {gap.name}{detail}. Nothing was"
                " asked in its place. Supply it, or pass --allow-missing, with a new --out."
            )
        self.gaps[gap] = None
        return flow.wording["missing_picture" if gap.cause == "picture" else "missing"]


def gap_of(found: re.Match[str], place: str) -> Gap:
    return Gap.model_validate({"cause": found[1], "name": found[2], "detail": found[3], "place": place})


def script_of(html: str, script: str) -> str:
    """Those in the text, then the question's own. One that would be fetched fails, and so is named."""
    inside = []
    for tag, code in SCRIPT.findall(html) if "<" in html else ():
        if "src" in tag and "jquery" not in tag.lower():
            address = tag.partition("src")[2].strip("= ")[1:-1]
            inside.append(f"throw new Error('it loads {media_name(address)} from a server')")
        else:
            inside.append(code)
    return "\n;".join(code for code in (*inside, script) if not is_empty(code))


def _boxes(filled: Filled) -> Iterator[Box]:
    by_id = {box.id: box for box in filled.item.boxes}
    return iter([by_id[name] for name in filled.boxes])


def _enter(filled: Filled, placed: ItemOnPage, entered: Mapping[str, Entered]) -> None:
    choices = {choice["key"]: choice for choice in placed["choices"]}
    for box in (box for box in filled.item.boxes if box.id in filled.boxes and box.beside is None):
        its = entered.get(box.id, ())
        if box.row in choices:
            choices[box.row]["value"] = next(iter(its), "")
        elif box.options:
            for key, choice in choices.items():
                choice["checked"] = key in its
        else:
            placed["value"] = next(iter(its), "")


def _left(box: Box, placed: ItemOnPage) -> Entered:
    """What a script left in the box."""
    if box.beside is not None or box.part or (box.row and box.options):
        return ()
    if box.options:
        return tuple(choice["key"] for choice in placed["choices"] if choice["checked"])
    typed = (
        [choice["value"] for choice in placed["choices"] if choice["key"] == box.row] if box.row else [placed["value"]]
    )
    return tuple(filter(None, typed))
