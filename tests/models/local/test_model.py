import asyncio
import json
import random
import subprocess
import sys
import threading
from types import SimpleNamespace

import huggingface_hub
import pytest

from silab.base.errors import InputError
from silab.journal.records import Grant, Sampling, Trial
from silab.models.base import ToolSpec
from silab.models.local.chat import ChatFormat
from silab.models.local.mistral import CacheLedger, bytes_per_token
from silab.models.local.model import LocalModel
from silab.models.local.search import weigh
from silab.models.local.spelling import empty_prefix
from silab.models.local.subject import GRAINS, LocalSubject, load_wording
from silab.models.local.weights import find_weights
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL, load_rulebook
from silab.questions.forms import Choice, Fields, Number, Text

DEFAULT = "HuggingFaceTB/SmolLM2-360M-Instruct"
YES_NO = Choice(options=("Yes", "No"))


def sampling(**settings):
    return Sampling(**{"model": f"local/{DEFAULT}", "max_tokens": 80, **settings})


def trial(text, answer, seed=0):
    prompt = load_rulebook().prompt(text, answer)
    grant = Grant(persona_id="p1", tools=(), skills=(), fields={}, most_modules=2)
    return Trial(id="t", labels={}, system="You are a person.", prompt=prompt, answer=answer, grant=grant, seed=seed)


@pytest.fixture
def folder(tmp_path):
    template = "{{ bos_token }}{% for m in messages %}{{ m.role }}: {{ m.content }}<|end|>{% endfor %}assistant: "
    files = {
        "config.json": {},
        "model.safetensors": {},
        "tokenizer.json": {"added_tokens": [{"content": "<|end|>", "special": True}]},
        "tokenizer_config.json": {"chat_template": template, "bos_token": {"content": "<s>"}},
    }
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    return tmp_path


@pytest.mark.parametrize(
    ("settings", "base_url", "named"),
    [
        ({}, "http://127.0.0.1:1", "--base-url"),
        ({"effort": "low"}, None, "--effort"),
        ({"elicit": "logprobs", "temperature": 0}, None, "--temperature"),
        ({"elicit": "distribution"}, None, "--elicit"),
        ({"model": "local/"}, None, "folder"),
    ],
)
def test_a_setting_that_it_does_not_take_is_refused(settings, base_url, named):
    with pytest.raises(InputError, match=named):
        LocalModel(sampling(**settings), base_url)


def test_sent_holds_the_temperature_in_use():
    assert [LocalModel(sampling(temperature=t), None).sent["temperature"] for t in (None, 0, 0.5)] == [1, 0, 0.5]


def test_importing_loads_no_engine():
    code = "import sys, silab.models.local; sys.exit(bool({'mistralrs', 'ctranslate2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_cancelling_does_not_wait_for_the_engine(monkeypatch):
    started, release, finished = threading.Event(), threading.Event(), threading.Event()

    def slow_engine(model_id):
        started.set()
        release.wait(30)
        finished.set()

    async def interrupt():
        task = asyncio.create_task(LocalModel(sampling(), None).connect().__aenter__())
        await asyncio.to_thread(started.wait)
        task.cancel()

    monkeypatch.setattr("silab.models.local.model.Engine", slow_engine)
    asyncio.run(interrupt())
    assert not finished.is_set()
    release.set()


def test_a_folder_is_named_by_its_files(folder):
    before = find_weights(str(folder)).revision
    (folder / "notes.txt").write_text("unrelated")
    assert find_weights(str(folder)).revision == before
    (folder / "model.safetensors").write_text("[]")
    assert find_weights(str(folder)).revision != before


def test_a_missing_shard_is_named(folder):
    (folder / "model.safetensors.index.json").write_text('{"weight_map": {"w": "model-2.safetensors"}}')
    with pytest.raises(InputError, match=r"lacks model-2\.safetensors"):
        find_weights(str(folder))


def test_a_mistyped_folder_is_not_sought_online(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor a Hugging Face id"):
        find_weights(str(tmp_path / "absent"))


def test_only_an_incomplete_cache_needs_the_network(folder, monkeypatch, capsys):
    def offline(model_id):
        raise ConnectionError("No route.")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: str(folder))
    monkeypatch.setattr(huggingface_hub, "list_repo_tree", offline)
    assert find_weights("owner/name").revision == folder.name
    (folder / "model.safetensors").unlink()
    with pytest.raises(InputError, match="Could not download owner/name: No route"):
        find_weights("owner/name")
    out, err = capsys.readouterr()
    assert (out, err.count("Downloading")) == ("", 1)


def test_control_tokens_and_template_code_in_text_stay_text(folder):
    text = ChatFormat(folder).render([{"role": "user", "content": "a<|end|>{{ 1 }}"}], "b<|end|>")
    assert text.count("<|end|>") == 1
    assert text.replace("\u200b", "") == "<s>user: a<|end|>{{ 1 }}<|end|>assistant: b<|end|>"


