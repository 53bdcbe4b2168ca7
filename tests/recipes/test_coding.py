import csv
import io
import json
import random
import re
from pathlib import Path

import numpy as np
import pandas
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from silab import Run
from silab.stats.agreement import kappa
from tests.scripted import answer, say, slots_of

QUESTION = '{id: why, text: "Why does the {shop} lose you?", free_text: true}'
FACTORS = "factors: {shop: {cheap: discounter, dear: boutique}}\n"
LISTED, FLOW = f"{FACTORS}questions: [{QUESTION}]", f"{FACTORS}flow: [{QUESTION}]"
CODEBOOK = "codes: {price: It speaks of cost., staff: It speaks of the people who work there.}\n"


def script(request):
    """Subjects of the boutique mention money four times in five, and the others once. The coder makes no mistake."""
    if "You code open answers" not in request.system:
        draw = random.Random(request.system)
        money = draw.random() < (0.8 if "boutique" in request.prompt else 0.2)
        text = f"{'Money' if money else '=Rain'}{' and rudeness' * (draw.random() < 0.3)}, reason {draw.random():.6f}"
        if "answers" in request.schema["properties"]:
            return say(json.dumps({"answers": [{"id": id_, "answer": [text]} for id_ in slots_of(request.prompt)]}))
        return answer(text)
    if "name_1" in (parts := request.schema["properties"]):
        draft = {"name_1": "price", "definition_1": "Cost.", "name_2": "staff", "definition_2": "People."}
        return say(json.dumps(dict.fromkeys(parts, "") | draft | {"name_3": "None", "definition_3": "Nothing."}))
    codes = [code for code, word in (("price", "Money"), ("staff", "rudeness")) if word in request.prompt] or ["none"]
    return answer(codes if parts["answer"]["type"] == "array" else codes[0])


@pytest.fixture
def asked(claude):
    """The coder's requests."""
    seen = []
    claude.script = lambda request: seen.extend([request] * ("You code" in request.system)) or script(request)
    return seen


@pytest.fixture
def pilot(silab, claude, asked):
    def run(design=LISTED, n=20):
        Path("design.yaml").write_text(design, encoding="utf-8")
        Path("book.yaml").write_text(CODEBOOK, encoding="utf-8")
        assert silab("pilot", "design.yaml", *claude.flags, "--n", n, "--out", "run").code == 0

    return run


@pytest.fixture
def code(silab, claude):
    return lambda *flags: silab("code", "run", "--question", "why", *claude.flags, *flags)


def wide(silab):
    return pandas.read_csv(io.StringIO(silab("export", "run", "--wide").out), keep_default_na=False)


def coded():
    return next(one for one in Run("run").summary["questions"] if one["id"] == "why_coded")


@pytest.mark.parametrize("design", [LISTED, FLOW], ids=["listed", "flow"])
def test_labels_are_given_blind_and_become_a_measure(silab, pilot, code, asked, design):
    pilot(design, n=40)
    done = code("--codebook", "book.yaml")
    table = wide(silab)
    money = table["why"].str.contains("Money").groupby(table["shop"]).mean()
    (effect,) = coded()["measures"][0]["effects"]

    assert (done.code, len(asked)) == (0, 40)
    assert len({re.sub(r'\n".*"\n', "", one.system + one.prompt) for one in asked}) == 1
    assert not re.search("boutique|discounter|cheap|dear|anes_", "".join(one.text for one in asked))
    assert list(table["why_coded_1"]) == list(table["why"].str.contains("Money"))
    assert effect["estimate"] == pytest.approx(money["dear"] - money["cheap"])
    assert effect["interval"][0] < 0.6 < effect["interval"][1]
    assert {row["elicit"] for row in Run("run").rows() if row["question_id"] == "why_coded"} == {"model-labelled"}
    page = Path("run/report.html").read_text(encoding="utf-8")
    for text in (done.out, page, silab("analyze", "run", "--all").out):
        assert "why_coded = price: effects" in text
        assert "model-labelled" in text
        assert "No label has been checked" in text
    assert "blind to the condition, with a codebook that the researcher supplied" in page
    assert "why_coded = price" in silab("power", "run", "--all").out
    assert "The study had 40 subjects. The levels of shop were cheap, dear." in page
    assert "Effects on why_coded are contrasts of unweighted cell means" in page


def test_a_draft_is_used_and_no_label_is_bought_twice(silab, pilot, code, asked):
    pilot(n=10)
    assert "Draft a codebook" in code("--dry-run").out
    capped = code("--max-cost", 0.3, "--max-tokens", 200, "--price", 0, 1000, "--concurrency", 1)
    assert (capped.code, Run("run").codings) == (3, ())
    assert 1 < len(asked) < 11
    assert "Edit run/codes/why-" in code("--max-tokens", 200).err.replace("\\", "/")
    (draft,) = Path("run/codes").glob("*.yaml")
    assert "no model is called" in code("--max-tokens", 200, "--codebook", draft).err
    assert (len(asked), list(coded()["shares"])) == (11, ["price", "staff"])

    pilot(n=14)
    assert coded()["answers"] == {"error": 4, "ok": 10}
    assert "4 later answers have no label yet" in silab("analyze", "run").out
    code("--max-tokens", 200)
    assert (len(asked), coded()["answers"]) == (15, {"ok": 14})
    assert "Open answers were labelled with" in next(Path("runs").glob("coding-*/report.html")).read_text("utf-8")


