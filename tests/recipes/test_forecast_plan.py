"""A forecast follows the study's plan: what the forecaster is shown, what is paid for, and how arms are ranked."""

import json
import re
from pathlib import Path

import pytest

from tests.forecasts import CASES, check_ids, json_of, passes_check, says
from tests.qsf import block, branch, field_is, passage, question, randomizer, saved, setting
from tests.scripted import subject

SCALE = ["Not at all", "A little", "A lot"]


@pytest.fixture
def prompts(claude, forecast):
    claude.script = passes_check
    return lambda: [request.prompt for request in claude.requests if not check_ids(request.prompt)]


def versions_in(prompt):
    return sorted(re.findall(r'<version name="[^"]*">\n(.*?)\n</version>', prompt, re.DOTALL))


def test_one_of_two_texts_is_two_versions_and_an_effect(forecast, prompts):
    assert len(json_of(forecast(design=CASES / "one_of_two_texts.qsf"))["effects"]) == 1
    (prompt,) = prompts()
    assert [len(version.splitlines()) for version in versions_in(prompt)] == [1, 1]


def test_each_version_of_two_of_three_blocks_reads_two(forecast, prompts):
    forecast(design=CASES / "two_of_three_blocks.qsf")
    (prompt,) = prompts()
    assert [len(version.splitlines()) for version in versions_in(prompt)] == [2, 2, 2]


def test_an_order_of_blocks_is_a_treatment(forecast, prompts):
    assert "fair" in [effect["id"] for effect in json_of(forecast(design=CASES / "order.qsf"))["effects"]]


def test_independent_randomizers_are_not_crossed_and_nothing_is_left_out(forecast, prompts):
    found = json_of(forecast(design=CASES / "many_randomizers.qsf"))
    assert {len(effect["levels"]) for effect in found["effects"]} == {1}
    assert all(effect["interval"] for effect in found["effects"])
    assert len(prompts()) <= len(found["factors"]) == len({effect["id"] for effect in found["effects"]})


def test_shared_text_stands_once_and_consent_and_contacts_stay_out(forecast, prompts):
    story = "A long story that everyone reads. " * 10
    consent = "Informed consent. Your participation is voluntary. Write to staff@example.org. Do you consent?"
    arms = randomizer(passage("low", "It costs $1."), passage("high", "It costs $4."))
    saved(question("consent", text=consent), passage("story", story), arms, question("keen", choices=SCALE))
    assert forecast(design="s.qsf").code == 0
    (prompt,) = prompts()
    assert (prompt.count(story.strip()), "example.org" in prompt) == (1, False)
    assert prompt.index("A long story") < prompt.index("It costs") < prompt.index("[Question 1]")


def messages(levers, **more):
    levels = {
        "control": "A lever at 50.",
        **{f"m{place}": f"Message {place}. A lever at {at}." for place, at in enumerate(levers)},
    }
    questions = [{"id": "yes", "text": "Agree?", "options": ["Yes", "No"]}]
    design = {"factors": {"message": levels}, "vignette": "{message}", "questions": questions, **more}
    Path("messages.json").write_text(json.dumps(design))
    return "messages.json"


def test_many_arms_are_differences_from_the_control_and_are_ranked(forecast, claude, silab):
    found = json_of(forecast("--out", "run", design=messages([51, 52, 50, 53, 70, 69, 51, 52])))
    assert sum(request.prompt.count("minus that of version") for request in claude.requests) == 8
    assert [effect["raw"] for effect in found["effects"]] == pytest.approx([0.01, 0.02, 0, 0.03, 0.2, 0.19, 0.01, 0.02])
    (ranking,) = found["ranking"]
    assert (ranking["control"], ranking["among"], ranking["short_list"]) == ("control", 2, ["m4", "m5"])
    assert sum(arm["chance"] for arm in ranking["arms"]) == pytest.approx(2)
    assert ranking["people_needed"] == pytest.approx(found["effects"][4]["people_needed"] / 3, abs=3)
    assert "Field m4, m5 beside control" in silab("analyze", "run").out


def test_arms_that_cannot_be_told_apart_are_said_to_be(forecast, silab):
    (ranking,) = json_of(forecast("--out", "run", design=messages([55, 56, 55, 54, 55, 56, 55, 54])))["ranking"]
    assert (ranking["short_list"], ranking["people_needed"]) == ([], None)
    assert "cannot tell these apart" in silab("analyze", "run").out


def test_a_scale_that_is_listed_from_its_top_keeps_the_sign_of_its_differences(forecast, claude):
    design = messages(range(6), questions=[{"id": "q", "text": "Keen?", "scale": {"A lot": 3, "Some": 2, "None": 1}}])
    claude.script = says(lambda text: [30 if "Message" in text else 20, 60, 20], doubt=5)
    assert [effect["raw"] for effect in json_of(forecast(design=design))["effects"]] == pytest.approx([0.2] * 6)
    assert any('where "None" is 0 and "A lot" is 100' in request.prompt for request in claude.requests)


