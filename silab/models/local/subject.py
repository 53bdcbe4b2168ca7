"""One turn of a trial, given any source of next-token probabilities."""

import json
from collections.abc import Mapping, Sequence
from typing import Protocol

from silab.base.files import Record, bundled, read_yaml
from silab.base.seeds import seeded
from silab.journal.records import Sampling, ToolCall, Trial, Turn, Usage
from silab.languages.language import Language
from silab.models.base import ToolSpec, TrialFault
from silab.models.local.search import Continuation, NextTokens, pick, weigh, write
from silab.models.local.spelling import LabelPrefix, LabelTrie, ListPrefix, Prefix, Spelt, empty_prefix, habits_of
from silab.prompts.rules import MODULES_TOOL, SKILL_TOOL, fill
from silab.questions.forms import Choice, Fields, Given, MultiChoice, Number, Page, Report, Shares, Text, number_text

# A prefix with this share of the valid probability is followed exactly. Lighter ones are thinned.
GRAINS = {"choice": 0.05, "number": 0.125, "long": 0.3, "several": 0.4}
LONG_FROM = 1000  # each digit of a number costs passes, so long ones are thinned harder
MODULES_GRAIN = 0.34  # only one list is drawn, so a few candidates are enough

Message = dict[str, str]


class LocalWording(Record):
    one_start: str
    several_start: str
    skill_request: str
    skill_start: str
    modules_request: str
    modules_start: str
    tool_result: str
    answer_request: str


def load_wording(language: Language = Language()) -> LocalWording:
    if language.files:
        return LocalWording.model_validate(language.phrases("rules/local.yaml"))
    return read_yaml(LocalWording, bundled("rules") / "local.yaml")


class TokenPredictor(Protocol):
    def next_tokens(self, messages: Sequence[Message], replies: Sequence[str]) -> Sequence[Mapping[str, float]]: ...

    def count_tokens(self, messages: Sequence[Message]) -> int: ...

    def writable_start(self, text: str) -> str:
        """`text` up to the first character that takes several tokens, which cannot be followed one by one."""