def test_kappa_against_the_users_labels_costs_nothing(pilot, code, asked):
    pilot()
    Path("book.yaml").write_text(CODEBOOK + "several: false", encoding="utf-8")
    code("--codebook", "book.yaml")
    (sheet,) = Path("run/codes").glob("*.csv")
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8").splitlines()))
    table = np.zeros((2, 2))
    for row, mine in zip(rows, ["price", "none", "Price"] * 5, strict=False):
        row["codes"] = mine
        table[int(mine != "none"), int("Money" in row["text"])] += 1
    pandas.DataFrame(rows).to_csv("mine.csv", index=False)
    pandas.DataFrame(rows).drop(columns="id").to_csv("by_text.csv", index=False)

    for file in ("mine.csv", "by_text.csv"):
        (found,) = json.loads(code("--coded", file, "--json").out)["labels"]["questions"]
        overall, price, _ = found["agreement"]
        assert (overall["code"], price["n"], len(asked)) == (None, 15, 20)
        assert price["kappa"] == pytest.approx(cohens_kappa(table).kappa)
    assert "Kappa is under 0.6 for price" in Path("run/report.html").read_text(encoding="utf-8")
    assert sum(share["estimate"] for share in coded()["shares"].values()) == pytest.approx(1)


@pytest.mark.parametrize("design", [LISTED, FLOW], ids=["listed", "flow"])
def test_peoples_answers_are_labelled_alike_and_kept_off_the_pages(pilot, code, asked, design):
    pilot(design, n=6)
    rows = ["dear,Money for Zelda"] * 3 + ["dear,Rain", "cheap,Rain", "cheap,Snow", "cheap,"]
    Path("people.csv").write_text("\n".join(["shop,why", *rows]), encoding="utf-8")
    done = code("--codebook", "book.yaml", "--human", "people.csv", "--send-texts")
    people = Run("run").summary["labels"]["questions"][0]["human"]

    assert (len(asked), people["n"], people["effects"][0]["estimate"]) == (9, 6, 0.75)
    assert people["effects"][0]["estimate"] == coded()["measures"][0]["effects"][0]["human"]["estimate"]
    assert "beside 6 people in people.csv" in done.out
    assert not any("Zelda" in page.read_text(encoding="utf-8") for page in Path().rglob("report.html"))


def test_an_unusable_label_is_a_lost_answer_and_never_a_none(pilot, code, claude):
    pilot(n=10)
    claude.script = lambda request: say("Hard to say.") if "Rain" in request.prompt else script(request)
    done = code("--codebook", "book.yaml")

    assert (done.code, coded()["shares"]["price"]["estimate"]) == (1, 1)
    assert 0 < coded()["answers"]["invalid"] == Run("run").summary["labels"]["questions"][0]["unusable"]
    claude.script = lambda request: say("Hard to say.")
    assert "the pilot is as it was" in code("--seed", 1).err
    assert coded()["shares"]["price"]["estimate"] == 1
    Path("run/codes/labels.json").unlink()
    assert "drafted no usable codebook" in code().err


def test_bad_input_is_named_before_any_call(silab, pilot, code, asked, claude):
    pilot(n=2)
    text = next(Run("run").rows())["answer"]
    for name, content, flags, cause in (
        ("b.yaml", "codes: {None: x}", ["--codebook"], "silab adds it"),
        ("b.yaml", "codes: {a;b: x}", ["--codebook"], "Rename it"),
        ("b.yaml", "codes: {}", ["--codebook"], "codes"),
        ("c.csv", "id,codes\nt1,price", ["--coded"], "needs the codebook"),
        ("c.csv", "id,codes\nt1,price", ["--codebook", "book.yaml", "--coded"], "no answer to this question"),
        ("c.csv", f'text,codes\n"{text}",prize', ["--codebook", "book.yaml", "--coded"], "Did you mean 'price'"),
        ("c.csv", f'text,codes\n"{text}",price; none', ["--codebook", "book.yaml", "--coded"], "none alone"),
        ("p.csv", "shop,why\nother,Rain", ["--human"], "Unknown level 'other'"),
    ):
        Path(name).write_text(content, encoding="utf-8")
        done = code(*flags, name)
        assert (done.code, cause in done.err) == (2, True), done.err
    assert "Valid: why" in silab("code", "run", "--question", "shop", *claude.flags).err
    assert "Leave out --elicit" in code("--elicit", "distribution").err
    assert not asked


@pytest.mark.parametrize(
    ("shares", "n", "truth"), [((0.1, 0.9), 30, 0.9), ((0.4, 0.6), 100, 0), ((0.2, 0.3, 0.5), 50, 0.7)]
)
def test_kappa_equals_statsmodels_and_its_interval_covers(shares, n, truth, monkeypatch):
    monkeypatch.setattr("silab.stats.agreement.KAPPA_DRAWS", 1000)
    chances, k = (1 - truth) * np.outer(shares, shares) + truth * np.diag(shares), len(shares)
    samples = np.random.default_rng(1).choice(k * k, (500, n), p=chances.ravel())
    found = [kappa(np.stack(np.divmod(one, k), axis=1)) for one in samples]

    assert found[0]["kappa"] == pytest.approx(
        cohens_kappa(np.bincount(samples[0], minlength=k * k).reshape(k, k)).kappa
    )
    assert np.mean([ends[0] <= truth <= ends[1] for one in found if (ends := one["interval"])]) >= 0.93
