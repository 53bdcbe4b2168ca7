import json
import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from silab import Run, protocol_index
from silab.api.run import headline_of
from silab.base.files import bundled
from tests.scripted import answer, say, subject, tool_step, use

SCRIPT = "<script>document.title = 'ran'</script><img src='picture.png'>"
SECRET = "keeps eleven ferrets"
PNG = b"\x89PNG"


def page(run="run"):
    return Path(run, "report.html").read_text(encoding="utf-8")


def bundle():
    with ZipFile("run/replication.zip") as zipped:
        zipped.extractall("bundle")
        return {name: zipped.read(name).decode() for name in zipped.namelist()}


@pytest.fixture
def marked_up(silab, claude):
    """An audit with markup in a reply, and in a protocol's name."""
    protocol = {**protocol_index()["risky_choice_framing"], "name": f"Framing {SCRIPT}"}
    Path("mine.json").write_text(json.dumps(protocol), encoding="utf-8")
    replies = iter([say(SCRIPT)])
    claude.script = lambda request: tool_step(request) or next(replies, None) or subject(request)
    flags = ["--protocols", "dictator_game", "mine.json", "--strategy", "full_framework", "--n", 4, "--out", "run"]
    silab("audit", *claude.flags, *flags)
    return Run("run")


@pytest.fixture
def real_pack(silab, claude):
    """Personas marked as real respondents, and a model that quotes them wherever it can."""
    Path("pack").mkdir()
    info = (bundled("personas") / "pack.yaml").read_text(encoding="utf-8")
    Path("pack/pack.yaml").write_text(info.replace("generated: true", "generated: false"), encoding="utf-8")
    for path in sorted(bundled("personas").glob("*.json"))[:12]:
        persona = json.loads(path.read_text(encoding="utf-8"))
        persona["modules"]["demographics"]["age"] = SECRET
        Path("pack", path.name).write_text(json.dumps(persona), encoding="utf-8")
    first = iter([say(SECRET), say(SECRET, "refusal")])

    def quoting(request):
        if request.turn == 1:
            asked = {"persona_id": request.persona_id, "modules": ["demographics"], "question_context": SECRET}
            return use("get_persona_modules", **asked)
        if request.schema["properties"]["answer"] == {"type": "string"}:
            return answer(SECRET)
        return (
            tool_step(request)
            or next(first, None)
            or say(json.dumps({**json.loads(subject(request)["content"][0]["text"]), "why": SECRET}))
        )

    claude.script = quoting
    return [*claude.flags, "--pack", "pack", "--out", "run", "--yes"]


def test_every_run_gets_a_page_on_which_markup_stays_text(marked_up):
    html, suite = page(), marked_up.summary["suite"]

    assert re.findall("<script|<img", html) == ["<script"]  # the page's own
    assert "&lt;script&gt;document.title" in html
    assert html.index(suite["conclusion"].capitalize()) < html.index("<svg")
    for part in (f"<b>{suite['overall']:.1f}</b>", "gain minus loss", "get_persona_modules", "does not settle"):
        assert part in html
    methods = re.search('class="methods">(.*)', html)[1]
    for fact in ("claude-haiku-5-5", marked_up.manifest.started[:10], "max_tokens = ", "4 distinct generated"):
        assert fact in methods
    assert "Of 12 answers, 11 were usable" in methods
    assert "<td>dictator_game</td>" in marked_up._repr_html_()


def test_report_writes_the_main_figure_and_a_bundle_that_rescores(silab, marked_up):
    before = page()
    Path("run/report.html").unlink()

    assert silab("report", "run").code == 0
    assert page() == before
    assert before.count("<figure") == 4
    assert sorted(path.name for path in Path("run/figures").iterdir()) == ["scores.png", "scores.svg"]
    assert ElementTree.parse("run/figures/scores.svg").getroot().tag.endswith("svg")
    assert Path("run/figures/scores.png").read_bytes().startswith(PNG)
    assert headline_of(marked_up).png() == Path("run/figures/scores.png").read_bytes()
    files = bundle()
    protocols = Path("bundle/content/protocols").glob("*.json")
    rescored = silab("score", "bundle/responses.csv", "--json", "--protocol", *protocols)
    assert json.loads(rescored.out) == json.loads(files["scores.json"]) == marked_up.summary


