"""The set-up that Prolific needs of a survey: its ids are stored, and its people are sent back at the end."""

import re
from copy import deepcopy
from typing import Any

from silab.base.errors import InputError
from silab.display.qsf.nodes import Node, branch, children, embedded_data, ending, every_node, number_flow

LINK_FIELDS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
COMPLETION_LINK = "https://app.prolific.com/submissions/complete?cc="
NO_CODE = "NOCODE"  # Prolific's own word: the submission waits for the researcher's review

Survey = dict[str, Any]

_CODE = re.compile(r"(?:https://app\.prolific\.com?/submissions/complete\?cc=)?([A-Za-z0-9_-]{1,64})")


def completion_code(given: str) -> str:
    found = _CODE.fullmatch(given.strip())
    if not found:
        raise InputError(f"--prolific-code {given!r:.80}: give the study's completion code, such as C1A2B3C4.")
    return found[1]


def _payload(survey: Survey, element: str) -> Node:
    payloads = [part.get("Payload") for part in survey["SurveyElements"] if part["Element"] == element]
    return payloads[-1] if payloads and isinstance(payloads[-1], dict) else {}


def _options(node: Node) -> Node:
    options = node.get("Options")
    return options if isinstance(options, dict) else {}


def _is_own(options: Node) -> bool:
    return options.get("SurveyTermination") in ("Redirect", "DisplayMessage")


def has_own_ending(survey: Survey) -> bool:
    """Whether those who finish get a link or a message, which may hold the study's code."""
    root = _payload(survey, "FL")
    last = [_options(node) for node in children(root) if node.get("Type") == "EndSurvey"]
    links = [_options(node).get("SurveyTermination") == "Redirect" for node in every_node(root)]
    return any(links) or any(map(_is_own, [_payload(survey, "SO"), *last]))


def _return_to_prolific(code: str) -> Node:
    test = {"LogicType": "EmbeddedField", "LeftOperand": LINK_FIELDS[0], "Operator": "NotEmpty", "Type": "Expression"}
    logic = {"0": {"0": test, "Type": "If"}, "Type": "BooleanExpression"}
    return branch("Back to Prolific", logic, [ending("Complete", COMPLETION_LINK + code)])


def _add_returns(root: Node, code: str) -> list[Node]:
    """Before each end that completes the survey. People who came from elsewhere pass them by."""
    added = []
    for parent in list(every_node(root)):
        nodes = []
        for node in children(parent):
            completes = parent is root or _options(node).get("ResponseFlag") == "Complete"
            if node.get("Type") == "EndSurvey" and completes and parent.get("Type") != "BlockRandomizer":
                added.append(_return_to_prolific(code))
                nodes.append(added[-1])
            nodes.append(node)
        if len(nodes) > len(children(parent)):
            parent["Flow"] = nodes
    if all(node.get("Type") != "EndSurvey" for node in children(root)):
        added.append(_return_to_prolific(code))
        root["Flow"] = [*children(root), added[-1]]
    return added


def with_prolific(survey: Survey, code: str | None) -> Survey:
    """A copy that differs only in its flow. With no code, a survey keeps an ending of its own."""
    survey = deepcopy(survey)
    root = _payload(survey, "FL")
    added = _add_returns(root, code or NO_CODE) if code or not has_own_ending(survey) else []
    declared: set[str] = set()
    for node in every_node(root):
        entries = node.get("EmbeddedData") or []
        for entry in entries.values() if isinstance(entries, dict) else entries:
            declared.add(str(entry.get("Field")).strip().casefold())
    if lacking := [name for name in LINK_FIELDS if name.casefold() not in declared]:
        added.insert(0, embedded_data(dict.fromkeys(lacking)))
        root["Flow"] = [added[0], *children(root)]
    if added:
        number_flow(root, added)
    return survey
