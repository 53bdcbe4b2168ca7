import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from filelock import FileLock

from silab import Run
from silab.base.errors import InputError, Unfinished
from silab.prompts.rules import Rulebook, load_rulebook
from tests.forecasts import OFFER, passes_check
from tests.scripted import Fault, answer, say, subject

CALLS = 6  # in each run of the draft
RUN = "runs/h1/thin/town/seed_1"


def test_the_shipped_study_runs_once_and_an_override_reruns_only_what_it_touches(silab, claude, tmp_path):
    text = (Path(__file__).parents[2] / "experiments/studies/style_diversity/study.yaml").read_text()
    (file := tmp_path / "study.yaml").write_text(
        text := text.replace("num_steps: 10", "num_steps: 1\n      num_agents: 1")
    )
    first = silab("study", "run", tmp_path, *claude.flags)
    assert (first.code, len(claude.requests)) == (0, 12 * 8)
    assert "Runs: 12 planned, 12 to carry out\nForums: 1 agents, 1 steps, 12 agent-steps" in first.err
    assert "Calls: about 96" in first.err

    assert "Skipped 12 already-complete runs (use --force to re-run)" in silab("study", "run", file, *claude.flags).err
    assert len(claude.requests) == 12 * 8

    file.write_text(text.replace("{agents: thin}", "{agents: thin, feed_size: 1}"))
    assert "Skipped 6 " in silab("study", "run", tmp_path, *claude.flags).err
    assert len(claude.requests) == 18 * 8


def test_a_changed_override_is_never_recorded_against_old_results(run, draft, claude):
    draft.shrink()
    run()
    draft.conditions["thin"]["overrides"]["num_steps"] = 3
    assert "made before their overrides changed: 1 of 2" in run("--only-condition", "rich").out
    assert draft.read()["contrasts"]["h1"] == []
    run()
    record = json.loads((draft.folder / "generated/repro_lock.json").read_text())["records"][1]
    assert (record["run_dir"], record["resolved_overrides"]["num_steps"]) == (f"{RUN}/run_2", 3)
    assert [Run(draft.folder / RUN / name).manifest.trials for name in ("run", "run_2")] == [6, 8]

    draft.conditions["thin"]["overrides"]["num_steps"] = 2
    assert "Skipped 2 " in run().err
    assert draft.read("h1/runs.json")[1]["run_dir"] == f"{RUN}/run"
    assert len(claude.requests) == 2 * CALLS + 8


def test_content_counts_but_comments_cadence_markers_and_moves_do_not(run, draft, claude):
    draft.shrink()
    run()
    agents = draft.folder / "scenarios/town/conf/agents/thin.yaml"
    agents.write_text(f"# a comment\n{agents.read_text()}")
    draft.defaults["checkpoint_every_n_steps"] = None
    (draft.folder / "runs/h1/rich/town/seed_1/run/RUN_COMPLETE.json").unlink()
    assert (draft.folder / RUN / "run/checkpoints/step_1.json").exists()
    draft.folder = Path(shutil.move(draft.folder, draft.folder.with_name("moved")))
    assert "Skipped 2 " in run().err
    assert not (draft.folder / RUN / "run/checkpoints").exists()

    draft.write("scenarios/town/conf/agents/thin.yaml", {"agents": [{"name": "Cy"}, {"name": "Di"}]})
    assert "Skipped 1 " in run().err
    assert len(claude.requests) == 3 * CALLS


def test_an_upgrade_buys_nothing_again_and_says_so(run, draft, claude, monkeypatch):
    draft.shrink()
    run()
    old = load_rulebook()
    rules = {**old.rule_files, "forum.yaml": old.rule_files["forum.yaml"].replace("Your feed", "The feed")}
    monkeypatch.setattr("silab.recipes.options.load_rulebook", lambda: Rulebook(rules, old.skill_files))
    assert "Bundled content has changed (rules/forum.yaml)" in run().err
    assert len(claude.requests) == 2 * CALLS

    assert "Bundled" not in run("--force").err
    assert "The feed" in claude.requests[-1].prompt
    assert [Run(draft.folder / RUN / name).manifest.state for name in ("run", "run_2")] == ["finished"] * 2


