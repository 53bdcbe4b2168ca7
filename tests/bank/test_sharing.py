"""`silab bank export`, and adding what it wrote."""

from pathlib import Path

from tests.forecasts import OFFER, json_of, reads_the_lever, write_toplines

HEADER = "study,question,condition,option,share,n\n"


def toplines(study, question, n):
    return f"{study},{question},all,Yes,75,{n}\n{study},{question},all,No,25,{n}\n"


def test_a_colleague_gets_the_same_forecast_and_nothing_that_was_replaced(silab, claude, monkeypatch, tmp_path):
    def calibration(bank):
        found = json_of(silab("forecast", "offer.yaml", *claude.flags, "--json", "--bank", bank, "--out", bank))
        return found["calibration"], found["warnings"]

    Path("offer.yaml").write_text(OFFER)
    claude.script = reads_the_lever
    silab("bank", "add", "mine", write_toplines("toplines.csv"))
    silab("bank", "run", "mine", *claude.flags)
    assert "12 studies of the bank mine" in silab("bank", "export", "mine", "lab.bank").out
    ours = calibration("mine")
    Path("new.csv").write_text(HEADER + toplines("study0", "Anew?", 40))
    silab("bank", "add", "mine", "new.csv", "--replace")
    silab("bank", "export", "mine", "later.bank")
    assert ("Topic0" in Path("lab.bank").read_text(), "Topic0" in Path("later.bank").read_text()) == (True, False)

    monkeypatch.setenv("SILAB_HOME", str(tmp_path / "colleague"))
    assert "holds 12 studies" in silab("bank", "add", "theirs", "lab.bank", "--population", "students").err
    assert silab("bank", "add", "theirs", "lab.bank").code == 0
    assert calibration("theirs") == ours
    assert "12 studies of your bank" in ours[0]["sentence"]


def test_cells_of_a_few_people_stay_in_and_no_other_file_is_replaced(silab):
    Path("few.csv").write_text(HEADER + toplines("small", "Private?", 8))
    silab("bank", "add", "mine", "few.csv")
    assert "holds only cells of fewer than 10" in silab("bank", "export", "mine", "lab.json").err
    Path("many.csv").write_text(HEADER + toplines("large", "Open?", 80))
    silab("bank", "add", "mine", "many.csv")
    assert "are left out: 1." in silab("bank", "export", "mine", "lab.json").out
    assert "Private?" not in Path("lab.json").read_text()
    assert "is no exported bank" in silab("bank", "export", "mine", "many.csv").err
