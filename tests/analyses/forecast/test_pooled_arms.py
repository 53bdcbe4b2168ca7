"""A level that pools arms is forecast as their mean, by how many people each gets."""

import json
from pathlib import Path

import pytest

from tests.forecasts import json_of, reads_the_lever
from tests.qsf import block, group, passage, question, randomizer, saved


def arm(name, lever):
    return block(name, passage(name, f"A lever at {lever}."))


def raw_effects(silab, claude, arms, **keys):
    claude.script = reads_the_lever
    Path("plan.yaml").write_text(json.dumps({"design": saved(randomizer(*arms), question("y")), **keys}))
    found = json_of(silab("forecast", "plan.yaml", *claude.flags, "--yes", "--json"))
    return {next(iter(effect["levels"].values()))[0]: 100 * effect["raw"] for effect in found["effects"]}


def test_levels_with_one_name(silab, claude):
    arms = [arm("Control", 40), arm("Weak", 40), arm("Strong", 70)]
    assert raw_effects(silab, claude, arms, names={"Weak": "Ad", "Strong": "Ad"}) == pytest.approx({"Ad": 15})


def test_a_randomizer_within_the_control_of_a_design_that_goes_in_parts(silab, claude):
    fillers = group(block("Control", passage("start")), randomizer(arm("Ties", 20), arm("Dances", 40)))
    arms = [fillers | {"Description": "Control"}, *(arm(f"Ad {lever}", lever) for lever in range(50, 75))]
    assert raw_effects(silab, claude, arms) == pytest.approx({f"Ad {lever}": lever - 30 for lever in range(50, 75)})


def test_an_arm_that_is_drawn_twice_as_often_counts_twice(silab, claude):
    arms = [arm("Control", 40), arm("Weak", 40), arm("Strong", 70), arm("Strong", 70)]
    assert raw_effects(silab, claude, arms, names={"Weak": "Ad", "Strong": "Ad"}) == pytest.approx({"Ad": 20})
