import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from silab.base.errors import InputError
from silab.server.texts import text
from silab.studies.definition import load_study
from silab.studies.expansion import expand

SHIPPED = Path(__file__).parents[2] / "experiments" / "studies"


def put(data, path, value):
    *above, key = path.split("/")
    for step in above:
        data = data.setdefault(step, {})
    data[key] = value


THIN = "hypotheses/h1/conditions/thin"
DEFAULTS = "study/run_defaults"


@pytest.mark.parametrize(("name", "runs"), [("style_diversity", 12), ("audit_strategies", 9)])
def test_shipped_studies_plan_from_anywhere_and_write_nothing(silab, tmp_path, name, runs):
    (folder := tmp_path / name).mkdir()
    shutil.copy(SHIPPED / name / "study.yaml", folder)
    assert len(json.loads(silab("study", "plan", folder, "--json").out)["runs"]) == runs
    assert [path.name for path in folder.iterdir()] == ["study.yaml"]


def test_a_new_study_plans_and_is_never_overwritten(silab):
    assert silab("study", "new", "it: is mine").code == 0
    assert "Runs: 6 planned" in silab("study", "plan", "it: is mine").out
    assert silab("study", "new", "it: is mine").code == 2


def test_the_chat_prompts_example_plans(silab, tmp_path):
    example = re.search(r" +schema_version.*?(?=\n5\.)", text("new_study", question=""), re.DOTALL)[0]
    (tmp_path / "study.yaml").write_text(example)
    assert "Runs: 6 planned" in silab("study", "plan", tmp_path).out


def test_a_misspelt_key_is_refused_and_does_not_plan_fewer_runs(silab, draft):
    draft.defaults["seed_repeat"] = draft.defaults.pop("seed_repeats")
    finished = silab("study", "plan", draft.save())
    assert finished.code == 2
    assert "Did you mean 'seed_repeats'?" in finished.err


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("evaluation", [], "Did you mean 'evaluations'?"),
        ("schema_version", 2, "schema_version"),
        (f"{THIN}/override", {}, "Did you mean 'overrides'?"),
        (f"{THIN}/overrides/num_step", 3, "Did you mean 'num_steps'?"),
        (f"{DEFAULTS}/sim.llm.nme", "haiku", "Did you mean 'sim.llm.name'?"),
        (f"{THIN}/overrides/strategy", "none", "Unknown forum override 'strategy'"),
        (f"{THIN}/overrides/agents", "thinn", "Did you mean 'thin'?"),
        (f"{THIN}/overrides/num_agents", 3, "has 2"),
        (f"{THIN}/overrides/num_steps", 0, "num_steps"),
        (f"{THIN}/overrides/seed", 3, "seed_repeats"),
        (f"{THIN}/overrides/llm.base_url", "http://127.0.0.1:9", "--base-url"),
        (f"{THIN}/overrides", {"llm.name": "haiku", "model": "opus"}, "set twice"),
        (f"{THIN}/execution/command", "ls", "'command' does not apply"),
        (f"{THIN}/execution/mode", "reuse_existing", "go together"),
        (f"{THIN}/seeds", [4, 4], "twice"),
        (f"{DEFAULTS}/runner_module", "x", "'runner_module' does not apply"),
        (f"{DEFAULTS}/max_concurrent", 2, "--concurrency"),
        (f"{DEFAULTS}/seed_repeats", None, "seed_start does nothing"),
        (f"{DEFAULTS}/seed_repeats", 9000, "limit of 10,000"),
        (f"{DEFAULTS}/config_path", "{scenari}", "{scenario}"),
        (f"{DEFAULTS}/config_path", "~nobodyx/conf", "no home folder for ~nobodyx"),
        ("study/scenarios", ["village"], "neighborhood_forum"),
        ("study/scenarios", ["../town"], "cannot name a folder"),
        ("hypotheses/h1/conditions/..", {}, "cannot name a folder"),
        ("hypotheses/h1/conditions/runs.json", {}, "cannot name a folder"),
        ("hypotheses/h1/conditions/THIN", {}, "twice"),
        ("hypotheses/h1/status", "suported", "'supported'"),
        ("hypotheses/h1/follows_from", "h0", "Unknown hypothesis"),
        ("evaluations", [{"preset": "builtin.style"}], "builtin.style_metrics"),
        ("evaluations", [{"preset": "builtin.audit_scores"}], "kind audit"),
        ("evaluations", [{"preset": "builtin.study_eval"}], "no ./eval.py"),
        ("evaluations", [{"command": "ls", "output_subpath": "../x"}], "output_subpath"),
    ],
)
def test_bad_studies_are_refused_by_name(silab, draft, path, value, message):
    put(draft.data, path, value)
    finished = silab("study", "plan", draft.save())
    assert (finished.code, message in finished.err, "study.yaml" in finished.err) == (2, True, True), finished.err


