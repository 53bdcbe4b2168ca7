"""A flow's conjoint: one that silab draws, or one that a script draws as the Conjoint Survey Design Tool's do.

Such a script sets F-2-3 to the name of task 2's third attribute, and F-2-1-3 to its level in the first profile.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from string import ascii_uppercase

from silab.designs.flows.html_text import one_line
from silab.designs.flows.model import Block, Box, Flow, Item, Judgement, ProfileDraw, Rule, in_lap
from silab.designs.flows.pipes import fields_in
from silab.designs.flows.reach import scripts_of
from silab.designs.flows.words import plain_text, some

NOT_SHOWN = "(not shown)"  # in place of the level of an attribute that a profile lacked
REDRAWN = (
    "A conjoint's fields are drawn again after they are shown, so neither a pilot nor Qualtrics's export keeps each"
    " task's profiles, and there are no AMCEs. Give each task fields of its own, and draw them before the first."
)

_LEVEL = re.compile(r"([A-Za-z]\w*)-([0-9]{1,3})-([0-9]{1,2})-([0-9]{1,2})")
_LAP_FIELD = re.compile(r"\$\{lm://Field/(\w+)\}")


@dataclass(frozen=True)
class Conjoint:
    judgements: Sequence[Judgement]
    rows: Mapping[tuple[int, int], Sequence[int]]  # by task and profile, the rows of its table that are shown
    attributes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # as far as the file says
    forbid: Sequence[Rule] = ()
    prefix: str = "F"
    drawn: ProfileDraw | None = None  # unless a script draws
    warnings: Sequence[str] = ()

    @cached_property
    def questions(self) -> frozenset[str]:
        return frozenset(judgement.question for judgement in self.judgements)

    @cached_property
    def outcomes(self) -> dict[str, Judgement]:
        """Each with its first question."""
        first: dict[str, Judgement] = {}
        for judgement in self.judgements:
            first.setdefault(judgement.outcome, judgement)
        return first

    def fields(self, task: int, profile: int) -> list[tuple[str, str]]:
        """For each row, the field of its attribute's name and that of its level."""
        start = f"{self.prefix}-{task}"
        return [(f"{start}-{row}", f"{start}-{profile}-{row}") for row in self.rows[task, profile]]

    def shown(self, read: Callable[[str], str | None]) -> Iterator[tuple[tuple[int, int], dict[str, str]]]:
        """From a subject's fields, each profile that has them all."""
        for place in self.rows:
            pairs = [(words(read(name) or ""), words(read(level) or "")) for name, level in self.fields(*place)]
            if all(map(all, pairs)):
                yield place, dict(pairs)

    def notes(self) -> Iterator[str]:
        """How a script's conjoint was understood, for the researcher to check."""
        for outcome, first in () if self.drawn else self.outcomes.items():
            tasks = {judgement.task for judgement in self.judgements if judgement.outcome == outcome}
            sort = "choice" if first.chosen else "rating"
            note = f"A conjoint: {outcome} is a {sort} in {len(tasks)} task(s), beginning with {first.question}"
            meanings = []
            for label, profile in first.chosen.items():
                meanings.append(f"{label!r} is profile {profile}" if profile else f"{label!r} is none")
            yield f"{note}, where {', '.join(meanings)}." if meanings else f"{note}."
        yield from self.warnings


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    return one_line(plain_text(text))


def holds_a_level(field: str) -> bool:
    return _LEVEL.fullmatch(field) is not None


def conjoint_of(flow: Flow) -> Conjoint | None:
    if step := flow.draw:
        places = ((task + 1, profile + 1) for task in range(step.tasks) for profile in range(step.profiles))
        rows = dict.fromkeys(places, range(1, len(step.attributes) + 1))
        return Conjoint(step.judgements, rows, step.attributes, step.forbid, drawn=step)
    texts = [text for item in flow.items.values() for text in item.texts()]
    texts += [text for block in flow.blocks for lap in (block.laps or {}).values() for text in lap.fields.values()]
    prefixes = Counter(found[1] for text in texts for name in fields_in(text) if (found := _LEVEL.fullmatch(name)))
    if not prefixes:
        return None
    if flow.redrawn:
        return Conjoint([], {}, warnings=[REDRAWN])
    finder = _Finder(flow, prefixes.most_common(1)[0][0])
    for block in flow.blocks:
        for lap in block.laps or [""]:
            finder.read(block, lap)
    judged = {(judgement.task, profile) for judgement in finder.judgements.values() for profile in judgement.profiles}
    attributes, forbid = _declared(flow, finder.prefix)
    unread = [*finder.passed_over, *(f"the fields {prefix}-..." for prefix in prefixes if prefix != finder.prefix)]
    return Conjoint(
        list(finder.judgements.values()),
        {place: sorted(finder.rows[place]) for place in sorted(judged)},
        attributes,
        forbid,
        finder.prefix,
        warnings=[f"Part of a conjoint, but not analysed by attribute: {some(unread)}."] if unread else [],
    )


