import pandas as pd
import pytest

import silab
from tests.conftest import ROOT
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


def test_a_drafts_text_and_a_data_frame_serve_as_files(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    plan = silab.draft("library.qsf")
    run = silab.forecast(plan, answer="consent=Yes", **settings)
    assert silab.field(plan, out=tmp_path / "study", n=40).people == 40
    frame = pd.read_csv(mock := tmp_path / "study" / "mock.csv")

    for study, column in ((plan, "estimate"), (run, "observed_estimate")):
        from_frame, from_file = (silab.analyze(study, human=people).to_pandas() for people in (frame, mock))
        assert from_frame[column].notna().all()
        assert from_frame.equals(from_file)
    with pytest.raises(silab.InputError, match="comes from a run"):
        silab.power(plan)


def test_a_frames_blanks_and_named_index_are_read():
    design = {"factors": {"shop": ["a", "b"]}, "questions": [{"id": "keen", "text": "{shop}?", "scale": [1, 2, 3]}]}
    frame = pd.DataFrame({"shop": ["a", "a", "b", "b", "b"], "keen": [1, 2, 3, 3, None]}).set_index("shop")
    assert list(silab.analyze(design, human=frame).to_pandas()["estimate"]) == [1.5]


def test_a_forecast_that_waits_for_its_paste_gives_no_verdict_on_the_model(tmp_path):
    shown = silab.forecast(APOLOGY, out=tmp_path / "run")._repr_html_()
    assert ("No forecast yet" in shown, "No skill" in shown) == (True, False)
