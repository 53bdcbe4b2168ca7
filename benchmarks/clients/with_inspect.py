"""N subjects answer one question through Inspect AI's Anthropic route."""

import sys

from inspect_ai import Task, eval_set
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser

calls, name, system, question = int(sys.argv[1]), *sys.argv[2:]
samples = [
    Sample(input=[ChatMessageSystem(content=f"{system} {number}"), ChatMessageUser(content=question)])
    for number in range(calls)
]
task = Task(dataset=samples, name="give")
succeeded, _ = eval_set(
    task, log_dir="logs", model=f"anthropic/{name}", display="none", max_connections=64, max_tokens=1024
)
assert succeeded
