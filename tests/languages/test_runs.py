import csv
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pandas
import pyreadstat
import pytest

from silab.display.drawing import without_a_font
from silab.display.scripts import clipped, in_own_direction, width_of, wrapped
from silab.journal.manifest import read_manifest
from tests.forecasts import check_ids, json_of, passes_check, write_toplines
from tests.languages.english import english_in
from tests.scripted import answer, say

HERE = Path(__file__).parent
EVERY_FORM = """
flow:
  - {id: a, text: "?", scale: [甲, 乙, 丙]}
  - {id: b, text: "?", several: [甲, 乙, 丙], min: 1, max: 2}
  - {id: c, text: "?", number: {min: 0.5, max: 7}}
  - {id: d, text: "?", rank: [甲, 乙, 丙]}
  - {id: e, text: "?", allocate: {total: 100, among: [甲, 乙, 丙]}}
"""


@pytest.fixture
def sent(claude, silab):
    """All that the model has read, but for the check questions, which are always English."""
    shutil.copy(HERE / "tempolimit.yaml", ".")
    texts = []

    def script(request):
        if not check_ids(request.prompt):
            texts.append(f"{request.system}\n{request.prompt}")
        return passes_check(request)

    claude.script = script
    return texts


def answers(run):
    with Path(run, "responses.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_german_pilot_has_no_english_and_nobody_american(silab, claude, sent):
    done = silab("pilot", "tempolimit.yaml", "--n", 4, "--as-of", "2024-03", "--out", "run", *claude.flags)
    assert [row["status"] for row in answers("run")] == ["ok"] * 4
    assert not english_in(" ".join(sent))
    assert all("Aktuelles Datum: März 2024." in text and "Autobahnen" in text for text in sent)
    assert "Subjects have no personas" in done.err
    assert "German (model-translated)" in Path("run/report.html").read_text(encoding="utf-8")
    asked_for = silab("pilot", "tempolimit.yaml", "--strategy", "demographics", "--dry-run", *claude.flags)
    assert "Warning: The personas of the pack anes are American" in asked_for.out


def test_a_german_pack_goes_into_a_pilot_and_a_forecast_with_no_english(silab, claude, sent):
    silab("personas", "generate", "--margins", HERE / "tempolimit_margins.csv", "--n", 20, "--out", "de")
    for command in (("pilot", "--n", 2, "--strategy", "demographics", "rules_only"), ("forecast", "--repeats", 1)):
        done = silab(command[0], "tempolimit.yaml", *command[1:], "--pack", "de", *claude.flags)
        assert (done.code, "American" in done.err) == (0, False)
    assert len(sent) == 5
    assert all("Wohnort" in text and not english_in(text) for text in sent)


def test_a_german_forecast_has_the_english_calibration_and_says_so(silab, claude, sent):
    silab("bank", "add", "mine", write_toplines("toplines.csv"))
    silab("bank", "run", "mine", "--repeats", 1, *claude.flags)
    sent.clear()
    flags = ("--by", "Frauen", "--bank", "mine", "--repeats", 3, "--json")
    found = json_of(silab("forecast", "tempolimit.yaml", *flags, *claude.flags))
    assert not english_in(" ".join(sent))
    assert found["population"] == "deutschsprachige Erwachsene"
    assert all(cell["replies"] == 3 for cell in found["questions"][0]["cells"])
    assert "12 studies of your bank" in found["calibration"]["sentence"]
    borrowed = json_of(silab("forecast", "tempolimit.yaml", "--effort", "high", "--json", *claude.flags))
    assert any(line.startswith("The language, German.") for line in borrowed["outside"])
    assert "is American" in silab("forecast", "tempolimit.yaml", "--where", "age>60", *claude.flags).err


def test_a_banks_studies_have_their_own_language_and_date(silab, claude, sent):
    silab("bank", "add", "mine", write_toplines("toplines.csv"), "--as-of", "2019")
    Path("fr.csv").write_text("question,option,share,n\nD'accord ?,Oui,60,500\nD'accord ?,Non,40,500\n")
    assert "francophones" in silab("bank", "add", "mine", "fr.csv", "--language", "fr", "--as-of", "2021-02").out
    assert silab("bank", "run", "mine", "--repeats", 1, *claude.flags).code == 0
    (french,) = (text for text in sent if "D'accord" in text)
    assert "février 2021" in french
    assert not english_in(french)
    assert all("They answer in 2019." in text for text in sent if text != french)


@pytest.mark.parametrize("code", ["de", "es", "fr", "pt", "zh"])
def test_every_form_of_a_page_is_asked_and_read_in_each_language(silab, claude, sent, code):
    Path("forms.yaml").write_text(EVERY_FORM, encoding="utf-8")
    silab("pilot", "forms.yaml", "--language", code, "--n", 1, "--out", "run", *claude.flags)
    assert {row["status"] for row in answers("run")} == {"ok"}
    assert not english_in(" ".join(sent))


@pytest.mark.parametrize("key", ["questions", "flow"])
def test_a_run_reads_numbers_by_its_language(silab, claude, key):
    Path("miete.yaml").write_text(f"language: de\n{key}: [{{id: miete, text: Miete, number: {{min: 0}}}}]")
    page = say(json.dumps({"answers": [{"id": "1", "answer": ["1.234,5"]}]}))
    claude.script = lambda request: page if key == "flow" else answer("1.234,5")
    silab("pilot", "miete.yaml", "--n", 2, "--out", "run", *claude.flags)
    assert [row["value"] for row in answers("run")] == ["1234.5"] * 2
    assert "translates no questions" in silab("pilot", "miete.yaml", "--language", "fr", "--dry-run").err


def test_a_language_with_no_folder_runs_and_says_what_is_in_english(silab, claude, sent):
    Path("it.yaml").write_text("language: it\nquestions: [{id: q, text: Va bene, options: [Si, No]}]")
    for command in ("pilot", "forecast"):
        assert "no wording in Italian" in silab(command, "it.yaml", "--dry-run", *claude.flags).out
    assert "adults who speak Italian" in silab("forecast", "it.yaml", "--dry-run", *claude.flags).out


def test_english_with_no_date_adds_nothing_to_a_run(silab, claude, sent):
    for out, flags in (("plain", ()), ("named", ("--language", "EN-GB")), ("dated", ("--as-of", "2020"))):
        silab("audit", "--protocols", "sunk_cost", "--n", 2, "--out", out, *flags, *claude.flags)
    plain, named, dated = map(read_manifest, map(Path, ("plain", "named", "dated")))
    assert (plain.spec, plain.content) == (named.spec, named.content)
    assert "language" not in {*plain.content, *plain.spec.params}
    assert dated.spec.params["as_of"] == "2020"
    assert sum("It is now 2020." in text for text in sent) * 3 == len(sent)


def write_qsf(own, translations):
    def worded(text, *choices):
        return {"QuestionText": text, "Choices": {str(at): {"Display": one} for at, one in enumerate(choices, start=1)}}

    question = {"DataExportTag": "q", "QuestionType": "MC", "Selector": "SAVR", "ChoiceOrder": [1, 2, 3, 4]}
    question |= worded("Gut?", "Ja", "Teils", "Nein", "Kann ich nicht beurteilen")
    question["Language"] = {code: worded(f"好吗{code}", "好", "一般", "不好", "说不清") for code in translations}
    parts = {
        "BL": [{"ID": "BL_1", "Type": "Default", "BlockElements": [{"Type": "Question", "QuestionID": "QID1"}]}],
        "FL": {"Type": "Root", "Flow": [{"Type": "Block", "ID": "BL_1"}]},
        "SO": {"AvailableLanguages": {code: [] for code in (own, *translations)}},
        "SQ": question,
    }
    elements = [{"Element": name, "PrimaryAttribute": "QID1", "Payload": part} for name, part in parts.items()]
    survey = {"SurveyEntry": {"SurveyName": "S", "SurveyLanguage": own}, "SurveyElements": elements}
    Path("s.qsf").write_text(json.dumps(survey))


def test_a_qsf_has_its_own_language_or_that_of_the_translation_picked(silab):
    write_qsf("DE", ["ZH-T", "ZH-S"])
    own, chinese = (json_of(silab("check", "s.qsf", "--json", *flags)) for flags in ((), ("--language", "zh")))
    assert "Gut?" in own["view"]
    assert "好吗ZH-S" in chinese["view"]
    assert not english_in(own["view"] + chinese["view"])
    assert "Kann ich nicht beurteilen" in " ".join(own["notes"])  # off the scale
    assert "说不清" in " ".join(chinese["notes"])
    assert "Valid: DE, ZH-T, ZH-S" in silab("check", "s.qsf", "--language", "fr").err
    write_qsf("EN", [])
    assert not english_in(json_of(silab("check", "s.qsf", "--language", "de", "--json"))["view"])


def test_every_script_survives_every_export_and_chart(silab, claude, caplog):
    labels = ["Größer", "非常同意", "موافق جدًا", "מסכים"]
    question = {"id": "态度", "text": "Ça va? 好吗 هل", "scale": labels}
    design = {"title": "Étude 研究", "factors": {"組": ["é", "عربي"]}, "vignette": "{組}", "questions": [question]}
    Path("d.json").write_text(json.dumps(design))
    claude.script = lambda request: answer(request.options[request.system.count("e") % 4])
    assert silab("pilot", "d.json", "--n", 24, "--out", "run", *claude.flags).code == 0
    assert silab("export", "run", "--wide").code == silab("report", "run").code == 0
    assert {row["answer"] for row in answers("run")} == set(labels)
    assert "态度" in pandas.read_csv("run/wide/wide.csv").columns
    for read, path in ((pyreadstat.read_dta, "run/wide/wide.dta"), (pyreadstat.read_sav, "run/wide/wide.sav")):
        _, about = read(path)
        assert labels in [list(one.values()) for one in about.variable_value_labels.values()]
        assert any(question["text"] in label for label in filter(None, about.column_labels))
    charts = "".join(path.read_text(encoding="utf-8") for path in Path("run/figures").glob("*.svg"))
    assert "态度" in charts
    assert "عربي" in charts
    with ZipFile("run/replication.zip") as bundle:
        kept = bundle.read("responses.csv").decode(), Path("run/wide/codebook.csv").read_text(encoding="utf-8")
    assert all(label in text for label in labels for text in (*kept, silab("export", "run").out))
    assert ("No font on this machine" in caplog.text) == bool(without_a_font("态度"))


def test_a_chart_makes_room_for_wide_letters_and_keeps_a_texts_direction():
    assert clipped("非常同意这个说法", 9) == "非常同意…"
    assert (clipped("abcdefgh", 8), clipped("abcdefghi", 8)) == ("abcdefgh", "abcdefg…")
    assert [width_of(line) for line in wrapped("问" * 40, 20, 2)] == [20, 19]
    assert (in_own_direction("מסכים…"), in_own_direction("Ja…")) == ("מסכים…\u200f", "Ja…")
    assert without_a_font("Größe Да مسافر מסכים") == ""
