"""How many tokens a reply may take, thinking included."""

from silab.journal.records import Sampling
from silab.models.registry import provider_of
from silab.prompts.rules import OF_A_WHOLE, Elicitation
from silab.questions.forms import Answer, Choice, MultiChoice, Page, Report, Shares, Slot, Text

CHARACTERS_A_TOKEN = 3.5
REPLY_TOKENS = 15
ENTRY_TOKENS = 10  # the id and the punctuation around one answer on a page
PROBABILITY_TOKENS = 8
NUMBER_TOKENS = 4
WRITTEN_TOKENS = 50
REASONING_TOKENS = 250

FORECAST_TOKENS = 16_000  # the default of a forecast or a report, since it may follow long thinking
MOST_ROOM = 64_000  # every current Claude writes this many, and Anthropic advises it for the highest efforts
HIGHEST_EFFORTS = ("xhigh", "max")
SPARE = 2  # a reply may be this many times its likely length
GROWTH = 4


def reply_tokens(form: Answer, elicit: Elicitation) -> int:
    """The likely length of a reply, without thinking."""
    if isinstance(form, Shares):
        numbers = sum(NUMBER_TOKENS * size + REPLY_TOKENS for size in form.sizes.values())
        return numbers + REASONING_TOKENS if form.is_reasoned else numbers
    if isinstance(form, Report):
        return form.tokens
    if isinstance(form, Page) and not form.singly:
        return sum(map(_slot_tokens, form.slots.values()))
    if isinstance(form, Page):
        (slot,) = form.slots.values()
        return max(_slot_tokens(slot), reply_tokens(slot.form, elicit))
    stated = len(form.support()) if elicit == "distribution" else 0
    return REPLY_TOKENS + PROBABILITY_TOKENS * stated


def _slot_tokens(slot: Slot) -> int:
    if isinstance(slot.form, Text):
        return WRITTEN_TOKENS + round(slot.least / CHARACTERS_A_TOKEN)
    # In bytes, since other scripts take more tokens a character.
    lengths = [len(option.encode()) for option in getattr(slot.form, "options", ())]
    longest = 0
    if isinstance(slot.form, Choice):
        longest = max(lengths, default=0)
    elif isinstance(slot.form, MultiChoice):
        longest = sum(lengths)
    return max(REPLY_TOKENS, ENTRY_TOKENS + round(longest / CHARACTERS_A_TOKEN))


def room_for(form: Answer, sampling: Sampling, cut_off: int = 0) -> int:
    """The limit of a call whose reply was cut off so many times before. One that the user chose stays as it is.

    The stored settings hold the default, and never this number, since they are part of each trial's id.
    """
    capabilities = provider_of(sampling.model).capabilities
    default = FORECAST_TOKENS if sampling.elicit in OF_A_WHOLE else capabilities.max_tokens
    if not capabilities.stretches or sampling.max_tokens != default:
        return sampling.max_tokens
    if sampling.effort in HIGHEST_EFFORTS:
        return MOST_ROOM
    thinking = default // 2
    first = max(default, thinking + SPARE * reply_tokens(form, sampling.elicit))
    return min(MOST_ROOM, first * int(GROWTH**cut_off))