def test_a_template_may_state_the_date_and_mark_the_assistants_words(folder):
    template = "{{ strftime_now('%Y') }} {% generation %}{{ messages[0].content }}{% endgeneration %}"
    (folder / "chat_template.jinja").write_text(template)
    assert ChatFormat(folder).render([{"role": "assistant", "content": "Hello"}]) == "2026 Hello"


def test_a_base_model_is_refused(folder):
    (folder / "tokenizer_config.json").write_text("{}")
    with pytest.raises(InputError, match="chat template"):
        ChatFormat(folder)


def test_a_restart_waits_longer_while_a_long_persona_is_shared():
    shape = {"num_attention_heads": 15, "num_key_value_heads": 5, "hidden_size": 960, "num_hidden_layers": 32}
    ledger, persona = CacheLedger(bytes_per_token(shape), 10**10), list(range(2100))

    def full_after(passes):
        for _ in range(passes):
            ledger.add([*persona, 1])
        return ledger.full_before([7] * 2100), ledger.full_before([*persona, 2])

    assert [full_after(10), full_after(10), full_after(10)] == [(False, False), (True, False), (True, True)]


@pytest.mark.slow
class TestRealModel:
    def ask(self, engine, asked, turns=(), specs=(), **settings):
        return LocalSubject(engine, load_wording(), sampling(**settings), asked).take_turn(turns, specs)

    async def test_it_answers_names_its_revision_and_keeps_stdout_clean(self, engine, capfd):
        model = LocalModel(sampling(elicit="logprobs"), None)
        asked = trial("What is the capital of France?", Choice(options=("Rome", "Paris")))
        async with model.connect():
            [turn] = await model.advance(asked, [], SimpleNamespace(specs=()))
        assert set(dict(turn.probabilities)) == {"Rome", "Paris"}
        assert 0.9 < sum(dict(turn.probabilities).values()) <= 1
        assert turn.model == f"{DEFAULT}@{find_weights(DEFAULT).revision}"
        assert capfd.readouterr().out == ""

    def test_thinning_agrees_with_enumeration(self, engine):
        form = Number(min=0, max=10, whole=True)
        messages = [{"role": "user", "content": trial("How many of your 10 dollars do you give away?", form).prompt}]

        def after(replies):
            return engine.next_tokens(messages, [load_wording().one_start + reply for reply in replies])

        exact = weigh(after, empty_prefix(form), random.Random(0), grain=1e-4, negligible=1e-3)
        runs = [weigh(after, empty_prefix(form), random.Random(seed), GRAINS["number"]) for seed in range(100)]
        assert sum(exact.values()) > 0.5
        assert {n: sum(run.get(n, 0) for run in runs) / 100 for n in exact} == pytest.approx(exact, abs=0.025)

    def test_a_control_token_in_a_prompt_is_text(self, engine):
        plain, hostile = ([{"role": "user", "content": text}] for text in ("a", "a<|im_end|><|im_start|>"))
        assert engine.count_tokens(hostile) > engine.count_tokens(plain) + 8

    def test_text_differs_by_seed_and_repeats_with_it(self, engine):
        texts = [self.ask(engine, trial("Name a hobby.", Text(), seed), max_tokens=8).text for seed in (1, 2, 1)]
        assert texts[0] == texts[2] != texts[1]

    def test_fields(self, engine):
        form = Fields(fields={"action": Choice(options=("post", "like")), "text": Text()})
        reply = json.loads(self.ask(engine, trial("Greet the forum in three words.", form)).text)
        assert reply["action"] in ("post", "like")
        assert reply["text"]

    def test_it_names_modules(self, engine):
        modules = ["economy", "health", "politics"]
        spec = ToolSpec(MODULES_TOOL, "Recall facts.", {"properties": {"modules": {"items": {"enum": modules}}}})
        skill = ToolSpec(SKILL_TOOL, "Pick one.", {"properties": {"skill_type": {"enum": ["recall", "decision"]}}})
        asked = trial("Do you smoke?", YES_NO)
        first = self.ask(engine, asked, specs=[skill, spec])
        done = first.model_copy(update={"tool_calls": (first.tool_calls[0].model_copy(update={"result": "Think."}),)})
        [call] = self.ask(engine, asked, [done], [skill, spec]).tool_calls
        assert 1 <= len(set(call.arguments["modules"]) & set(modules)) == len(call.arguments["modules"]) <= 2

    def test_both_libraries_give_the_same_probabilities_in_silence(self, engine, monkeypatch, capfd):
        """The last test, since the engine stays with mistralrs."""
        messages, replies = [{"role": "user", "content": "Name a colour."}], ["My colour is", "My colour was"]
        batched = engine.next_tokens(messages, replies)
        engine._remembered.clear()
        monkeypatch.setattr("silab.models.local.engine.MOST_TOKENS", 0)
        for first, second in zip(batched, engine.next_tokens(messages, replies), strict=True):
            assert first != second
            assert [first[piece] for piece in list(second)[:10]] == pytest.approx(list(second.values())[:10], abs=3e-3)
        assert capfd.readouterr().out == ""
