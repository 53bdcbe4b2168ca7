import json
import math
import shutil

import nbformat
import pytest
from scipy import stats

from silab.studies.presets import PRESETS
from silab.studies.report import escaped

# 100 between the scenarios, 1 between the seeds, and the seed's number between the conditions.
EVAL = """
import json, sys
condition, scenario, seed, _, run_dir, _, output = sys.argv[1:]
open("calls", "a").write("x")
value = 100 * (scenario == "city") + int(seed) * (2 if condition == "thin" else 1)
json.dump({"aggregated": {"mine": value, "repetition": 7, "nan": float("nan")}}, open(output, "w"))
"""
ARGUMENTS = ["{condition_id}", "{scenario}", "{seed}"]


@pytest.fixture
def evaluated(draft):
    draft.write("eval.py", EVAL)
    draft.data["evaluations"] = [{"id": "own", "preset": "builtin.study_eval", "static_args": ARGUMENTS}]
    return draft


def expected(values, *, paired=False):
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    if not paired:
        mean = stats.tmean(values)
        high = min(20 * mean, mean * math.exp((high - mean) / mean))
    figures = {"mean": stats.tmean(values), "stdev": stats.tstd(values), "ci95_low": low, "ci95_high": high}
    return pytest.approx({"n": len(values), **figures})


def test_scenarios_are_not_counted_as_noise_and_contrasts_are_paired(run, evaluated):
    assert run().code == 0
    summary = evaluated.read()
    assert summary["metrics_stats_by_condition"]["h1"]["rich"]["mine"] == expected([51, 52])
    assert summary["metrics_stats_by_scenario"]["h1"]["thin"]["city"]["mine"] == expected([102, 104])
    assert evaluated.read("h1/runs.json")[0]["aggregated_stats"]["mine"] == expected([1, 2])
    (contrast,) = summary["contrasts"]["h1"]
    assert (contrast["condition"], contrast["baseline"]) == ("thin", "rich")
    assert contrast["metrics"]["mine"] == expected([1, 2], paired=True)
    assert contrast["by_scenario"]["city"]["mine"] == expected([1, 2], paired=True)
    means = summary["metrics_by_condition"]["h1"]["rich"]
    assert (means["repetition"], means["nan"]) == (7, None)  # not mixed with the built-in measure of that name


def test_findings_reach_the_outputs_and_edited_files_are_kept(run, silab, draft, claude):
    assert silab("study", "organize", draft.shrink().save()).code == 2
    run()
    said = {"status": "refuted", "finding": "No gap.", "motivation": "Curiosity.", "follows_from": "h0"}
    draft.data["hypotheses"]["h1"] |= said
    draft.data["study"]["parent_studies"] = ["earlier"]
    assert silab("study", "organize", draft.save()).code == 0
    hypothesis = (draft.folder / "generated/organized/h1/hypothesis.yaml").read_text()
    notebook = draft.folder / "notebook.ipynb"
    for text in (hypothesis, notebook.read_text(), (draft.folder / "SUMMARY.md").read_text()):
        assert all(value in text for value in said.values())
    nbformat.validate(nbformat.read(notebook, 4))

    notebook.write_text(mine := notebook.read_text().replace("Takeaways", "My notes"))
    assert "notebook.ipynb has been edited" in run().err
    assert notebook.read_text() == mine
    assert len(claude.requests) == 12


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("raise ValueError('no such column')", "no such column"),
        ("pass", "wrote nothing"),
        ("import sys; open(sys.argv[-1], 'w').write('{\"mine\": 1}')", "no metrics"),
        ('import sys; open(sys.argv[-1], \'w\').write(\'{"aggregated": {"a": "b"}}\')', "must be a number"),
        ("import time; time.sleep(600)", "--timeout-seconds 0.2"),
    ],
)
def test_a_failed_evaluator_exits_1_and_is_retried_for_free(run, evaluated, claude, script, message):
    del evaluated.shrink().conditions["thin"]
    evaluated.write("eval.py", script)
    failed = run("--timeout-seconds", 0.2 if "sleep" in script else 0)
    assert (failed.code, message in failed.err, "failed or is gone: 1 of 1" in failed.out) == (1, True, True)
    evaluated.write("eval.py", EVAL)
    assert run().code == 0
    assert evaluated.read()["metrics_by_condition"]["h1"]["rich"]["mine"] == 1
    assert len(claude.requests) == 6


