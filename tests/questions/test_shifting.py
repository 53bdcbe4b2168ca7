from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from silab.questions.forms import Line, Number, Points, Shares
from silab.questions.shifting import squeezed, tilted
from silab.questions.stated import Incomplete, read_stated


@given(st.lists(st.floats(0.01, 1), min_size=4, max_size=4), st.floats(1, 99))
def test_a_tilt_reaches_its_mean_and_leaves_what_is_off_the_scale(weights, target):
    shares = [weight / sum(weights) for weight in weights]
    *on_scale, off_scale = tilted(shares, [100, 50, 0, None], target)
    assert fmean([100, 50, 0], on_scale) == pytest.approx(target)
    assert (off_scale, sum(on_scale)) == pytest.approx((shares[-1], 1 - shares[-1]))


@given(st.lists(st.floats(1, 9), min_size=2, max_size=10), st.floats(0, 10))
def test_squeezed_amounts_reach_their_mean_within_the_range(amounts, target):
    moved = squeezed(amounts, fmean(amounts), target, (0, 10))
    assert fmean(moved) == pytest.approx(target, abs=1e-9)
    assert -1e-9 <= min(moved) <= max(moved) <= 10 + 1e-9


@pytest.mark.parametrize(
    ("points", "in_points", "first"),
    [
        (Points(labels=("a", "b"), keys=("1", "2")), (100, 0), [90.0, 10.0]),
        (Points(sort="tenths", number=Number(min=0, max=100)), (), [90.0] * 10),
    ],
)
def test_a_difference_that_leaves_the_range_is_refused(points, in_points, first):
    lines = {
        "A1": Line(labels={}, points=points),
        "B1": Line(labels={}, points=points, baseline="A1", in_points=in_points),
    }
    entries = [{"id": "A1", "numbers": first}, {"id": "B1", "numbers": [20.0]}]
    with pytest.raises(Incomplete, match="out of the answers' range"):
        read_stated(Shares(lines=lines), {"forecasts": entries})
