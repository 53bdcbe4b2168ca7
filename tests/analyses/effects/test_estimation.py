"""Every effect comes from one table of answers, and appears once."""

import json
import random
from pathlib import Path

import numpy as np
import pandas
import pytest
import statsmodels.formula.api as smf

import silab as api
from silab.analyses.effects.contrasts import Between, OverStimuli, Within
from silab.analyses.effects.measurements import Measurements
from silab.analyses.effects.variable import ScoredItem, Variable
from silab.api.shared import shared_people
from silab.designs.questionnaires import read_design
from silab.evidence.people import file
from silab.evidence.people.reading import read_people
from silab.stats.cells import Measured
from silab.stats.repeated.stimuli import contrast_over_stimuli
from tests.forecasts import OFFER, json_of, passes_check
from tests.scripted import say

SCALE = ["Low", "Middling", "High"]
DESIGN = {
    "factors": {"arm": ["plain", "bonus"]},
    "questions": [{"id": name, "text": f"{name}, {{arm}}?", "scale": SCALE} for name in ("keen", "glad")],
    "scales": {"warmth": ["keen", "glad"]},
}


def people(n=80):
    draw = np.random.default_rng(0)
    frame = pandas.DataFrame({"arm": ["plain", "bonus"] * (n // 2), "age": draw.integers(18, 80, n)})
    frame = frame.assign(keen=draw.integers(1, 4, n), glad=draw.integers(1, 4, n), town=["Rye"] * (n - 6) + ["Ely"] * 6)
    frame.to_csv("people.csv", index=False)
    return frame.assign(warmth=(frame.keen + frame.glad) / 2, bonus=(frame.arm == "bonus") * 1)


def test_an_outcome_that_was_stated_as_probabilities_has_one_effect(silab, claude):
    def shares(request):
        low = random.Random(request.system + request.prompt).uniform(0, 0.8)
        return say(json.dumps({"p1": low, "p2": 0.2, "p3": 0.8 - low}))

    claude.script = shares
    Path("design.json").write_text(json.dumps(DESIGN | {"analysis": {"outcomes": ["keen", "warmth", "glad"]}}))
    done = silab("pilot", "design.json", "--elicit", "distribution", "--n", 8, "--out", "run", *claude.flags)
    found = api.Run("run").summary
    estimates = {effect["id"]: effect["estimate"] for effect in found["effects"]}

    assert [effect["id"] for effect in found["effects"]] == ["keen", "warmth", "glad"]
    assert done.out.count("Unclear: bonus against plain") == len(api.analyze("run").to_pandas()) == 3
    assert found["outcomes"]["effects"][0] == found["questions"][0]["measures"][0]["effects"][0] == found["effects"][0]
    assert estimates["warmth"] == pytest.approx((estimates["keen"] + estimates["glad"]) / 2)


def test_people_alone_need_no_run_and_their_file_is_opened_once(silab, monkeypatch):
    frame, opened, read_table = people(), [], file.read_table
    monkeypatch.setattr(file, "read_table", lambda path, **how: opened.append(path) or read_table(path, **how))
    Path("design.json").write_text(json.dumps(DESIGN | {"analysis": {"covariates": ["age"], "moderators": ["town"]}}))
    (found,) = json_of(silab("analyze", "design.json", "--human", "people.csv", "--json"))["analyses"]
    fit, effect = smf.ols("warmth ~ bonus + age", frame).fit(cov_type="HC2"), found["effects"][0]

    assert len(opened) == 1
    assert (effect["id"], effect["sample"], effect["method"], effect["n"]) == ("warmth", "people", "adjusted", 80)
    assert (effect["estimate"], effect["se"]) == pytest.approx((fit.params["bonus"], fit.bse["bonus"]))
    assert "where town is Ely" in silab("analyze", "design.json", "--human", "people.csv").out
    assert "Ely" not in str(shared_people(Path("design.json"), Path("people.csv"), "town").blocks())
    assert "--human FILE" in silab("analyze", "design.json").err


def test_python_takes_a_design_as_a_mapping(silab):
    frame = people()
    found = api.analyze(DESIGN, human="people.csv", by="town")
    means = frame.groupby("arm")[["keen", "glad"]].mean().mean(axis=1)

    assert found.to_pandas().set_index("id").estimate["warmth"] == pytest.approx(means["bonus"] - means["plain"])
    assert found.summary["questions"][0]["groups"]["Ely"]["n"] == 6
    assert "The main chart" in found._repr_html_()


def test_a_factor_may_be_made_of_questions(silab):
    frame, design = people(), read_design(DESIGN).design()
    items = [
        ScoredItem(ask.question, {"Middling": 1, "High": 1}, levels={"of": ask.question.id}) for ask in design.asks
    ]
    cells = [{"of": "keen"}, {"of": "glad"}]
    variable = Variable(id="fond", is_share=True, span=(0, 1), items=items, cells=cells, own_factors=["of"])
    sample, gaps = (
        Measurements(read_people(Path("people.csv"), design), variable),
        1.0 * (frame.glad > 1) - (frame.keen > 1),
    )

    for kind in (Within, Between):
        (contrast,) = kind.crossed(variable.cells)
        found = contrast.estimate(sample)
        assert (found["estimate"], found["se"], found["n"]) == pytest.approx((gaps.mean(), gaps.sem(), 80))
    assert next(OverStimuli.crossed(variable.cells)).estimate(sample)["interval"] is None


@pytest.mark.parametrize("nested", [True, False])
def test_an_effect_over_stimuli_is_covered_though_stimuli_differ(nested):
    """30 people each judge 12 stimuli, of which half are in each cell, or each in a cell that is drawn."""
    draw, (person, stimulus) = np.random.default_rng(0), np.divmod(np.arange(360), 12)

    def covers():
        cell = stimulus % 2 if nested else (person + stimulus) % 2
        own_effects = draw.normal(0, 0.5, 12)[stimulus] + draw.normal(0, 0.3, 30)[person]
        values = (
            draw.normal(size=30)[person] + draw.normal(size=12)[stimulus] + cell * own_effects + draw.normal(size=360)
        )
        low, high = contrast_over_stimuli(Measured(values, np.ones(360), person), cell, stimulus, np.array([-1.0, 1]))[
            "interval"
        ]
        return low <= 0 <= high

    assert 0.93 <= np.mean([covers() for _ in range(400)]) <= 0.99


def test_forecasts_are_compared_with_each_other_and_with_a_pilot(silab, claude):
    claude.script = passes_check
    Path("offer.yaml").write_text(OFFER)
    for out in ("students", "nurses"):
        silab("forecast", "offer.yaml", "--population", out, "--out", out, *claude.flags)
    silab("pilot", "offer.yaml", "--n", 6, "--out", "pilot", *claude.flags)
    across = json_of(silab("compare", "students", "nurses", "pilot", "--json"))["across"][0]
    own = [api.Run(name).summary["effects"][0]["interval"] for name in ("students", "nurses", "pilot")]

    assert [row["interval"] for row in across["pilots"]] == own
    assert "in both forecasts" in silab("compare", "students", "nurses").out
