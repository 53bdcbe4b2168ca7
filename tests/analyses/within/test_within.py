import copy
import io
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from silab import InputError, Run
from silab.designs.flows.draws import balanced_orders
from silab.designs.questionnaires import read_design
from tests.forecasts import passes_check
from tests.repeated import FARES, answering, rider
from tests.scripted import subject

FAIR = {"$1": 0.8, "$2": 0.5, "$4": 0.2}


def changed(*steps, **factors):
    design = copy.deepcopy(FARES)
    design["factors"] |= factors
    design["flow"][0]["do"] += steps
    return design


@pytest.fixture
def pilot(silab, claude):
    def run(design, script, n, status=0):
        claude.script = script
        Path("design.json").write_text(json.dumps(design))
        done = silab("pilot", "design.json", "--n", n, "--out", "run", *claude.flags)
        assert done.code == status, done.err
        return Run("run").summary["within"], pandas.read_csv(io.StringIO(silab("export", "run", "--long").out))

    return run


def effect(found, kind, **levels):
    wanted = {name: list(pair) for name, pair in levels.items()}
    return next(one for one in found["effects"] if (one["kind"], one["levels"]) == (kind, wanted))


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_each_condition_stands_in_each_place_and_follows_each_other_equally_often(count):
    orders = balanced_orders(count)
    places = Counter(pair for order in orders for pair in enumerate(order))
    following = Counter(pair for order in orders for pair in pairwise(order))

    assert (len(places), len(set(places.values()))) == (count**2, 1)
    assert (len(following), len(set(following.values()))) == (count * (count - 1), 1)


def test_planted_effects_are_recovered_and_equal_an_independent_analysis(pilot, silab, claude):
    found, rows = pilot(FARES, rider(FAIR, first=0.2), 48)
    wide = rows.pivot(index="subject_id", columns="fare", values="fair")
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": pandas.factorize(rows.subject_id)[0]}}
    fit = smf.ols("fair ~ fare + C(position)", rows).fit(**clustered)
    main, order = effect(found, "main effect", fare=("high", "low")), effect(found, "order", position="21")
    first = rows[rows.position == 1].groupby("fare").fair.mean()

    assert (main["estimate"], main["se"]) == pytest.approx(
        ((wide.high - wide.low).mean(), stats.sem(wide.high - wide.low))
    )
    assert main["interval"] == pytest.approx(stats.ttest_rel(wide.high, wide.low).confidence_interval())
    assert main["interval"][0] < -1.2 < main["interval"][1] < 0
    assert (order["estimate"], order["se"]) == pytest.approx((fit.params.iloc[3], fit.bse.iloc[3]))
    assert order["interval"][0] < -0.4 < order["interval"][1]
    assert effect(found, "first only", fare=("high", "low"))["estimate"] == pytest.approx(first.high - first.low)
    assert set(rows.groupby(["fare", "position"]).size()) == {16}
    # The positions are those at which subjects really met the fares.
    last = (one.prompt for one in claude.requests if "--- Page 3" in one.prompt)
    assert Counter(tuple(sorted(FAIR, key=prompt.index)) for prompt in last).most_common()[-1][1] == 8
    assert "Williams" in Path("run/report.html").read_text()

    for form in ("--long", "--wide"):
        Path("people.csv").write_text(silab("export", "run", form).out)
        beside = json.loads(silab("analyze", "run", "--human", "people.csv", "--json").out)["analyses"][0]["within"]
        theirs = [{**one, "strategy": "demographics", "sample": "subjects"} for one in beside["human"]["effects"]]
        assert theirs == found["effects"]
    assert "all people" in silab("analyze", "run", "--human", "people.csv", "--all").out

    rows.assign(subject_id="everyone").to_csv("people.csv", index=False)
    assert "has this condition twice" in silab("analyze", "run", "--human", "people.csv").err

    plan = json.loads(silab("power", "run", "--effect", 0.2, "--sd", 0.8, "--json").out)
    need = next(one for one in plan["effects"][0]["needs"] if one["correlation"] == 0.5)
    answers = np.random.default_rng(0).multivariate_normal(
        [0, 0.2], [[0.64, 0.32], [0.32, 0.64]], (need["people"], 4000)
    )
    assert (stats.ttest_rel(answers[..., 0], answers[..., 1]).pvalue < 0.05).mean() == pytest.approx(0.8, abs=0.03)


