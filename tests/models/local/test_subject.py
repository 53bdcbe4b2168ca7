import json

import pytest

from silab.journal.records import Grant, Sampling, Trial
from silab.models.base import ToolSpec, TrialFault
from silab.models.local.spelling import END
from silab.models.local.subject import LocalSubject, load_wording
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL
from silab.questions.forms import Choice, Fields, MultiChoice, Number, Text

WORDING = load_wording()
YES_NO = Choice(options=("Yes", "No"))
SPECS = [
    ToolSpec(MODULES_TOOL, "Recall.", {"properties": {"modules": {"items": {"enum": ["economy", "health", "faith"]}}}}),
    ToolSpec(SKILL_TOOL, "Pick.", {"properties": {"skill_type": {"enum": ["recall", "decision"]}}}),
]
ANSWERS = {WORDING.one_start: {"Yes": 0.6, "No": 0.3, "Maybe": 0.1}}
TOOL_USER = {
    WORDING.skill_start: {"recall": 0.5, "decision": 0.4, "magic": 0.1},
    "economy": {'", "': 0.9, '".': 0.1},
    "health": {'", "': 0.9, '".': 0.1},
    "faith": {'", "': 0.9, '".': 0.1},
    **ANSWERS,
    '"': {"economy": 0.3, "health": 0.3, "faith": 0.3, "secrets": 0.1},
}


class Fake:
    """Predicts by the first ending that matches the reply so far, and otherwise ends its turn."""

    def __init__(self, endings):
        self.endings = endings

    def next_tokens(self, messages, replies):
        self.messages = messages
        return [self.after(reply) for reply in replies]

    def after(self, reply):
        return next((then for ending, then in self.endings.items() if reply.endswith(ending)), {END: 1.0})

    def count_tokens(self, messages):
        return 7

    def writable_start(self, text):
        return text.partition("☃")[0]


def turn(model, answer, *, seed=0, turns=(), specs=(), most_modules=None, **settings):
    grant = Grant(persona_id="anes_007", tools=(), skills=(), fields={}, most_modules=most_modules)
    trial = Trial(id="t", labels={}, system="Be {you}.", prompt="Well {then}?", answer=answer, grant=grant, seed=seed)
    sampling = Sampling(**{"model": "local/x", "max_tokens": 20, **settings})
    return LocalSubject(model, WORDING, sampling, trial).take_turn(turns, specs)


def loop(model, specs=SPECS, **settings):
    turns = []
    while (last := turn(model, YES_NO, turns=turns, specs=specs, **settings)).stop == "tools":
        [call] = last.tool_calls
        turns.append(last.model_copy(update={"tool_calls": (call.model_copy(update={"result": f"<{call.name}>"}),)}))
    return [done.tool_calls[0] for done in turns], last


def test_probabilities_are_not_normalised():
    result = turn(Fake(ANSWERS), YES_NO, elicit="logprobs")
    assert (result.stop, result.probabilities, result.usage.input) == ("answer", (("Yes", 0.6), ("No", 0.3)), 7)


def test_several_come_as_a_list_in_the_order_shown():
    model = Fake({WORDING.several_start: {"K": 1.0}, "K": {" and E": 1.0}})
    assert turn(model, MultiChoice(options=("E", "K")), elicit="logprobs").probabilities == ((["E", "K"], 1.0),)


def test_samples_follow_the_seed_and_may_be_invalid():
    texts = [turn(Fake(ANSWERS), YES_NO, seed=seed).text for seed in range(60)]
    assert set(texts) == {f'My answer is "{word}"' for word in ("Yes", "No", "Maybe")}
    assert texts == [turn(Fake(ANSWERS), YES_NO, seed=seed).text for seed in range(60)]
    assert {turn(Fake(ANSWERS), YES_NO, seed=seed, temperature=0).text for seed in range(20)} == {'My answer is "Yes"'}


