import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from silab.analyses.curves.blocks import SAID_NOT_PAID
from tests.choosing import (
    PRICES,
    WORTH,
    buyers,
    demand_at,
    of_plans,
    plan_choices,
    scripted_conjoint,
    states,
)
from tests.forecasts import CASES, json_of, passes_check, says

FEW_STUDIES = "checked on few studies of this kind"
BUYS = "\nanalysis: {buys: [Probably, Definitely]}\n"
JOBS = {
    "attributes": {"job": ["janitor", "waiter", "doctor"], "school": ["none", "degree"], "sex": ["man", "woman"]},
    "forbid": [{"job": "doctor", "school": "none"}],
    "ask": "Who?",
}


def written(conjoint, **keys):
    Path("conjoint.json").write_text(json.dumps({"conjoint": conjoint, **keys}))
    return "conjoint.json"


def by_level(rows):
    return {row.get("level") or next(iter(row["levels"].values()))[0]: row for row in rows}


def text_of(done):
    assert done.code == 0, done.err
    return " ".join(done.out.split())


def of_jobs(level, without):
    """A degree adds 20 points, and being a doctor 10. All are stated 7 points too high."""
    profiles = [own for own in product(*JOBS["attributes"].values()) if not {"doctor", "none"} <= set(own)]
    having = [own for own in profiles if level in own and set(own).isdisjoint(without)]
    return 43 + np.mean([20 * ("degree" in own) + 10 * ("doctor" in own) for own in having])


def test_an_amce_under_a_restriction_is_not_the_difference_of_marginal_means(forecast, claude):
    claude.script = states(of_jobs)
    found = json_of(forecast(design=written(JOBS)))

    amces, means = by_level(found["effects"]), by_level(found["conjoint"]["marginal_means"])
    assert {level: amce["raw"] for level, amce in amces.items()} == pytest.approx(
        {"waiter": 0, "doctor": 0.1, "degree": 0.2, "woman": 0}
    )
    assert means["doctor"]["raw"] - means["janitor"]["raw"] == pytest.approx(0.2)
    assert 0.08 < amces["doctor"]["estimate"] < 0.1
    assert means["man"]["estimate"] == pytest.approx(0.5)
    assert 0.4 * means["none"]["estimate"] + 0.6 * means["degree"]["estimate"] == pytest.approx(0.5, abs=0.003)
    assert (amces["woman"]["people_needed"], found["digest"] is None) == (None, False)
    assert FEW_STUDIES in " ".join(found["warnings"])


def test_power_gives_people_for_each_number_of_tasks(forecast, claude, silab):
    claude.script = states(lambda level, _: {"woman": 53, "man": 47}.get(level, 50), doubt=1)
    forecast("--out", "run", design=written(JOBS))
    woman = by_level(json_of(silab("power", "run", "--json"))["effects"])["woman"]

    people = {size["tasks"]: size["people"] for size in woman["by_tasks"]}
    assert people[5] == woman["people"] > people[10] > people[5] / 2
    variance = 0.25 * 4 / 10 + 0.1**2 * 0.9
    assert woman["people_if_true"] == pytest.approx(2.8**2 * variance / woman["estimate"] ** 2, rel=0.03)
    assert f"{people[10]:,} {people[20]:,}" in text_of(silab("power", "run"))


def test_nine_attributes_take_one_prompt_that_lists_no_cells(forecast, claude, silab):
    claude.script = passes_check
    attributes = {f"trait{row}": [f"level{row}{place}" for place in range(7)] for row in range(9)}
    rate = {"text": "How good is {profile}?", "scale": ["Bad", "Fair", "Good"]}
    found = json_of(
        forecast("--out", "run", design=written({"attributes": attributes, "ask": "Who?", "rate": rate}, language="de"))
    )

    assert (len(claude.requests), len(found["effects"])) == (2, 2 * 54)
    assert max(request.prompt.count("level83") for request in claude.requests) <= 5
    assert len(silab("analyze", "run").out.splitlines()) < 45
    ratings = [mean["estimate"] for mean in found["conjoint"]["marginal_means"] if mean["id"] == "rating"]
    assert np.ptp(np.reshape(ratings, (9, 7)).mean(axis=1)) == pytest.approx(0, abs=1e-9)


def test_a_conjoint_that_a_script_draws_is_forecast(forecast, claude):
    claude.script = states(lambda level, _: {"low": 60, "high": 40}.get(level, 50))
    Path("flats.qsf").write_text(json.dumps(scripted_conjoint()))
    amces = by_level(json_of(forecast(design="flats.qsf"))["effects"])
    assert {level: amce["raw"] for level, amce in amces.items()} == pytest.approx({"high": -0.2, "large": 0})