class LocalSubject:
    """Lives for one turn."""

    def __init__(
        self,
        predictor: TokenPredictor,
        wording: LocalWording,
        sampling: Sampling,
        trial: Trial,
        language: Language = Language(),
    ) -> None:
        self._habits = habits_of(language)
        self._predictor = predictor
        self._wording = wording
        self._sampling = sampling
        self._trial = trial
        self._temperature = 1.0 if sampling.temperature is None else sampling.temperature
        self._messages: list[Message] = []
        self._written = 0

    def take_turn(self, turns: Sequence[Turn], specs: Sequence[ToolSpec]) -> Turn:
        offered = {spec.name: spec for spec in specs}
        steps = [offered[name] for name in (SKILL_TOOL, MODULES_TOOL) if name in offered]
        calls = [turn for turn in turns if turn.tool_calls]
        self._messages = self._conversation(steps, calls)
        turn = self._call(steps[len(calls)]) if len(calls) < len(steps) else self._answer()
        usage = Usage(input=self._predictor.count_tokens(self._messages), output=self._written)
        return turn.model_copy(update={"usage": usage})

    def _conversation(self, steps: Sequence[ToolSpec], calls: Sequence[Turn]) -> list[Message]:
        """Each turn's conversation extends the last one's, so the engine reads only what is new."""
        wording, prompt = self._wording, self._trial.prompt
        messages = [{"role": "system", "content": self._trial.system}] if self._trial.system else []
        if not steps:
            return [*messages, {"role": "user", "content": prompt}]
        requests = [*map(self._request, steps), fill(wording.answer_request, prompt=prompt)]
        messages.append({"role": "user", "content": f"{prompt}\n\n{requests[0]}"})
        for turn, request in zip(calls, requests[1:], strict=False):
            call = turn.tool_calls[0]
            if call.is_error:
                raise TrialFault(f"{call.name} failed: {call.result}")
            result = fill(wording.tool_result, name=call.name, result=call.result)
            messages.append({"role": "assistant", "content": turn.text})
            messages.append({"role": "user", "content": f"{result}\n\n{request}"})
        return messages

    def _request(self, spec: ToolSpec) -> str:
        template = self._wording.skill_request if spec.name == SKILL_TOOL else self._wording.modules_request
        return fill(template, description=spec.description, options="\n".join(f"- {name}" for name in _enum(spec)))

    def _call(self, spec: ToolSpec) -> Turn:
        grant, labels = self._trial.grant, LabelTrie(_enum(spec))
        if grant is None:
            raise TrialFault(f"{spec.name} is offered to a trial that has no grant.")
        arguments: dict[str, object]
        if spec.name == SKILL_TOOL:
            start = self._wording.skill_start
            named = self._choose(start, LabelPrefix(labels), GRAINS["choice"])
            arguments = {"skill_type": named}
        else:
            start = self._wording.modules_start
            named = self._choose(start, ListPrefix(labels, most=grant.most_modules, habits=self._habits), MODULES_GRAIN)
            arguments = {"persona_id": grant.persona_id, "modules": named}
        if named is None:
            return self._no_answer(f"the model named nothing that {spec.name} offers")
        names = '", "'.join(named) if isinstance(named, list) else named
        call = ToolCall(id=spec.name, name=spec.name, arguments=arguments)
        return Turn(stop="tools", text=f'{start}{names}".', tool_calls=(call,))

    def _answer(self) -> Turn:
        form = self._trial.answer
        assert not isinstance(form, Page)  # it is sent one answer at a time
        if isinstance(form, Fields):
            return self._fields(form)
        if isinstance(form, Text):
            written = self._write("", "\n")
            return self._reply(written.text, written.finished)
        assert not isinstance(form, Shares | Report)  # it has neither among its elicitations
        if isinstance(form, Choice) and len(form.options) == 1:
            return self._only(form.options[0])
        several = isinstance(form, MultiChoice)
        start = self._wording.several_start if several else self._wording.one_start
        if self._sampling.elicit == "logprobs":
            answers = self._weigh(start, *self._search_for(form))
            ranked = sorted(answers.items(), key=lambda item: -item[1])
            return Turn(stop="answer", probabilities=tuple((_given(answer), share) for answer, share in ranked))
        written = self._write(start, "\n" if several else '"\n')
        text = start + written.text
        if written.finished and text.count('"') % 2:
            text += '"'
        return self._reply(text, written.finished)

    def _only(self, option: str) -> Turn:
        """A question with one option, such as "I agree", leaves the model nothing to decide."""
        if self._sampling.elicit == "logprobs":
            return Turn(stop="answer", probabilities=((option, 1.0),))
        return Turn(stop="answer", text=json.dumps({"answer": option}, ensure_ascii=False))

    def _fields(self, form: Fields) -> Turn:
        values: dict[str, Given] = {}
        for name, part in form.fields.items():
            shown = {key: number_text(value) if isinstance(value, float) else value for key, value in values.items()}
            start = json.dumps({**shown, name: ""}, ensure_ascii=False).removesuffix('"}')
            if isinstance(part, Text):
                written = self._write(start, '"\n')
                if not written.finished:
                    return self._reply(start + written.text, finished=False)
                values[name] = written.text.removesuffix("\\")
            elif (chosen := self._choose(start, *self._search_for(part))) is not None:
                values[name] = chosen
            else:
                return self._no_answer(f"the model gave no valid {name}")
        return self._reply(json.dumps(values, ensure_ascii=False), finished=True)

    def _search_for(self, form: Choice | MultiChoice | Number) -> tuple[Prefix, float]:
        prefix = empty_prefix(form, self._habits)
        if isinstance(prefix, LabelPrefix | ListPrefix):
            self._require_writable(prefix.labels)
        long = isinstance(form, Number) and (form.max is None or form.max >= LONG_FROM)
        return prefix, GRAINS["long" if long else form.kind]

    def _require_writable(self, labels: LabelTrie) -> None:
        """Otherwise one option would silently get no probability."""
        for label in labels.all:
            start = label if label.isascii() else self._predictor.writable_start(label)
            if start != label and not any(labels.settled_by(start[: end + 1]) for end in range(len(start))):
                raise TrialFault(
                    f"The local model has no whole token for a character of the option {label!r}. "
                    "Begin each option with distinct plain words, or use another model."
                )

    def _after(self, start: str) -> NextTokens:
        return lambda replies: self._predictor.next_tokens(self._messages, [start + reply for reply in replies])

    def _weigh(self, start: str, prefix: Prefix, grain: float) -> dict[Spelt, float]:
        return weigh(self._after(start), prefix, seeded(self._trial.seed, "local thinning", start), grain)

    def _choose(self, start: str, prefix: Prefix, grain: float) -> Given | None:
        if isinstance(prefix, LabelPrefix | ListPrefix) and len(prefix.labels.all) == 1:
            return prefix.labels.all[0] if isinstance(prefix, LabelPrefix) else list(prefix.labels.all)
        answers = self._weigh(start, prefix, grain)
        draw = seeded(self._trial.seed, "local choice", start)
        return _given(pick(answers, draw, self._temperature)) if answers else None

    def _write(self, start: str, closers: str) -> Continuation:
        draw = seeded(self._trial.seed, "local text", start)
        written = write(self._after(start), draw, self._temperature, self._sampling.max_tokens - self._written, closers)
        self._written += written.tokens
        return written

    def _reply(self, text: str, finished: bool) -> Turn:
        if finished:
            return Turn(stop="answer", text=text)
        reason = f"the reply reached {self._sampling.max_tokens} tokens; raise --max-tokens"
        return Turn(stop="cut_off", text=text, reason=reason)

    def _no_answer(self, reason: str) -> Turn:
        weighed = self._sampling.elicit == "logprobs" and not isinstance(self._trial.answer, Text | Fields)
        return Turn(stop="answer", reason=reason, probabilities=() if weighed else None)


def _enum(spec: ToolSpec) -> list[str]:
    properties = spec.input_schema["properties"]
    return list((properties["skill_type"] if spec.name == SKILL_TOOL else properties["modules"]["items"])["enum"])


def _given(answer: Spelt) -> Given:
    return list(answer) if isinstance(answer, tuple) else answer