def test_a_filtered_run_keeps_other_results_and_equal_conditions_share_a_run(run, draft, claude):
    follow_up = {"control": {"overrides": {"feed_size": 8}}, "short": {"overrides": {"feed_size": 1}}}
    draft.shrink().data["hypotheses"]["h2"] = {"conditions": follow_up}
    run("--only-hypothesis", "h2")
    run("--only-hypothesis", "h1")
    assert list(draft.read()["metrics_by_condition"]) == ["h1", "h2"]
    assert draft.read("h1/runs.json")[0]["run_dir"] == draft.read("h2/runs.json")[0]["run_dir"]
    assert len(claude.requests) == 3 * CALLS
    run("--force")
    assert len(claude.requests) == 6 * CALLS


def test_flags_that_differ_between_conditions_are_pointed_out(run, draft):
    draft.shrink()
    run()
    assert "flags made its runs differ in effort" in run("--only-condition", "thin", "--effort", "low").out


def test_large_studies_need_consent(run, draft, claude):
    draft.defaults["seed_repeats"] = 13
    refused = run()
    assert (refused.code, "52 runs" in refused.err) == (2, True)
    draft.defaults["seed_repeats"] = 2
    # About $5 each, so only their total is large.
    assert "large paid study" in run("--price", "0", "2600").err
    assert not claude.requests
    assert not (draft.folder / "runs").exists()


def test_runs_go_at_once_within_one_limit(run, claude):
    in_flight = []
    claude.latency = 0.02
    claude.script = lambda request: in_flight.append(claude.in_flight) or subject(request)
    assert run("--concurrency", "3").code == 0
    assert max(in_flight) == 3  # a run has only two agents


def test_the_cap_holds_over_all_runs_and_invocations(run, draft, claude):
    def spent():
        return claude.usage["output_tokens"] * 1000 / 1e6

    draft.defaults["seed_repeats"] = 1
    flags = ("--price", "0", "1000", "--max-tokens", "40", "--max-cost")  # 2 cents a call, with 4 set aside
    for cap in (0.11, 0.11, 0.3):
        finished = run(*flags, cap)
        assert (finished.code, "A higher --max-cost resumes" in finished.err) == (3, True)
        assert cap - 0.04 <= spent() + 1e-9 <= cap
    assert run(*flags, 0.51).code == 0
    assert len(claude.requests) == 4 * CALLS
    assert run(*flags, 0.51, "--force").code == 3
    assert spent() <= 0.51


def test_trials_that_a_cap_left_unasked_are_not_unusable_answers(run, draft, claude):
    del draft.shrink().conditions["rich"]
    stopped = run("--price", "0", "1000", "--max-tokens", "40", "--max-cost", 0.09)
    assert len(claude.requests) == 3
    assert "3 of 3 answers were usable" in stopped.out


def test_a_capped_force_resumes_its_unfinished_folder(run, draft, claude):
    del draft.shrink().conditions["rich"]
    flags = ("--price", "0", "1000", "--max-tokens", "40", "--force", "--max-cost")
    stopped = run(*flags, 0.09)
    assert (stopped.code, "WITHOUT --force" in stopped.err) == (3, True)
    resumed = run(*flags, 1)
    assert (resumed.code, "Unfinished runs that resume: 1." in resumed.err) == (0, True)
    assert [path.name for path in (draft.folder / RUN).iterdir()] == ["run"]
    assert len(claude.requests) == CALLS


def test_after_a_forced_fault_the_advice_buys_nothing(run, draft, claude):
    draft.shrink().write("eval.py", "raise SystemExit(1)")
    draft.data["evaluations"] = [{"preset": "builtin.study_eval"}]
    failed = run("--force").err
    assert ("WITHOUT --force" in failed, "same command" in failed) == (True, False)
    assert "The same command tries again" in run().err
    assert len(claude.requests) == 2 * CALLS


@pytest.mark.parametrize(("stop", "code"), [(KeyboardInterrupt(), 3), (Unfinished("Full."), 3), (InputError("No."), 2)])
def test_a_stopped_force_says_to_leave_it_out(run, draft, claude, monkeypatch, stop, code):
    draft.shrink()
    run()
    with monkeypatch.context() as patch:
        patch.setattr("silab.studies.commands.carry_out", Mock(side_effect=stop))
        stopped = run("--force")
    assert (stopped.code, "WITHOUT --force" in stopped.err, "same command" in stopped.err) == (code, True, False)
    run()
    assert draft.read("h1/runs.json")[1]["run_dir"] == f"{RUN}/run_2"
    assert len(claude.requests) == 4 * CALLS


