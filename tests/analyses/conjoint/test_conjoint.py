import io
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas
import pytest
import statsmodels.formula.api as smf

from silab import InputError, Run
from silab.designs.flows.draws import tasks_of
from silab.designs.questionnaires import read_design
from tests.choosing import SCRIPT, scripted_conjoint
from tests.repeated import CANDIDATES, answering, last_page, table_in, voter


@pytest.fixture
def pilot(silab, claude):
    def run(design, script, n, name="design.json", status=0):
        claude.script = script
        Path(name).write_text(json.dumps(design))
        done = silab("pilot", name, "--n", n, "--out", "run", *claude.flags)
        assert done.code == status, done.err
        assert "Warning" not in done.err
        return Run("run").summary["conjoint"], pandas.read_csv(io.StringIO(silab("export", "run", "--long").out))

    return run


@pytest.fixture
def analysed(silab):
    def run(*flags):
        done = silab("analyze", "run", *flags, "--json")
        assert done.code == 0, done.err
        return json.loads(done.out)["analyses"][0]["conjoint"]

    return run


def amce(found, level, id_="choice"):
    return next(one for one in found["effects"] if one["id"] == id_ and next(iter(one["levels"].values()))[0] == level)


def clustered(formula, rows):
    return smf.ols(formula, rows).fit(cov_type="cluster", cov_kwds={"groups": pandas.factorize(rows.persona_id)[0]})


def as_pilots(people):
    return [{**one, "strategy": "demographics", "sample": "subjects"} for one in people["effects"]]


def test_planted_amces_are_recovered_and_equal_an_independent_analysis(pilot, analysed, silab, claude):
    found, rows = pilot({"conjoint": CANDIDATES}, voter({"woman": 0.3, "75": -0.2}), 50)
    fit, woman = clustered("choice ~ gender + C(age.astype('str') + job)", rows), amce(found, "woman")

    assert (woman["kind"], woman["levels"]) == ("amce", {"gender": ["woman", "man"]})
    assert (woman["estimate"], woman["se"]) == pytest.approx(
        (fit.params["gender[T.woman]"], fit.bse["gender[T.woman]"])
    )
    for level, planted in (("woman", 0.3), ("75", -0.2), ("farmer", 0)):
        assert amce(found, level)["interval"][0] < planted < amce(found, level)["interval"][1]
    assert [one["estimate"] for one in found["marginal_means"] if one["attribute"] == "gender"] == pytest.approx(
        list(rows.groupby("gender").choice.mean())
    )
    # The export holds the profiles that subjects really saw.
    seen = [one for request in claude.requests for one in table_in(last_page(request))]
    exported = Counter(zip(rows.age.astype(str), rows.gender, rows.job, strict=True))
    assert Counter((one["age"], one["gender"], one["job"]) for one in seen) == exported
    assert not any(one["age"] == "35" and one["job"] == "retired judge" for one in seen)
    assert len({tuple(one) for one in seen}) == 6
    assert set(rows.groupby(["subject_id", "task"]).choice.sum()) == {1}
    assert "Effects on choice, in points" in Path("run/report.html").read_text()

    for form in ("--wide", "--long"):
        Path("people.csv").write_text(silab("export", "run", form).out)
        assert as_pilots(analysed("--human", "people.csv")["human"]) == found["effects"]
    assert "correlate 1.00" in silab("analyze", "run", "--human", "people.csv").out
    silab("report", "run", "--human", "people.csv")
    assert "not checked against people" not in Path("run/report.html").read_text()
    rows.replace("farmer", "baker").to_csv("people.csv", index=False)
    assert "Unknown level of job 'baker'" in silab("analyze", "run", "--human", "people.csv").err
    rows.assign(choice=rows.choice + 1).to_csv("people.csv", index=False)
    assert "1 for a chosen profile" in silab("analyze", "run", "--human", "people.csv").err

    gap = next(one for one in analysed("--by", "gender")["differences"] if one["level"] == "woman")
    group, base = gap["levels"]["gender"]
    means = rows[rows.gender == "woman"].groupby("silab_gender").choice.mean()
    assert gap["estimate"] == pytest.approx(means[group] - means[base])
    assert f"own gender ({group} - {base})" in silab("analyze", "run", "--by", "gender").out

    plan = json.loads(silab("power", "run", "--effect", 0.1, "--json").out)
    people, draw = amce(plan, "woman")["needs"][0]["people"], np.random.default_rng(0)
    women = draw.integers(2, size=(3000, people, 4, 2))
    first = draw.random(women.shape[:3]) < 0.5 + 0.1 * (women[..., 0] - women[..., 1])
    each = ((women[..., 0] - women[..., 1]) * (first - 0.5)).sum(axis=2)
    assert (each.mean(axis=1) / each.std(axis=1, ddof=1) * people**0.5 > 1.98).mean() == pytest.approx(0.8, abs=0.03)
    assert "Higher for gender woman than for man" in silab("power", "run").out


def test_ratings_an_opt_out_unusable_answers_and_a_factor_between_subjects(pilot):
    conjoint = {
        **CANDIDATES,
        "tasks": 2,
        "names": ["Kim", "Lee"],
        "ask": {"text": "Which?", "neither": "Neither"},
        "rate": {"id": "liking", "text": "Do you like {profile}?", "number": {"min": 0, "max": 10}},
    }
    design = {"factors": {"office": ["mayor", "senator"]}, "flow": [{"text": "A {office}."}], "conjoint": conjoint}

    def respond(page, draw, request):
        worth = 4 if "A mayor" in request.prompt else 1
        ratings = [3 + worth * (one["gender"] == "woman") for one in table_in(page)]
        return [draw.choice(["Kim", "Lee", "Neither"] * 3 + ["pass"]), *ratings]

    found, rows = pilot(design, answering(respond), 24, status=1)
    by_task = rows.groupby(["subject_id", "task"]).choice.sum(min_count=1)

    assert set(by_task.dropna()) == {0, 1}
    assert found["outcomes"][0]["unusable"] == by_task.isna().sum() > 0
    assert {name: amce(one, "woman", "liking")["estimate"] for name, one in found["groups"].items()} == {
        "mayor": 4,
        "senator": 1,
    }


