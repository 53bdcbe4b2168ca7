import json
import shutil

import pytest

from silab import protocol_index
from silab.base.files import bundled
from tests.scripted import answer

RICH = "runs/h1/rich/town/seed_1/run"
OUTDATED = "left out of contrasts, as they were made before their content changed"


def reusing(**source):
    return {"execution": {"mode": "reuse_existing"}, "reuse": {"runs": [source]}}


def follow_up(draft):
    conditions = {"base": reusing(source=RICH), "thin": {"overrides": {"agents": "thin"}}}
    draft.shrink().data["hypotheses"]["h2"] = {"conditions": conditions}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def warnings(draft):
    return "\n".join(draft.read()["warnings"])


def test_old_content_is_not_contrasted_with_new(run, draft):
    draft.defaults["seed_repeats"] = 1
    run()
    edit(draft.folder / "scenarios/town/conf/scenario.yaml", "small", "large")
    run("--only-condition", "rich")
    assert f"{OUTDATED}: 1 of 4, such as h1__thin__town__seed1" in warnings(draft)
    (contrast,) = draft.read()["contrasts"]["h1"]
    parts = (contrast["metrics"], contrast["by_scenario"]["town"], contrast["by_scenario"]["city"])
    assert [part["words_per_post"]["n"] for part in parts] == [0, 0, 1]
    run()
    assert OUTDATED not in warnings(draft)
    assert draft.read()["contrasts"]["h1"][0]["metrics"]["words_per_post"]["n"] == 1


@pytest.mark.parametrize(
    ("scenario", "overrides", "file", "old", "new"),
    [
        ("town", {"num_steps": 2}, "scenarios/town/conf/agents/default.yaml", "swim", "dive"),
        ("town", {"num_steps": 2}, "scenarios/town/conf/agents/default.yaml", "agents", "broken"),
        ("pilot", {"design": "ask.yaml", "n": 2}, "ask.yaml", "Trust?", "Faith?"),
        ("audit", {"protocols": "mine.json", "n": 2}, "mine.json", "Mine", "Ours"),
        ("audit", {"protocols": "dictator_game", "n": 2, "pack": "pack"}, "pack/anes_001.json", '"age"', '"years"'),
    ],
)
def test_organize_notices_each_kind_of_edit(run, silab, draft, claude, scenario, overrides, file, old, new):
    draft.write("ask.yaml", {"questions": [{"id": "trust", "text": "Trust?", "number": {"min": 0, "max": 10}}]})
    draft.write("mine.json", {**protocol_index()["dictator_game"], "name": "Mine"})
    if "pack" in overrides:
        shutil.copytree(bundled("personas"), draft.folder / "pack")
    if scenario != "town":
        claude.script = lambda request: answer(3)
    draft.shrink().defaults["overrides"] = overrides
    draft.data["study"]["scenarios"] = [scenario]
    draft.data["hypotheses"]["h1"]["conditions"] = {"a": {}, "b": {"overrides": {"effort": "high"}}}
    assert run().code == 0
    assert (OUTDATED in warnings(draft), len(draft.read()["contrasts"]["h1"])) == (False, 1)
    edit(draft.folder / file, old, new)
    assert silab("study", "organize", draft.folder).code == 0
    assert (f"{OUTDATED}: 2 of 2" in warnings(draft), draft.read()["contrasts"]["h1"]) == (True, [])


def test_a_reused_run_with_other_settings_is_pointed_out(run, silab, draft, claude):
    follow_up(draft)
    run()
    assert "eused runs" not in warnings(draft)

    draft.defaults["overrides"]["num_steps"] = 3
    silab("study", "run", draft.save(), "--model", "sonnet", "--base-url", claude.url)
    models = '"anthropic/claude-haiku-5-5" and "anthropic/claude-sonnet-5-6"'
    assert f"h2: reused runs differ from its others in what no condition sets: model ({models})" in warnings(draft)
    assert "num_steps (2 and 3)" in warnings(draft)
    assert f"newer folder beside them: 1, such as {RICH}, which has run_2" in warnings(draft)

    draft.defaults["overrides"]["num_steps"] = 2
    run()
    assert "eused runs" not in warnings(draft)


def test_a_reused_run_of_older_content_is_pointed_out(run, draft):
    follow_up(draft)
    run()
    edit(draft.folder / "scenarios/town/conf/scenario.yaml", "small", "large")
    run("--only-hypothesis", "h2")
    assert "no condition sets: the content of scenario/world.json." in warnings(draft)


def test_a_reused_run_is_filed_under_its_own_scenario(run, silab, draft):
    def filed(scenarios, **source):
        draft.data["hypotheses"] = {"h2": {"conditions": {"old": {**reusing(**source), "scenarios": scenarios}}}}
        planned = silab("study", "plan", draft.save(), "--json")
        return planned.err if planned.code else json.loads(planned.out)["runs"][0]["scenario"]

    draft.shrink()
    run()
    shutil.copytree(draft.folder / RICH, draft.folder / "city/copy")
    draft.write("foreign/eval.json", {"aggregated": {"mine": 9}})
    for source in (RICH, "city/copy"):
        assert filed(["city", "town"], source=source) == "town"
        assert "is a run of town, and this condition has city" in filed(["city"], source=source)
        assert filed(["city"], source=source, scenario="city") == "city"
    assert filed(["city"], source="foreign") == "city"
    assert "does not show its scenario" in filed(["city", "town"], source="foreign")
    assert "no home folder" in filed(["city"], source="~nobodyx/run")
