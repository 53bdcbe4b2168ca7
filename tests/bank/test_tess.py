import gzip
import json
from hashlib import sha256

import pytest

from scripts import fit_calibration
from silab.bank import tess
from silab.bank.basis import shipped
from silab.bank.forecast_file import score_file
from silab.bank.store import load_bank, save_bank
from silab.base.files import read_yaml
from silab.evidence.basis import Shipped
from silab.recipes.bank import BankOptions
from silab.recipes.job import Settings
from tests.forecasts import json_of
from tests.populations.making.test_fetch import site  # noqa: F401


@pytest.fixture
def upstream(monkeypatch):
    def serve(address, content):
        files = {"rct_responses.RDS": (address, sha256(content).hexdigest())}
        source = tess.source().model_copy(update={"files": files})
        monkeypatch.setattr(tess, "source", lambda: source)

    return serve


@pytest.mark.parametrize(
    ("name", "cause", "remedy"),
    [("gone.zip", "404", "--from"), ("cut.csv", "stopped", "--from"), ("survey.csv", "SHA-256", "Download it again")],
)
def test_a_failed_download_names_its_cause_and_remedy(silab, site, upstream, name, cause, remedy):  # noqa: F811
    upstream(f"{site}/{name}", b"another file")
    done = silab("bank", "fetch", "tess")
    assert (done.code, cause in done.err, remedy in done.err) == (2, True, True)
    assert json_of(silab("bank", "list", "--json")) == {"banks": []}


def test_a_folder_that_lacks_a_file_lists_them_all(silab, tmp_path):
    done = silab("bank", "fetch", "tess", "--from", tmp_path)
    assert all(address in done.err for address, _ in tess.source().files.values())


@pytest.fixture(scope="module")
def bank(shared_data):
    """With the counts of the joined cells, which were made from the R file by other means."""
    tallies = {}
    with gzip.open(shared_data / "tess" / "cells.jsonl.gz") as file:
        for cell in map(json.loads, file):
            new = tess.OutcomeCounts(cell["study"], cell["outcome"], cell["scale_min"], cell["scale_max"], {})
            tallies.setdefault(new[:2], new).counts[cell["condition"]] = cell["counts"]
    files = {path.name: path.read_bytes() for path in (shared_data / "tess" / "upstream").glob("*.csv")}
    return tess.bank_of(files, list(tallies.values()))


@pytest.mark.slow
def test_the_authors_files_give_the_joined_cells(silab, shared_data, bank):
    assert "Hewitt" in silab("bank", "fetch", "tess", "--from", shared_data / "tess" / "upstream").out
    assert {one.id: one.counts for one in load_bank("tess").studies} == {one.id: one.counts for one in bank.studies}


def test_the_recorded_forecasts_score_as_published(bank, shared_data):
    scores = score_file(bank, shared_data / "tess" / "recorded.csv")
    scores |= score_file(bank, shared_data / "tess" / "model_labelled.csv")
    expected = {
        "gpt-4": (0.843, 11.33, 7.43),
        "deepseek-chat-v3-0324": (0.820, 8.02, 8.02),
        "human-forecasters": (0.839, 10.49, 7.65),
        "together": (0.94, 5.6, 5.1),
    }
    for name, (r, rmse, calibrated) in expected.items():
        effects = scores[name]["effects"]
        assert effects["r"] == pytest.approx(r, abs=0.01)
        assert [effects["rmse"], effects["rmse_calibrated"]] == pytest.approx([rmse, calibrated], abs=0.15)
        assert effects["skill"]
    assert 0.86 <= scores["gpt-4"]["effects"]["coverage"] <= 0.94
    assert scores["gpt-4"]["effects"]["half_width"] <= 12
    assert not scores["babbage-002"]["effects"]["skill"]


def test_the_shipped_calibration_is_the_one_that_the_script_fits(bank, shared_data, monkeypatch, tmp_path):
    save_bank(bank)
    monkeypatch.setattr(fit_calibration, "SHIPPED_FILE", tmp_path / "fitted.yaml")
    monkeypatch.setattr(fit_calibration, "keep_replies", lambda replies: None)
    assert fit_calibration.main(shared_data / "banks", prompts=tmp_path) == 0
    assert read_yaml(Shipped, tmp_path / "fitted.yaml") == shipped()


def test_no_prompt_holds_a_title_or_an_author_and_the_bank_takes_few_calls(bank):
    save_bank(bank)
    recipe = BankOptions(name="tess").job(Settings(model="haiku")).recipe
    studies = {study.id: study for study in bank.studies}
    trials = list(recipe.driver.first_round(recipe.sittings()))
    assert (len(trials), len(recipe.designs)) == (52, 52)
    for trial in trials:
        study = studies[trial.labels["protocol_id"]]
        levels = study.design.factors["condition"]
        read = " ".join([*levels.values(), *(ask.question.text for ask in study.design.asks)])
        for hidden in (study.id, study.title, study.authors, *(name for name in levels if " " in name)):
            assert hidden not in trial.prompt or hidden in read
