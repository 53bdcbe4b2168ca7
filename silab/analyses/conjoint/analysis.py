"""What to know of a conjoint. Its AMCEs are among the other effects."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import TypeVar

from silab.analyses.base import Analysis, Case, Summary
from silab.analyses.captions import AMONG_PEOPLE
from silab.analyses.conjoint.blocks import agreement_lines, conjoint_blocks
from silab.analyses.conjoint.figures import about_amces, agreement, sample_figures
from silab.analyses.conjoint.results import ConjointFigures, PeoplesFigures, SampleFigures
from silab.analyses.conjoint.view import view
from silab.analyses.effects.amces import GAP, Amce
from silab.analyses.effects.effect import AMCE, SIMPLE_EFFECT, Effect, among_people, samples_in
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.showing.sharing import RARE_GROUPS
from silab.base.gate import FEWEST_SHOWN
from silab.designs.flows.words import some
from silab.designs.levels.profiles import MOST_LEVELS
from silab.display.blocks import Block, Notes
from silab.display.views import View
from silab.evidence.columns import apart_from
from silab.evidence.observations import PEOPLE

Sample = TypeVar("Sample", bound=SampleFigures)


class Conjoints(Analysis[ConjointFigures]):
    key = "conjoint"
    takes = ("--by", "--human")

    def applies(self, case: Case) -> bool:
        return any(design.conjoint for design in case.designs)

    def run(self, case: Case) -> ConjointFigures:
        (design,), first, effects = case.designs, case.samples[0], case.estimates.effects
        attributes, by = first.attributes, first.conjoint_by
        assert design.conjoint
        assert attributes
        outcomes = [estimand.variable for estimand in estimands_of(design) if estimand.of_profiles]
        restricted = any(figures.get("restricted") for effect in effects for figures in samples_in(effect).values())
        own = {samples.strategy: samples.own for samples in case.samples}
        found: ConjointFigures = {
            "sample": first.whose,
            "attributes": attributes.levels,
            "forbidden": list(map(attributes.named, attributes.rules)),
            "restricted": restricted,
            "tasks": len({judgement.task for judgement in design.conjoint.judgements}),
            "by": by,
            "human": None,
            **sample_figures(own, outcomes, attributes, by),
        }
        found["warnings"] += about_amces(effects)
        if attributes.too_varied:
            found["warnings"].append(f"Left out, as each has over {MOST_LEVELS} levels: {some(attributes.too_varied)}.")
        if (people := first.people) is not None:
            figures = sample_figures({PEOPLE: people}, outcomes, attributes, by)
            found["human"] = human = PeoplesFigures(
                {**figures, "file": people.file, "agreement": list(agreement(effects))}
            )
            human["warnings"] += [*about_amces(among_people(effects)), *_lacking(human, by, list(attributes.levels))]
        return found

    def answer(self, found: ConjointFigures) -> list[Block]:
        lines = list(agreement_lines(found))
        return [Notes("", lines, brief=True)] if lines else []

    def cautions(self, found: ConjointFigures) -> list[str]:
        theirs = found["human"]["warnings"] if found["human"] else []
        return [*found["warnings"], *(f"{AMONG_PEOPLE}: {line}" for line in theirs)]

    def blocks(self, found: ConjointFigures) -> list[Block]:
        return list(conjoint_blocks(found))

    def in_json(self, found: ConjointFigures, first: Summary) -> Summary:
        human = found["human"] and _with_effects(found["human"], among_people(first["effects"]))
        return {**_with_effects(found, first["effects"]), "human": human}

    def view(self, case: Case, found: ConjointFigures) -> View:
        return view(case, found)

    def shareable(self, case: Case, found: ConjointFigures) -> ConjointFigures:
        return _without_rare_groups(found)

    def without_rare_people(self, found: ConjointFigures) -> ConjointFigures:
        return {**found, "human": _without_rare_groups(found["human"])} if found["human"] else found


def _lacking(human: PeoplesFigures, by: str | None, attributes: Sequence[str]) -> Iterator[str]:
    if not human["outcomes"]:
        yield f"{human['file']} has no answer to a task, with its profiles."
    elif by and not human["groups"]:
        column = apart_from(by, attributes)
        why = "" if column == by else f" In a file with a row a profile, {by} is the profile's."
        yield f"{human['file']} has no column {column}, so people are not split by {by}.{why}"


def _with_effects(figures: SampleFigures, effects: Sequence[Effect]) -> Summary:
    """A group's AMCE has only its attribute among its levels here, and a difference only its two groups."""
    groups: dict[str, Summary] = {name: {**group, "effects": []} for name, group in figures["groups"].items()}
    differences = []
    for effect in (effect for effect in effects if effect["n"]):
        if effect["method"] == Amce.method and effect["kind"] == SIMPLE_EFFECT:
            (attribute, pair), (_, (group,)) = effect["levels"].items()
            if group in groups:
                groups[group]["effects"].append({**effect, "kind": AMCE, "levels": {attribute: pair}})
        elif effect["kind"] == GAP:
            (attribute, (level,)), (by, pair) = effect["levels"].items()
            differences.append(
                {**effect, "levels": {by.removeprefix("own "): pair}, "attribute": attribute, "level": level}
            )
    amces = [effect for effect in effects if effect["kind"] == AMCE and effect["n"]]
    return {**figures, "effects": amces, "groups": groups, "differences": differences}


def _without_rare_groups(figures: Sample) -> Sample:
    common = {
        name: group
        for name, group in figures["groups"].items()
        if all(outcome["clusters"] >= FEWEST_SHOWN for outcome in group["outcomes"])
    }
    if len(common) == len(figures["groups"]):
        return figures
    kept = copy(figures)
    kept["groups"], kept["warnings"] = common, [*figures["warnings"], RARE_GROUPS]
    return kept