def test_an_evaluator_runs_again_only_when_it_changes(run, evaluated):
    evaluated.shrink().conditions["thin"] |= {"evaluations": [{"id": "own", "enabled": False}]}
    run()
    run()
    assert (evaluated.folder / "calls").read_text() == "x"
    evaluated.write("eval.py", EVAL.replace('"repetition": 7', '"repetition": 8'))
    run()
    assert evaluated.read()["metrics_by_condition"]["h1"]["rich"]["repetition"] == 8


def test_a_removed_evaluation_is_reported_and_made_again(run, draft, claude):
    draft.shrink()
    run()
    shutil.rmtree(draft.folder / "generated/eval")
    assert "is gone: 1 of 2" in run("--only-condition", "rich").out
    assert "is gone" not in run().out
    assert len(claude.requests) == 12


def test_every_forum_preset_writes_its_file_and_nothing_is_counted_twice(run, draft):
    names = [name for name, kind in PRESETS.items() if kind == "forum"]
    draft.shrink().data["evaluations"] = [{"id": name, "preset": f"builtin.{name}"} for name in names]
    assert run().code == 0
    for name in names:
        assert "aggregated" in draft.read(f"h1/rich/town/seed_1/eval/{name}/{name}.json")
    assert draft.read("h1/rich/town/seed_1/eval.json")["summary"]["actions"] == 4
    assert draft.read("h1/rich/town/seed_1/run/RUN_COMPLETE.json")["return_code"] == 0
    counts = draft.read("h1/runs.json")[0]["summary"]
    assert (counts["actions"], counts["probes_asked"]) == (4, 2)


def test_existing_runs_are_reused(run, evaluated, claude):
    def reusing(re_evaluate=False, **source):
        return {"execution": {"mode": "reuse_existing", "re_evaluate": re_evaluate}, "reuse": {"runs": [source]}}

    evaluated.shrink().defaults["seed_start"] = 5
    evaluated.write("foreign/eval.json", {"aggregated": {"mine": 9}})
    source = "runs/h1/rich/town/seed_5/run"
    evaluated.data["hypotheses"]["h2"] = {
        "conditions": {
            "again": reusing(source=source, re_evaluate=True),
            "plain": reusing(source=source),
            "foreign": reusing(source="foreign", eval="foreign/eval.json", seed=5),
        }
    }
    assert run().code == 0
    again, plain, _ = evaluated.read("h2/runs.json")
    assert (again["status"], again["seed"], again["aggregated"]["mine"]) == ("reused", 5, 5)
    assert sorted(plain["aggregated"]) == ["distinctiveness", "lexical_diversity", "repetition", "words_per_post"]
    assert evaluated.read()["contrasts"]["h2"][1]["metrics"]["mine"]["mean"] == 4
    assert len(claude.requests) == 12


def test_text_stays_text_in_markdown():
    assert escaped("<b>a_b | _c_ [d](e)\n$f$") == r"&lt;b&gt;a_b \| \_c\_ \[d\](e) \$f\$"


@pytest.mark.slow
def test_the_notebook_executes(run, draft):
    from nbclient import NotebookClient

    draft.defaults["overrides"]["num_steps"] = 8
    draft.data["evaluations"] = [{"preset": "builtin.activity_summary"}]
    run()
    notebook = nbformat.read(draft.folder / "notebook.ipynb", 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": draft.folder}}).execute()
    assert [cell.source[3] for cell in notebook.cells if cell.source.startswith("## ")] == list("123456789")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 5
    assert "thin minus rich" in json.dumps(outputs)
