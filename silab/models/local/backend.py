"""What silab needs of an inference library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Protocol

from silab.base.errors import InputError

TOP_TOKENS = 1000

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class TokenizedPrompt:
    """A conversation, and the start of the reply to it."""

    text: str
    tokens: Tokens


class Backend(Protocol):
    context: int  # a prompt must have fewer tokens

    def predict(self, prompts: Sequence[TokenizedPrompt]) -> list[Mapping[int, float]]:
        """The probabilities of the `TOP_TOKENS` likeliest tokens after each prompt."""


def require(library: str) -> ModuleType:
    try:
        return import_module(library)
    except ImportError as error:
        raise InputError(
            f"The local model needs {library}, which did not load ({error}). silab has no local model on Intel Macs, "
            "Windows on Arm or Alpine Linux. Choose another model with --model or SILAB_MODEL, such as haiku."
        ) from error
