"""What the harness itself costs, beside the bare SDK and two peers: `python -m benchmarks.harness [PART...]`.

Needs Linux. The `peers` part installs EDSL and Inspect AI under build/peers, and `local` downloads the default model.
Every part then runs in a network namespace with only loopback, since peers contact their own services by default.
"""

import os
import random
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from statistics import mean, median
from typing import NamedTuple

from pydantic_core import to_json

from benchmarks.processes import MODEL, ROOT, SILAB, Server, audit, scripted
from silab import Run, protocol_index
from silab.models.local.weights import find_weights
from silab.models.registry import DEFAULT_MODEL
from silab.populations.packs import load_pack
from silab.prompts.rules import load_rulebook
from tests.scripted import ScriptedClaude

PEERS = {"edsl": "edsl==1.0.9", "inspect-ai": "inspect-ai==0.3.298"}
CLIENTS = ROOT / "benchmarks" / "clients"
ROUNDS = 11
ISOLATED = "SILAB_BENCHMARK_ISOLATED"


def row(measure: str, result: str, goal: str, met: bool) -> None:
    print(f"| {measure} | {result} | {goal} | {'yes' if met else 'NO'} |", flush=True)


def marginal_cpu(command: Callable[[int], Sequence[object]], few: int, many: int, calls_each: int = 1) -> float:
    """Milliseconds of CPU for one more trial. The difference between two sizes leaves out starting up."""
    costs = []
    for size in (few, many):
        with scripted() as server:
            costs.append(server.measure(command(size)).cpu)
            assert server.billed_calls() == size * calls_each
    return 1000 * (costs[1] - costs[0]) / (many - few)


def client(python: object, script: str) -> Callable[[int], list[object]]:
    """The same system prompt and question that silab sends."""
    pack = load_pack()
    system = load_rulebook().system("demographics", pack.ids[0], pack.persona(pack.ids[0]).modules)
    question = protocol_index()["dictator_game"]["conditions"][0]["prompt"]
    return lambda calls: [python, CLIENTS / script, calls, MODEL, system, question]


class Round(NamedTuple):
    bare: float
    one_call: float
    two_tools: float


@cache
def cpu_rounds() -> list[Round]:
    """The clients take turns, since a shared machine's speed drifts."""
    return [
        Round(
            marginal_cpu(client(sys.executable, "bare_sdk.py"), 200, 6200),
            marginal_cpu(lambda n: audit(n, "run"), 200, 6200),
            marginal_cpu(lambda n: audit(n, "run", "--strategy", "full_framework"), 200, 2200, calls_each=3),
        )
        for _ in range(ROUNDS)
    ]


def cpu() -> None:
    bare, *ours = zip(*cpu_rounds(), strict=True)
    for measure, costs, goal in zip(("a one-call trial", "a trial with two tool calls"), ours, (1.2, 7), strict=True):
        times = sorted(cost / floor for cost, floor in zip(costs, bare, strict=True))
        spread = f"{median(times):.2f} times ({times[0]:.2f} to {times[-1]:.2f})"
        result = f"{median(costs):.2f} ms, {spread} the bare SDK's {median(bare):.2f} ms"
        row(f"CPU for {measure}", result, f"{goal} times", median(times) <= goal)


def peers() -> None:
    ours = median(each.one_call for each in cpu_rounds())
    for name, script in (("edsl", "with_edsl.py"), ("inspect-ai", "with_inspect.py")):
        theirs = marginal_cpu(client(ROOT / "build" / "peers" / name / "bin" / "python", script), 64, 464)
        result = f"{theirs:.0f} ms a trial, {theirs / ours:.0f} times ours"
        row(f"CPU of {PEERS[name].replace('==', ' ')}", result, "8 times", theirs >= 8 * ours)


def throughput() -> None:
    with scripted("--latency", 1) as server:
        few, many = (server.measure(audit(64 * waves, f"run{waves}")).seconds for waves in (1, 31))
    share = 30 / (many - few)
    result = f"{share:.0%} of the ideal, after {few - 1:.1f} s to start and finish"
    row("Throughput at 1 s latency, 64 in flight", result, "90%", share >= 0.9)


