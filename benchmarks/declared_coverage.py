"""Coverage, false positives and power of the analyses in docs/scales.md, on made-up five-point answers.

python -m benchmarks.declared_coverage [STUDIES]
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.made_up import observations_of
from silab.analyses.effects.effect import Effect
from silab.analyses.effects.estimands import estimands_of
from silab.analyses.effects.estimation import contrasts_in, effect_of, measure
from silab.analyses.effects.measurements import drawn_values, item_values
from silab.analyses.effects.power import Aim, sample_sizes
from silab.analyses.effects.predictors import Predictor
from silab.analyses.effects.samples import Samples
from silab.designs.questionnaires import read_design
from silab.evidence.observations import Observations
from silab.stats.reliability import alpha_of, alpha_with_interval

ITEMS, PARTIES, SHARES = "abcd", ["D", "I", "R"], [0.45, 0.15, 0.4]
DESIGN = {
    "factors": {"arm": ["control", "treated"]},
    "vignette": "{arm}",
    "questions": [
        *({"id": item, "text": item, "scale": [1, 2, 3, 4, 5]} for item in ITEMS),
        {"id": "count", "text": "count", "number": {"min": 0, "max": 4}},
    ],
    "scales": {"scale": list(ITEMS)},
    "lists": {"list": {"question": "count", "factor": "arm", "control": "control", "items": 3}},
}
STUDY = read_design(DESIGN).design()
ESTIMANDS = {estimand.variable.id: estimand for estimand in estimands_of(STUDY)}
PREDICTORS = {"party": Predictor("party", PARTIES), "age": Predictor("age", None)}
# By name: the outcome, the covariates, the moderator with the levels that are compared, and what the treatment adds.
TESTS = {
    "scale": ("scale", [], {}, lambda party, age: 0.4),
    "scale, with covariates": ("scale", ["party", "age"], {}, lambda party, age: 0.4),
    "moderator of groups": ("scale", [], {"party": ["R", "D"]}, lambda party, age: 0.7 * (party == 2) - 0.35),
    "a small group": ("scale", [], {"party": ["I", "D"]}, lambda party, age: 0.7 * (party == 1) - 0.35),
    "numeric moderator": ("scale", [], {"age": ["per unit"]}, lambda party, age: 0.02 * (age - 50)),
    "list experiment": ("list", [], {}, lambda party, age: 0.3),
}


def study(
    draw: np.random.Generator,
    n: int,
    adds: Callable[..., object],
    *,
    personas: int | None = None,
    weighted: bool = False,
) -> Observations:
    """With fewer personas than subjects, each keeps its leaning, its fields and its weight."""
    count = personas or n
    who, arm = draw.permutation(n) % count, np.arange(n) % 2
    party, age = draw.choice(3, count, p=SHARES)[who], draw.uniform(20, 80, count)[who]
    lift = arm * adds(party, age)
    leaning = 3 + draw.normal(0, 0.7, count)[who] + lift
    items = np.clip(np.round(leaning[:, None] + draw.normal(0, 0.7, (n, 4))), 1, 5)
    counts = draw.binomial(3, 0.5, count)[who] + (draw.random(n) < lift)
    weights = draw.lognormal(0, 0.5, count)[who] if weighted else np.ones(n)
    values, fields = (
        {**dict(zip(ITEMS, items.T, strict=True)), "count": counts},
        {"party": np.array(PARTIES)[party], "age": age},
    )
    return observations_of(STUDY, {"arm": arm}, values, clusters=who, weights=weights, fields=fields)


def effect(sample: Observations, name: str) -> Effect:
    outcome, covariates, moderator, _ = TESTS[name]
    variable = replace(ESTIMANDS[outcome].variable, weighted=True)
    estimand = replace(ESTIMANDS[outcome], variable=variable, covariates=covariates, moderators=list(moderator))
    samples, levels = Samples("", sample, predictors=PREDICTORS), {"arm": ["treated", "control"], **moderator}
    contrast = next(contrast for contrast in contrasts_in(samples, estimand) if contrast.levels == levels)
    return effect_of(samples, measure(samples, variable), estimand, contrast)


def rates(name: str, studies: int) -> tuple[int, dict[str, float]]:
    """The truth is the mean estimate of a few vast studies."""
    draw, adds, found = np.random.default_rng(0), TESTS[name][-1], defaultdict(list)
    vast = study(draw, 100_000, adds)
    truth, values = effect(vast, name), drawn_values(vast, ESTIMANDS[TESTS[name][0]].variable)
    truth["estimate"] = float(np.mean([effect(study(draw, 100_000, adds), name)["estimate"] for _ in range(5)]))
    groups = vast.cell + 2 * PREDICTORS["party"].values(vast) * ("party" in TESTS[name][2])
    sd = float(np.sqrt(np.mean([values[groups == group].var() for group in np.unique(groups)])))
    (planned,) = sample_sizes([truth], Aim(sd=sd, effect=truth["estimate"]))["effects"]
    people = planned["needs"][0]["people"]
    for _ in range(studies):
        found["power"].append(effect(study(draw, people, adds), name)["p"] < 0.05)
        for kind, how in (("plain", {}), ("hard", {"personas": 50, "weighted": True})):
            if ends := effect(study(draw, 120, adds, **how), name)["interval"]:
                found[f"coverage, {kind}"].append(ends[0] <= truth["estimate"] <= ends[1])
            if (p := effect(study(draw, 120, lambda *_: 0, **how), name)["p"]) is not None:
                found[f"false, {kind}"].append(p < 0.05)
    return people, {key: float(np.mean(hits)) for key, hits in found.items()}


def alpha_coverage(studies: int, personas: int | None = None) -> float:
    draw = np.random.default_rng(0)
    items = ESTIMANDS["scale"].variable.items
    truth = alpha_of(item_values(study(draw, 100_000, lambda *_: 0), items))
    samples = (study(draw, 120, lambda *_: 0, personas=personas) for _ in range(studies))
    intervals = (alpha_with_interval(item_values(sample, items), sample.clusters).interval for sample in samples)
    return float(np.mean([low <= truth <= high for low, high in intervals]))


if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 2000
    for name in TESTS:
        people, found = rates(name, studies)
        print(f"{name} ({people} people planned):", ", ".join(f"{key} {rate:.1%}" for key, rate in found.items()))
    print(f"alpha: coverage, plain {alpha_coverage(studies):.1%}, hard {alpha_coverage(studies, 50):.1%}")
