"""The probabilities of a choice, from the tokens of one sampled reply.

A reply shows the alternatives only along its own path, so a token such as "Strongly" cannot be followed unless it was
drawn. Dropping such tokens would favour the options that one token settles. Instead the reply is followed to the token
that settles its own option, and the probability is shared among the listed tokens that would have settled one there.
That is the distribution of the sampled answer given the path, so its mean over replies is the model's distribution.
Only tokens that the schema allows are compared, so a server may report them before or after its masking.
"""

import json
import math
import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

_KEY = b'"answer"'
_OPENING = re.compile(_KEY + rb'\s*:\s*"')
_CLOSING = re.compile(rb"\s*(}\s*)?")


class ScoredToken(BaseModel):
    token: str
    logprob: float | None  # llama.cpp writes minus infinity as null
    utf8: list[int] | None = Field(default=None, alias="bytes")  # a token can be part of a character
    top_logprobs: list["ScoredToken"] = []

    @property
    def spelt(self) -> bytes:
        return self.token.encode(errors="replace") if self.utf8 is None else bytes(self.utf8)

    @property
    def probability(self) -> float:
        return 0 if self.logprob is None else math.exp(min(self.logprob, 0))


def option_probabilities(tokens: Sequence[ScoredToken], options: Sequence[str], chosen: str) -> dict[str, float] | None:
    """They sum to the share of the first token that begins an option. None if the tokens spell another reply."""
    spellings = {
        json.dumps(option, ensure_ascii=escaped)[1:].encode(): option for option in options for escaped in (False, True)
    }
    key_at = b"".join(token.spelt for token in tokens).rfind(_KEY)  # the last, as thinking may come first
    written, valid_share = b"", None
    for token in tokens if key_at >= 0 else ():
        open_now = _still_open((written + token.spelt)[key_at:], spellings)
        if open_now:
            listed = [(_still_open((written + other.spelt)[key_at:], spellings), other) for other in token.top_logprobs]
            was_listed = any(other.spelt == token.spelt and other.probability for _, other in listed)
            if valid_share is None:
                on_options = sum(other.probability for still_open, other in listed if still_open)
                valid_share = min(1.0, on_options + (0 if was_listed else token.probability))
            if len(open_now) == 1:
                shares = _settled(listed) if was_listed else {chosen: 1.0}
                return {option: share * valid_share for option, share in shares.items()} if chosen in open_now else None
        written += token.spelt
    return None


def _still_open(text: bytes, spellings: dict[bytes, str]) -> set[str]:
    """The options that a reply which has begun its answer so can still end in."""
    opening = _OPENING.match(text)
    begun = text[opening.end() :] if opening else b""
    return {
        option
        for spelt, option in spellings.items()
        if begun and (spelt.startswith(begun) or (begun.startswith(spelt) and _CLOSING.fullmatch(begun, len(spelt))))
    }


def _settled(listed: Sequence[tuple[set[str], ScoredToken]]) -> dict[str, float]:
    settling = [(min(still_open), token.probability) for still_open, token in listed if len(still_open) == 1]
    total = sum(probability for _, probability in settling)
    shares: dict[str, float] = {}
    for option, probability in settling:
        shares[option] = shares.get(option, 0) + probability / total
    return shares