@pytest.mark.parametrize("answer", [Number(), Text(), Fields(fields={"text": Text()})])
def test_a_reply_that_reaches_the_limit_is_cut_off(answer):
    result = turn(Fake({"": {"1": 1.0}}), answer)
    assert (result.stop, result.usage.output) == ("cut_off", 20)
    assert "--max-tokens" in result.reason


def test_text_is_sampled_under_logprobs_too():
    result = turn(Fake({"Jobs": {END: 1.0}, "": {"Jobs": 1.0}}), Text(), elicit="logprobs")
    assert (result.text, result.probabilities) == ("Jobs", None)


def test_fields_come_as_json():
    form = Fields(
        fields={
            "action": Choice(options=("post", "like")),
            "target": Choice(options=("p1",)),
            "stance": Number(min=1, max=7),
            "text": Text(),
        }
    )
    model = Fake({'action": "': {"like": 0.2, "shout": 0.8}, 'stance": "': {"3": 1.0}, 'text": "': {'Good."}': 1.0}})
    result = turn(model, form, elicit="logprobs")
    assert json.loads(result.text) == {"action": "like", "target": "p1", "stance": 3, "text": "Good."}


def test_an_option_that_cannot_be_written_fails_the_trial_and_is_not_given_zero():
    with pytest.raises(TrialFault, match="☃"):
        turn(Fake(ANSWERS), Choice(options=("Yes", "☃")), elicit="logprobs")
    assert turn(Fake(ANSWERS), Choice(options=("Yes", "Maybe ☃")), elicit="logprobs").probabilities[1][0] == "Maybe ☃"


def test_the_loop_calls_skill_then_modules_within_the_grant():
    skills, module_lists = set(), set()
    for seed in range(30):
        model = Fake(TOOL_USER)
        (skill, modules), last = loop(model, seed=seed, most_modules=2, elicit="logprobs")
        assert (skill.name, modules.name, modules.arguments["persona_id"]) == (SKILL_TOOL, MODULES_TOOL, "anes_007")
        assert last.probabilities == (("Yes", 0.6), ("No", 0.3))
        skills.add(skill.arguments["skill_type"])
        module_lists.add(tuple(modules.arguments["modules"]))
    assert skills == {"recall", "decision"}
    assert {len(modules) for modules in module_lists} == {1, 2}
    assert {module for modules in module_lists for module in modules} == {"economy", "health", "faith"}
    assert [message["role"] for message in model.messages] == ["system", *["user", "assistant"] * 2, "user"]
    assert f"<{SKILL_TOOL}>" in model.messages[3]["content"]
    assert f"<{MODULES_TOOL}>" in model.messages[5]["content"]
    assert model.messages[5]["content"].endswith("Well {then}?")


def test_only_offered_tools_are_called():
    calls, last = loop(Fake(TOOL_USER), specs=SPECS[1:])
    assert ([call.name for call in calls], last.stop) == ([SKILL_TOOL], "answer")


def test_no_call_is_made_up_for_a_model_that_names_nothing():
    calls, last = loop(Fake(ANSWERS), elicit="logprobs")
    assert (calls, last.text, last.probabilities) == ([], "", ())


def test_a_failed_tool_fails_the_trial():
    first = turn(Fake(TOOL_USER), YES_NO, specs=SPECS)
    failed = first.tool_calls[0].model_copy(update={"result": "Denied.", "is_error": True})
    with pytest.raises(TrialFault, match="Denied"):
        turn(Fake(TOOL_USER), YES_NO, specs=SPECS, turns=[first.model_copy(update={"tool_calls": (failed,)})])


def test_the_only_option_is_given_whatever_the_model_would_say():
    consent = Choice(options=('I agree to "the terms"',))
    assert json.loads(turn(Fake(ANSWERS), consent, elicit="sample").text) == {"answer": consent.options[0]}
    assert turn(Fake(ANSWERS), consent, elicit="logprobs").probabilities == ((consent.options[0], 1.0),)
