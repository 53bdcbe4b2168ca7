"""Past studies from a table of their results: a row for each option of each question in each condition."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from silab import tables
from silab.base.errors import InputError
from silab.base.files import validate
from silab.designs.declared import Declared
from silab.designs.flows.model import Flow
from silab.designs.measures import EVERYONE
from silab.designs.questionnaires import Questionnaire
from silab.evidence.bank import Change, Counts
from silab.evidence.columns import find_columns, match
from silab.questions.forms import number_text
from silab.questions.stated import adds_up

REQUIRED = ("question", "option", "share", "n")
OPTIONAL = ("study", "condition", "value", "population", "family")
OF_A_STUDY = ("population", "family")
NOTHING_READ = "(nothing)"


class PastStudy(NamedTuple):
    questionnaire: Questionnaire | Flow
    counts: Counts
    population: str = ""
    family: str = ""
    setting: str = ""
    changes: tuple[Change, ...] = ()
    declared: Declared | None = None


@dataclass
class _Topline:
    """One question in one condition."""

    place: str
    shares: dict[str, float] = field(default_factory=dict)
    sizes: set[float] = field(default_factory=set)

    def counts(self) -> dict[str, float]:
        total = sum(self.shares.values())
        if not adds_up(total):
            raise InputError(
                f"{self.place}: the shares of this question add up to {total:g}, and not to 1 or 100. List every"
                " option once, with no totals, and leave out questions that take several answers."
            )
        if len(self.sizes) != 1 or min(self.sizes) < 2:
            raise InputError(f"{self.place}: n must be one number, that of all who were asked in this condition.")
        return {option: share / total * min(self.sizes) for option, share in self.shares.items()}


@dataclass
class _Question:
    values: dict[str, float | None] = field(default_factory=dict)  # by option
    toplines: dict[str, _Topline] = field(default_factory=dict)  # by condition

    @property
    def scale(self) -> dict[str, float]:
        return {option: value for option, value in self.values.items() if value is not None}

    def written(self, text: str, *, has_conditions: bool) -> dict[str, object]:
        only = {"only": {"condition": list(self.toplines)}} if has_conditions else {}
        off_scale = [option for option in self.values if option not in self.scale]
        numbered = {option: place for place, option in enumerate(self.values, start=1)}
        form = {"scale": self.scale, "off_scale": off_scale} if self.scale else {"options": numbered}
        return {"id": text, "text": text, **form, **only}

    def counts(self, topline: _Topline) -> dict[str, float]:
        values = self.scale or {option: place for place, option in enumerate(self.values, start=1)}
        counts: defaultdict[str, float] = defaultdict(float)
        for option, count in topline.counts().items():
            counts[number_text(values[option]) if option in values else option] += count
        return dict(counts)


def read_toplines(table: tables.DataTable, unnamed: str, notes: list[str]) -> dict[str, PastStudy]:
    """By study. `unnamed` is the study of a table that names none."""
    studies, described = _gathered(table, unnamed)
    if not studies:
        raise InputError(f"{table.source}: it has no rows.")
    if not table.find("value"):
        notes.append("Options are taken as unordered. For a scale's mean, give each option's number in a column value.")
    found = {}
    for study, questions in studies.items():
        notes += [
            f"{study}, {text}: not every condition lists {option!r}. Where missing, it counts as 0%."
            for text, polled in questions.items()
            for option in polled.values
            if any(option not in topline.shares for topline in polled.toplines.values())
        ]
        conditions = list(dict.fromkeys(name for polled in questions.values() for name in polled.toplines))
        several = len(conditions) > 1
        texts = {name: "" if name == NOTHING_READ else name for name in conditions}
        design = {"factors": {"condition": texts}, "vignette": "{condition}"} if several else {}
        written = [polled.written(text, has_conditions=several) for text, polled in questions.items()]
        counts = {}
        for text, polled in questions.items():
            counts[text] = {
                name if several else EVERYONE: polled.counts(topline) for name, topline in polled.toplines.items()
            }
        data = {"vignette": texts[conditions[0]], **design, "questions": written}
        questionnaire = validate(Questionnaire, data, f"{table.source}, study {study}")
        found[study] = PastStudy(questionnaire, counts, changes=(), declared=None, **described[study])
    if any(len(question.toplines) > 1 for questions in studies.values() for question in questions.values()):
        notes.append("A forecaster is shown each condition as it is written, so it should be what those people read.")
    return found


def _gathered(
    table: tables.DataTable, unnamed: str
) -> tuple[dict[str, dict[str, _Question]], dict[str, dict[str, str]]]:
    """By study: its questions, and what the table says of the whole study."""
    described: defaultdict[str, dict[str, str]] = defaultdict(dict)
    columns = {name: table.require(name) for name in REQUIRED} | find_columns(table, *OPTIONAL)
    studies: dict[str, dict[str, _Question]] = {}
    conditions: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for row in table.rows():
        texts = {name: row.label(column) or "" for name, column in columns.items()}
        texts = {"study": unnamed, **texts, "condition": texts.get("condition") or NOTHING_READ}
        share = row.number(columns["share"], "%")
        if blank := [name for name in ("study", "question", "option") if not texts[name]]:
            raise InputError(f"{row.place}: its {blank[0]} is blank. Fill it in on every row.")
        if share is None or share < 0:
            raise InputError(f"{row.place}: its share must be a number from 0 up.")
        questions = studies.setdefault(study := match(texts["study"], studies) or texts["study"], {})
        for name in filter(texts.get, OF_A_STUDY):
            earlier = described[study].setdefault(name, texts[name])
            if not match(texts[name], [earlier]):
                raise InputError(
                    f"{row.place}: the {name} of {study} is {texts[name]!r} here, and {earlier!r} above. Give each"
                    f" {name} a study of its own, in the column study."
                )
        question = questions.setdefault(match(texts["question"], questions) or texts["question"], _Question())
        conditions[study][condition := match(texts["condition"], conditions[study]) or texts["condition"]] = None
        topline = question.toplines.setdefault(condition, _Topline(row.place))
        option = match(texts["option"], question.values) or texts["option"]
        value = row.number(columns["value"]) if "value" in columns else None
        if option in topline.shares or question.values.setdefault(option, value) != value:
            raise InputError(
                f"{row.place}: the option {option!r} is listed twice, or with two values. Where rows are of different"
                " studies or conditions, say which in columns with those names."
            )
        topline.shares[option] = share
        topline.sizes |= {size for size in [row.number(columns["n"])] if size is not None}
    return studies, described