def request_bytes() -> None:
    with scripted() as elsewhere, ScriptedClaude() as claude:
        survey = ["survey", "--phases", 3, "--strategies", "full_framework", "--n-personas", 4]
        Server(claude.url, elsewhere.folder).measure([*SILAB, *survey])
    sizes: dict[tuple[str, str], int] = defaultdict(int)
    for request in claude.requests:
        sizes[request.persona_id, request.prompt] += len(to_json(request.body))
    result = f"{mean(sizes.values()) / 1000:.1f} KB, and at most {max(sizes.values()) / 1000:.1f} KB"
    row("Request bytes for a phase 3 answer with three modules", result, "24 KB", max(sizes.values()) <= 24_000)


def scale() -> None:
    with scripted() as server:
        small, large = (server.measure(audit(n, f"run{n}")) for n in (10_000, 100_000))
        again = server.measure(audit(100_000, "run100000"))
        assert server.billed_calls() == 110_000
    times = large.megabytes / small.megabytes
    result = f"{large.megabytes:.0f} MB, {times:.2f} times that at 10,000"
    row("Peak memory at 100,000 trials, with scores, export and report", result, "1.2 times", times <= 1.2)
    times = large.seconds / small.seconds
    row("Time for 100,000 trials", f"{large.seconds:.0f} s, {times:.1f} times that for 10,000", "11 times", times <= 11)
    part = large.seconds / again.seconds
    row("Resuming that finished run", f"{again.seconds:.1f} s, 1/{part:.0f} of its first time", "1/20", part >= 20)


def startup() -> None:
    with scripted() as server:
        commands = (
            [*SILAB, "--help"],
            [sys.executable, "-c", "import anthropic"],
            [sys.executable, "-c", "import silab"],
        )
        ours, theirs, bare = (min(server.measure(command).seconds for _ in range(5)) for command in commands)
    result = f"{ours:.2f} s; {bare:.2f} s. `import anthropic` takes {theirs:.2f} s."
    row("`silab --help`; `import silab`", result, "a third of that", ours < theirs / 3)


def faults() -> None:
    trials, kills = 10_000, 3
    with scripted("--faults", 0.25) as server:
        for calls in sorted(random.Random(0).sample(range(500, 9000), kills)):
            process = server.start(audit(trials, "run"))
            while server.billed_calls() < calls and process.poll() is None:
                time.sleep(0.05)
            process.kill()
            assert process.wait() < 0, "the run ended before its kill"
        server.measure(audit(trials, "run"))
        run, twice = Run(server.folder / "run"), server.billed_calls() - trials
        ok = len({one["trial_id"] for one in run.rows() if one["status"] == "ok"})
        met = ok == run.manifest.calls == trials and twice <= 64 * kills
    result = f"{ok:,} `ok` from {run.manifest.calls:,} journaled calls; {twice} paid twice"
    row("10,000 trials, with 25% of requests failing and three kills", result, "only calls in flight", met)


def local() -> None:
    with scripted() as server:
        used = server.measure([*SILAB, "audit", "--model", DEFAULT_MODEL, "--out", "run"])
    result = f"{used.seconds:.0f} s, and {used.megabytes / 1000:.1f} GB at its peak"
    row("The local model's default audit", result, "180 s and 4 GB", used.seconds <= 180 and used.megabytes <= 4000)


PARTS = {part.__name__: part for part in (cpu, peers, throughput, request_bytes, scale, startup, faults, local)}


def install_peers() -> None:
    for name, requirement in PEERS.items():
        folder, uv = ROOT / "build" / "peers" / name, [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", folder], check=True)
        subprocess.run(
            [*uv, "pip", "install", "--compile-bytecode", "--python", folder, requirement, "anthropic"], check=True
        )


def main(names: Sequence[str]) -> None:
    if not set(names) <= PARTS.keys() or not (shutil.which("unshare") and shutil.which("ip")):
        raise SystemExit(f"This needs unshare and ip, and takes any of: {' '.join(PARTS)}")
    if ISOLATED not in os.environ:
        if "peers" in names:
            install_peers()
        if "local" in names:
            find_weights(DEFAULT_MODEL.removeprefix("local/"))
        inside = [sys.executable, "-m", "benchmarks.harness", *names]
        isolate = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        os.execvpe("unshare", [*isolate, *inside], {**os.environ, ISOLATED: "1"})
    print("| Measure | Result | Goal | Met |\n|---|---|---|---|")
    for name in names:
        PARTS[name]()


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