def test_a_refused_key_stops_the_study(run, claude):
    def refuse(request):
        raise Fault(401)

    claude.script = refuse
    assert run("--concurrency", "1").code == 2
    claude.script = subject
    assert run().code == 0


def test_unusable_answers_exit_1_and_give_no_made_up_metric(run, draft, claude):
    claude.script = lambda request: say("Hmm.")
    draft.shrink()
    finished = run()
    assert (finished.code, "under 90% of answers usable: 2 of 2" in finished.out) == (1, True)
    assert set(draft.read()["metrics_by_condition"]["h1"]["thin"].values()) == {None}


def test_a_second_process_is_refused(run, draft):
    with FileLock(draft.folder / "generated/study.lock"):
        assert "another process" in run().err


def test_a_questionnaire_beside_the_study_is_piloted(run, draft, claude):
    claude.script = lambda request: answer(7 if "You are" in request.system and "age" in request.system else 3)
    draft.write("ask.yaml", {"questions": [{"id": "trust", "text": "Trust?", "number": {"min": 0, "max": 10}}]})
    draft.shrink().defaults["overrides"] = {"design": "ask.yaml", "n": 2}
    draft.data["study"]["scenarios"] = ["pilot"]
    conditions = {name: {"overrides": {"strategies": name}} for name in ("none", "demographics")}
    draft.data["hypotheses"]["h1"]["conditions"] = conditions
    assert "no human result" in run().out
    assert draft.read()["contrasts"]["h1"][0]["metrics"]["trust"]["mean"] == pytest.approx(4)


def test_forecasts_are_compared_by_their_effects_and_stay_current(run, draft, claude):
    claude.script = passes_check
    draft.write("offer.yaml", yaml.safe_load(OFFER))
    draft.shrink().defaults["overrides"] = {"design": "offer.yaml"}
    draft.data["study"]["scenarios"] = ["forecast"]
    conditions = {name: {"overrides": {"population": name}} for name in ("students", "nurses")}
    draft.data["hypotheses"]["h1"]["conditions"] = conditions
    assert run().code == 0
    calls, again = len(claude.requests), run()
    (effect, *_) = Run(draft.folder / draft.read("h1/runs.json")[0]["run_dir"]).summary["effects"]

    assert effect["estimate"] in draft.read()["metrics_by_condition"]["h1"]["students"].values()
    assert draft.read()["contrasts"]["h1"][0]["metrics"]
    assert (again.code, len(claude.requests)) == (0, calls)


@pytest.mark.parametrize(("kind", "needed"), [("review", "design"), ("bank", "name"), ("draft", "file")])
def test_a_scenario_says_which_override_it_needs(run, draft, kind, needed):
    draft.shrink().defaults["overrides"] = {}
    draft.data["study"]["scenarios"] = [kind]
    draft.data["hypotheses"]["h1"]["conditions"] = {name: {"overrides": {"model": name}} for name in ("haiku", "opus")}

    assert f"needs the override `{needed}`" in run().err


def test_audits_and_surveys_are_scenarios(run, draft):
    draft.shrink().defaults["overrides"] = {"protocols": "dictator_game", "n": 4, "n_personas": 2}
    draft.data["study"]["scenarios"] = ["audit"]
    draft.data["hypotheses"] = {
        "h1": {"conditions": {name: {"overrides": {"strategy": name}} for name in ("none", "demographics")}},
        "h2": {
            "conditions": {
                name: {"scenarios": "survey", "overrides": {"strategies": name}} for name in ("none", "demographics")
            }
        },
    }
    assert run().code == 0
    means, contrasts = (draft.read()[name] for name in ("metrics_by_condition", "contrasts"))
    audit, survey = (Run(draft.folder / draft.read(f"{name}/runs.json")[0]["run_dir"]) for name in ("h1", "h2"))
    assert means["h1"]["none"]["score"] == audit.summary["suite"]["overall"] > 0
    assert means["h2"]["none"]["exact_match"] == survey.summary["arms"][0]["exact_match"]["mean"] > 0
    gap = means["h2"]["demographics"]["exact_match"] - means["h2"]["none"]["exact_match"]
    assert contrasts["h2"][0]["metrics"]["exact_match"]["mean"] == pytest.approx(gap)
