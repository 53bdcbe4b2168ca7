"""What a conjoint's attributes do to the choice or the rating of a profile."""

from collections.abc import Sequence
from copy import copy
from typing import TypeVar

from silab.analyses.base import Aim, Analysis, Case, Plan
from silab.analyses.conjoint.blocks import conjoint_blocks
from silab.analyses.conjoint.figures import Coding, Grouping, agreement, layouts, side
from silab.analyses.conjoint.judges import Judge, people, subjects
from silab.analyses.conjoint.results import ConjointFigures, People, Side
from silab.analyses.conjoint.script import add_conjoint
from silab.analyses.conjoint.sizes import conjoint_power
from silab.analyses.conjoint.view import view
from silab.analyses.effects.figures import MOST_GROUPS
from silab.base.errors import InputError
from silab.base.gate import FEWEST_SHOWN
from silab.designs.model import Design
from silab.display.blocks import Block
from silab.display.r_script import Script
from silab.display.views import View
from silab.evidence.columns import apart_from, match
from silab.evidence.long_files import long_file
from silab.populations.selection import age_band, folded, groups_by
from silab.questions.forms import number_text
from silab.questions.logic import as_number

Sided = TypeVar("Sided", bound=Side)


class Conjoint(Analysis[ConjointFigures]):
    takes = ("--by", "--human")

    def applies(self, case: Case) -> bool:
        return any(design.conjoint for design in case.designs)

    def run(self, case: Case) -> ConjointFigures:
        (design,), path = case.designs, case.evidence.people
        assert design.conjoint
        conjoint = design.conjoint
        judges = list(subjects(case, design, conjoint))
        coding = Coding.of(conjoint, judges)
        by, groups, group_of = _groups(case, design)
        theirs = people(path, design, conjoint, by or None, list(coding.attributes)) if path else []
        coding = Coding.of(conjoint, [*judges, *theirs]) if theirs else coding
        found: ConjointFigures = {
            "attributes": coding.attributes,
            "forbidden": list(map(coding.named, coding.rules)),
            "tasks": len({one.task for one in conjoint.judgements}),
            "by": by or None,
            "human": None,
            **side(design, coding, judges, by, groups, group_of),
            "layouts": list(layouts(conjoint, coding, judges)) if judges and coding.attributes else [],
        }
        found["warnings"] += coding.warnings
        if path:
            human = side(design, coding, theirs, by, *_groups_of_people(theirs, by, groups))
            found["human"] = whole = People({**human, "file": path.name, "agreement": list(agreement(found, human))})
            if not whole["outcomes"]:
                whole["warnings"].append(f"{path.name} has no answer to a task, with its profiles.")
            elif by and not whole["groups"]:
                column = apart_from(by, coding.attributes if long_file(path, design) else ())
                why = f" Its {by} is the profile's." * (column != by)
                whole["warnings"].append(f"{path.name} has no column {column}, so people are not split by {by}.{why}")
        return found

    def blocks(self, found: ConjointFigures) -> list[Block]:
        return list(conjoint_blocks(found))

    def view(self, case: Case, found: ConjointFigures) -> View:
        return view(case, found)

    def shareable(self, case: Case, found: ConjointFigures) -> ConjointFigures:
        return _without_small_groups(found)

    def without_rare_people(self, found: ConjointFigures) -> ConjointFigures:
        return {**found, "human": _without_small_groups(found["human"])} if found["human"] else found

    def script(self, case: Case, found: ConjointFigures, script: Script) -> None:
        (design,) = case.designs
        add_conjoint(case, design, found, script)

    def plannable(self, found: ConjointFigures) -> list[str]:
        return [one["id"] for one in found["effects"]]

    def plan(self, found: ConjointFigures, aim: Aim) -> Plan:
        return conjoint_power(found, aim)


def _without_small_groups(figures: Sided) -> Sided:
    small = {
        name
        for name, group in figures["groups"].items()
        if any(outcome["clusters"] < FEWEST_SHOWN for outcome in group["outcomes"])
    }
    if not small:
        return figures
    kept = copy(figures)
    kept["groups"] = {name: group for name, group in figures["groups"].items() if name not in small}
    kept["differences"] = [gap for gap in figures["differences"] if all(map(small.isdisjoint, gap["levels"].values()))]
    kept["warnings"] = [*figures["warnings"], f"Groups of under {FEWEST_SHOWN} respondents are left out."]
    return kept


def _groups(case: Case, design: Design) -> tuple[str, list[str], Grouping]:
    """By --by or, without it, by the factor of a YAML design that has just one."""
    only = [*design.factors] if len(design.factors) == 1 and not design.pages.html else []
    if not (by := case.by or "".join(only)):
        return "", [], lambda judge: None
    if factor := next((name for name in design.factors if name.casefold() == by.casefold()), None):
        return factor, list(design.factors[factor]), lambda judge: judge.factors[factor]
    of_persona = groups_by(case.panel.pack, by)
    return by, list(dict.fromkeys(of_persona.values())), lambda judge: of_persona.get(judge.who.persona_id or "")


def _group_named(text: str, by: str, known: Sequence[str]) -> str:
    """Ages go into the bands that the personas' do."""
    if (name := match(text, known)) or (number := as_number(text)) is None:
        return name or text
    return age_band(number) if folded(by) == "age" and number >= 0 else number_text(number)


def _groups_of_people(judges: Sequence[Judge], by: str, known: Sequence[str]) -> tuple[list[str], Grouping]:
    """In the subjects' order, so that both are set against the same first group."""
    seen = {group for one in judges if (group := one.factors.get(by, one.group))}
    names = {text: _group_named(text, by, known) for text in seen}
    if (count := len(set(names.values()))) > MOST_GROUPS:
        raise InputError(f"--by {by} makes {count:,} groups of people. Recode it into at most {MOST_GROUPS}.")
    groups = list(dict.fromkeys([*known, *sorted(names.values())]))
    return groups, lambda judge: names.get(judge.factors.get(by, judge.group) or "")