def test_a_mixed_design_has_both_main_effects_and_their_interaction(pilot, silab):
    design = changed(
        {"id": "why", "text": "Is that too much?", "options": ["Yes", "No"], "only": {"fare": "high"}},
        city=["big", "small"],
    )
    design["flow"].insert(0, {"text": "You live in a {city} city."})

    def respond(page, draw, request):
        if "too much" in page:
            return ["Yes"]
        return ["Unfair" if "$4" in page and "a big city" in request.prompt else draw.choice(["Neither", "Fair"])]

    found, rows = pilot(design, answering(respond), 24)
    wide = rows.pivot(index=["subject_id", "city"], columns="fare", values="fair").reset_index()
    mixed = smf.ols("I(high - low) ~ city", wide).fit(cov_type="HC2")
    between = smf.ols("I((high + middle + low) / 3) ~ city", wide).fit(cov_type="HC2")

    for fit, one in (
        (mixed, effect(found, "interaction", city=("small", "big"), fare=("high", "low"))),
        (between, effect(found, "main effect", city=("small", "big"))),
    ):
        assert (one["estimate"], one["se"]) == pytest.approx((fit.params.iloc[1], fit.bse.iloc[1]))
    assert set(rows.groupby(["city", "fare", "position"]).size()) == {4}
    assert set(rows.dropna(subset="why").fare) == {"high"}
    assert json.loads(silab("check", "design.json", "--json").out)["mistakes"] == []


def test_a_contrast_uses_only_those_who_answered_both_sides(pilot):
    """Those who would call every fare unfair give no answer to the highest. The fare itself changes nothing."""

    def respond(page, draw, request):
        sour = len(request.system) % 2
        return ["no idea" if sour and "$4" in page else "Unfair" if sour else "Fair"]

    found, rows = pilot(FARES, answering(respond), 30, status=1)
    high = effect(found, "main effect", fare=("high", "low"))

    assert (high["estimate"], high["left_out"]) == (0, rows.fair.isna().sum())
    assert high["left_out"] > 5
    assert "differ between conditions" in found["warnings"][0]


def test_a_forecast_covers_the_contrasts_and_says_that_they_are_unchecked(silab, claude):
    claude.script = passes_check
    Path("design.json").write_text(
        json.dumps(changed(city=["big", "small"]) | {"flow": [{"text": "A {city} city."}, *FARES["flow"]]})
    )
    assert silab("forecast", "design.json", "--out", "run", *claude.flags).code == 0
    found = Run("run").summary
    means = {one["id"]: np.mean([cell["mean"]["estimate"] for cell in one["cells"]]) for one in found["questions"]}
    high = effect(found, "main effect", fare=("high", "low"))

    assert (high["id"], high["estimate"]) == ("fair", pytest.approx(means["fair_high"] - means["fair_low"]))
    assert high["variance"] == effect(found, "main effect", fare=("middle", "low"))["variance"] == pytest.approx(1)
    assert any("Contrasts within subjects" in line for line in found["outside"])
    assert any("the difference between two of the questions" in request.prompt for request in claude.requests)

    people = [f"{city},{low},2,{low - drop}" for city in ("big", "small") for low, drop in ((3, 2), (3, 1), (2, 0))]
    Path("people.csv").write_text("\n".join(["city,fair_low,fair_middle,fair_high", *people]))
    human = json.loads(silab("analyze", "run", "--human", "people.csv", "--json").out)["analyses"][0]["human"]
    assert effect(human, "main effect", fare=("high", "low"))["people"]["estimate"] == -1