class _Finder:
    """Which question judges which profile. One that could be read in two ways is passed over."""

    def __init__(self, flow: Flow, prefix: str) -> None:
        self._flow, self.prefix = flow, prefix
        self.judgements: dict[str, Judgement] = {}
        self.rows: dict[tuple[int, int], set[int]] = {}
        self.passed_over: list[str] = []
        self._outcomes: dict[object, str] = {}
        self._wordings: dict[object, str] = {}
        self._fields: Mapping[str, str] = {}

    def _filled(self, text: str) -> str:
        return _LAP_FIELD.sub(lambda found: self._fields.get(found[1], ""), text)

    def _places(self, text: str) -> list[tuple[int, int]]:
        """The profiles that it shows, from left to right."""
        found = (_LEVEL.fullmatch(name) for name in fields_in(self._filled(text)))
        cells = [
            ((int(parsed[2]), int(parsed[3])), int(parsed[4]))
            for parsed in found
            if parsed and parsed[1] == self.prefix
        ]
        for place, row in cells:
            self.rows.setdefault(place, set()).add(row)
        return list(dict.fromkeys(place for place, _ in cells))

    def read(self, block: Block, lap: str) -> None:
        self._fields = block.laps[lap].fields if block.laps else {}
        table, asked = "", Counter[object]()
        for item in map(self._flow.items.get, block.items):
            if not item or any(map(self._places, item.texts())):
                table, asked = item.text if item and self._places(item.text) else table if item else "", Counter()
            if not item or not (table or any(map(self._places, item.texts()))):
                continue
            for box in (box for box in item.boxes if box.beside is None):
                id_ = in_lap(lap, box.id)
                if not (judged := self._judged(item, box, table)):
                    self.passed_over.append(id_)
                    continue
                places, chosen = judged
                sort = (
                    bool(chosen),
                    box.min,
                    box.max,
                    *((option.label, option.value) for option in box.options if not chosen),
                )
                asked[sort, *places] += 1
                self.judgements[id_] = Judgement(
                    outcome=self._outcome(item, box, places[0][0], (*sort, len(chosen), asked[sort, *places])),
                    question=id_,
                    task=places[0][0],
                    profiles=tuple(profile for _, profile in places),
                    chosen=chosen,
                )

    def _outcome(self, item: Item, box: Box, task: int, sort: tuple[object, ...]) -> str:
        """Questions of one form, in the same place beside their tables, are one outcome if they are worded alike."""
        wording = re.sub(r"\{[^{}]*\}|\b\w\b|[\W\d_]", "", plain_text(self._filled(item.text))).casefold()
        if self._wordings.setdefault((sort, task), wording) != wording:
            sort += (wording,)
        usual = "choice" if sort[0] else "rating"
        return self._outcomes.setdefault(sort, box.id if usual in self._outcomes.values() else usual)

    def _judged(self, item: Item, box: Box, table: str) -> tuple[list[tuple[int, int]], dict[str, int]] | None:
        """The profiles, and for a choice the one that each option means."""
        options = [option for option in box.options if not option.off_scale]
        own = {option.label: places for option in options if (places := self._places(option.text))}
        if own and all(len(places) == 1 for places in own.values()):
            meant = {label: places[0] for label, places in own.items()}
        else:
            meant = self._named([option.label for option in options], table)
        places = list(meant.values())
        if box.kind in ("options", "scale") and len(set(places)) == len(places) > 1:
            if len({task for task, _ in places}) > 1 or len(options) > len(places) + 1:
                return None
            return places, {option.label: meant[option.label][1] if option.label in meant else 0 for option in options}
        places = self._places(box.text) or self._places(table)
        if len(places) > 1 and box.row:
            rows = self._named([words(self._filled(row.text)) for row in item.boxes if row.beside is None], table)
            places = list(filter(None, [rows.get(words(self._filled(box.text)))]))
        return (places, {}) if len(places) == 1 and box.kind in ("scale", "number") and not item.ranks else None

    def _named(self, labels: Sequence[str], table: str) -> dict[str, tuple[int, int]]:
        """By the table's headings or, failing those, by names that end in A and B, or in 1 and 2."""
        places = self._places(table)
        heading = plain_text(self._filled(table)).partition(f"{{{self.prefix}-")[0]
        cells = [cell.strip().casefold() for line in heading.splitlines() if "|" in line for cell in line.split("|")]
        headed = [label for label in labels if label.casefold() in cells]
        named = sorted(headed, key=lambda label: cells.index(label.casefold()))
        for marks in () if len(named) == len(places) else (ascii_uppercase, "123456789"):
            marked = [_ending_in(mark, labels) for mark in marks[: len(places)]]
            if all(len(found) == 1 for found in marked):
                named = [found[0] for found in marked]
        return dict(zip(named, places, strict=True)) if len(named) == len(places) > 1 else {}


def _ending_in(mark: str, labels: Sequence[str]) -> list[str]:
    return [label for label in labels if re.search(rf"\w\W+{mark}\W*$", label)]


def _declared(flow: Flow, prefix: str) -> tuple[dict[str, list[str]], list[Rule]]:
    """The levels and restrictions, where one script declares them as that tool's do. Otherwise the draws tell."""
    scripts = {text for text in scripts_of(flow) if f'"{prefix}-"' in text}

    def array(name: str) -> object:
        found = [
            declaration
            for text in scripts
            for declaration in re.finditer(rf"^\s*var {name}\s*=\s*", text, re.MULTILINE)
        ]
        try:
            return json.JSONDecoder().raw_decode(found[0].string, found[0].end())[0] if len(found) == 1 else None
        except (ValueError, RecursionError):
            return None

    features, restrictions = array("featurearray"), array("restrictionarray")
    if not (isinstance(features, dict) and all(isinstance(levels, list) for levels in features.values())):
        return {}, []
    attributes = {
        words(name): list(dict.fromkeys(words(str(level)) for level in its)) for name, its in features.items()
    }
    rules = []
    for listed in restrictions if isinstance(restrictions, list) else ():
        pairs = (
            [pair for pair in listed if isinstance(pair, list) and len(pair) == 2] if isinstance(listed, list) else []
        )
        rule: Rule = {words(str(name)): (words(str(level)),) for name, level in pairs}
        if len(rule) == len(pairs) > 1 and all(its[0] in attributes.get(name, ()) for name, its in rule.items()):
            rules.append(rule)
    return attributes, rules
