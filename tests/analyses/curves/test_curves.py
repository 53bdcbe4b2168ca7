import json
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas
import pytest
from statsmodels.discrete.conditional_models import ConditionalLogit

from silab import Run
from silab.analyses.curves.blocks import SAID_NOT_PAID
from silab.analyses.effects.effect import effect_name
from silab.analyses.effects.estimands import estimands_of
from silab.designs.questionnaires import read_design
from tests.choosing import PRICES, WORTH, buyers, demand_at, plan_choices
from tests.forecasts import CASES, json_of
from tests.scripted import answer, tool_step

BUYS = "\nanalysis: {buys: [Probably, Definitely]}\n"


@pytest.fixture
def analysed(silab):
    def run(text):
        Path("design.yaml").write_text(text)
        done = silab("analyze", "design.yaml", "--human", "people.csv", "--json")
        return json_of(done)["analyses"][0], " ".join(
            silab("analyze", "design.yaml", "--human", "people.csv").out.split()
        )

    return run


def holds(figure, truth):
    return figure["interval"][0] <= truth <= figure["interval"][1]


def test_without_buys_there_is_a_curve_a_trend_and_a_request(analysed):
    people = pandas.read_csv(buyers("people.csv", 80, np.random.default_rng(0)))
    found, text = analysed((CASES / "prices.yaml").read_text())
    values = people.buy.map({"Definitely not": 1, "Might": 3, "Probably": 4, "Definitely": 5})
    slope, _ = np.polyfit(people.price.map(PRICES), values, 1)

    (curve,), (trend, *others) = found["amounts"]["curves"], found["effects"]
    assert [point["amount"] for point in curve["points"]] == list(PRICES.values())
    assert [point["estimate"] for point in curve["points"]] == pytest.approx(
        values.groupby(people.price).mean()[list(PRICES)]
    )
    assert (trend["kind"], trend["levels"], len(others)) == ("trend", {"price": ["p20", "p5"]}, 0)
    assert (curve["slope"]["estimate"], trend["estimate"]) == pytest.approx((slope, 15 * slope))
    assert found["amounts"]["demand"] == []
    assert "analysis: {buys:" in text


@pytest.mark.parametrize(
    ("levels", "analysis", "pairs"),
    [
        (["$5", "$9", "$20"], {"control": {"price": "$9"}}, ["$5 $9", "$20 $9"]),
        (["$5", "$9", "$20"], {"pairs": {"price": ["$20", "$9"]}}, ["$20 $9"]),
        (["$5", "$9", "$20"], {"pairs": {"price": ["$9", "$5"]}}, ["$9 $5"]),
        (["unsaid", "$5", "$9", "$20"], {}, ["$5 unsaid", "$9 unsaid", "$20 unsaid"]),
        (["$5", "$9", "$20", "unsaid"], {}, ["unsaid $5"]),
        ({"control": "$5", "b": "$9", "c": "$20"}, {}, ["b control", "c control"]),
    ],
)
@pytest.mark.parametrize("forecast", [False, True])
def test_amounts_are_paired_only_with_a_control_or_as_is_declared(levels, analysis, pairs, forecast):
    question = {"id": "buy", "text": "For {price}?", "options": ["Yes", "No"]}
    design = read_design({"factors": {"price": levels}, "questions": [question], "analysis": analysis}).design()
    trend, *others = estimands_of(design, forecast=forecast)[0].contrasts
    assert (trend.kind, [" ".join(other.levels["price"]) for other in others]) == ("trend", pairs)


def test_another_factor_and_a_moderator_act_on_the_trend(analysed):
    draw, amounts = np.random.default_rng(0), {"$9": 9, "$5": 5, "$20": 20}
    rows = pandas.DataFrame(product(amounts, ["plain", "gold"], ["Left", "Right"], range(15)))
    rows = rows.set_axis(["price", "brand", "party", "copy"], axis=1).assign(dollars=lambda own: own.price.map(amounts))
    rows["like"] = np.round(50 - rows.dollars * (1 + (rows.brand == "gold")) + draw.normal(0, 3, len(rows)))
    rows.to_csv("people.csv", index=False)
    questions = [
        {"id": "party", "text": "Party?", "options": ["Left", "Right"]},
        {"id": "like", "text": "{brand} for {price}?", "number": {"min": 0, "max": 100}},
    ]
    factors, analysis = {"price": list(amounts), "brand": ["plain", "gold"]}, {"moderators": ["party"]}
    found, text = analysed(json.dumps({"factors": factors, "questions": questions, "analysis": analysis}))

    def trend(among):
        return 15 * np.polyfit(rows[among].dollars, rows[among].like, 1)[0]

    estimates = {effect_name(effect): effect["estimate"] for effect in found["effects"]}
    gap = trend(rows.brand == "gold") - trend(rows.brand == "plain")
    assert estimates["price (trend) x brand (gold - plain)"] == pytest.approx(gap)
    assert estimates["price (trend) where party is Left"] == pytest.approx(trend(rows.party == "Left"))
    assert [name for name in estimates if "$" in name] == ["price ($20 - $5)"]
    assert "The trend with price: lower for gold than for plain" in text
    assert "Falls with price, where party is Left" in text


