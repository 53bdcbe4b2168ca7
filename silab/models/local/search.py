"""From next-token probabilities to whole answers: weighing them all, or writing one."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from silab.models.local.spelling import END, Complete, Prefix, Spelt

# For each start of a reply, the probability of each next token, by its text. Starts that come together share a pass.
NextTokens = Callable[[Sequence[str]], Sequence[Mapping[str, float]]]
Key = TypeVar("Key")

NEGLIGIBLE = 0.015
TOKENS_BEFORE_A_FULL_STOP = 15
_SENTENCE_END = re.compile(r"(?:[^\W\d]{3}\.|[!?])[\"')]?$")


def weigh(
    next_tokens: NextTokens, start: Prefix, draw: random.Random, grain: float, negligible: float = NEGLIGIBLE
) -> dict[Spelt, float]:
    """The probability of each valid answer, found by extending every open prefix one token at a time.

    `grain` and `negligible` are shares of the probability that is still valid; with both 0 this is full enumeration.
    """
    answers: dict[Spelt, float] = defaultdict(float)
    level = {start: 1.0}
    while level:
        longer: dict[Prefix, float] = defaultdict(float)
        predicted = next_tokens([prefix.text for prefix in level])
        for (prefix, weight), pieces in zip(level.items(), predicted, strict=True):
            for piece, probability in pieces.items():
                step = prefix.then(piece)
                if isinstance(step, Complete):
                    answers[step.answer] += weight * probability
                elif step:
                    longer[step] += weight * probability
        valid = sum(answers.values()) + sum(longer.values())
        # In order of text, like numbers are neighbours, so thinning spreads its picks over the range.
        ordered = dict(sorted(longer.items(), key=lambda item: item[0].text))
        level = thin(ordered, grain * valid, negligible * valid, draw)
    return dict(answers)


def thin(weights: Mapping[Key, float], heavy: float, negligible: float, draw: random.Random) -> dict[Key, float]:
    """Keep the heavy keys, and let a few of the others carry the weight of them all (systematic resampling).

    The total and each key's expected weight are unchanged, unless the light keys together are negligible.
    """
    kept = {key: weight for key, weight in weights.items() if weight >= heavy}
    light = {key: weight for key, weight in weights.items() if weight < heavy}
    total = sum(light.values())
    if total <= negligible:
        return kept
    share = total / math.ceil(total / heavy)
    reached = draw.random()
    for key, weight in light.items():
        picks, reached = divmod(reached + weight / share, 1)
        if picks:
            kept[key] = picks * share
    return kept


def pick(weights: Mapping[Key, float], draw: random.Random, temperature: float = 1) -> Key:
    top = max(weights, key=weights.__getitem__)
    if temperature == 0:
        return top
    # Sorted, so that float noise between two near-equal weights cannot swap their places.
    keys = sorted(weights, key=str)
    return draw.choices(keys, [(weights[key] / weights[top]) ** (1 / temperature) for key in keys])[0]


@dataclass(frozen=True)
class Continuation:
    text: str
    tokens: int
    finished: bool


def write(
    next_tokens: NextTokens, draw: random.Random, temperature: float, most_tokens: int, closers: str
) -> Continuation:
    """Draw tokens up to the end of the turn, one of `closers`, or a sentence's end once the text has some length."""
    closer = re.compile(f"[{re.escape(closers + END)}]")
    text = ""
    for tokens in range(1, most_tokens + 1):
        [pieces] = next_tokens([text])
        piece = pick(pieces, draw, temperature)
        text += piece
        if closed := closer.search(text.lstrip()):
            return Continuation(text.lstrip()[: closed.start()].rstrip(), tokens, finished=True)
        if tokens >= TOKENS_BEFORE_A_FULL_STOP and _SENTENCE_END.search(text):
            return Continuation(text.strip(), tokens, finished=True)
    return Continuation(text.strip(), most_tokens, finished=False)
