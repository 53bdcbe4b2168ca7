import json
import runpy
import sys

import pytest

from silab.base.files import bundled
from silab.populations.packs import GENERATED_NOTE, load_pack
from silab.populations.selection import stratified_order


def test_a_listing_is_filtered_and_says_that_it_is_generated(silab):
    wanted = [one.persona_id for one in load_pack() if one.traits["gender"] == "woman" and one.traits["age"] > 60]
    listed = json.loads(silab("personas", "list", "--where", "gender=woman", "age>60", "--json").out)
    assert [one["persona_id"] for one in listed["personas"]] == wanted != []
    assert GENERATED_NOTE in listed["notes"]
    table = silab("personas", "list").out
    assert (table.count("anes_0"), GENERATED_NOTE in table) == (50, True)


def test_show_gives_held_out_answers_only_when_asked(silab):
    shown = silab("personas", "show", "anes_010").out
    assert (GENERATED_NOTE in shown, "civic_participation" in shown, "trust_government" in shown) == (True, True, False)
    data = json.loads(silab("personas", "show", "anes_010", "--modules", "health", "--answers", "--json").out)
    assert (list(data["modules"]), len(data["answers"]), data["generated"]) == (["health"], 22, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("show anes_10", "anes_010"),
        ("show anes_010 --modules helth", "Did you mean 'health'"),
        ("build anes2016 survey.csv --out pack", "anes2020, anes2024"),
        ("build anes2020 survey.csv --out pack", "survey.csv"),
        ("generate --n 0 --out pack", "--n must be"),
    ],
)
def test_bad_input_exits_2(silab, arguments, message):
    done = silab("personas", *arguments.split())
    assert (done.code, message in done.err) == (2, True)


def test_generate_prints_target_against_achieved(silab, tmp_path):
    (tmp_path / "targets.csv").write_text("field,category,share\ngender,woman,0.75\n")
    done = silab("personas", "generate", "--n", 20, "--us-survey", "--margins", "targets.csv", "--out", "pack")
    assert ["gender", "woman", "75.0%", "75.0%"] in [line.split()[:4] for line in done.out.splitlines()]
    assert GENERATED_NOTE in done.out
    assert sum(one.traits["gender"] == "woman" for one in load_pack(tmp_path / "pack")) == 15
    assert sum(member.traits["gender"] == "woman" for member in stratified_order(load_pack("pack"), 0)[:8]) == 6
    assert silab("personas", "generate", "--n", 20, "--out", "pack").code == 2
    assert "--us-survey" in silab("personas", "generate", "--n", 20, "--margins", "targets.csv", "--out", "new").err
    assert (
        "--us-survey"
        in silab("personas", "generate", "--n", 20, "--blank", "--margins", "targets.csv", "--out", "new").err
    )


@pytest.mark.parametrize(("header", "row"), [("Ort,Alter", "Au {n},{age}"), ("Post,count", "p{n}@example.org,{age}")])
def test_a_list_of_people_is_not_taken_for_margins(silab, tmp_path, header, row):
    rows = (f"Anna {n}," + row.format(n=n, age=20 + n) for n in range(24))
    (tmp_path / "panel.csv").write_text("\n".join([f"Name,{header}", *rows]))
    done = silab("personas", "generate", "--n", 4, "--margins", "panel.csv", "--out", "pack")
    assert (done.code, "personas init" in done.err, "Anna" in done.err) == (2, True, False)


def test_margins_in_english_words_make_no_americans(silab, tmp_path):
    (tmp_path / "germany.yaml").write_text("gender: {woman: 51%, man: 49%}\nage: {18-49: 48%, 50+: 52%}")
    assert silab("personas", "generate", "--n", 4, "--margins", "germany.yaml", "--out", "de").code == 0
    assert load_pack("de").info.modules == {"demographics": ("gender", "age")}


@pytest.mark.parametrize(("script", "word"), [("download_anes.py", "Download"), ("generate_personas.py", "margins")])
def test_the_scripts_are_the_commands(script, word, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script, "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(bundled("scripts") / script), run_name="__main__")
    assert word in capsys.readouterr().out


def test_a_blank_pack_serves_every_strategy_and_a_forecast(silab, claude, tmp_path):
    margins = "Alter;Frau;Mann\n18-39;100;100\n40+;100;100\n\nArt des Orts;Anzahl\nGroßstadt;100\nDorf;300\n"
    design = "title: T\nfactors: {ziel: {a: Klima, b: Ruhe}}\nflow: [{id: q, text: 'Für {ziel}?', scale: [Nein, Ja]}]"
    (tmp_path / "quoten.csv").write_text(margins, encoding="utf-8")
    (tmp_path / "tempo.yaml").write_text(design, encoding="utf-8")
    made = silab("personas", "generate", "--n", 8, "--margins", "quoten.csv", "--out", "de")
    assert ["Art", "des", "Orts", "Dorf", "75.0%", "75.0%", "6"] in [line.split() for line in made.out.splitlines()]
    flags = ["--pack", "de", "--where", "Art des Orts=Dorf", "--by", "geschlecht", *claude.flags]
    done = silab("pilot", "tempo.yaml", "--strategies", "all", "demographics", "--n", 6, *flags)
    assert (done.code, "Frau" in done.out) == (0, True), done.err
    asked = "\n".join(request.text for request in claude.requests)
    assert ("Art des Orts: Dorf" in asked, "Großstadt" in asked) == (True, False)
    claude.requests.clear()
    assert silab("forecast", "tempo.yaml", "--repeats", 1, *flags).code == 0
    forecasts = [request.text for request in claude.requests if "X1:" not in request.text]
    assert {"Art des Orts (Dorf 100%)" in text for text in forecasts} == {True}


def test_build_reports_the_effective_n(silab, tmp_path):
    (tmp_path / "survey.csv").write_text("sex\n" + "F\n" * 30 + "M\n" * 10)
    (tmp_path / "targets.csv").write_text("sex,share\nF,0.5\nM,0.5\n")
    silab("personas", "init", "survey.csv", "--out", "map.yaml")
    done = silab("personas", "build", "map.yaml", "survey.csv", "--margins", "targets.csv", "--out", "pack")
    assert "Effective n (Kish): 30 of 40 respondents, a design effect of 1.33" in done.out
    assert "effective n 30" in load_pack(tmp_path / "pack").info.source
