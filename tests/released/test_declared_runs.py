"""Runs of 4063ac6 whose designs declare an analysis keep the figures that they had.

`declared_runs.tar.xz` has what that release stored, on scripted answers, for `pilot late.yaml --n 16`, and for
`forecast --repeats 1` of `mixed.yaml` and of `scale.yaml`. `scored.json` is its `analyze scale --human people.csv`.
"""

import json
import shutil
from pathlib import Path

import pytest

import silab as api
from tests.released.cases import HERE


@pytest.fixture(autouse=True)
def stored(silab, tmp_path):
    shutil.unpack_archive(HERE / "declared_runs.tar.xz", tmp_path, filter="data")


def estimates(effects):
    return {(effect["id"], effect["kind"], str(effect["levels"])): effect["estimate"] for effect in effects}


def test_a_pilot_stays_adjusted_for_a_covariate_that_a_new_one_leaves_out(silab, claude):
    before = json.loads(Path("late/scores.json").read_text())["outcomes"]
    now = api.analyze("late").summary["outcomes"]
    assert estimates(now["effects"]) == pytest.approx(estimates(before["effects"]))
    assert "adjusting for it may bias the effects" in now["warnings"][0]
    assert (
        "An earlier silab began this run" in silab("pilot", "late.yaml", "--n", 16, "--out", "late", *claude.flags).out
    )
    assert claude.requests == []


def test_a_forecast_gains_no_effect_under_its_digest():
    before = json.loads(Path("mixed/scores.json").read_text())
    assert estimates(api.analyze("mixed").summary["effects"]) == pytest.approx(estimates(before["effects"]))


def test_a_forecast_is_scored_as_it_was_and_its_frame_has_the_people():
    before = json.loads(Path("scored.json").read_text())["analyses"][0]["human"]
    found = api.analyze("scale", human="people.csv")
    for score in ("rmse", "rmse_levels", "distance"):
        assert found.summary["human"][score] == pytest.approx(before[score])
    frame = found.to_pandas().set_index("id")
    assert frame["people_estimate"].to_dict() == pytest.approx(
        {effect["id"]: effect["people"]["estimate"] for effect in before["effects"]}
    )