def test_with_many_arms_a_scale_is_asked_as_a_whole_and_only_outcomes_are_paid_for(forecast, prompts):
    questions = [{"id": name, "text": f"Do you {name} it?", "scale": SCALE} for name in ("like", "hate", "know")]
    declared = {
        "scales": {"liking": {"items": ["like", "hate"], "reverse": ["hate"]}},
        "analysis": {"outcomes": ["liking"]},
    }
    found = json_of(forecast(design=messages(range(8), questions=questions, **declared)))
    assert [effect["id"] for effect in found["effects"]] == ["liking"] * 8
    (prompt,) = prompts()
    assert ("- A lot (3)" in prompt, "- A lot (1)" in prompt, "know it" in prompt, "liking" in prompt) == (
        True,
        True,
        False,
        False,
    )


def test_an_arm_that_is_closed_to_a_person_is_not_shown_as_the_arm_that_they_get_instead(forecast, prompts):
    weather = randomizer(setting(weather="sun"), setting(weather="rain"))
    loss = branch(field_is("weather", "rain"), block("Loss", passage("loss", "You lose.")))
    stories = randomizer(loss, block("Gain", passage("gain", "You win.")))
    forecast(design=saved(weather, stories, question("glad", choices=SCALE)))
    (prompt,) = prompts()
    assert "one of the versions A, B, C at random" in prompt
    assert versions_in(prompt) == ["You lose.", "You win."]


@pytest.mark.slow
def test_arms_that_close_each_other_are_all_forecast(forecast, prompts, shared_data):
    found = json_of(forecast(design=shared_data / "replications" / "child2018_rescue.qsf"))
    assert [cell["replies"] for stated in found["questions"] for cell in stated["cells"]] == [1] * 54


def test_arms_that_cannot_be_paired_are_not_paid_for(forecast, prompts, claude):
    arms = randomizer(question("stay", choices=("Stay", "Switch")), question("join", choices=("Join", "Leave")))
    done = forecast(design=saved(arms))
    assert (done.code, claude.requests) == (2, [])
    assert "Needs a measure: stay and join" in done.err


def test_a_design_that_has_lost_its_keys_is_not_the_run_in_the_folder(forecast, prompts, silab, claude):
    stories = randomizer(block("Gain", passage("gain")), block("Loss", passage("loss")))
    bare = saved(stories, question("glad", choices=SCALE))
    Path("plan.yaml").write_text(f"design: {bare}\nanalysis: {{control: {{condition: Loss}}}}")
    assert forecast("--out", "run", design="plan.yaml").code == 0
    assert "holds a different run" in forecast("--out", "run", design=bare).err

    claude.script = subject
    for design, control in (("plan.yaml", "Loss"), (bare, "Gain")):
        (effect,) = json_of(silab("pilot", design, "--n", 4, "--out", "pilot", "--json", *claude.flags))["effects"]
        assert effect["levels"]["condition"][1] == control


BY_JOB = """
factors: {note: {control: "", thanks: Your employer thanks you.}}
flow:
  - {id: works, text: "Do you have a job?", options: [Yes, No]}
  - if: works == "No"
    then: [{end: screened}]
  - {id: job, text: "What is it?", options: [Nurse, Teacher, Cook, Other]}
  - text: "Imagine a usual week. {note}"
  - {id: ward, text: "Will you stay on your ward?", options: [Yes, No], show_if: job == "Nurse"}
  - {id: school, text: "Do you enjoy teaching?", options: [Yes, No], show_if: job == "Teacher"}
  - {id: stove, text: "Do you cook with gas?", options: [Yes, No], show_if: job == "Cook"}
  - {id: move, text: "Would you move?", options: [Yes, No], show_if: job != "Nurse"}
"""


def test_outcomes_that_exclude_each_other_are_all_forecast(forecast, prompts):
    Path("jobs.yaml").write_text(BY_JOB)
    effects = json_of(forecast(design="jobs.yaml"))["effects"]
    assert {effect["id"] for effect in effects if effect["interval"]} == {"ward", "school", "stove", "move"}
    assert len(prompts()) == 3
    assert not any("[Question" in version for prompt in prompts() for version in versions_in(prompt))


def test_a_forecaster_is_told_whose_answers_it_forecasts(forecast, prompts):
    Path("jobs.yaml").write_text(BY_JOB)
    forecast(design="jobs.yaml")
    told = dict(re.findall(r'\] (.*)\n\(Of those who answer "What is it\?", .* who say (.*)\.\)', "".join(prompts())))
    assert told["Will you stay on your ward?"] == '"Nurse"'
    assert told["Would you move?"] == '"Teacher" / "Cook" / "Other"'
    assert all('Those who say "Yes" go on.' in prompt for prompt in prompts())
