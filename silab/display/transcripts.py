"""A few trials, told in full."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from operator import attrgetter

from silab.base.gate import WITHHELD, shared_row
from silab.display.scripts import clipped
from silab.journal.answers import LINE_MARK, MODEL_LABELLED, Response
from silab.journal.records import ToolCall
from silab.journal.store import Journal
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL

MOST_OF_A_SORT = 6  # usable, and unusable
MOST_GROUPS = 500
MOST_TURNS = 8
MOST_CALLS = 4
MOST_CHARACTERS = 3000
MOST_PROBABILITIES = 8
_NAMING = ("protocol_id", "condition_id", "variant", "question_id", "strategy", "persona_id")


@dataclass(frozen=True)
class Transcript:
    title: str
    status: str
    parts: list[tuple[str, str]]  # who or what, and the text


class Sampler:
    """Keeps a response of each sort as they go by: the one with the lowest id, which as a hash is a fair draw."""

    def __init__(self) -> None:
        self._kept: dict[tuple[object, ...], Response] = {}
        self.saw_all = False
        self.personas: set[str] = set()

    def watch(self, responses: Iterable[Response]) -> Iterator[Response]:
        for response in responses:
            if response.elicit == MODEL_LABELLED:  # its trial is in the coder's run
                yield response
                continue
            if response.persona_id:
                self.personas.add(response.persona_id)
            usable = response.status == "ok"
            sort = (response.strategy, response.protocol_id or response.question_id) if usable else (response.reason,)
            kept = self._kept.get(key := (response.status, *sort))
            if response.trial_id < kept.trial_id if kept else len(self._kept) < MOST_GROUPS:
                self._kept[key] = response
            yield response
        self.saw_all = True

    def sampled(self) -> list[Response]:
        """Usable ones take turns by strategy, and the others by status, so that each is shown."""
        kept = sorted(self._kept.values(), key=lambda response: response.trial_id)
        usable = _in_turns([response for response in kept if response.status == "ok"], "strategy")
        return usable + _in_turns([response for response in kept if response.status != "ok"], "status")


def _in_turns(responses: list[Response], column: str) -> list[Response]:
    sort = attrgetter(column)
    groups = [
        [response for response in responses if sort(response) == name] for name in dict.fromkeys(map(sort, responses))
    ]
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))[:MOST_OF_A_SORT]


def transcript(response: Response, journal: Journal, *, private: bool, plain_question: bool) -> Transcript:
    def told(text: str) -> str:
        return WITHHELD if private else text

    trial = journal.trial(response.trial_id.partition(LINE_MARK)[0])
    response = Response(**shared_row(response._asdict()))._replace(persona_id=None) if private else response
    asked = trial.pieces[-1] if trial.pieces else trial.prompt  # of a flow, the last page
    parts = [("System", told(trial.system)), ("Question", asked if plain_question else told(asked))]
    for turn in journal.turns(trial.id)[-MOST_TURNS:]:
        parts += [("Model", told(turn.text))] if turn.text else []
        for call in turn.tool_calls[:MOST_CALLS]:
            parts += [("Tool call", _call(call, response, private)), ("Tool result", told(call.result or ""))]
    if response.probabilities:
        likeliest = sorted(response.probabilities.items(), key=lambda pair: -pair[1])[:MOST_PROBABILITIES]
        parts.append(("Likeliest values", "\n".join(f"{value}: {share:.1%}" for value, share in likeliest)))
    if response.answer is not None:
        scored = "" if response.value is None else f", scored {response.value:g}"
        parts.append(("Drawn" if response.probabilities else "Read as", _json(response.answer) + scored))
    parts += [("Not usable", response.reason)] if response.reason else []
    title = " · ".join(filter(None, (getattr(response, name) for name in _NAMING)))
    return Transcript(title, response.status, [(who, clipped(text, MOST_CHARACTERS)) for who, text in parts])


def _call(call: ToolCall, response: Response, private: bool) -> str:
    """In private, the arguments give way to what the tool served, which the model cannot have written."""
    if not private:
        return f"{call.name} {_json(call.arguments)}"
    served = {SKILL_TOOL: response.skill, MODULES_TOOL: response.modules}
    return f"{call.name} (served in this trial: {_json(served[call.name])})" if call.name in served else WITHHELD


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
