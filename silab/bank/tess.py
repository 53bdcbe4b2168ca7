"""The archive of TESS experiments, from its collectors' own files."""

import csv
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from silab.bank.rds import read_rds
from silab.base.download import download
from silab.base.errors import InputError
from silab.base.files import Record, read_bytes, read_yaml
from silab.designs.model import joined
from silab.designs.questionnaires import Questionnaire
from silab.evidence.bank import BankStudy, StudyBank
from silab.questions.forms import number_text

NAME = "tess"
MOST_SCALE_POINTS = 11
ASKED_ABOVE = "(The question is in the text above.)"
BY_HAND = "Try again, or download the files on another machine and give their folder with --from. They are:"

_OPTION = re.compile(r"(?m)^[ \t]*(\d+)[.)]?[ \t]+(\S.*?)\s*$")
_EMPHASIS = re.compile(r"</?[biu]>")

Fields = Mapping[str, str]  # one line of a CSV file


class _Source(Record):
    credit: str
    population: str
    files: dict[str, tuple[str, str]]
    not_runnable: dict[str, tuple[str, ...]]


class OutcomeCounts(NamedTuple):
    study: str
    name: str
    low: float
    high: float
    counts: dict[str, dict[str, float]]


def source() -> _Source:
    return read_yaml(_Source, Path(__file__).with_suffix(".yaml"))


def fetch(folder: Path | None) -> StudyBank:
    """From the authors' repositories, or from a folder that holds the same files."""
    files, wanted = {}, source().files
    for name, (address, expected) in wanted.items():
        try:
            files[name] = read_bytes(folder / name) if folder else download(address)
        except InputError as error:
            remedy = "The folder must hold these files:" if folder else BY_HAND
            raise InputError("\n".join([f"{error} {remedy}", *(address for address, _ in wanted.values())])) from error
        if (found := sha256(files[name]).hexdigest()) != expected:
            raise InputError(
                f"{folder / name if folder else name} is not the file that silab was checked with: its SHA-256 is"
                f" {found}, not {expected}. Download it again, and do not resave it: {address}"
            )
    return bank_of(files, list(read_outcomes(files["rct_responses.RDS"])))


def read_outcomes(rds: bytes) -> Iterator[OutcomeCounts]:
    table = read_rds(rds)
    columns = [table[name] for name in ("study", "outcome.name", "outcome.min", "outcome.max", "data")]
    for study, outcome, low, high, people in zip(*columns, strict=True):
        answers = zip(people["condition.name"], people["y"], strict=True)
        given = Counter((condition, value) for condition, value in answers if condition and not math.isnan(value))
        counts: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for (condition, value), count in sorted(given.items()):
            counts[condition][number_text(value)] = count
        yield OutcomeCounts(study, outcome, low, high, counts)


def bank_of(files: Mapping[str, bytes], outcomes: list[OutcomeCounts]) -> StudyBank:
    known = source()
    conditions = {(line["study"], line["condition.name"]): line for line in _lines(files["conditions.csv"])}
    questions = {(line["study"], line["outcome.name"]): line for line in _lines(files["outcomes.csv"])}
    credits = {line["study"]: line for line in _lines(files["RA_study_features.csv"])}
    reasons = {study: reason for reason, studies in known.not_runnable.items() for study in studies}
    studies = []
    for id_ in dict.fromkeys(outcome.study for outcome in outcomes):
        own, credit = [outcome for outcome in outcomes if outcome.study == id_], credits.get(id_, {})
        levels = {
            name: condition for (study, name), condition in conditions.items() if study == id_ and name in own[0].counts
        }
        design = {
            "factors": {
                "condition": {
                    name: _text(condition["blurb"], condition["condition.text"]) for name, condition in levels.items()
                }
            },
            "vignette": "{condition}",
            "questions": [_question(outcome, questions[id_, outcome.name]) for outcome in own],
        }
        studies.append(
            BankStudy(
                id=id_,
                title=credit.get("study_title") or next(iter(levels.values()))["title"],
                authors=credit.get("study_authors", ""),
                link=credit.get("link", "").removeprefix("NA"),
                population=known.population,
                questionnaire=Questionnaire.model_validate(design),
                counts={outcome.name: outcome.counts for outcome in own},
                not_runnable=reasons.get(id_),
            )
        )
    return StudyBank(name=NAME, credit=known.credit, studies=tuple(studies))


def _lines(data: bytes) -> Iterator[Fields]:
    return csv.DictReader(StringIO(data.decode("utf-8-sig"), newline=None))


def _text(*texts: str) -> str:
    return joined(*(_EMPHASIS.sub("", text).strip() for text in texts))


def _question(outcome: OutcomeCounts, written: Fields) -> dict[str, object]:
    low, high = int(outcome.low), int(outcome.high)
    question = {"id": outcome.name, "text": _text(written["outcome.text"]) or ASKED_ABOVE}
    ends = {low: _text(written["outcome.lower"]), high: _text(written["outcome.upper"])}
    if high - low >= MOST_SCALE_POINTS:
        meaning = "; ".join(f"{value} = {label}" for value, label in ends.items())
        return {"id": outcome.name, "text": f"{question['text']}\n({meaning})", "number": {"min": low, "max": high}}
    values = range(low, high + 1)
    listed = {int(code): label for code, label in _OPTION.findall(written["outcome.scale"]) if label != "<none>"}
    labels = [listed.get(value, "") for value in values]
    if not all(labels) or len(set(map(str.casefold, labels))) < len(labels):
        labels = [f"{value} = {ends[value]}" if value in ends else str(value) for value in values]
    return {**question, "scale": dict(zip(labels, values, strict=True))}
