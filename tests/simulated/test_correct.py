import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.correct_coverage import HARD_CASES, LOPSIDED, corrections, scale
from silab.stats.estimates import mean_of
from silab.stats.ppi import ConditionSamples, correct
from tests.simulated.chance import assert_covers

INPUTS = Path(__file__).with_name("inputs")


def width(interval):
    return interval[1] - interval[0] if interval else 0


@pytest.mark.parametrize("case", HARD_CASES)
def test_twenty_people_cover_the_truth_and_the_simulation_never_widens_their_interval(case):
    results, (truth, *_) = zip(*corrections(case, 20, 1000), strict=True)

    assert_covers([one.human_only.interval for one in results], truth)
    assert_covers([one.corrected.interval for one in results], truth)
    for one in results:
        gain = width(one.human_only.interval) - width(one.corrected.interval)
        assert gain > (0 if one.worth else -1e-12)


def test_the_simulated_only_interval_covers_the_models_own_mean():
    rng = np.random.default_rng(0)
    samples = (dict(enumerate(scale(rng, LOPSIDED, 60).tolist())) for _ in range(1500))
    assert_covers([mean_of(one).skewed_interval() for one in samples], np.dot(LOPSIDED, range(1, 6)))


def test_a_share_covers_whatever_it_is():
    simulated = dict.fromkeys(range(30), 0.5)
    counts, truths = np.arange(21), np.linspace(0.005, 0.995, 199)
    ends = np.array(
        [
            correct([ConditionSamples({i: float(i < yes) for i in range(20)}, simulated)]).corrected.interval
            for yes in counts
        ]
    )
    covered = [binom.pmf(counts, 20, p) @ ((ends[:, 0] <= p) & (p <= ends[:, 1])) for p in truths]
    print(f"covers {np.mean(covered):.1%} on average, and {min(covered):.1%} at worst")
    assert min(covered) >= 0.95


def corrected(silab, name, *flags):
    files = INPUTS / f"{name}_simulated.csv", "--human", INPUTS / f"{name}_people.csv"
    return json.loads(silab("correct", *files, *flags, "--json").out)


def test_nobody_is_dropped_because_the_model_refused(silab):
    result = corrected(silab, "refusals")

    assert (result["people"], result["human_only"]["estimate"]) == (200, pytest.approx(3.54))
    assert result["conditions"] == [{"condition": None, "people": 200, "personas": 1000, "answered": 910}]
    assert result["corrected"]["interval"][1] < result["simulated_only"]["estimate"]


def test_people_who_were_assigned_on_their_own_are_all_kept(silab):
    result = corrected(silab, "between", "--difference", "a", "b")
    alone, together = (width(result[name]["interval"]) for name in ("human_only", "corrected"))

    assert [one["people"] for one in result["conditions"]] == [98, 102]
    assert together < alone
    assert result["worth"] == pytest.approx(200 * ((alone / together) ** 2 - 1), abs=1)


def test_people_whom_no_row_names_are_kept_and_counted(silab):
    Path("sim.csv").write_text("persona_id,value\n" + "".join(f"p{i},{i % 7}\n" for i in range(40)))
    Path("people.csv").write_text("persona_id,value\nq1,6\n" + "".join(f"p{i},{i}\n" for i in range(5)))
    result = json.loads(silab("correct", "sim.csv", "--human", "people.csv", "--json").out)

    assert result["human_only"]["estimate"] == pytest.approx(16 / 6)
    assert "in none of these rows, such as 'q1': 1." in " ".join(result["warnings"])