@pytest.mark.parametrize(
    ("design", "said"),
    [
        ({**FARES, "flow": FARES["flow"][0]["do"]}, "only inside `repeat: fare`"),
        ({**FARES, "flow": [{"id": "q", "text": "Well?", "options": ["a", "b"]}]}, "no step repeats"),
        ({**FARES, "factors": {"fare": ["$1", "$2"]}}, "no factor with `assign: within`"),
        (
            {**FARES, "flow": [{"repeat": "fare", "do": {"id": "q", "text": "?", "free_text": True}}]},
            "nothing in it uses",
        ),
        ({"factors": FARES["factors"], "questions": FARES["flow"][0]["do"]}, "needs a `flow`"),
        (changed(FARES["flow"][0]), "cannot hold another"),
        (changed(fare={"levels": list(range(33)), "assign": "within"}), "limit of 32"),
        (changed(fare={"levels": [1, 2], "assign": "inside"}), "between or within"),
        (changed({"text": "Why?", "show_if": 'fair_low == "Fair"'}), "earlier question 'fair_low'"),
    ],
)
def test_a_design_that_cannot_work_is_named(design, said):
    with pytest.raises(InputError, match=said):
        read_design(design)


def test_a_factor_called_position_is_not_read_as_the_order(pilot, silab):
    found, rows = pilot(json.loads(json.dumps(FARES).replace("fare", "position")), rider(FAIR), 6)
    rows.to_csv("people.csv", index=False)
    theirs = json.loads(silab("analyze", "run", "--human", "people.csv", "--json").out)["analyses"][0]["within"]

    assert [one["estimate"] for one in theirs["human"]["effects"]] == [one["estimate"] for one in found["effects"]]


def test_with_no_control_the_first_answers_get_a_trend_too(pilot):
    found, rows = pilot(FARES | {"analysis": {}}, rider(FAIR), 12)
    first = rows[rows.position == 1].groupby("fare").fair.mean()[["low", "middle", "high"]]

    assert {one["kind"] for one in found["effects"]} == {"trend", "order", "first only"}
    ours = effect(found, "first only", fare=["trend"])
    assert ours["estimate"] == pytest.approx(3 * np.polyfit([1, 2, 4], first, 1)[0])


def test_a_scale_in_a_repeat_gets_contrasts_of_its_scores(pilot, silab):
    steep = {"id": "steep", "text": "Is {fare} steep?", "scale": ["No", "Partly", "Yes"], "off_scale": ["Unsure"]}
    scales = {"just": {"items": ["fair", "steep"], "reverse": ["steep"]}}
    found, rows = pilot(
        changed(steep) | {"scales": scales, "analysis": FARES["analysis"] | {"outcomes": ["just"]}}, subject, 12
    )
    scores = rows.assign(just=(rows.fair + 4 - rows.steep) / 2).pivot(index="subject_id", columns="fare", values="just")
    gaps, ours = (scores.high - scores.low).dropna(), effect(found, "main effect", fare=("high", "low"))
    Path("people.csv").write_text(silab("export", "run", "--wide").out)
    theirs = json.loads(silab("analyze", "run", "--human", "people.csv", "--json").out)["analyses"][0]

    assert (ours["id"], ours["n"], ours["range"]) == ("just", len(gaps), [1, 3])
    assert len(gaps) < 12
    assert (ours["estimate"], ours["se"]) == pytest.approx((gaps.mean(), stats.sem(gaps)))
    assert effect(theirs["within"]["human"], "main effect", fare=("high", "low"))["estimate"] == ours["estimate"]
    assert [one["id"] for one in theirs["scales"]["scales"]] == ["just_low", "just_middle", "just_high"]
    assert 'repeated("just", list(score(' in Path("run/wide/analysis.R").read_text()
