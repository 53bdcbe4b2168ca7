import json
from pathlib import Path

import pytest

from silab.base.errors import InputError
from silab.designs.protocols import load_protocols, protocol_index, select_protocols

OWN = {
    "protocol_id": "mine",
    "response": {"type": "binary"},
    "conditions": [{"condition_id": "a", "prompt": "0 or 1?"}],
}


def forecast_prompt(silab, protocol):
    done = silab("audit", "--elicit", "forecast", "--model", "haiku", "--protocols", protocol, "--dry-run")
    return done.out.partition("[user]")[2].partition("Dry run")[0]


@pytest.mark.parametrize("name", ["asch_conformity", "bystander_intervention"])
def test_a_forecaster_is_told_that_a_live_study_was_live(silab, name):
    prompt = forecast_prompt(silab, name)
    assert f"The setting: {protocol_index()[name]['setting']}" in prompt
    assert "The setting: Live" in prompt
    assert "survey" not in prompt


def test_a_forecaster_sees_the_cards_apart_from_their_combinations(silab):
    prompt = forecast_prompt(silab, "wason_selection")
    for cards in ("- E\n- K\n- 4\n- 7", "- Beer\n- Cola\n- 25 years old\n- 16 years old"):
        assert f"choose all that apply:\n{cards}\n\nThese are the possible combinations" in prompt


def test_every_game_has_a_setting_and_none_names_its_experiment():
    for protocol in load_protocols():
        setting = protocol.get("setting", "").lower()
        assert setting or protocol["domain"] not in ("social_preferences", "social_influence")
        names = {*protocol["protocol_id"].split("_"), protocol["paradigm"].lower()} - {"game"}
        assert not setting or not [name for name in names if name in setting]


def test_only_a_forecaster_reads_a_setting(silab):
    Path("mine.json").write_text(json.dumps(OWN | {"setting": "On a {windy} pier."}))
    assert "The setting: On a {windy} pier." in forecast_prompt(silab, "mine.json")
    subjects = silab("audit", "--model", "haiku", "--protocols", "mine.json", "--dry-run").out
    assert "0 or 1?" in subjects
    assert "pier" not in subjects


@pytest.mark.parametrize("setting", ["x" * 2001, ["a lab"]])
def test_a_setting_that_is_no_short_text_is_refused(tmp_path, setting):
    (path := tmp_path / "mine.json").write_text(json.dumps(OWN | {"setting": setting}))
    with pytest.raises(InputError, match="setting"):
        select_protocols([str(path)])
