import json
import random
from pathlib import Path

import pytest

from silab import Run
from silab.analyses.across.comparison import pattern_of
from tests.scripted import answer

DESIGN = """
title: <b>Tips</b>
factors:
  gift: {nothing: "", coupon: A coupon is enclosed.}
  sender: {owner: The owner, clerk: A clerk}
vignette: "{sender} says sorry. {gift}"
questions:
  - {id: tip, text: How much will you tip?, number: {min: 0, max: 100}}
"""
REORDERED = DESIGN.replace("owner: The owner, clerk: A clerk", "clerk: A clerk, owner: The owner")


def planted(request):
    """A coupon adds 20 for every model. A clerk adds 15, but for opus takes 15 away."""
    clerk = ("clerk" in request.prompt) * (-15 if "opus" in request.body["model"] else 15)
    return answer(40 + 20 * ("coupon" in request.prompt) + clerk + random.Random(request.system).randint(-5, 5))


@pytest.fixture
def pilot(silab, claude):
    def run(out, design=DESIGN, model="haiku", n=24):
        claude.script = planted
        Path("design.yaml").write_text(design, encoding="utf-8")
        flags = "--base-url", claude.url, "--model", model, "--n", n, "--out", out
        assert silab("pilot", "design.yaml", *flags).code == 0

    return run


def test_each_effect_is_shown_across_models_and_wordings_with_where_its_sign_changes(silab, pilot):
    pilot("a")
    pilot("b", model="opus")
    pilot("c", REORDERED.replace("says sorry", "apologises"))
    found = json.loads(silab("compare", "a", "b", "c", "--json", "--out", "both").out)
    gift, sender, _ = found["across"]
    own = Run("c").summary["questions"][0]["measures"][0]["effects"][1]

    assert [one["wording"] for one in found["pilots"]] == [1, 1, 2]
    assert (gift["pattern"], gift["negative"]) == ("holds", [])
    assert [one["estimate"] for one in gift["pilots"]] == pytest.approx([20] * 3, abs=3)
    assert (sender["pattern"], sender["positive"], sender["negative"]) == ("reverses", ["a", "c"], ["b"])
    # The third lists its levels the other way round, which is no change of sign.
    assert own["levels"] == {"sender": ["owner", "clerk"]}
    assert sender["pilots"][2]["interval"] == [-own["interval"][1], -own["interval"][0]]
    page, terminal = Path("both/comparison.html").read_text(encoding="utf-8"), silab("compare", "a", "b", "c").out
    for text in (page, terminal):
        assert "1 of 3 effects holds in all 3 pilots, and 1 reverses" in text
        assert "+ in a, c; - in b" in text
    assert (page.count("<svg"), page.count("<b>Tips")) == (3, 0)
    assert Path("both/figures/effect-1.png").read_bytes().startswith(b"\x89PNG")


def test_other_units_and_other_designs_are_named(silab, pilot):
    pilot("a", n=8)
    pilot("wider", DESIGN.replace("max: 100", "max: 1000").replace("clerk:", "cook:"), n=8)
    pilot("other", DESIGN.replace("id: tip", "id: pay"), n=4)
    out = silab("compare", "a", "wider").out

    assert "The scale of tip differs" in out
    assert "only one run has are left out: tip by sender" in out
    for arguments, cause in (
        (["a", "other"], "share no effect"),
        (["a"], "two or more"),
        (["a", "wider", "--out", "a"], "holds a run"),
    ):
        done = silab("compare", *arguments)
        assert (done.code, cause in done.err) == (2, True)


@pytest.mark.parametrize(
    ("estimates", "pattern"),
    [
        ([2, 3], "holds"),
        ([-2, -3], "holds"),
        ([2, 3, None], "same sign"),
        ([2, 0.5], "same sign"),
        ([2, -0.5], "sign changes"),
        ([2, -2, 0], "reverses"),
        ([0.5, -0.5], "no clear effect"),
        ([2, None], "not compared"),
    ],
)
def test_a_pattern_claims_no_more_than_the_intervals(estimates, pattern):
    assert pattern_of([{"estimate": at, "interval": at and [at - 1, at + 1]} for at in estimates]) == pattern
