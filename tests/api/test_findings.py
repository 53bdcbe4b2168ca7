import pytest

import silab
from tests.forecasts import APOLOGY, passes_check


@pytest.fixture
def settings(claude, tmp_path):
    claude.script = passes_check
    return {"model": "haiku", "base_url": claude.url, "out": tmp_path / "run"}


def test_a_forecast_gives_frames_of_numbers_and_shows_its_plot(settings):
    run = silab.forecast(APOLOGY, repeats=1, **settings)
    found, first = silab.analyze(run), run.summary["effects"][0]
    row = found.to_pandas().iloc[0]
    assert (row["id"], row["level_speaker"], row["estimate"]) == ("trust", "team - chief", first["estimate"])
    assert [row["low"], row["high"]] == first["interval"]
    assert list(found.to_pandas("cells")["id"].unique()) == ["trust", "shop_again", "spend"]
    assert all("<img" in one._repr_html_() and "<table" in one._repr_html_() for one in (run, found))
    assert len(silab.power(run.path, question="trust").to_pandas("chances")) == 3 * 7
    with pytest.raises(silab.InputError, match="Unknown table"):
        found.to_pandas("nothing")


def test_a_pilots_effects_carry_their_question(settings):
    run = silab.pilot(APOLOGY, n=16, **settings)
    assert list(silab.analyze(run).to_pandas()["id"]) == [
        name for name in ("trust", "shop_again", "spend") for _ in "123"
    ]
    assert "<table" in silab.power(run)._repr_html_()