def test_real_respondents_stay_out_of_an_audits_page_and_bundle(silab, real_pack):
    silab("audit", *real_pack, "--protocols", "dictator_game", "--n", 6, "--strategy", "full_framework")
    silab("report", "run")

    assert SECRET in Path("run/responses.csv").read_text(encoding="utf-8")
    assert [name for name, text in {"page": page(), **bundle()}.items() if SECRET in text] == []
    assert "get_persona_modules (served" in page()
    assert json.loads(silab("score", "bundle/responses.csv", "--json").out) == Run("run").summary


def test_real_respondents_answers_and_accuracy_stay_out_of_a_surveys(silab, real_pack):
    silab("survey", *real_pack, "--n-personas", 2, "--strategies", "baseline_static")
    silab("report", "run")
    files = bundle()
    (arm,) = json.loads(files["scores.json"])["arms"]

    assert [name for name, text in files.items() if re.search(rf"{SECRET}|anes_\d", text)] == ["responses.csv"]
    assert SECRET not in files["responses.csv"]
    assert (arm["by_item"], arm["exact_match"]) == ({}, Run("run").summary["arms"][0]["exact_match"])
    assert [path.name for path in Path("run/figures").glob("*.svg")] == ["accuracy.svg"]


def test_free_text_from_real_respondents_personas_is_withheld(silab, real_pack):
    Path("own.yaml").write_text("questions:\n- {id: pets, text: Your pets, free_text: true}\n", encoding="utf-8")
    silab("pilot", "own.yaml", *real_pack, "--n-personas", 3, "--strategies", "demographics")
    silab("report", "run")

    assert SECRET in Path("run/scores.json").read_text(encoding="utf-8")
    assert [name for name, text in {"page": page(), **bundle()}.items() if SECRET in text] == []


def test_a_survey_without_personas_still_hides_the_respondents_answers(silab, claude, real_pack):
    claude.script = subject
    silab("survey", *real_pack, "--n-personas", 2, "--strategies", "none")

    for by in ("item", "persona"):
        assert silab("report", "run", "--by", by).code == 0
        for text in (page(), bundle()["report.html"]):
            assert "Exact match, %" in text
            assert not re.search("<td>(trust_government|anes_)", text)


@pytest.mark.parametrize(("repeats", "alike", "shown"), [(1, 10, ["Many"]), (1, 9, []), (5, 10, ["Many"]), (5, 9, [])])
def test_a_pilots_small_groups_of_respondents_are_left_out(silab, claude, real_pack, repeats, alike, shown):
    for place, path in enumerate(sorted(Path("pack").glob("*.json"))):
        persona = json.loads(path.read_text(encoding="utf-8"))
        persona["traits"]["region"] = "Many" if place < alike else SECRET
        path.write_text(json.dumps(persona), encoding="utf-8")
    claude.script = lambda _: answer(3)
    Path("own.yaml").write_text("questions:\n- {id: a, text: Pets, number: {min: 0, max: 9}}\n", encoding="utf-8")
    silab("pilot", "own.yaml", *real_pack, "--repeats", repeats)

    assert silab("report", "run", "--by", "region").code == 0
    assert list(json.loads(bundle()["scores.json"])["questions"][0]["groups"]) == shown
    assert [name for name, text in {"page": page(), **bundle()}.items() if SECRET in text] == []
    assert "under 10 respondents is left out" in page()


def test_a_survey_shows_accuracy_beside_baselines(silab, claude):
    silab("survey", *claude.flags, "--n-personas", 2, "--strategies", "demographics", "--out", "run")
    match = Run("run").summary["arms"][0]["exact_match"]

    assert f"<b>{match['commonest']:.1%}</b><span>the commonest answer" in page()
    assert "Demonstration only" in page()
    assert page().count("<figure") == 23


def test_a_run_with_no_usable_answer_still_gets_a_small_page(silab, claude):
    claude.script = lambda _: say("hm\x1b " * 20_000)
    silab("audit", *claude.flags, "--protocols", "dictator_game", "--n", 20, "--out", "run")

    assert silab("report", "run").code == 0
    assert "Not scored" in page()
    assert len(page()) < 60_000  # one reply has 80,000 characters
    assert "\x1b" not in page()
