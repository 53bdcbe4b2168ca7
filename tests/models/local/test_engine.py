"""Both libraries on a tiny Llama with random weights. Each is the other's reference."""

import json
import string
import sys
import tempfile

import pytest

from silab.base.errors import InputError
from silab.models.base import TrialFault
from silab.models.local.conversion import is_plain_llama
from silab.models.local.ctranslate import MOST_TOKENS, CTranslate
from silab.models.local.engine import Engine
from silab.models.local.mistral import Mistral

pytest.importorskip("ctranslate2")

LETTERS = ["<end>", *string.ascii_lowercase, *string.digits]
CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "hidden_act": "silu",
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 1024,
    "rms_norm_eps": 0.01,
    "rope_theta": 50.0,
    "tie_word_embeddings": True,
    "vocab_size": len(LETTERS),
}
HALF_PRECISION = 2e-3  # of mistralrs's attention state
ASKED = [{"role": "user", "content": "howmanywouldyougive"}]
# A level of a search, with unequal lengths, and replies long enough to outgrow the kept start.
LEVELS = [[""], ["1", "2", "7"], ["10", "25", "7000"], ["z" * 40], ["z" * 41, "z" * 40 + "y"]]


def write_model(folder, dtype="bfloat16", **changes):
    import ml_dtypes  # noqa: F401 - teaches numpy bfloat16
    import numpy as np
    from safetensors.numpy import save_file

    config = CONFIG | changes
    keys = 16 * config["num_key_value_heads"]
    layer = {
        "input_layernorm": (64,),
        "post_attention_layernorm": (64,),
        "self_attn.q_proj": (64, 64),
        "self_attn.k_proj": (keys, 64),
        "self_attn.v_proj": (keys, 64),
        "self_attn.o_proj": (64, 64),
        "mlp.gate_proj": (96, 64),
        "mlp.up_proj": (96, 64),
        "mlp.down_proj": (64, 96),
    }
    shapes = {f"model.layers.{number}.{name}": shape for number in range(2) for name, shape in layer.items()}
    shapes |= {"model.embed_tokens": (len(LETTERS), 64), "model.norm": (64,)}
    if not config["tie_word_embeddings"]:
        shapes["lm_head"] = (len(LETTERS), 64)
    draw = np.random.default_rng(0)
    weights = {name: draw.normal(len(shape) == 1, 0.15, shape).astype(dtype) for name, shape in shapes.items()}
    save_file({f"{name}.weight": weight for name, weight in weights.items()}, folder / "model.safetensors")
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": 0, "content": "<end>", "special": True, **flags}],
        "decoder": {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False},
        "model": {"type": "BPE", "vocab": {letter: token for token, letter in enumerate(LETTERS)}, "merges": []},
    }
    chat = {"chat_template": "{{ messages[0].content }}<end>", "eos_token": "<end>"}
    for name, content in {"config": config, "tokenizer": tokenizer, "tokenizer_config": chat}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return str(folder)


def predictions(engine):
    return [pieces for replies in LEVELS for pieces in engine.next_tokens(ASKED, replies)]


def assert_near(found, expected, tolerance):
    for pieces, reference in zip(found, expected, strict=True):
        assert len(pieces) == len(LETTERS)
        assert pieces == pytest.approx(reference, abs=tolerance)


@pytest.mark.parametrize(
    "shape",
    [{}, {"dtype": "float16", "tie_word_embeddings": False, "num_key_value_heads": 4}, {"num_key_value_heads": 1}],
    ids=["like the default", "untied", "one key head"],
)
def test_a_batch_in_ctranslate2_is_what_mistralrs_gives_one_by_one(shape, tmp_path, monkeypatch):
    folder = write_model(tmp_path, **shape)
    batched = Engine(folder)
    monkeypatch.setattr("silab.models.local.engine.is_plain_llama", lambda config: False)
    single = Engine(folder)
    assert (type(batched._backend), type(single._backend)) == (CTranslate, Mistral)
    assert_near(predictions(batched), predictions(single), HALF_PRECISION)


def test_little_memory_changes_no_probability(tmp_path):
    roomy, cramped = Engine(write_model(tmp_path)), Engine(str(tmp_path))
    cramped._backend._most_kept = cramped._backend._batch_tokens = 1
    assert_near(predictions(cramped), predictions(roomy), 1e-5)
    assert (len(cramped._backend._kept), len(roomy._backend._kept)) == (1, 2)


def test_a_long_prompt_moves_to_mistralrs_whose_restarts_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("silab.models.local.mistral.FULL_BYTES", 0)
    engine = Engine(write_model(tmp_path))
    before = engine.next_tokens(ASKED, ["1", "2"])
    assert list(tmp_path.glob("silab-*"))
    engine.next_tokens(ASKED, ["a" * MOST_TOKENS])
    engine._remembered.clear()
    assert_near(engine.next_tokens(ASKED, ["1", "2"]), before, HALF_PRECISION)
    assert len(engine._backend._cache._stored) == 1
    assert not list(tmp_path.glob("silab-*"))


def test_a_prompt_beyond_the_context_fails(tmp_path):
    with pytest.raises(TrialFault, match="fewer than 1,024"):
        Engine(write_model(tmp_path)).next_tokens(ASKED, ["a" * 1024])


@pytest.mark.parametrize(
    "change",
    [
        {"model_type": "qwen2"},
        {"hidden_act": "gelu"},
        {"attention_bias": True},
        {"head_dim": 32},
        {"rope_scaling": {"rope_type": "llama3"}},
        {"rope_theta": None, "rope_parameters": {"rope_theta": 50}},
        {"quantization_config": {"bits": 4}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_model_that_differs_in_any_way_is_not_converted(change):
    assert is_plain_llama(CONFIG)
    assert not is_plain_llama(CONFIG | change)


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("model.safetensors", "cut off", r"Cannot read .*model\.safetensors"),
        ("tokenizer.json", "{}", r"Cannot read .*tokenizer\.json"),
        ("config.json", json.dumps(CONFIG | {"num_hidden_layers": 3}), "the weights lack 'model.layers.2"),
    ],
    ids=["weights", "tokenizer", "config"],
)
def test_a_damaged_file_is_named(name, content, told, tmp_path):
    folder = write_model(tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=told):
        Engine(folder)


def test_a_machine_without_the_library_is_told_before_any_download(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    with pytest.raises(InputError, match="Intel Macs"):
        Engine("nobody/nothing")
