"""Short prompts to small Llama models, through CTranslate2, which scores several prompts in one pass.

It reuses the start of a prompt only whole, and holds six times mistralrs's attention state. So long prompts go there.
"""

import os
import shutil
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from silab.base.errors import InputError
from silab.models.base import TrialFault
from silab.models.local.backend import TOP_TOKENS, TokenizedPrompt, Tokens, require
from silab.models.local.conversion import convert
from silab.models.local.memory import release_freed_memory

MOST_TOKENS = 512
MOST_READ_AGAIN = 32  # what follows a kept start is read in every pass
BATCH_TOKENS = 1600  # each prompt of a batch gets its own copy of the attention state
CACHE_BYTES = 900_000_000  # it never drops a kept start, so the model is loaded again at this size
MOST_THREADS = 8


def import_ctranslate2() -> ModuleType:
    # By default a waiting thread spins far longer, and on a busy machine keeps the awaited one from its core.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    return require("ctranslate2")


class CTranslate:
    def __init__(self, folder: Path, config: Mapping[str, Any], spare_bytes: float) -> None:
        self._library = import_ctranslate2()
        self.context: int = config["max_position_embeddings"]
        token_bytes = 2 * 4 * config["num_hidden_layers"] * config["hidden_size"]  # keys and values, single precision
        room = spare_bytes / 3 / token_bytes  # for the kept starts, a batch, and the copy that a pass makes of it
        self._most_kept = min(CACHE_BYTES / token_bytes, room)
        self._batch_tokens = int(min(BATCH_TOKENS, room))
        self._kept: set[Tokens] = set()
        try:
            converted = tempfile.mkdtemp(prefix="silab-model-")
            self._delete_converted = weakref.finalize(self, shutil.rmtree, converted, ignore_errors=True)
            convert(folder, config, converted)
            release_freed_memory()
            self._generator = self._library.Generator(converted, compute_type="float32", intra_threads=_threads())
        except OSError as error:
            raise InputError(
                f"Loading {folder} needs a temporary file as large as its weights ({error}). "
                "Make room, or set TMPDIR to a folder that has it."
            ) from error
        except (RuntimeError, ValueError) as error:
            raise InputError(f"CTranslate2 cannot load {folder}: {str(error)[:300]}") from error
        release_freed_memory()

    def close(self) -> None:
        self._generator.unload_model()
        self._delete_converted()
        release_freed_memory()

    def predict(self, prompts: Sequence[TokenizedPrompt]) -> list[Mapping[int, float]]:
        rows = [prompt.tokens for prompt in prompts]
        # In a batch of unequal lengths, the rest of the longer prompts would take a pass for each token.
        by_length: dict[int, list[Tokens]] = defaultdict(list)
        for row in rows:
            by_length[len(row)].append(row)
        predicted: dict[Tokens, Mapping[int, float]] = {}
        try:
            start = self._start_of(rows)
            for batch in by_length.values():
                predicted.update(zip(batch, self._score(start, batch), strict=True))
        except (RuntimeError, ValueError) as error:
            raise TrialFault(f"CTranslate2 failed: {error}") from error
        return [predicted[row] for row in rows]

    def _start_of(self, rows: Sequence[Tokens]) -> Tokens:
        """What CTranslate2 is to read once and keep. It leaves each row at least one token."""
        common = _common_start([row[:-1] for row in rows])
        for length in range(len(common), max(0, len(common) - MOST_READ_AGAIN), -1):
            if common[:length] in self._kept:
                return common[:length]
        if self._kept and sum(map(len, self._kept)) + len(common) > self._most_kept:
            self._generator.unload_model()
            release_freed_memory()
            self._generator.load_model()
            release_freed_memory()
            self._kept.clear()
        self._kept.add(common)
        return common

    def _score(self, start: Tokens, batch: Sequence[Tokens]) -> list[Mapping[int, float]]:
        results = self._generator.generate_batch(
            [_names(row[len(start) :]) for row in batch],
            static_prompt=_names(start),
            include_prompt_in_result=False,
            max_batch_size=max(1, self._batch_tokens // len(batch[0])),
            max_length=1,
            return_end_token=True,
            return_logits_vocab=True,
        )
        return [_likeliest(result.logits[0][0]) for result in results]


def _common_start(rows: Sequence[Tokens]) -> Tokens:
    start = []
    for tokens in zip(*rows, strict=False):
        if len(set(tokens)) > 1:
            break
        start.append(tokens[0])
    return tuple(start)


def _names(tokens: Tokens) -> list[str]:
    return [str(token) for token in tokens]


def _likeliest(scores: Any) -> Mapping[int, float]:
    import numpy as np

    logits = np.array(scores, dtype=np.float64).ravel()
    odds = np.exp(logits - logits.max())
    top = np.argsort(-odds, kind="stable")[:TOP_TOKENS]
    probabilities = odds[top] / odds.sum()
    return dict(zip(top.tolist(), probabilities.tolist(), strict=True))


def _threads() -> int:
    import psutil

    asked = os.environ.get("OMP_NUM_THREADS", "")  # as a cluster's scheduler sets it
    if asked.isdecimal() and int(asked):
        return int(asked)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else MOST_THREADS
    return min(allowed, psutil.cpu_count(logical=False) or allowed, MOST_THREADS)
