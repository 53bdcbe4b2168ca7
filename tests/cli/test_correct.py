import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from silab import Run, protocol_index
from silab.populations.packs import load_pack
from tests.surveys import write_short_pack

PERSONAS, PEOPLE = 60, 20


def write(name, header, rows):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n", encoding="utf-8")


@pytest.fixture
def correct(silab):
    """People answer 1 to 5, and one more in the frame `up`. The model answers as they do, plus two."""
    rows = [(f"p{i}", frame, i % 5 + 1 + (frame == "up")) for i in range(PERSONAS) for frame in ("up", "down")]
    write("sim.csv", "persona_id,frame,value", [(*row[:2], row[2] + 2) for row in rows])
    write("human.csv", "Persona ID,Frame,Value", rows[: 2 * PEOPLE])
    return lambda *flags: silab("correct", "sim.csv", "--human", "human.csv", *flags)


def estimates(finished):
    assert finished.code == 0, finished.err
    result = json.loads(finished.out)
    return [result[name]["estimate"] for name in ("human_only", "simulated_only", "corrected")]


def test_a_mean_a_share_and_a_difference(correct):
    down = ["--column", "frame", "--condition", "DOWN", "--json"]

    assert estimates(correct(*down)) == pytest.approx([3, 5, 3])
    assert estimates(correct(*down, "--share", 4, 5)) == pytest.approx([0.4, 0.4, 0.4])
    assert estimates(correct(*down, "--share", 1)) == pytest.approx([0.2, 0, 0.2])
    assert estimates(correct("--column", "frame", "--difference", "down", "up", "--json")) == pytest.approx([-1] * 3)


def test_it_says_what_the_simulation_was_worth_even_when_nothing(correct):
    down = ["--column", "frame", "--condition", "down"]

    assert "worth about 3" in correct(*down).out
    assert "worth no more people" in correct(*down, "--share", 1).out


def test_replicates_and_probabilities_average_within_a_persona(correct):
    shares = '"{""0"": 0.1, ""10"": 0.4, ""Unsure"": 0.5}"'
    rows = [("p0", 0, "", "ok")] * 50 + [(f"p{i}", 0, shares, "ok") for i in range(1, 8)] + [("p8", 99, "", "invalid")]
    write("sim.csv", "persona_id,value,probabilities,status", rows)
    write("human.csv", "persona_id,value", [*((f"P{i}", i) for i in range(5)), ("p5", ""), ("p8", 99)])

    assert estimates(correct("--json"))[:2] == pytest.approx([109 / 6, 7])
    assert "no usable simulated answer: 1, of whom 1 are among your people. All are kept" in correct().out


def test_people_may_answer_in_labels_under_the_questions_name(correct):
    rows = [(f"p{i}", question, ("No", "Yes")[i % 2], i % 2) for i in range(20) for question in ("tea", "milk")]
    write("sim.csv", "persona_id,question_id,answer,value", rows)
    write("human.csv", "persona_id,tea,milk", [(f"p{i}", "yes" if i < 2 else "No", 1) for i in range(8)])

    assert estimates(correct("--question", "tea", "--share", "Yes", "--json"))[:2] == [0.25, 0.5]
    assert estimates(correct("--column", "question_id", "--difference", "milk", "tea", "--json"))[:2] == [0.75, 0]
    assert "--question" in correct().err


@pytest.mark.parametrize(
    ("people", "flags", "message"),
    [
        ([(f"x{i}", 1) for i in range(9)], [], "no persona_id, such as 'x0'"),
        ([(f"p{i}", i) for i in range(PERSONAS)], [], "nobody to add"),
        ([(f"p{i}", i) for i in range(3)], [], "only 3 people"),
        ([("p1", 1), ("p1", 2)], [], "row 3: 'p1' answers twice"),
        ([("", 1)], [], "row 2: persona_id is blank"),
        ([("p1", "lots")], [], "'lots' is not a number"),
        ([("p1", "")], [], "no row has a value"),
        ([("p1", 1)], ["--share", 70], "nobody gave that value"),
        ([("p1", 1)], ["--question", "tea"], "Unknown question 'tea'"),
    ],
)
def test_bad_input_is_named(correct, people, flags, message):
    write("human.csv", "persona_id,value", people)
    finished = correct("--column", "frame", "--condition", "up", *flags)

    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err