def test_a_script_that_draws_profiles_is_followed(pilot, analysed, silab):
    def cheaper(page, draw, request):
        prices = [one["Price"] for one in table_in(page)]
        return ["Flat B" if prices == ["high", "low"] else "Flat A"]

    found, rows = pilot(scripted_conjoint(), answering(cheaper), 12, "flats.qsf")
    differing = rows[rows.groupby(["subject_id", "task"]).Price.transform("nunique") == 2]

    assert found["attributes"] == {"Price": ["low", "high"], "Size": ["small", "large"]}
    assert len(rows) == 12 * 2 * 2
    assert list(differing.choice) == list(differing.Price == "low")
    assert amce(found, "high")["estimate"] == pytest.approx(
        clustered("choice ~ Price + Size", rows).params.iloc[1] * -1
    )
    assert f"{(differing.task == 1).sum() / 24:.0%} of 12 repeats" in " ".join(found["warnings"])

    Path("people.csv").write_text(silab("export", "run", "--format", "qualtrics").out)
    assert as_pilots(analysed("--human", "people.csv")["human"]) == found["effects"]


def test_profiles_that_are_drawn_again_after_they_are_shown_are_not_analysed():
    survey = scripted_conjoint()
    survey["SurveyElements"][-1]["Payload"]["QuestionJS"] = SCRIPT
    design = read_design(survey).design()

    assert design.conjoint is None
    assert any("drawn again after they are shown" in note for note in design.notes)


def test_the_immigration_study_gives_its_published_amce(pilot, analysed, shared_data):
    path = shared_data / "conjoint" / "immigration_profiles.csv.gz"
    rows = pandas.read_csv(path, keep_default_na=False)
    attributes = {name: sorted(set(rows[name])) for name in rows.columns[2:11]}
    pilot({"conjoint": {"attributes": attributes, "tasks": 1, "ask": "Which?"}}, voter({}), 2)
    people = analysed("--human", path)["human"]

    assert amce(people, "Male")["estimate"] == pytest.approx(-0.026023, abs=5e-7)
    assert "taken as forbidden" in people["warnings"][0]


def test_a_design_of_more_cells_than_could_be_listed_is_checked_and_not_forecast(silab, claude):
    attributes = {f"trait {at}": list(range(10)) for at in range(30)}
    forbid = [{f"trait {at}": 0, f"trait {at + 1}": 1} for at in range(29)]
    Path("huge.json").write_text(
        json.dumps({"conjoint": {"attributes": attributes, "forbid": forbid, "ask": "Which?"}})
    )

    assert json.loads(silab("check", "huge.json", "--json").out)["mistakes"] == []
    assert json.loads(silab("forecast", "huge.json", *claude.flags, "--dry-run", "--json").out)["calls"] == 2
    assert not claude.requests


def test_a_stored_run_finds_the_same_profiles_again():
    draw = read_design({"conjoint": CANDIDATES}).design().conjoint.drawn

    assert list(tasks_of(draw, 0, (0, 0)).values())[:2] == [("75", "man", "retired judge"), ("75", "man", "teacher")]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"forbid": {"age": 35, "jobs": "farmer"}}, "Did you mean 'job'"),
        ({"forbid": {"age": 36, "job": "farmer"}}, "level of age in forbid '36'"),
        ({"forbid": {"age": 35}}, "two attributes or more"),
        ({"forbid": {"age": 35, "gender": ["man", "woman"]}}, "no profile with age 35"),
        ({"forbid": {"age": [35, 55, 75], "gender": ["man", "woman"]}}, "leaves no profile"),
        ({"attributes": {"age": [35, "35"]}, "forbid": []}, "listed twice"),
        ({"attributes": {"Task": [1, 2]}, "forbid": []}, "names that differ"),
        ({"profiles": 1}, "needs `ask`"),
        ({"rate": {"text": "Good?", "scale": ["No", "Yes"]}}, "needs {profile}"),
    ],
)
def test_a_design_that_cannot_work_is_named(change, said):
    with pytest.raises(InputError, match=said):
        read_design({"conjoint": CANDIDATES | change})


def test_people_are_split_by_their_own_traits_and_never_by_a_profile_s(pilot, silab):
    pilot({"conjoint": CANDIDATES | {"tasks": 2}}, voter({}), 12)
    rows = pandas.read_csv(io.StringIO(silab("export", "run", "--long").out))

    def split(frame, by):
        frame.to_csv("people.csv", index=False)
        return silab("analyze", "run", "--human", "people.csv", "--by", by, "--json")

    for by in ("gender", "age"):
        found = json.loads(split(rows, by).out)["analyses"][0]["conjoint"]
        ours, theirs = (
            {name: [one["estimate"] for one in group["marginal_means"]] for name, group in side["groups"].items()}
            for side in (found, found["human"])
        )
        assert len(ours) > 1
        assert theirs == ours
    lacking = json.loads(split(rows.drop(columns="silab_gender"), "gender").out)["analyses"][0]["conjoint"]["human"]
    assert not lacking["groups"]
    assert "no column silab_gender" in lacking["warnings"][-1]
    assert "two values of party" in split(rows.assign(party=rows.job), "party").err
