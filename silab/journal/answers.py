"""What was answered, by subjects or by people: the one stream that every analysis reads."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

from silab.questions.forms import CHECK_NUMBERS, Given, Page, Shares
from silab.tables import write_csv


class Response(NamedTuple):
    """One subject's answer to one question. What a file of the user's does not say is left blank."""

    trial_id: str = ""
    subject_id: str = ""
    persona_id: str | None = None
    protocol_id: str | None = None
    question_id: str = ""
    condition_id: str | None = None
    variant: str | None = None
    strategy: str = ""
    phase: int | None = None
    replicate: int | None = None
    model: str = ""
    elicit: str = ""
    pack: str = ""
    generated: bool = False
    option_order: list[str] | None = None
    status: str = ""
    answer: Given | None = None
    value: float | None = None
    probabilities: dict[str, float] | None = None
    valid_share: float | None = None
    reason: str | None = None
    text: str | None = None
    skill: str | None = None
    modules: list[str] | None = None
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    labels: Mapping[str, str | float | None] = {}  # further columns, such as a design's factors
    key: str = ""  # in a journal: the digest of its trial's labels
    line: str = ""  # in a file: where it stands, for messages

    def exported(self) -> dict[str, object]:
        return {**dict(zip(COLUMNS, self, strict=False)), **self.labels}


COLUMNS = Response._fields[: Response._fields.index("labels")]
MODEL_LABELLED = "model-labelled"  # the `elicit` of a row that holds a coder's labels, and no answer of a subject's
LINE_MARK = "-"  # between a forecast's trial and one of its lines, in a `trial_id`
DIFFERENCES_DOUBT, LEVELS_DOUBT = "doubt_differences", "doubt_levels"  # a forecast's further columns
VERSIONS = "versions"  # and the factors that its cells are made of
READING = "reading"  # and a fingerprint of what a cell has read, which is the same where nothing differs
ARM_WEIGHT = "arm_weight"  # where the arms that a cell pools are not all as likely
OF_PROFILES = "(conjoint)"  # the `versions` of a forecast of marginal means
CHECK_QUESTION = "(check)"  # the `question_id` of a forecaster's reply to a check question
_OF_A_PART = ("status", "answer", "value", "probabilities", "valid_share", "reason")


def factor_column(factor: str) -> str:
    """A factor's name among a response's labels. One named like a fixed column, as `status`, must not replace it."""
    return f"factor_{factor}" if factor.casefold() in COLUMNS else factor


def unfolded(whole: Response, form: Shares, stated: Mapping[str, list[float]] | None) -> Iterator[Response]:
    """A forecast as a response for each cell and question. The first has the reply, and what it cost."""
    doubts: dict[str, dict[str, float | None]] = {}
    for id_, doubted in form.doubts.items():
        differences = stated[id_][0] if stated and doubted.compared else None
        levels = stated[id_][-1] if stated else None
        doubts |= {line: {DIFFERENCES_DOUBT: differences, LEVELS_DOUBT: levels} for line in doubted.lines}
    for id_, line in form.lines.items():
        further, shares = dict(line.labels), line.points.distribution(stated[id_]) if stated else None
        each = line.points.sort == "each"  # these do not add up to 1
        yield whole._replace(
            trial_id=f"{whole.trial_id}{LINE_MARK}{id_}",
            question_id=further.pop("question_id"),
            condition_id=further.pop("condition_id"),
            labels={**whole.labels, **further, **doubts.get(id_, {})},
            answer=dict(shares) if shares and each else None,
            probabilities=None if each else shares,
        )
        whole = _without_reply(whole)
    for id_ in form.checks:
        numbers: Given | None = dict(zip(CHECK_NUMBERS, stated[id_], strict=True)) if stated else None
        trial_id = f"{whole.trial_id}{LINE_MARK}{id_}"
        yield whole._replace(trial_id=trial_id, question_id=CHECK_QUESTION, condition_id=id_, answer=numbers)
        whole = _without_reply(whole)


def _without_reply(whole: Response) -> Response:
    return whole._replace(text="", input_tokens=0, cached_tokens=0, output_tokens=0, cost=whole.cost and 0)


def page_unfolded(whole: Response, page: Page, parts: Mapping[str, Mapping[str, Any]] | None) -> Iterator[Response]:
    """A page as a response for each answer. The first has the reply, and what it cost."""
    for id_, slot in page.slots.items():
        own = {name: value for name, value in parts[id_].items() if name in _OF_A_PART} if parts else {}
        shown = getattr(slot.form, "options", None)
        yield whole._replace(
            trial_id=f"{whole.trial_id}{LINE_MARK}{id_}",
            question_id=slot.question_id,
            option_order=shown and [slot.names.get(option, option) for option in shown],
            **own,
        )
        whole = _without_reply(whole)


@dataclass(frozen=True)
class Answers:
    """Responses that are read afresh on each pass, so that memory stays flat."""

    read: Callable[[], Iterable[Response]] = tuple

    def __iter__(self) -> Iterator[Response]:
        return iter(self.read())

    def where(self, holds: Callable[[Response], object]) -> "Answers":
        return Answers(lambda: filter(holds, self))

    def map(self, change: Callable[[Response], Response]) -> "Answers":
        return Answers(lambda: map(change, self))

    def rows(self) -> Iterator[dict[str, object]]:
        return map(Response.exported, self)

    def write_csv(self, stream: TextIO) -> None:
        rows = self.rows()
        first = list(islice(rows, 1))
        write_csv(stream, list(first[0] if first else COLUMNS), chain(first, rows))
