"""A past survey from its Stata or SPSS file alone, whose labels give the questions and their options."""

from collections import defaultdict

from silab import tables
from silab.base.errors import InputError
from silab.base.files import validate
from silab.designs.measures import EVERYONE
from silab.designs.questionnaires import Questionnaire
from silab.evidence.bank import Counts
from silab.questions.forms import number_text

MOST_OPTIONS = 12


def read_microdata(table: tables.DataTable, weight: str | None, notes: list[str]) -> tuple[Questionnaire, Counts]:
    """Weighted counts add up to Kish's effective n. A negative code is a missing answer."""
    weights = table.require(weight) if weight else None
    options = {
        column: {label: code for code, label in labels.items() if isinstance(code, float) and code >= 0}
        for column, labels in table.value_labels.items()
        if column in table.labels
    }
    sums = {
        column: defaultdict[float, float](float)
        for column, labelled in options.items()
        if 2 <= len(labelled) <= MOST_OPTIONS
    }
    squares: defaultdict[str, float] = defaultdict(float)
    for row in table.rows():
        each = row.number(weights) if weights else 1
        if each is None or each < 0:
            raise InputError(f"{row.place}: its weight must be a number from 0 up.")
        for column, by_code in sums.items():
            if each and (code := row.number(column)) is not None and code >= 0:
                by_code[code] += each
                squares[column] += each**2
    # Where only the ends are labelled, or a few special codes, the labels are not the options.
    kept = {
        column: by_code for column, by_code in sums.items() if by_code and set(by_code) <= {*options[column].values()}
    }
    if not kept:
        raise InputError(
            f"{table.source}: no variable has a label, and labels for all of its 2 to {MOST_OPTIONS} values."
        )
    weighted = f"weighted by {weights}" if weights else "unweighted; --weight COLUMN weights them"
    notes.append(
        f"{len(kept):,} of {len(table.columns):,} variables became questions: those with a label, and with labels for"
        f" all of their 2 to {MOST_OPTIONS} values. A forecaster reads these labels, so keep only variables whose label"
        f" is the question. Answers are {weighted}."
    )
    questions = [{"id": column, "text": table.labels[column], "options": options[column]} for column in kept]
    counts = {}
    for column, by_code in kept.items():
        scale = sum(by_code.values()) / squares[column]
        counts[column] = {EVERYONE: {number_text(code): total * scale for code, total in by_code.items()}}
    return validate(Questionnaire, {"questions": questions}, table.source), counts