def test_planted_demand_and_its_best_price_are_recovered(analysed):
    buyers("people.csv", 1500, np.random.default_rng(1))
    found, text = analysed((CASES / "prices.yaml").read_text() + BUYS)

    (demand,) = found["amounts"]["demand"]
    for price in demand["prices"]:
        assert price["demand"]["estimate"] == pytest.approx(demand_at(price["amount"]), abs=0.04)
        assert price["revenue"]["estimate"] == pytest.approx(price["amount"] * price["demand"]["estimate"])
    assert (demand["best"], demand["best_range"][1] <= 9.99, demand["best_range"][0]) == (7.99, True, 7.99)
    assert text.count(SAID_NOT_PAID) == 1
    assert text.index("Revenue is highest at $7.99") < text.index("Falls with")


def test_someone_who_does_not_know_has_not_bought(analysed):
    rows = [{"cost": cost, "buy": said} for cost in ("5 €", "9 €") for said in ["Yes", "No", "Unsure", "Unsure"] * 9]
    pandas.DataFrame(rows).to_csv("people.csv", index=False)
    question = {"id": "buy", "text": "For {cost}?", "options": ["Yes", "No"], "off_scale": ["Unsure"]}
    found, text = analysed(
        json.dumps({"factors": {"cost": ["5 €", "9 €"]}, "questions": [question], "analysis": {"buys": "Yes"}})
    )

    assert [price["revenue"]["estimate"] for price in found["amounts"]["demand"][0]["prices"]] == [1.25, 2.25]
    assert "A higher price than any tried may earn more" in text


def test_a_pilot_gives_demand_and_draws_it(silab, claude):
    def buyer(request):
        price = float(re.search(r"\$([\d.]+) a month", request.system + request.prompt)[1])
        buys = random.Random(request.system).random() < (0.9 if price < 10 else 0.02)
        return tool_step(request) or answer("Definitely" if buys else "Might")

    claude.script = buyer
    Path("prices.yaml").write_text((CASES / "prices.yaml").read_text() + BUYS)
    assert silab("pilot", "prices.yaml", "--n", 24, "--out", "run", *claude.flags).code == 0

    assert Run("run").summary["amounts"]["demand"][0]["best"] == 9.99
    assert "stated revenue a person" in Path("run/report.html").read_text()


def test_values_in_money_are_the_planted_ones_and_those_of_an_independent_logit(analysed):
    rows = plan_choices(150, np.random.default_rng(2))
    rows.to_csv("people.csv", index=False)
    found, text = analysed((CASES / "plans.yaml").read_text())
    terms = {
        "devices": rows.devices == "all devices",
        "price": rows.price.str[1:].astype(int),
        "support": rows.support != "email",
    }
    offered = pandas.DataFrame({**terms, "any": 1, "buy": rows.buy, "task": rows.respondent * 10 + rows.task}).astype(
        float
    )
    none = (1 - offered.groupby("task").buy.sum()).reset_index()
    options = pandas.concat([offered, none], ignore_index=True).fillna(0)
    fit = ConditionalLogit(options.buy, options[[*terms, "any"]], groups=options.task).fit(method="newton", disp=False)

    (worth,) = found["amounts"]["worth"]
    assert worth["method"] == "conditional logit"
    assert worth["values"][0]["estimate"] == pytest.approx(-fit.params["devices"] / fit.params["price"], rel=1e-3)
    assert [holds(value, WORTH[value["level"]]) for value in worth["values"]] == [True, True]
    assert text.count(SAID_NOT_PAID) == 1


@pytest.mark.parametrize(("per_dollar", "cause"), [(0, "not clear of zero"), (-0.2, "do better at a higher price")])
def test_a_price_that_does_not_put_people_off_gives_no_value(analysed, per_dollar, cause):
    plan_choices(100, np.random.default_rng(3), per_dollar).to_csv("people.csv", index=False)
    found, text = analysed((CASES / "plans.yaml").read_text())

    assert found["amounts"]["worth"][0]["values"] == []
    assert cause in text


def test_choices_that_are_never_wrong_still_give_values(analysed):
    rows = plan_choices(60, np.random.default_rng(4))
    utility = 7 * (rows.devices == "all devices") - rows.price.str[1:].astype(int) + rows.profile / 100
    rows["buy"] = (utility == utility.groupby([rows.respondent, rows.task]).transform("max")) * 1
    rows.to_csv("people.csv", index=False)

    (worth,) = analysed((CASES / "plans.yaml").read_text())[0]["amounts"]["worth"]
    assert (worth["method"], 5 < worth["values"][0]["estimate"] < 10) == ("least squares", True)


def test_levels_are_told_by_their_amounts_and_only_buying_is_asked_about(analysed):
    buyers("people.csv", 10, np.random.default_rng(0))
    design = (CASES / "prices.yaml").read_text()
    _, text = analysed(design)
    assert "The levels of price: p5 is $4.99; p8 is $7.99" in text
    assert text.count("count as buying") == 1

    Path("people.csv").write_text(Path("people.csv").read_text().replace("buy", "fair"))
    _, text = analysed(design.replace("id: buy", "id: fair").replace("Would you subscribe?", "Is that fair?"))
    assert "the curve over price" in text
    assert "count as buying" not in text


def test_the_plan_speaks_of_the_trend_and_its_draft_names_no_control(silab):
    silab("field", CASES / "prices.yaml", "--out", "study", "--n", 12)
    assert "the curve and the trend over p5" in silab("check", CASES / "prices.yaml").out
    drafted = silab("draft", "study/study.qsf").out
    assert ("outcomes:" in drafted, "control" in drafted) == (True, False)
