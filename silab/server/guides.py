"""Prompts, resources and completion. Some clients ignore them all, so they hold nothing that the tools lack."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mcp import MCPError
from mcp.types import INVALID_PARAMS, Completion, CompletionArgument, CompletionContext

from silab.base.errors import InputError
from silab.server.personas import Roster
from silab.server.protocols import Catalogue, conditions_of
from silab.server.texts import text
from silab.tools.base import ToolServer, compact, fitted

JSON = "application/json"
INTERVIEW_STRATEGY = "full_framework"
GROUP_SIZE = 6
MOST_COMPLETIONS = 100  # the protocol's limit


@contextmanager
def _explained() -> Iterator[None]:
    """Outside a tool, the SDK hides the message of any error but its own."""
    try:
        yield
    except InputError as error:
        raise MCPError(INVALID_PARAMS, str(error)) from error


def add_prompts(server: ToolServer, catalogue: Catalogue, roster: Roster, *, runs: bool) -> None:
    way = "here" if runs else "in_a_terminal"

    @server.prompt(title="A protocol's prompt", description=text("get_protocol_prompt"))
    @_explained()
    def get_protocol_prompt(protocol_id: str, condition_id: str) -> str:
        return str(catalogue.prompt(protocol_id, condition_id)["prompt"])

    @server.prompt(title="Forecast my study", description="What people will say, and how many you need. Needs no key.")
    def forecast_study(idea: str = "") -> str:
        return text("forecast_study", idea=idea)

    @server.prompt(title="Audit a model", description="Learn how far a model's simulated subjects can be trusted.")
    def audit_model(model: str = "") -> str:
        parts = {"not_independent": text("not_independent"), "running": text(f"audit_{way}")}
        return text("audit_model", model=model or text("some_model"), **parts)

    @server.prompt(title="Pilot my study", description="Try your own questions or experiment on simulated subjects.")
    def pilot_study(idea: str = "") -> str:
        return text("pilot_study", idea=idea, questions=text("questions"), running=text(f"pilot_{way}"))

    @server.prompt(name="new-study", title="Design a study", description="Write a study.yaml that compares conditions.")
    def new_study(question: str = "") -> str:
        return text("new_study", question=question)

    @server.prompt(title="Interview a persona", description="Have this chat answer as one persona.")
    @_explained()
    def interview_persona(persona_id: str) -> str:
        rule = roster.rule(INTERVIEW_STRATEGY, persona_id)
        return text("interview_persona", note=" ".join(rule["warnings"]), rule=rule["text"], persona_id=persona_id)

    @server.prompt(title="Hold a focus group", description="Have this chat play several personas. It gives ideas only.")
    @_explained()
    def focus_group(topic: str = "", where: str = "") -> str:
        group = roster.listing([where] if where else [], GROUP_SIZE, 0, 0)
        members = "\n".join(compact(member) for member in group["personas"])
        return text("focus_group", topic=topic, members=members, note=" ".join(group["warnings"]))

    @server.prompt(title="Check my data", description="Score responses that you already have against people.")
    @_explained()
    def check_my_data(protocol_id: str = "") -> str:
        return text("check_my_data", protocol=protocol_id and f" ({catalogue.protocol(protocol_id)['protocol_id']})")


def add_resources(server: ToolServer, catalogue: Catalogue, roster: Roster) -> None:
    @server.resource("silab://protocols", description="Every protocol, with its condition ids.", mime_type=JSON)
    def protocols() -> str:
        return compact(catalogue.listing())

    @server.resource("silab://protocols/{protocol_id}", description="A protocol and its results.", mime_type=JSON)
    @_explained()
    def protocol(protocol_id: str) -> str:
        return compact(catalogue.whole(protocol_id))

    @server.resource("silab://personas/{persona_id}", description="A persona's modules.", mime_type=JSON)
    @_explained()
    def persona(persona_id: str) -> str:
        return fitted(compact(roster.whole(persona_id)), "Fetch a few modules at a time with get_persona_modules.")

    @server.resource("silab://skills/{skill_type}", description="A skill's steps.", mime_type="text/plain")
    @_explained()
    def skill(skill_type: str) -> str:
        return roster.rulebook.skill(skill_type, list(server.access.fields))[0]


def add_completion(server: ToolServer, catalogue: Catalogue) -> None:
    def choices(argument: str, given: dict[str, str]) -> Iterable[str]:
        if argument == "protocol_id":
            return catalogue.index
        if argument == "condition_id" and (protocol := catalogue.index.get(given.get("protocol_id", ""))):
            return conditions_of(protocol)
        return {"persona_id": server.access.persona_ids, "skill_type": server.access.skills}.get(argument, ())

    async def complete(_: object, argument: CompletionArgument, context: CompletionContext | None) -> Completion:
        typed = argument.value.casefold()
        given = (context and context.arguments) or {}
        found = [name for name in choices(argument.name, given) if typed in name.casefold()]
        shown = found[:MOST_COMPLETIONS]
        return Completion(values=shown, total=len(found), has_more=len(found) > len(shown))

    server.completion()(complete)  # type: ignore[no-untyped-call]