@pytest.mark.parametrize(
    ("defaults", "own", "seeds"),
    [
        ({"seed_repeats": 3}, {"seeds": [9, 7], "seed": 5}, [9, 7]),
        ({"seed_repeats": 3}, {"seed": 0, "seed_repeats": 2}, [0]),
        ({"seed_start": 4, "seed_repeats": 3}, {"seed_repeats": 2}, [4, 5]),
        ({"seed_start": 4, "seed_repeats": 2}, {"seed_start": 0}, [0, 1]),
        ({"seed": 6, "seeds": [1], "seed_repeats": 2}, {}, [6, 7]),
        ({"seed_repeats": 2}, {}, [1, 2]),
        ({"seed": 6, "seeds": [3, 2]}, {}, [3, 2]),
        ({"seed": 6}, {}, [6]),
        ({}, None, [1]),
    ],
)
def test_seed_precedence(draft, defaults, own, seeds):
    draft.shrink().data["study"]["run_defaults"] = defaults
    draft.data["hypotheses"]["h1"]["conditions"] = {"only": own}
    assert [slot.seed for slot in expand(load_study(draft.save()), {})] == seeds


def test_later_overrides_win_and_flags_never_undo_a_condition(draft, plan):
    draft.shrink().data["study"]["run_defaults"] |= {
        "sim.llm.name": "opus",
        "llm.max_tokens": 50,
        "run_name_template": "{condition_id}{seed}",
    }
    draft.defaults["overrides"] |= {"feed_size": 1, "llm.max_tokens": 60}
    draft.data["hypotheses"]["h1"]["overrides"] = {"feed_size": 2, "num_steps": 3}
    draft.conditions["thin"]["overrides"] = {"+feed_size": 3, "llm": {"name": "sonnet"}, "agents": "{condition_id}"}
    rich, thin = plan()
    assert (rich["model"], rich["steps"], rich["run_name"]) == ("anthropic/claude-opus-5-6", 3, "rich1")
    assert (rich["overrides"]["feed_size"], rich["overrides"]["max_tokens"]) == (2, 60)
    assert (thin["overrides"]["feed_size"], thin["overrides"]["agents"]) == (3, "thin")
    assert [run["model"][17:] for run in plan("--model", "haiku")] == ["haiku-5-5", "sonnet-5-6"]


def test_a_bare_openai_name_resolves(draft, plan):
    draft.shrink().conditions["thin"]["overrides"]["llm.name"] = "gpt-4o-mini"
    assert plan()[1]["model"] == "openai/gpt-4o-mini"


def test_one_address_never_gets_two_providers_keys(silab, draft):
    draft.shrink().conditions["thin"]["overrides"]["llm.name"] = "gpt-4o-mini"
    finished = silab("study", "plan", draft.save(), "--model", "haiku", "--base-url", "http://127.0.0.1:9")
    assert finished.code == 2
    assert "OPENAI_BASE_URL" in finished.err


def test_filters(silab, draft, plan):
    draft.conditions["thin"]["sub_experiment"] = "small"
    chosen = plan("--only-sub-experiment", "small", "--only-seed", "1,2", "--only-scenario", "city")
    assert [run["run_id"] for run in chosen] == ["h1__thin__city__seed1", "h1__thin__city__seed2"]
    assert "Did you mean 'thin'?" in silab("study", "plan", draft.folder, "--only-condition", "thn").err


def test_a_scenario_is_found_beside_the_study_then_here_then_bundled(draft, plan, tmp_path):
    draft.shrink().data["study"]["scenarios"] = ["hobby_collective"]
    assert plan()[0]["agents"] == 6
    shutil.copytree(draft.folder / "scenarios/town", tmp_path / "scenarios/hobby_collective")
    assert plan()[0]["agents"] == 2
    shutil.copytree(draft.folder / "scenarios/town", draft.folder / "scenarios/hobby_collective")
    draft.write("scenarios/hobby_collective/conf/agents/default.yaml", {"agents": [{"name": "Cy"}]})
    assert plan()[0]["agents"] == 1


def test_plan_shows_commands_and_runs_none(silab, draft):
    draft.write("eval.py", "open('ran', 'w')")
    assert "eval.py is not used" in silab("study", "plan", draft.shrink().save()).out
    draft.data["evaluations"] = [{"command": "./eval.py --seed {seed}"}]
    assert "eval.py' --seed 1 --run-dir" in silab("study", "plan", draft.save()).out
    assert not (draft.folder / "ran").exists()


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.text("a{}./ '", max_size=4),
    lambda parts: st.lists(parts, max_size=2) | st.dictionaries(st.sampled_from(["id", "command", "runs"]), parts),
    max_leaves=4,
)
KEYS = ("seeds", "overrides", "evaluations", "config_path", "scenarios", "reuse", "overrides/agents", "seed_repeats")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([THIN, DEFAULTS, "study"]), st.sampled_from(KEYS), JUNK)
def test_any_value_expands_or_is_refused_in_words(draft, place, key, value):
    data = json.loads(json.dumps(draft.shrink().data))
    put(data, f"{place}/{key}", value)
    draft.write("study.yaml", data)
    try:
        outcome = len(expand(load_study(draft.folder), {})) >= 2
    except InputError as error:
        outcome = "study.yaml" in str(error)
    assert outcome


def test_a_placeholder_in_a_scenario_is_named_in_the_plan(silab, draft):
    draft.write(
        "scenarios/town/conf/agents/default.yaml", {"agents": [{"name": "Ann", "persona": "You like {hobby}."}]}
    )
    notes = json.loads(silab("study", "plan", draft.save(), "--json").out)["notes"]
    assert sum("'{hobby}' in agent Ann" in note for note in notes) == 1
