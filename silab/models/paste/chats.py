"""The chats that a pasted reply may come from, and what silab knows of whether each was blind."""

from typing import TypedDict

from silab.journal.records import Sampling
from silab.models.registry import PASTE

THIS_CHAT = f"{PASTE}/this-chat"
SUBAGENT = f"{PASTE}/subagent"


class Blindness(TypedDict):
    blind: bool | None  # None where silab cannot know
    sentence: str


def blindness(sampling: Sampling) -> Blindness:
    """Whether a forecaster could have seen the hypothesis."""
    if sampling.provider != PASTE:
        return {"blind": True, "sentence": "The forecaster saw only silab's prompt, which leaves out the hypothesis."}
    if sampling.model == THIS_CHAT:
        sentence = "The forecaster has seen the conversation, and perhaps the hypothesis, so it may lean towards it."
        return {"blind": False, "sentence": sentence}
    route = "The chat said that it handed the prompt to a subagent that saw nothing of the conversation."
    if sampling.model != SUBAGENT:
        route = "The prompt was to be pasted into a new chat."
    limit = "The prompt leaves out the hypothesis, but silab cannot see what else the forecaster was told."
    return {"blind": None, "sentence": f"{route} {limit}"}
