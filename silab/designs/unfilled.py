"""Placeholders, piped text and HTML that subjects would be sent as they stand."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches

from silab.designs.flows.html_text import text_of, unmarked
from silab.designs.flows.model import FLOW_FILE, Flow
from silab.designs.flows.pipes import field_named, fill, items_in, piped
from silab.designs.model import PLACEHOLDER
from silab.designs.protocols import VARIANTS, questions_of
from silab.designs.questionnaires.model import QUESTIONNAIRE_FILE, Questionnaire
from silab.designs.scenarios import Cast, World
from silab.questions.question import Question

MOST_LISTED = 5
MOST_SHOWN = 60

_TAGS = (
    "a|audio|b|blockquote|br|button|center|div|em|embed|font|h[1-6]|hr|i|iframe|img|input|li|meta|object|ol|p|script"
    "|small|span|strong|style|sub|sup|svg|table|tbody|td|th|tr|u|ul|video"
)
_LEFTOVERS = re.compile(
    r"(?P<piped>\$e?\{\s*(?:\w{1,20}://|[^\W\d])[^{}]{0,300}\}|\[(?:Field-|QID\d+-)[^\[\]]{1,300}\])"
    r"|(?P<placeholder>\{\{[^{}]{1,100}\}\}|\{%[^{}]{1,100}%\}|\{ ?(?:[^\W\d][\w .-]{0,60}|\d)?\}"
    r"|\[(?:insert|pipe|todo)\b[^\[\]]{0,100}\])"
    rf"|(?P<html></?(?:{_TAGS})\s{{0,9}}/?>|<(?:{_TAGS})\s[^<>=]{{1,100}}=|<img\b|<!--|&(?:[a-z]{{2,6}}|#x?\w{{2,5}});)",
    re.IGNORECASE,
)
_ADVICE = {
    "placeholder": "Nothing fills these placeholders, so subjects read them as they stand: {}. Write the words out.",
    "piped": "Piped text is not filled, so subjects read it as it stands: {}. Write the words out.",
    "html": "Subjects read HTML as it stands, and see no picture: {}. Use plain text, and describe a picture in words.",
}

# Where a text stands, the text, and the factors that are filled into it.
Wording = tuple[str, str, Collection[str]]


def _question(place: str, question: Question, factors: Collection[str] = ()) -> Iterator[Wording]:
    yield place, question.text, factors
    yield from ((place, label, ()) for label in (*question.choices, *question.off_scale))


def _questionnaire(files: Mapping[str, str]) -> Iterator[Wording]:
    for read in [Questionnaire.model_validate_json(files[name]) for name in files if name == QUESTIONNAIRE_FILE]:
        yield "the vignette", read.vignette, read.factors
        for factor, levels in read.factors.items():
            yield from ((f"a level of {factor}", text, ()) for text in levels.values())
        yield from ((f"the passage before {passage.before}", passage.text, read.factors) for passage in read.passages)
        for question in read.questions:
            yield from _question(f"question {question.id}", question, read.factors)


def _flow(files: Mapping[str, str]) -> Iterator[Wording]:
    """A .qsf's HTML is read, and its pipes are filled. So only what is left then counts."""
    flow = Flow.model_validate_json(files[FLOW_FILE])
    for item in flow.items.values():
        for text in dict.fromkeys(item.texts()):
            left = fill(text, lambda locator: "" if flow.html or _is_ours(locator, flow) else piped(locator))
            yield item.name, unmarked(text_of(left) if flow.html else left), flow.factors


def _is_ours(locator: str, flow: Flow) -> bool:
    if field_named(locator) in (*dict(flow.settings), *flow.fields):
        return True
    return any(name in flow.items for name in items_in(piped(locator)))


def _protocols(files: Mapping[str, str]) -> Iterator[Wording]:
    for protocol in map(json.loads, files.values()):
        for condition in protocol["conditions"]:
            for variant in (None, *VARIANTS):
                for question in questions_of(protocol, condition, variant):
                    yield from _question(f"protocol {protocol['protocol_id']}", question)


def _scenario(files: Mapping[str, str]) -> Iterator[Wording]:
    world = World.model_validate_json(files["world.json"])
    yield "the setting", world.setting, ()
    yield from (("an opening post", post.text, ()) for post in world.opening_posts)
    yield from ((f"the event of step {event.step}", event.text, ()) for event in world.events)
    for probe in world.probes:
        yield from _question(f"probe {probe.id}", probe)
    yield from (
        (f"agent {agent.name}", agent.persona, ()) for agent in Cast.model_validate_json(files["agents.json"]).agents
    )


_WORDINGS: dict[str, Callable[[Mapping[str, str]], Iterator[Wording]]] = {
    "questions": _questionnaire,
    "flow": _flow,
    "protocols": _protocols,
    "scenario": _scenario,
}


def _leftovers(text: str, factors: Collection[str]) -> Iterator[re.Match[str]]:
    # A word stands for a level's text, so that ${price} is a price and {{price}} still shows its spare braces.
    return _LEFTOVERS.finditer(PLACEHOLDER.sub(lambda found: found[1] if found[1] in factors else found[0], text))


def unfilled_warnings(content: Mapping[str, Mapping[str, str]]) -> list[str]:
    """A warning for each kind of leftover in a run's content."""
    found: dict[str, dict[str, tuple[str, Collection[str]]]] = {kind: {} for kind in _ADVICE}
    for folder in filter(content.__contains__, _WORDINGS):
        for place, text, factors in _WORDINGS[folder](content[folder]):
            for leftover in _leftovers(text, factors):
                found[str(leftover.lastgroup)].setdefault(leftover[0], (place, factors))
    return [_ADVICE[kind].format(_listed(leftovers)) for kind, leftovers in found.items() if leftovers]


def _listed(leftovers: Mapping[str, tuple[str, Collection[str]]]) -> str:
    parts = []
    for text, (place, factors) in list(leftovers.items())[:MOST_LISTED]:
        meant = get_close_matches(text.strip("${ }").lower(), list(factors), n=1)
        parts.append(
            f"{text[:MOST_SHOWN]!r} in {place}" + "".join(f" (did you mean {{{factor}}}?)" for factor in meant)
        )
    rest = len(leftovers) - MOST_LISTED
    return ", ".join(parts) + (f" and {rest:,} more" if rest > 0 else "")
