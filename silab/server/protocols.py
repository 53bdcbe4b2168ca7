"""Tools that describe the protocols."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import BaseModel

from silab.base.errors import unknown
from silab.prompts.rules import Rulebook
from silab.scoring.protocol import Protocol, ProtocolCondition
from silab.server.texts import text
from silab.tools.base import ToolReply, ToolServer, reply

OTHER_WORDINGS = ("paraphrases", "disguise")  # long, and only `silab audit --robustness` asks them


class ProtocolRow(BaseModel):
    protocol_id: str
    name: str
    domain: str
    core: bool
    conditions: list[str]


class ProtocolList(ToolReply):
    protocols: list[ProtocolRow]


class WholeProtocol(ToolReply):
    protocol_id: str
    name: str
    domain: str
    source: str
    response: dict[str, object]
    conditions: list[dict[str, object]]
    anchors: dict[str, dict[str, object] | None]
    effect: dict[str, object] | None


class ProtocolPrompt(ToolReply):
    protocol_id: str
    condition_id: str
    prompt: str
    questions: list[str] | None = None


class Catalogue:
    """The bundled protocols, found by id and never by path."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook

    @cached_property
    def index(self) -> Mapping[str, Protocol]:
        """Read on first use, so that the server answers its client's handshake sooner."""
        from silab.designs.protocols import protocol_index

        return protocol_index()

    def protocol(self, protocol_id: str) -> Protocol:
        if protocol_id not in self.index:
            raise unknown("protocol", protocol_id, self.index)
        return self.index[protocol_id]

    def listing(self, domain: str | None = None) -> dict[str, object]:
        domains = dict.fromkeys(protocol["domain"] for protocol in self.index.values())
        if domain and domain not in domains:
            raise unknown("domain", domain, domains)
        rows = [
            ProtocolRow(
                protocol_id=protocol["protocol_id"],
                name=protocol["name"],
                domain=protocol["domain"],
                core=protocol.get("core", False),
                conditions=list(conditions_of(protocol)),
            ).model_dump()
            for protocol in self.index.values()
            if not domain or protocol["domain"] == domain
        ]
        return {"protocols": rows}

    def whole(self, protocol_id: str) -> dict[str, object]:
        protocol = self.protocol(protocol_id)
        conditions = [
            {**condition, "questions": [_standard_wording(question) for question in condition.get("questions", ())]}
            for condition in protocol["conditions"]
        ]
        return {**protocol, "conditions": conditions, "warnings": [text("not_independent")]}

    def prompt(self, protocol_id: str, condition_id: str) -> Mapping[str, object]:
        from silab.designs.protocols import ask_of, questions_of

        protocol = self.protocol(protocol_id)
        conditions = conditions_of(protocol)
        if condition_id not in conditions:
            raise unknown("condition", condition_id, conditions)
        condition = conditions[condition_id]
        data = {"protocol_id": protocol_id, "condition_id": condition_id, "prompt": condition["prompt"]}
        questions = questions_of(protocol, condition)
        if len(questions) <= 1:
            return data
        prompts = [self._rulebook.prompt(question.text, ask_of(protocol, question).form()) for question in questions]
        return {**data, "questions": prompts, "warnings": [text("several_questions")]}


def conditions_of(protocol: Protocol) -> dict[str, ProtocolCondition]:
    return {condition["condition_id"]: condition for condition in protocol["conditions"]}


def _standard_wording(question: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in question.items() if key not in OTHER_WORDINGS}


def add_protocol_tools(server: ToolServer, catalogue: Catalogue) -> None:
    def list_protocols(domain: str | None = None) -> Annotated[CallToolResult, ProtocolList]:
        return reply(catalogue.listing(domain))

    def get_protocol(protocol_id: str) -> Annotated[CallToolResult, WholeProtocol]:
        return reply(catalogue.whole(protocol_id))

    def get_protocol_prompt(protocol_id: str, condition_id: str) -> Annotated[CallToolResult, ProtocolPrompt]:
        return reply(catalogue.prompt(protocol_id, condition_id))

    server.offer(list_protocols, text("list_protocols"))
    server.offer(get_protocol, text("get_protocol", not_independent=text("not_independent")))
    server.offer(get_protocol_prompt, text("get_protocol_prompt"))
