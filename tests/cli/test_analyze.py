import json

import pytest

from silab import Run
from silab.prompts.rules import Rulebook, load_rulebook
from tests.scripted import LEAST_CACHED_TOKENS, Fault, say, subject
from tests.surveys import write_short_pack


@pytest.fixture
def survey(silab, claude, tmp_path):
    write_short_pack(tmp_path / "pack")

    def command(out, *flags, arms=("baseline_static",), pack="pack", model="haiku"):
        where = ["--model", model, "--base-url", claude.url, "--pack", pack, "--out", out]
        return silab("survey", *where, "--strategies", *arms, "--yes", *flags)

    return command


@pytest.fixture
def analyses(silab):
    def command(*arguments):
        finished = silab("analyze", *arguments, "--json")
        assert finished.code == 0, finished.err
        return json.loads(finished.out)["analyses"]

    return command


def test_one_run_gives_its_own_scores_and_arms_run_apart_are_paired(survey, analyses, monkeypatch):
    monkeypatch.setitem(LEAST_CACHED_TOKENS, "claude-haiku-5-5", 10**9)  # so that a later run costs the same
    survey("both", "--n", 3, arms=["baseline_static", "rules_only"])
    survey("static", "--n", 3)
    survey("rules", "--n", 3, arms=["rules_only"])
    for (found,) in analyses("both"), analyses("rules", "static", "./static"):
        assert {name: found[name] for name in Run("both").summary} == Run("both").summary
        assert not found["notes"]


def test_a_trial_in_two_runs_counts_once_and_only_an_error_gives_way(survey, claude, analyses):
    def troubled(request):
        if "moral" in request.prompt:
            raise Fault(400)
        return say("", "refusal") if "services" in request.prompt else subject(request)

    survey("large", "--n", 3)
    claude.script = troubled
    survey("small", "--n", 2)
    assert Run("small").statuses == {"ok": 2, "refused": 2, "error": 2}
    (found,) = analyses("small", "large")
    assert found["arms"][0]["statuses"] == {"ok": 7, "refused": 2}
    assert found["notes"][-1].startswith("6 trials are in more than one run")
    assert analyses("small")[0]["arms"][0]["statuses"] == Run("small").statuses


@pytest.mark.parametrize(
    ("flags", "options", "named"),
    [
        (["--seed", 1], {}, "seed was 0 and is now 1"),
        (["--elicit", "distribution"], {}, "elicit was sample and is now distribution"),
        ([], {"model": "sonnet"}, "model was anthropic/claude-haiku-5-5 and is now anthropic/claude-sonnet-5-6"),
        ([], {"pack": "edited"}, "the pack changed (anes_001.json and more)"),
    ],
)
def test_runs_that_differ_are_kept_apart_with_the_difference_named(flags, options, named, survey, silab, tmp_path):
    write_short_pack(tmp_path / "edited", lambda persona: persona["modules"]["demographics"].update(age="40"))
    survey("first", "--n", 1)
    survey("second", "--n", 1, *flags, **options)
    out = silab("analyze", "first", "second").out
    assert "ANALYSIS 2 OF 2" in out
    assert f"Kept apart from first: {named}" in out


@pytest.mark.parametrize(("edited", "groups"), [("rules_only.txt", 2), ("forum.yaml", 1)])
def test_an_edited_rule_keeps_surveys_apart_unless_no_survey_reads_it(edited, groups, survey, analyses, monkeypatch):
    survey("first", "--n", 1, "--phases", 0)
    book = load_rulebook()
    changed = Rulebook({**book.rule_files, edited: book.rule_files[edited] + "\n"}, book.skill_files)
    monkeypatch.setattr("silab.recipes.options.load_rulebook", lambda: changed)
    survey("second", "--n", 1)
    assert len(analyses("first", "second")) == groups


def test_an_unknown_price_stays_unknown_until_it_is_given(survey, analyses, silab, monkeypatch):
    monkeypatch.setattr("genai_prices.calc_price", lambda *_, **__: {}["no such model"])
    survey("run", "--n", 1)
    assert analyses("run")[0]["arms"][0]["use"]["cost"] is None
    assert "price is unknown. Give it with --price" in silab("analyze", "run").out
    use = analyses("run", "--price", 2, 10)[0]["arms"][0]["use"]
    assert use["cost"] == pytest.approx((2 * use["input_tokens"] + 10 * use["output_tokens"]) / 1e6)


def test_every_view_fits_a_hundred_columns(survey, silab):
    survey("run", "--n", 3, "--phases", 0, 1, arms=["baseline_static", "full_framework"])
    views = {"phase": "Exact match by domain", "Domain": "exact match by domain", "item": "adjust_morals*  "}
    for by, expected in {**views, "persona": "anes_0", "gender": "woman"}.items():
        out = silab("analyze", "run", "--by", by).out
        assert expected in out
        assert max(len(line) for line in out.splitlines()) <= 100


def test_an_unfinished_run_is_said_to_be_partial(survey, silab):
    assert survey("run", "--n", 3, "--max-cost", 0.02, "--price", 2, 2, "--max-tokens", 500).code == 3
    assert "UNFINISHED: run is partial" in silab("analyze", "run").out


def test_another_kind_of_run_shows_its_own_results(silab, claude):
    audit = silab("audit", *claude.flags, "--protocols", "dictator_game", "--n", 2, "--out", "runs/audit")
    assert audit.out.splitlines()[:-1] == silab("analyze", "runs/audit").out.splitlines()[:-1]
    for arguments, message in [
        (["runs/audit", "--by", "party"], "applies to surveys and pilots"),
        (["runs/audit", "--price", "-1", "1"], "--price"),
        (["nowhere"], "nowhere: not a run"),
        ([], "No survey runs in runs"),
    ]:
        finished = silab("analyze", *arguments)
        assert finished.code == 2
        assert message in finished.err
