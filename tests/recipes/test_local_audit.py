import json
import re
from itertools import groupby
from threading import Event

import pytest

from silab import Run
from silab.base.errors import InputError
from silab.models.local.model import LocalModel
from tests.models.local.test_subject import Fake

AUDIT = ["audit", "--protocols", "dictator_game", "trolley_switch", "ultimatum_proposer", "--n", 2, "--out", "run"]
LINE = re.compile(r"(\w+): ([\d.]+) of 100, where chance is ([\d.]+)")


@pytest.fixture
def asked(monkeypatch, blank_pngs):
    """The labels of each trial that the local provider is asked. A fake stands in for its engine."""
    engine = Fake({'is "': {"0": 0.3, "5": 0.2, "Yes": 0.3, "No": 0.2}})
    engine.name, engine.abandoned = "fake", Event()
    monkeypatch.setattr("silab.models.local.model.Engine", lambda model_id: engine)
    labels, advance = [], LocalModel.advance

    async def record(model, trial, turns, tools):
        labels.append(trial.labels)
        return await advance(model, trial, turns, tools)

    monkeypatch.setattr(LocalModel, "advance", record)
    return labels


def runs_of(labels, key):
    return [value for value, _ in groupby(label[key] for label in labels)]


def test_each_protocols_final_score_is_shown_once_before_the_next_is_asked(silab, asked, monkeypatch):
    said = []
    monkeypatch.setattr("silab.api.watch.Terminal.say", lambda _, line: said.append((line, asked[-1:])))
    scores = json.loads(silab(*AUDIT, "--json").out)["protocols"]

    shown = [(LINE.fullmatch(line), last) for line, last in said if LINE.fullmatch(line)]
    final = [(score["protocol_id"], f"{score['overall']:.1f}", f"{score['chance']:.1f}") for score in scores]
    assert [line.groups() for line, _ in shown] == final
    assert [last[0]["protocol_id"] for _, last in shown] == runs_of(asked, "protocol_id") == AUDIT[2:5]
    assert runs_of(Run("run").rows(), "subject_id") == ["s0001", "s0002"]


def test_a_whole_persona_keeps_its_trials_together(silab, asked):
    silab(*AUDIT, "--strategy", "baseline_static")
    assert runs_of(asked, "subject_id") == ["s0001", "s0002"]


def test_a_resumed_run_shows_every_score(silab, asked, monkeypatch):
    advance = LocalModel.advance

    async def stop_at_the_second(model, trial, turns, tools):
        if asked:
            raise InputError("Stopped.")
        return await advance(model, trial, turns, tools)

    monkeypatch.setattr(LocalModel, "advance", stop_at_the_second)
    assert not LINE.search(silab(*AUDIT).err)
    monkeypatch.setattr(LocalModel, "advance", advance)
    assert [name for name, _, _ in LINE.findall(silab(*AUDIT).err)] == AUDIT[2:5]
