"""Next-token probabilities, by the tokens' text. It only predicts: draws are made elsewhere, from a trial's seed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from silab.base.errors import InputError
from silab.base.files import read_json
from silab.models.base import TrialFault
from silab.models.local.backend import Backend, TokenizedPrompt, Tokens, require
from silab.models.local.chat import ChatFormat
from silab.models.local.conversion import is_plain_llama
from silab.models.local.ctranslate import MOST_TOKENS, CTranslate, import_ctranslate2
from silab.models.local.memory import fit
from silab.models.local.mistral import Mistral
from silab.models.local.spelling import END
from silab.models.local.subject import Message
from silab.models.local.weights import find_weights, stored_bytes

REMEMBERED_PROMPTS = 256  # subjects with no persona ask the same again
PART_OF_A_CHARACTER = "\ufffd"


class Abandoned(Exception):
    """Nobody waits for this turn any more."""


class Engine:
    """One loaded model, for one thread at a time."""

    def __init__(self, model_id: str) -> None:
        import_ctranslate2()  # a machine that cannot run any model is told before the download
        room = fit(model_id, stored_bytes(model_id))
        weights = find_weights(model_id)
        self.name = f"{model_id}@{weights.revision}"
        self.abandoned = Event()
        self._chat = ChatFormat(weights.folder)
        self._tokenizer = _read_tokenizer(weights.folder / "tokenizer.json")
        config = read_json(weights.folder / "config.json")
        self._load_mistral = partial(Mistral, weights.folder, config, room)
        self._backend: Backend
        if room.widened and is_plain_llama(config):
            self._backend = CTranslate(weights.folder, config, room.spare_bytes)
        else:
            self._backend = self._load_mistral()
        self._word = self._tokenize("a")
        self._pieces: dict[int, str] = {}
        self._remembered: dict[str, Mapping[str, float]] = {}

    def count_tokens(self, messages: Sequence[Message]) -> int:
        return len(self._tokenize(self._chat.render(messages)))

    def writable_start(self, text: str) -> str:
        start = "".join(map(self._piece, self._tokenize(text))).partition(PART_OF_A_CHARACTER)
        return start[0].lstrip() if start[1] else text

    def next_tokens(self, messages: Sequence[Message], replies: Sequence[str]) -> list[Mapping[str, float]]:
        if self.abandoned.is_set():
            raise Abandoned
        texts = [self._chat.render(messages, reply) for reply in replies]
        found = {text: self._remembered.pop(text) for text in texts if text in self._remembered}
        if prompts := [self._prompt(text) for text in dict.fromkeys(texts) if text not in found]:
            predicted = self._backend_for(prompts).predict(prompts)
            for prompt, probabilities in zip(prompts, predicted, strict=True):
                found[prompt.text] = self._by_text(probabilities)
        self._remembered |= found
        while len(self._remembered) > REMEMBERED_PROMPTS:
            del self._remembered[next(iter(self._remembered))]
        return [found[text] for text in texts]

    def _backend_for(self, prompts: Sequence[TokenizedPrompt]) -> Backend:
        """It never changes back, since a run with one long prompt has more, and a change takes seconds."""
        is_long = any(len(prompt.tokens) > MOST_TOKENS for prompt in prompts)
        if is_long and isinstance(self._backend, CTranslate):
            self._backend.close()  # first, so that two copies of the weights are not held
            self._backend = self._load_mistral()
        return self._backend

    def _prompt(self, text: str) -> TokenizedPrompt:
        tokens, context = self._tokenize(text), self._backend.context
        if len(tokens) >= context:
            raise TrialFault(
                f"The prompt has {len(tokens):,} tokens, and this model reads fewer than {context:,}. "
                "Shorten the question or the persona, or use another model."
            )
        return TokenizedPrompt(text, tokens)

    def _by_text(self, probabilities: Mapping[int, float]) -> Mapping[str, float]:
        pieces: dict[str, float] = defaultdict(float)
        for token, probability in probabilities.items():
            if PART_OF_A_CHARACTER not in (piece := self._piece(token)):
                pieces[piece] += probability
        total = max(1.0, sum(pieces.values()))  # single precision can add up to just over 1
        return {piece: share / total for piece, share in pieces.items() if share}

    def _tokenize(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)

    def _piece(self, token: int) -> str:
        if token not in self._pieces:
            # After a word, since some tokenizers drop the space that begins a text.
            text = self._tokenizer.decode([*self._word, token], skip_special_tokens=True)
            self._pieces[token] = text.lstrip().removeprefix("a") or END
        return self._pieces[token]


def _read_tokenizer(path: Path) -> Any:
    library = require("tokenizers")
    try:
        return library.Tokenizer.from_file(path).compile()
    except Exception as error:  # it raises nothing narrower
        raise InputError(f"Cannot read {path} ({error}). Choose another model.") from error
