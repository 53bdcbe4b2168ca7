"""One trial in a Claude Code process of its own, shut off from the user's files, settings and environment."""

import json
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import claude_agent_sdk as sdk

from silab.base.errors import InputError
from silab.base.settings import without_keys
from silab.journal.records import Sampling, ToolCall, Trial, Turn
from silab.models.anthropic.messages import output_config
from silab.models.anthropic.model import KEY_VARIABLE, workspace_header
from silab.models.base import MOST_TURNS, PassingFault, Tools, ToolSpec, TrialFault
from silab.models.claude_code.transcript import AgentTranscript
from silab.models.cuts import PROMPT_CUT, grew_too_little, unless_cut
from silab.models.http import MOST_MESSAGE_CHARACTERS, Filtered, as_error, http_fault

SERVER = "silab"
# The runner cannot take a trial up halfway, so one with tools retries inside the SDK rather than start again.
RETRIES_WITH_TOOLS = 3
# Dollars. After a reply that is cut off, refused or empty, the SDK asks again, unless its budget is spent.
BUDGET_OF_ONE_CALL = 0.000001

# What a process needs to start and to reach the network.
_INHERITED = {
    *("PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "CLAUDE_CODE_GIT_BASH_PATH"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"),
}
_FOLDERS = ("HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "TMPDIR", "TEMP", "TMP")
_SWITCHES = (
    "CLAUDE_AGENT_SDK_MCP_NO_PREFIX",  # the tools keep the names that the rules give them
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK",  # only streamed calls show in the transcript
    "CLAUDE_CODE_NO_MODEL_FALLBACK",
    "DISABLE_AUTO_COMPACT",
)


class AgentProcess:
    def __init__(self, sampling: Sampling, base_url: str, key: str, trial: Trial, tools: Tools) -> None:
        self._sampling = sampling
        self._base_url = base_url
        self._key = key
        self._trial = trial
        self._tools = tools
        self._served: set[str | None] = set()
        self._crash: Exception | None = None

    async def run(self) -> list[Turn]:
        transcript = AgentTranscript(self._sampling)
        fault: Exception = PassingFault("Claude Code ended before the subject had answered", maybe_billed=True)
        with TemporaryDirectory(prefix="silab-", ignore_cleanup_errors=True) as folder:
            messages = sdk.query(prompt=self._trial.prompt, options=self._options(Path(folder)))
            try:
                async with aclosing(cast(AsyncGenerator[sdk.Message, None], messages)):
                    async for message in messages:
                        transcript.add(message)
                        if self._crash:
                            raise self._crash
            except sdk.ClaudeSDKError as error:
                fault = self._fault(error, transcript.result)
        turns = transcript.turns()
        if isinstance(fault, Filtered):
            return [*turns, fault.turn]
        if not turns:
            raise fault
        if any(call.result not in self._served for turn in turns[:-1] for call in turn.tool_calls if not call.is_error):
            return [as_error(turn, "Claude Code changed a tool's result; use anthropic/") for turn in turns]
        if not transcript.ended:
            return [as_error(turn, str(fault)) for turn in turns]
        if not self._sampling.model_id.startswith("claude"):
            turns[-1] = unless_cut(turns[-1], self._trial, turns[:-1])
            if grew_too_little(turns):  # the SDK cannot send a probe, so the doubt counts
                turns[-1] = as_error(turns[-1], PROMPT_CUT)
        return [as_error(turn, turns[-1].reason or "") for turn in turns] if turns[-1].stop == "error" else turns

    def _options(self, folder: Path) -> sdk.ClaudeAgentOptions:
        # A file, as a whole persona can be longer than a command line.
        system = folder / "system.txt"
        system.write_bytes(self._trial.system.encode())
        specs = self._tools.specs
        server = sdk.create_sdk_mcp_server(SERVER, tools=[self._tool(spec) for spec in specs])
        allowed = [f"mcp__{SERVER}__{spec.name}" for spec in specs]
        budget = None if specs else BUDGET_OF_ONE_CALL
        return sdk.ClaudeAgentOptions(
            model=self._sampling.model_id,
            system_prompt={"type": "file", "path": str(system)},
            effort=cast(sdk.EffortLevel | None, self._sampling.effort),
            max_turns=MOST_TURNS,
            max_budget_usd=budget,
            cwd=folder,
            env=self._environment(folder),
            tools=[],
            mcp_servers={SERVER: server} if specs else {},
            allowed_tools=allowed,
            permission_mode="dontAsk",
            setting_sources=[],
            skills=[],
            strict_mcp_config=True,
            verbatim_prompts=True,
            extra_args={"bare": None, "no-session-persistence": None},
            include_partial_messages=True,
            stderr=lambda line: None,
        )

    def _environment(self, folder: Path) -> dict[str, str]:
        return {
            # The SDK passes on every variable that is not overridden.
            **{name: "" for name in os.environ if name.upper() not in _INHERITED},
            **dict.fromkeys(_FOLDERS, str(folder)),
            **dict.fromkeys(_SWITCHES, "1"),
            KEY_VARIABLE: self._key,
            "ANTHROPIC_BASE_URL": self._base_url,
            "ANTHROPIC_CUSTOM_HEADERS": "\n".join(map(": ".join, workspace_header().items())),
            "CLAUDE_CODE_ENTRYPOINT": "sdk-py",
            # The SDK's own way to a schema is one more tool, and it drops an effort that it thinks the model lacks.
            "CLAUDE_CODE_EXTRA_BODY": json.dumps({"output_config": output_config(self._sampling, self._trial)}),
            "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(self._trial.max_tokens or self._sampling.max_tokens),
            "CLAUDE_CODE_MAX_RETRIES": str(RETRIES_WITH_TOOLS if self._tools.specs else 0),
        }

    def _tool(self, spec: ToolSpec) -> sdk.SdkMcpTool[Any]:
        async def serve(arguments: dict[str, object]) -> dict[str, object]:
            try:
                call = await self._tools.call(ToolCall(id=spec.name, name=spec.name, arguments=arguments))
            except Exception as crash:
                # The SDK would tell the subject, who would go on to answer without its persona.
                self._crash = crash
                raise
            self._served.add(call.result)
            return {"content": [{"type": "text", "text": call.result}], "is_error": call.is_error}

        return sdk.SdkMcpTool(spec.name, spec.description, dict(spec.input_schema), serve)

    def _fault(self, error: sdk.ClaudeSDKError, result: sdk.ResultMessage | None) -> Exception:
        said = str(result.result if result and result.result else error)
        if result and result.api_error_status:
            model = self._sampling.model
            status = result.api_error_status
            return http_fault(status, said, {}, code=said, key_variable=KEY_VARIABLE, model=model)
        said = " ".join(without_keys(said).split())[:MOST_MESSAGE_CHARACTERS]
        if isinstance(error, sdk.CLIConnectionError):
            return InputError(
                f"Claude Code did not start ({said}). Reinstall the claude-code extra, or use anthropic/."
            )
        if result and result.terminal_reason in ("prompt_too_long", "blocking_limit"):
            return TrialFault(said)
        return PassingFault(said, maybe_billed="ECONNREFUSED" not in said)
