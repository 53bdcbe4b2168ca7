"""A survey's summary: how often each arm answered as the respondents did, and whether that needed a model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, compress, product

import numpy as np

from silab.analyses.accuracy.arms import StrategyArm
from silab.analyses.accuracy.results import (
    Accuracies,
    ArmComparison,
    ArmFigures,
    ComparedArms,
    CorrectedTest,
    DomainFigures,
    Measure,
    PersonaFigures,
    RetrievalFigures,
    SubsetFigures,
)
from silab.analyses.accuracy.tallies import ArmTally
from silab.evidence.held_out import HeldOut
from silab.journal.answers import Response
from silab.populations.packs import Pack
from silab.populations.selection import groups_by
from silab.prompts.rules import STRATEGIES
from silab.stats.agreement import MEASURES
from silab.stats.loss import unequal
from silab.stats.paired import ALPHA, PairedTest, holm, p_of_alike, paired_test, trend

SUMMARY_FORMAT = 1
RETRIEVAL, STATIC = "full_framework", "baseline_static"
BREAKDOWNS = ("domain", "item", "persona")  # always in the summary
ALWAYS_APART = ("phase", "arm", "strategy")
NOT_KNOWN = "(not known)"


def analyse_survey(answers: Iterable[Response], pack: Pack, by: str | None = None) -> Accuracies:
    """`by` names a trait or field of the pack, by which each arm's figures are also given."""
    if by is not None and by.casefold() in (*BREAKDOWNS, *ALWAYS_APART):
        by = None if by.casefold() in ALWAYS_APART else by.casefold()
    groups = {} if by is None or by in BREAKDOWNS else _groups(pack, by)
    held_out = HeldOut(pack)
    arms = arms_of(answers, held_out)
    baselines = arms[0].people.baselines if arms else ()
    tests = {name: _judged([arm.against(name) for arm in arms]) for name in baselines}
    against = [dict(zip(tests, own, strict=True)) for own in zip(*tests.values(), strict=True)]
    stand_ins = {item.id: item.stand_in for item in pack.info.items if item.stand_in}
    comparisons = [test for measure in MEASURES for test in _comparisons(arms, measure, {None: slice(None)})]
    return {
        "format": SUMMARY_FORMAT,
        "pack": pack.info.name,
        "generated": pack.info.generated,
        "respondents": len(pack.ids),
        "party_trait": held_out.party_trait,
        "parties": held_out.parties,
        "stand_ins": stand_ins,
        "by": by,
        "arms": [_describe(arm, own, held_out, groups) for arm, own in zip(arms, against, strict=True)],
        "comparisons": comparisons,
        "domain_comparisons": _comparisons(arms, "exact_match", dict(held_out.domains.items())),
        "retrieval": _retrieval(arms),
        "warnings": list(_unequal_losses(arms)),
    }


def arms_of(answers: Iterable[Response], held_out: HeldOut) -> list[StrategyArm]:
    phases: dict[int | None, dict[str, ArmTally]] = defaultdict(lambda: defaultdict(lambda: ArmTally(held_out.items)))
    for response in answers:
        phases[response.phase][response.strategy].add(response)
    arms = []
    for phase in sorted(phases, key=lambda phase: (phase is None, phase)):
        tallies = phases[phase]
        people = held_out.people(sorted({id_ for tally in tallies.values() for id_ in tally.personas}))
        arms += [StrategyArm(phase, name, tallies[name], people, held_out) for name in STRATEGIES if name in tallies]
    return arms