def test_a_mistyped_condition_is_not_dropped_in_silence(correct):
    flags = ["--column", "frame", "--condition", "up"]
    assert "not simulated" not in correct(*flags).out
    write("human.csv", "persona_id,frame,value", [(f"p{i}", "up" if i else "upp", i) for i in range(9)])
    assert "not simulated, such as 'upp': 1." in correct(*flags).out


def test_conditions_are_never_pooled_unasked(correct):
    assert "--condition, or two with --difference" in correct("--column", "frame").err
    assert "Valid: up, down" in correct("--column", "frame", "--difference", "up", "left").err
    write("human.csv", "persona_id,value", [("p1", 1)])
    assert "needs a column 'frame'" in correct("--column", "frame", "--difference", "up", "down").err


def test_a_run_and_its_export_agree_and_leave_out_variants(silab, claude):
    silab("audit", *claude.flags, "--protocols", "risky_choice_framing", "--n", 12, "--robustness", "--out", "run")
    rows = [row for row in Run("run").rows() if not row["variant"]]
    gain, loss = ([row for row in rows if row["condition_id"] == name] for name in ("gain", "loss"))
    people = [(row["persona_id"], row["condition_id"], row["value"]) for row in gain[:6] + loss[6:]]
    write("human.csv", "persona_id,condition,value", people)
    flags = ["--human", "human.csv", "--difference", "gain", "loss", "--json"]
    from_run = silab("correct", "run", *flags)

    assert from_run.out == silab("correct", "run/responses.csv", *flags).out
    assert estimates(from_run)[1] == pytest.approx(
        sum(a["value"] - b["value"] for a, b in zip(gain, loss, strict=True)) / 12
    )
    assert not json.loads(from_run.out)["paired"]


def simulate(protocol, values, question=""):
    rows = [(protocol, question, f"p{i}", value) for i, value in enumerate(values)]
    write("sim.csv", "protocol_id,question_id,persona_id,value", [*rows, ["NA"] * 4])


def ask(values):
    write("human.csv", "persona_id,value", [(f"p{i}", value) for i, value in enumerate(values)])


def test_the_protocols_exclusion_rule_applies_to_both_sides(correct):
    simulate("anchoring", [20_000] * 20 + [1_000_000])
    ask([1_000_000, *range(28_000, 33_000, 1_000)])

    assert estimates(correct("--json"))[:2] == [30_000, 20_000]
    assert "People at or beyond" in correct().out


@pytest.mark.parametrize(
    ("protocol", "value", "message"),
    [
        ("prisoners_dilemma", 2, "row 7: 2 is not 0 or 1"),
        ("dictator-game", 99, "row 7: 99 is outside the range 0 to 10"),
        ("cognitive_reflection", 2, "row 7: 2 is outside the range 0 to 1."),
    ],
)
def test_people_must_be_on_the_protocols_range(correct, protocol, value, message):
    questions = protocol_index()["cognitive_reflection"]["conditions"][0]["questions"]
    simulate(protocol, [0, 1] * 10, questions[0]["id"])
    ask([1] * 5 + [value])
    finished = correct()

    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err


def test_a_simulation_on_another_scale_is_named_and_not_checked(correct):
    simulate("dictator_game", [0, 50] * 10)
    ask([10, 20, 30, 40, 50])

    assert estimates(correct("--json"))[:2] == [30, 25]
    assert "not on the range of dictator_game" in correct().out


def test_a_mistyped_protocol_is_not_dropped_in_silence(correct):
    simulate("dictator_game", [0, 5] * 10)
    names = ["dictator-game"] * 5 + ["dictator", "public_goods"]
    write("human.csv", "protocol,persona_id,value", [(name, f"p{i}", i) for i, name in enumerate(names)])

    assert estimates(correct("--json"))[0] == 2
    assert "such as 'dictator': 1." in correct().out


@pytest.mark.parametrize(("suffix", "save"), [("dta", pyreadstat.write_dta), ("sav", pyreadstat.write_sav)])
def test_conditions_may_have_value_labels(silab, correct, suffix, save):
    for name, column in (("sim", "frame"), ("human", "Frame")):
        frame = pd.read_csv(f"{name}.csv").rename(columns={"Persona ID": "persona_id"})
        frame[column] = frame[column].map({"up": 1, "down": 2})
        save(frame, f"{name}.{suffix}", variable_value_labels={column: {1: "up", 2: "down"}})
    flags = ["--column", "frame", "--difference", "down", "up", "--json"]

    assert estimates(silab("correct", f"sim.{suffix}", "--human", f"human.{suffix}", *flags)) == pytest.approx([-1] * 3)


