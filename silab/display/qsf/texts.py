"""A flow's plain texts as Qualtrics's HTML. Only the flow's own pipes stay pipes."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from silab.base.errors import InputError
from silab.designs.flows.factors import unused
from silab.designs.flows.memory import OF_THE_RESPONSE
from silab.designs.flows.model import Flow
from silab.designs.flows.pipes import FIELD, PIPE, answer_named, field_named, fields_in, piped
from silab.designs.flows.words import cut, plain_text
from silab.designs.prose import DOLLAR_FIELD
from silab.display.qsf.prolific import LINK_FIELDS

LONGEST_DESCRIPTION = 100

_DOLLAR = "&#36;"
_OPENS_A_PIPE = re.compile(r"\$(?=\w*\{)")
_UNFIT_IN_A_NAME = re.compile(r"[<>{}\x00-\x1f]|^\s|\s$")
_CELL_STYLE = "border: 1px solid #999; padding: 6px"


def refusal(what: str, remedy: str) -> InputError:
    return InputError(f"{what} cannot be written in a .qsf. {remedy}")


def escaped(text: str) -> str:
    """Neither markup nor piped text."""
    lines = _OPENS_A_PIPE.sub(_DOLLAR, html.escape(text, quote=False)).splitlines(keepends=True)
    marked_up = []
    for line in lines:
        words = line.rstrip("\r\n")
        marked_up.append(line if line == words else f"{words}<br>")
    return "".join(marked_up)


def description(text: str) -> str:
    """What Qualtrics's editor calls a survey, a block or a question."""
    return cut(re.sub(r"[<>{}]", "", plain_text(text, html=False)), LONGEST_DESCRIPTION)


def require_fit(name: str, kind: str) -> str:
    if _UNFIT_IN_A_NAME.search(name):
        raise refusal(f"The {kind} {name!r}", "Rename it, with no <, >, braces, line breaks or outer spaces.")
    return name


class Texts:
    """Knows what the file calls each of the flow's items and fields."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.question_ids = {name: f"QID{number}" for number, name in enumerate(flow.items, start=1)}
        self._drawn = set(flow.draw.fields if flow.draw else ())
        self._conditions = [factor.field for factor in flow.factors.values() if factor.field]
        self.fields = dict(self._field_names())

    def _field_names(self) -> Iterator[tuple[str, str]]:
        """A condition's field keeps its name, by which the export is read."""
        taken = {name.casefold() for name in (*LINK_FIELDS, *OF_THE_RESPONSE)}
        for name in (*self._conditions, *self._drawn):
            if name.casefold() in taken or name.startswith("Q_"):
                raise refusal(f"The factor {name!r}", "Qualtrics has another field of that name. Rename it.")
            taken.add(name.casefold())
            yield name, require_fit(name, "factor")
        taken.update(box.id.casefold() for item in self._flow.items.values() for box in item.boxes)
        for name in dict(self._flow.settings):
            if name not in (*self._conditions, DOLLAR_FIELD):
                new_name = unused(re.sub(r"\W+", "_", name), taken)
                taken.add(new_name.casefold())
                yield name, new_name

    def value(self, field: str, text: str) -> str:
        """A level is only compared and exported, so it stays as it is."""
        if field in self._conditions:
            if _OPENS_A_PIPE.search(text):
                raise refusal(f"The level {text!r} of {field}", "Qualtrics would take it for piped text. Rename it.")
            return text
        return self.html(text)

    def html(self, text: str) -> str:
        parts = []
        for is_table, lines in groupby(
            text.split("\n"), key=self._is_table_row if self._shows_profiles(text) else None
        ):
            if is_table is True:
                parts.append(self._table(list(lines)))
            else:
                parts += map(self._line, lines)
        return "<br>".join(parts)

    def _shows_profiles(self, text: str) -> bool:
        return not self._drawn.isdisjoint(fields_in(text))

    @staticmethod
    def _is_table_row(line: str) -> bool:
        return line.startswith("| ") and line.endswith(" |")

    def _table(self, lines: list[str]) -> str:
        rows = []
        for line in lines:
            first, *others = map(self._line, line[2:-2].split(" | "))
            tag = "td" if self._shows_profiles(line) else "th"
            cells = "".join(f'<{tag} style="{_CELL_STYLE}">{cell}</{tag}>' for cell in others)
            rows.append(f'<tr><th style="{_CELL_STYLE}; text-align: left">{first}</th>{cells}</tr>')
        return f'<table style="border-collapse: collapse; width: 100%">{"".join(rows)}</table>'

    def _line(self, line: str) -> str:
        parts, start = [], 0
        for found in PIPE.finditer(line):
            if pipe := self._pipe(found[1]):
                parts += [escaped(line[start : found.start()]), pipe]
                start = found.end()
        return "".join([*parts, escaped(line[start:])])

    def _pipe(self, locator: str) -> str | None:
        """None for what only looks like one of the flow's pipes."""
        field = field_named(locator)
        if field == DOLLAR_FIELD:
            return _DOLLAR
        if field in self.fields and field not in self._conditions:
            return piped(FIELD + quote(self.fields[field]))
        answer = answer_named(locator)
        if not answer or answer[1] not in self._flow.items:
            return None
        item, path = self._flow.items[answer[1]], "/".join(answer[3])
        if path not in ("ChoiceGroup/SelectedChoices", "ChoiceTextEntryValue"):
            return None
        if item.ranks or item.total:
            raise refusal(f"A text that repeats the answer to {item.name}", "Qualtrics pipes no whole ranking or sum.")
        return piped(f"q://{self.question_ids[item.id]}/{path}")