def _describe(
    arm: StrategyArm, against: dict[str, CorrectedTest], held_out: HeldOut, groups: dict[str, set[str]]
) -> ArmFigures:
    asked = {id_: row for row, id_ in enumerate(arm.people.ids) if id_ in arm.tally.personas}
    items = {columns.item.id: place for place, columns in enumerate(held_out.items) if arm.asked[:, place].any()}
    everyone, everything = list(asked.values()), list(items.values())
    in_group = {name: [row for id_, row in asked.items() if id_ in ids] for name, ids in groups.items()}

    def figures(rows: Sequence[int], places: Sequence[int]) -> SubsetFigures:
        return {**arm.accuracy(rows, places), **arm.shape(rows, places)}

    by_domain: dict[str, DomainFigures] = {
        domain: {**figures(everyone, places), "use": arm.tally.domains[domain].figures(arm.strategy)}
        for domain, places in held_out.domains.items()
        if domain in arm.tally.domains
    }
    by_persona: dict[str, PersonaFigures] = {
        id_: {**arm.accuracy([row], everything), "use": arm.tally.personas[id_].figures(arm.strategy)}
        for id_, row in asked.items()
    }
    described: ArmFigures = {
        "phase": arm.phase,
        "strategy": arm.strategy,
        "statuses": dict(arm.tally.statuses),
        **figures(everyone, everything),
        "match_if_unusable_is_wrong": arm.match_if_unusable_is_wrong(),
        "match_of_likeliest": arm.match_of_likeliest(),
        "against": against,
        "use": arm.tally.use.figures(arm.strategy),
        "by_domain": by_domain,
        "by_item": {id_: figures(everyone, [place]) for id_, place in items.items()},
        "by_persona": by_persona,
        "by_group": {name: figures(rows, everything) for name, rows in in_group.items() if rows},
    }
    if not groups:
        del described["by_group"]
    return described


def _groups(pack: Pack, field: str) -> dict[str, set[str]]:
    known = groups_by(pack, field)
    groups = defaultdict(set)
    for id_ in (*known, *pack.ids):
        groups[known.get(id_, NOT_KNOWN)].add(id_)
    return groups


def _pairs(arms: Sequence[StrategyArm]) -> Iterator[tuple[StrategyArm, StrategyArm]]:
    return ((later, earlier) for earlier, later in combinations(arms, 2) if later.phase == earlier.phase)


def _comparisons(
    arms: list[StrategyArm], measure: Measure, domains: dict[str | None, list[int] | slice]
) -> list[ArmComparison]:
    named, tests = [], []
    for (arm, other), domain in product(_pairs(arms), domains):
        named.append(
            ComparedArms(phase=arm.phase, strategy=arm.strategy, against=other.strategy, measure=measure, domain=domain)
        )
        tests.append(paired_test(arm.lead_over(other, measure, domains[domain])))
    widest = max((arm.widest(measure) for arm in arms), default=1)
    judged = _judged(tests, widest, more_is_better=measure != "mean_error")
    return [{**names, **test} for names, test in zip(named, judged, strict=True)]


def _judged(family: Sequence[PairedTest], widest: float = 1, *, more_is_better: bool = True) -> list[CorrectedTest]:
    """With Holm's correction over the family, and the verdict.

    Wilcoxon's test never decides: on lopsided differences it finds a lead where the mean has none.
    """
    leads = [test["difference"] or 0 for test in family]
    ps = [
        p_of_alike(lead, test["personas"], widest) if test["untestable"] == "all alike" else test["p"]
        for test, lead in zip(family, leads, strict=True)
    ]
    judged: list[CorrectedTest] = []
    for test, lead, p, ranked in zip(family, leads, holm(ps), holm([t["wilcoxon_p"] for t in family]), strict=True):
        judged.append(
            {**test, "holm_p": p, "holm_wilcoxon_p": ranked, "verdict": "untestable" if p is None else "unclear"}
        )
        if p is not None and p < ALPHA:
            judged[-1]["verdict"] = "better" if (lead > 0) == more_is_better else "worse"
    return judged


def _unequal_losses(arms: Sequence[StrategyArm]) -> Iterator[str]:
    pairs = list(_pairs(arms))
    for arm, other in compress(pairs, unequal([(arm.tally.loss, other.tally.loss) for arm, other in pairs])):
        where = "" if arm.phase is None else f" in phase {arm.phase}"
        yield (
            f"The loss of answers differs{where}, with {arm.tally.loss} unusable in {arm.strategy} and"
            f" {other.tally.loss} in {other.strategy}. Their own figures are of different answers, so read their paired"
            " difference, which is of those that both gave."
        )


def _retrieval(arms: Sequence[StrategyArm]) -> RetrievalFigures | None:
    """Retrieval's lead in exact match over the static backstory, in all phases together and along them."""
    leads = {
        arm.phase: arm.lead_over(other, "exact_match")
        for arm, other in _pairs(arms)
        if (arm.strategy, other.strategy) == (RETRIEVAL, STATIC) and arm.phase is not None
    }
    if len(leads) < 2:
        return None
    phases = np.concatenate([np.full(len(lead), float(phase)) for phase, lead in leads.items()])
    pooled = np.concatenate(list(leads.values()))
    return {"phases": list(leads), "overall": _judged([paired_test(pooled)])[0], "trend": trend(phases, pooled)}
