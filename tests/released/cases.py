"""One small run of each kind, and the scripted subject that answers them. No model is involved."""

import json
import random
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from tests.scripted import say, tool_step

HERE = Path(__file__).parent
WORDS = ["the", "garden", "rain", "we", "should", "meet", "again", "soon", "park", "noise", "is", "fine"]


@dataclass(frozen=True)
class Case:
    command: str  # run in a folder that holds the inputs and `pack`
    results: str  # the folder that it writes to
    views: tuple[str, ...]  # commands that show the results; RUN stands for the first run's folder
    status: int = 0  # 1 where too many of its few subjects refuse


CASES = {
    "audit": Case(
        "audit --protocols dictator_game risky_choice_framing --n 4 --strategy full_framework --pack pack --out audit",
        "audit",
        ("analyze RUN", "analyze RUN --json", "export RUN", "export RUN --wide"),
        status=1,
    ),
    "survey": Case(
        "survey --strategies baseline_static rules_only --n-personas 4 --pack pack --out survey",
        "survey",
        ("analyze RUN --by age", "analyze RUN --json", "compare RUN", "compare RUN --json", "export RUN"),
    ),
    "pilot": Case(
        "pilot apology.yaml --n 16 --pack pack --out pilot",
        "pilot",
        ("analyze RUN --by age", "analyze RUN --json", "power RUN", "power RUN --json", "export RUN --wide"),
    ),
    "forum": Case("study run forum", "forum", ("analyze RUN", "analyze RUN --json", "export RUN")),
    "study": Case("study run study", "study", ("study plan study --model anthropic/claude-haiku-5-5 URL",), status=1),
}


def arguments(case, server):
    return [*case.command.split(), *server.flags, "--concurrency", "1"]


def unpack(state, folder):
    """The inputs and, unless `state` is "new", what format 1 stored: "finished" or "cut_off"."""
    shutil.unpack_archive(HERE / "format_1.tar.xz", stored := folder / ".stored", filter="data")
    shutil.copytree(HERE / "inputs", folder, dirs_exist_ok=True)
    shutil.copytree(stored / "pack", folder / "pack")
    if state != "new":
        shutil.copytree(stored / state, folder, dirs_exist_ok=True)


def run_folders(case):
    return sorted(journal.parent for journal in Path(case.results).rglob("journal.sqlite"))


def steady(request):
    """Answers from what the subject reads alone, so that the order within a schema changes nothing. Some refuse."""
    if step := tool_step(request):
        return step
    draw = random.Random(request.system + request.prompt)
    if draw.random() < 0.04:
        return say("I would rather not say.", stop="refusal")
    properties = request.schema["properties"]
    parts = sorted((properties | ({"target": {"enum": request.feed}} if "target" in properties else {})).items())
    return say(json.dumps({name: _value(part, request.prompt, draw) for name, part in parts}))


def _value(part, prompt, draw):
    if "enum" in part:
        return draw.choice(sorted(part["enum"]))
    if part["type"] == "string":
        return " ".join(draw.choices(WORDS, k=14))
    low, high = (re.findall(r"number from (-?\d+) to (\d+)", prompt) or [(1, 2)])[-1]
    return draw.randint(int(low), int(high))
