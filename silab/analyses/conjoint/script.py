"""The lines of R that give a conjoint's AMCEs and marginal means, and the table of profiles that they read."""

from collections.abc import Iterator, Sequence

from silab.analyses.base import Case
from silab.analyses.conjoint.figures import NOT_SHOWN, Coding, forbidden_in
from silab.analyses.conjoint.judges import Judge, subjects
from silab.analyses.conjoint.results import ConjointFigures
from silab.designs.model import Design
from silab.display.r_script import Script, call
from silab.display.wide import Value, free

PROFILES_FILE = "profiles.csv"

# R reads these, and the attributes between them, by their places.
_BEFORE, _AFTER = ("strategy", "cluster", "outcome", "value"), ("subject_id", "task", "profile")


def add_conjoint(case: Case, design: Design, found: ConjointFigures, script: Script) -> None:
    assert design.conjoint
    judges = list(subjects(case, design, design.conjoint))
    coding, taken = Coding.of(design.conjoint, judges), {*_BEFORE, *_AFTER}
    columns = [*_BEFORE, *(free(name, taken) for name in coding.attributes), *_AFTER]
    rows = (dict(zip(columns, line, strict=True)) for line in _lines(judges, list(coding.attributes)))
    table = script.attach(PROFILES_FILE, columns, rows)
    for outcome in found["outcomes"]:
        own = [one for one in judges if one.who.strategy == outcome["strategy"]]
        rules = forbidden_in(outcome, coding, own)
        forbidden = call("list", *rules) if rules else None
        line = call("amces", outcome["id"], table, coding.attributes, forbidden=forbidden, range=outcome["range"])
        script.add(outcome["strategy"], line, "conjoint")


def _lines(judges: Sequence[Judge], attributes: Sequence[str]) -> Iterator[list[Value]]:
    for judge in judges:
        who = judge.who
        for one in judge.judged:
            levels = (judge.profiles[one.place].get(name, NOT_SHOWN) for name in attributes)
            yield [
                who.strategy,
                who.persona_id or who.subject_id,
                one.outcome,
                one.value,
                *levels,
                who.subject_id,
                *one.place,
            ]