def test_a_files_weights_are_used_or_declined_and_never_ignored(correct):
    people = [(f"p{i}", i, 1 + i) for i in range(6)]
    write("sim.csv", "persona_id,value,weight", [(f"p{i}", i % 6, 10 * (1 + i % 6)) for i in range(18)])
    write("human.csv", "persona_id,value,weight", people)
    assert "give --weight weight" in correct().err
    assert estimates(correct("--weight", "weight", "--json")) == pytest.approx([70 / 21] * 3)
    assert estimates(correct("--weight", "none", "--json")) == pytest.approx([2.5] * 3)

    write("human.csv", "persona_id,value,weight", [(id_, value, 7 - weight) for id_, value, weight in people])
    assert "weights that the simulated personas lack" in correct("--weight", "weight").err
    simulate("", [0, 5] * 10)
    assert "weights that the simulated personas lack" in correct().err


def test_a_packs_weights_are_used(silab, claude):
    write_short_pack(Path("pack"), lambda persona: persona.update(weight=ord(persona["persona_id"][-1])))
    silab("audit", *claude.flags, "--protocols", "dictator_game", "--n", 8, "--pack", "pack", "--out", "run")
    gifts = {row["persona_id"]: gift for gift, row in zip((0, 0, 0, 1, 9), Run("run").rows(), strict=False)}
    write("human.csv", "persona_id,value", gifts.items())
    mean = np.average(list(gifts.values()), weights=[ord(id_[-1]) for id_ in gifts])

    assert mean != pytest.approx(2)
    assert estimates(silab("correct", "run", "--human", "human.csv", "--json"))[0] == pytest.approx(mean)
    assert ", weighted" in silab("correct", "run", "--human", "human.csv").out


def test_unordered_codes_are_not_averaged_and_the_heading_names_what_is_counted(silab, claude):
    options = {"drink": ["Tea", "Milk", "Juice"], "side": ["Left", "Right"], "buy": {"No": 0, "Yes": 1}}
    questions = [{"id": id_, "text": f"{id_}?", "options": labels} for id_, labels in options.items()]
    Path("design.yaml").write_text(json.dumps({"questions": questions}))
    silab("pilot", "design.yaml", *claude.flags, "--n-personas", 12, "--out", "run")
    personas = sorted({row["persona_id"] for row in Run("run").rows()})
    said = [("Tea", "Left", "Yes")] * 2 + [("Juice", "Right", "No")] * 6
    write("human.csv", "persona_id,drink,side,buy", [(id_, *one) for id_, one in zip(personas, said, strict=False)])

    def corrected(source, question, *flags):
        return silab("correct", source, "--human", "human.csv", "--question", question, *flags)

    assert "no mean. Say which to count with --share: Tea, Milk, Juice" in corrected("run", "drink").err
    assert "Share answering Juice to drink" in corrected("run", "drink", "--share", 3).out
    for question, label in (("side", "Left"), ("buy", "Yes")):
        assert f"Share answering {label} to {question}" in corrected("run", question).out
        assert estimates(corrected("run", question, "--json"))[0] == 0.25
    assert "no mean: Left = 1, Right = 2. Say which" in corrected("run/responses.csv", "side").err


def test_a_tables_labels_get_a_mean_where_they_show_an_order(correct):
    labels = ("Disagree", "Neutral", "Agree")
    write("sim.csv", "persona_id,answer,value", [(f"p{i}", labels[i % 3], i % 3 + 1) for i in range(30)])
    write("human.csv", "persona_id,value", [(f"p{i}", i % 3 + 1) for i in range(6)])

    assert estimates(correct("--json")) == pytest.approx([2, 2, 2])


def test_a_survey_of_a_packs_items_is_corrected_from_labels(silab, claude):
    write_short_pack(Path("pack"))
    silab("survey", *claude.flags, "--strategies", "demographics", "--n", 10, "--pack", "pack", "--out", "run")
    item = next(one for one in load_pack("pack").info.items if one.id == "government_services")
    labels = list(item.choices)[:2] * 3 + list(item.off_scale[:1])
    personas = sorted({row["persona_id"] for row in Run("run").rows()})
    write("human.csv", "persona_id,value", [(id_, f'"{one}"') for id_, one in zip(personas, labels, strict=False)])
    finished = silab("correct", "run", "--human", "human.csv", "--question", item.id, "--json")

    assert estimates(finished)[0] == sum(list(item.choices.values())[:2]) / 2
    assert json.loads(finished.out)["people"] == 6
