"""A Llama model's own weights, unchanged, under the names that CTranslate2 reads. Its own converter needs PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from silab.base.errors import InputError
from silab.models.local.backend import require
from silab.models.local.weights import shards

_SIZES = ("num_hidden_layers", "num_attention_heads", "hidden_size", "vocab_size", "max_position_embeddings")
_VARIATIONS = (
    "attention_bias",
    "mlp_bias",
    "quantization_config",
    "rope_interleaved",
    "rope_parameters",
    "rope_scaling",
    "sliding_window",
)


def is_plain_llama(config: Mapping[str, Any]) -> bool:
    """`convert` would silently give another model's probabilities for any other."""
    if config.get("model_type") != "llama" or config.get("hidden_act") != "silu":
        return False
    if not all(config.get(key) for key in (*_SIZES, "rope_theta", "rms_norm_eps")):
        return False
    head_width = config["hidden_size"] // config["num_attention_heads"]
    return config.get("head_dim") in (None, head_width) and not any(config.get(key) for key in _VARIATIONS)


def convert(folder: Path, config: Mapping[str, Any], out: str) -> None:
    specs = require("ctranslate2.specs")
    heads = config["num_attention_heads"]
    key_heads = config.get("num_key_value_heads")
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        num_heads_kv=None if key_heads == heads else key_heads,
        activation=specs.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,  # the whole head
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
    )
    try:
        _fill(spec.decoder, _read(folder), tied=config.get("tie_word_embeddings", False))
    except KeyError as error:
        raise InputError(f"{folder}: the weights lack {error}, which config.json implies.") from error
    # Tokens go by their numbers, and no token is special, since silab draws each one itself.
    spec.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize()  # stores tied weights once
    spec.save(out)


def _read(folder: Path) -> dict[str, Any]:
    require("ml_dtypes")  # teaches numpy bfloat16
    safetensors = require("safetensors")
    weights = {}
    for path in shards(folder):
        try:
            with safetensors.safe_open(path, "numpy") as shard:
                weights.update({name: shard.get_tensor(name) for name in shard.offset_keys()})
        except safetensors.SafetensorError as error:
            raise InputError(f"Cannot read {path} ({error}). Delete it, and download it again.") from error
    return weights


def _fill(decoder: Any, weights: dict[str, Any], tied: bool) -> None:
    import numpy as np

    decoder.scale_embeddings = False
    decoder.embeddings.weight = weights["model.embed_tokens.weight"]
    decoder.projection.weight = weights["model.embed_tokens.weight" if tied else "lm_head.weight"]
    decoder.layer_norm.gamma = weights["model.norm.weight"]
    for number, layer in enumerate(decoder.layer):
        own = f"model.layers.{number}"
        attention, feed_forward = layer.self_attention, layer.ffn
        attention.layer_norm.gamma = weights[f"{own}.input_layernorm.weight"]
        query_key_value = [weights.pop(f"{own}.self_attn.{part}_proj.weight") for part in "qkv"]
        attention.linear[0].weight = np.concatenate(query_key_value)
        attention.linear[1].weight = weights[f"{own}.self_attn.o_proj.weight"]
        feed_forward.layer_norm.gamma = weights[f"{own}.post_attention_layernorm.weight"]
        feed_forward.linear_0.weight = weights[f"{own}.mlp.gate_proj.weight"]
        feed_forward.linear_0_noact.weight = weights[f"{own}.mlp.up_proj.weight"]
        feed_forward.linear_1.weight = weights[f"{own}.mlp.down_proj.weight"]