def test_planted_values_in_money_are_recovered_and_set_beside_peoples(forecast, claude, silab):
    claude.script = states(of_plans)
    (worth,) = json_of(forecast("--out", "run", design=CASES / "plans.yaml"))["amounts"]["worth"]
    assert {value["level"]: value["estimate"] for value in worth["values"]} == pytest.approx(WORTH, rel=0.1)

    plan_choices(300, np.random.default_rng(0)).to_csv("people.csv", index=False)
    (found,) = json_of(silab("analyze", "run", "--human", "people.csv", "--json"))["analyses"]
    assert sum(effect["inside"] for effect in found["human"]["effects"]) >= 3
    assert max(found["human"]["rmse"], found["human"]["rmse_levels"]) < 4
    assert [own["sample"] for own in found["amounts"]["worth"]] == ["forecast", "people"]
    assert text_of(silab("analyze", "run", "--human", "people.csv")).count(SAID_NOT_PAID) == 1
    assert "marginal means" in Path("run/report.html").read_text()


def test_a_price_effect_in_doubt_gives_no_value(forecast, claude):
    claude.script = states(of_plans, doubt=20)
    assert json_of(forecast(design=CASES / "plans.yaml"))["amounts"]["worth"][0]["values"] == []


def of_prices(text):
    share = 100 * float(demand_at(float(re.search(r"\$([\d.]+)", text)[1])))
    return [(100 - share) / 2, 0, (100 - share) / 2, share / 2, share / 2]


def test_prices_give_a_curve_and_then_demand_from_the_same_reply(forecast, claude, silab):
    claude.script = says(of_prices, doubt=3)
    found = json_of(forecast(design=CASES / "prices.yaml"))
    assert [effect["kind"] for effect in found["effects"]] == ["trend"]
    assert ("buys" in found["amounts"]["requests"][0], "ranking" in found) == (True, False)
    assert FEW_STUDIES in " ".join(found["warnings"])

    Path("prices.yaml").write_text((CASES / "prices.yaml").read_text() + BUYS.replace("}", ", control: {price: p5}}"))
    found = json_of(forecast("--out", "run", design="prices.yaml"))
    (demand,), (trend, *pairs) = found["amounts"]["demand"], found["effects"]
    assert ([pair["levels"]["price"][1] for pair in pairs], trend["error"] > pairs[0]["error"]) == (["p5"] * 5, True)
    shares = [price["demand"]["estimate"] for price in demand["prices"]]
    assert shares == pytest.approx(demand_at(list(PRICES.values())), abs=0.03)
    assert (demand["best"], demand["best_range"][1] < 14, len(claude.requests)) == (7.99, True, 2)

    buyers("people.csv", 200, np.random.default_rng(0))
    (found,) = json_of(silab("analyze", "run", "--human", "people.csv", "--json"))["analyses"]
    beside = {effect["kind"]: effect["people"]["estimate"] for effect in found["human"]["effects"]}
    assert (len(found["human"]["effects"]), beside["trend"] != beside["main effect"]) == (6, True)
    assert [own["sample"] for own in found["amounts"]["demand"]] == ["forecast", "people"]


def test_a_price_test_is_sized_for_its_demand_and_not_for_its_trend_alone(claude, silab):
    claude.script = says(of_prices, doubt=3)
    Path("prices.yaml").write_text((CASES / "prices.yaml").read_text() + BUYS)
    text = text_of(silab("forecast", "prices.yaml", *claude.flags, "--out", "run"))
    assert ("Field 576 people" in text, "than for" in text) == (True, False)
    assert "576 made-up people" in text_of(silab("field", "run", "--out", "study"))


def test_flat_demand_still_gets_its_size(claude, silab):
    claude.script = says(lambda text: [20] * 5, doubt=3)
    Path("prices.yaml").write_text((CASES / "prices.yaml").read_text() + BUYS)
    text = text_of(silab("forecast", "prices.yaml", *claude.flags, "--out", "run"))
    assert "Field 576 people, to know demand at each price within 10 points." in text
    assert "too few for the effects of price." in text
    assert "Fewer show an effect" not in text_of(silab("field", "run", "--out", "study"))
    assert "to know demand at each price" in Path("study/preregistration.md").read_text("utf-8")


def test_options_that_are_dealt_in_turn_do_not_make_versions_differ(silab):
    flow = [{"id": name, "text": f"Any {name}?", "options": ["Yes", "No"]} for name in ("children", "pets", "cars")]
    flow += [{"text": "{appeal}"}, {"id": "give", "text": "Give?", "options": ["Yes", "No"]}]
    Path("give.json").write_text(json.dumps({"factors": {"appeal": ["Do.", "Please.", "Now."]}, "flow": flow}))
    silab("forecast", "give.json", "--out", "run")
    assert set(re.findall(r"Any \w+\? (.*)", Path("run/prompt.txt").read_text("utf-8"))) == {"(Yes / No)"}
