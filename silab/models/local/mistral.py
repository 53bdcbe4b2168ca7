"""Long prompts, and large or other models, through mistralrs. It reuses any shared start, but takes a pass a prompt."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from silab.base.errors import InputError
from silab.models.base import TrialFault
from silab.models.local.backend import TOP_TOKENS, TokenizedPrompt, Tokens, require
from silab.models.local.memory import MemoryFit, release_freed_memory

BLOCK_TOKENS = 512  # mistralrs allocates attention state in blocks of this size
FULL_BYTES = 1_500_000_000
MOST_BYTES = 3_000_000_000  # where a restart would mean reading a long shared start again
DTYPES = {"float32": "F32", "float16": "F16", "bfloat16": "BF16"}


def bytes_per_token(config: Mapping[str, Any]) -> int:
    """Keys and values, in half precision, from a model's `config.json`."""
    heads = config["num_attention_heads"]
    width = config.get("head_dim") or config["hidden_size"] // heads
    return int(2 * 2 * config["num_hidden_layers"] * (config.get("num_key_value_heads") or heads) * width)


class CacheLedger:
    """On a CPU mistralrs stores the whole attention state of every request, whatever `prefix_cache_n` says."""

    def __init__(self, token_bytes: int, spare_bytes: float) -> None:
        self._spare_bytes = spare_bytes
        self._token_bytes = token_bytes
        self._stored: list[Tokens] = []

    def full_before(self, tokens: Tokens) -> bool:
        if not self._stored:
            return False
        blocks = sum(math.ceil(len(stored) / BLOCK_TOKENS) for stored in (*self._stored, tokens))
        start = tokens[:BLOCK_TOKENS]
        is_shared = len(start) == BLOCK_TOKENS and any(stored[:BLOCK_TOKENS] == start for stored in self._stored)
        most = MOST_BYTES if is_shared else FULL_BYTES
        return blocks * BLOCK_TOKENS * self._token_bytes > min(most, self._spare_bytes)

    def add(self, tokens: Tokens) -> None:
        self._stored.append(tokens)

    def clear(self) -> None:
        self._stored.clear()


class Mistral:
    def __init__(self, folder: Path, config: Mapping[str, Any], room: MemoryFit) -> None:
        os.environ["RUST_LOG"] = "off"  # it logs to stdout, where results and MCP messages go
        self._library = require("mistralrs")
        self._folder = folder
        try:
            self._cache = CacheLedger(bytes_per_token(config), room.spare_bytes)
        except KeyError as error:
            path = folder / "config.json"
            raise InputError(f"{path} lacks {error}. Choose a text-only model of the Llama kind.") from error
        stored = config.get("dtype") or config.get("torch_dtype") or ""
        self._dtype = "F32" if room.widened else DTYPES.get(stored, "Auto")
        self._runner = self._load()
        self.context: int = self._runner.max_sequence_length()

    def predict(self, prompts: Sequence[TokenizedPrompt]) -> list[Mapping[int, float]]:
        return [self._score(prompt) for prompt in prompts]

    def _score(self, prompt: TokenizedPrompt) -> Mapping[int, float]:
        if self._cache.full_before(prompt.tokens):
            del self._runner  # first, so that two copies of the weights are not held
            release_freed_memory()
            self._runner = self._load()
            self._cache.clear()
        self._cache.add(prompt.tokens)
        # Another temperature or a grammar would change the probabilities, and a stream may skip a position.
        request = self._library.ChatCompletionRequest(
            model="default", messages=prompt.text, max_tokens=1, temperature=1.0, logprobs=True, top_logprobs=TOP_TOKENS
        )
        try:
            reply = self._runner.send_chat_completion_request(request)
        except ValueError as error:
            raise TrialFault(f"mistralrs failed: {error}") from error
        return {top.token: math.exp(top.logprob) for top in reply.choices[0].logprobs.content[0].top_logprobs}

    def _load(self) -> Any:
        library = self._library
        try:
            return library.Runner(
                which=library.Which.Plain(model_id=str(self._folder), dtype=getattr(library.ModelDType, self._dtype)),
                no_paged_attn=True,  # on Apple silicon it would reserve most of the memory
                token_source="none",
                jinja_explicit=str(Path(__file__).with_name("verbatim.jinja")),
            )
        except ValueError as error:
            raise InputError(f"mistralrs cannot load {self._folder}: {str(error)[:300]}") from error
