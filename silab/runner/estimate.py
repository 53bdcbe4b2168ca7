"""A run's calls, tokens and price, before anything is paid."""

from collections.abc import Sequence
from dataclasses import dataclass

from silab.journal.records import Sampling, Trial, Usage
from silab.models.pictures import picture_tokens
from silab.models.prices import Price
from silab.prompts.rules import MODULES_TOOL
from silab.questions.forms import Page
from silab.runner.room import CHARACTERS_A_TOKEN, reply_tokens, room_for

FORMAT_TOKENS = 100  # the answer schema
USUAL_TOOL_TOKENS = 700  # two tool definitions, and the provider's own words about tools
SKILL_TOKENS = 200
FIELD_TOKENS = 16
USUAL_MODULES = 3
TOOL_CALL_TOKENS = 70
USUAL_THINKING = 300
FEWEST_CACHED_TOKENS = 1024


@dataclass(frozen=True)
class WorkEstimate:
    trials: int
    calls: int
    input_tokens: int
    output_tokens: tuple[int, int]  # with no thinking, and if every call uses all of its room
    cost: tuple[float, float] | None  # for those two cases, and only the first with earlier pages cached
    likely_cost: float | None  # with a few hundred tokens of thinking a call


def estimate(
    sample: Sequence[Trial], trials: int, sampling: Sampling, price: Price | None, *, batch: bool
) -> WorkEstimate:
    """For `trials` trials like those in `sample`."""
    calls: list[tuple[Usage, int]] = []  # each with its room
    for trial in sample:
        room = room_for(trial.answer, sampling)
        calls += [(call, room) for call in _calls(trial, sampling, room)]
    scale = trials / len(sample) if sample else 0
    most_room = max((room for _, room in calls), default=0)

    def cost(thinking: int, *, cached: bool) -> float:
        assert price is not None
        total = 0.0
        for call, room in calls:
            paid = call if cached and not batch else Usage(input=call.prompt)
            total += price.cost(paid.model_copy(update={"output": min(room, call.output + thinking)}), batch=batch)
        return scale * total

    call_count = round(scale * len(calls))
    mean_room = sum(room for _, room in calls) / len(calls) if calls else 0
    prompt_tokens = sum(call.prompt for call, _ in calls)
    least_output_tokens = sum(call.output for call, _ in calls)
    return WorkEstimate(
        trials=trials,
        calls=call_count,
        input_tokens=round(scale * prompt_tokens),
        output_tokens=(round(scale * least_output_tokens), round(call_count * mean_room)),
        cost=(cost(0, cached=True), cost(most_room, cached=False)) if price else None,
        likely_cost=cost(USUAL_THINKING, cached=False) if price else None,
    )


def _calls(trial: Trial, sampling: Sampling, room: int) -> list[Usage]:
    """One call for each tool, then the answer."""
    prompt = round((len(trial.system) + len(trial.prompt)) / CHARACTERS_A_TOKEN) + FORMAT_TOKENS
    prompt += sum(map(picture_tokens, trial.pictures.values()))
    calls = []
    if grant := trial.grant:
        prompt += USUAL_TOOL_TOKENS
        fields_a_module = sum(map(len, grant.fields.values())) / len(grant.fields)
        fetched = round(FIELD_TOKENS * fields_a_module * min(USUAL_MODULES, len(grant.fields)))
        for tool in grant.tools:
            calls.append(Usage(input=prompt, output=min(TOOL_CALL_TOKENS, room)))
            prompt += TOOL_CALL_TOKENS + (fetched if tool == MODULES_TOOL else SKILL_TOKENS)
    output = min(reply_tokens(trial.answer, sampling.elicit), room)
    if not isinstance(trial.answer, Page) or prompt < FEWEST_CACHED_TOKENS:
        return [*calls, Usage(input=prompt, output=output)]
    earlier = prompt - _last_page_tokens(trial)
    read = earlier if len(trial.pieces) > 1 and earlier >= FEWEST_CACHED_TOKENS else 0
    return [*calls, Usage(cache_read=read, cache_write=prompt - read, output=output)]


def _last_page_tokens(trial: Trial) -> int:
    *earlier, last = trial.pieces
    new_pictures = [data for mark, data in trial.pictures.items() if not any(mark in piece for piece in earlier)]
    return round(len(last) / CHARACTERS_A_TOKEN) + sum(map(picture_tokens, new_pictures))
