"""Running a client against the scripted server, each in its own process, and measuring the client."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

from huggingface_hub.constants import HF_HUB_CACHE

from tests.scripted import KEY

ROOT = Path(__file__).resolve().parents[1]
MODEL = "claude-sonnet-5-5"  # for older models EDSL sends a temperature, which the SDK no longer takes
SILAB = [sys.executable, "-m", "silab"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float


@dataclass(frozen=True)
class Server:
    url: str
    folder: Path

    def start(self, command: Sequence[object]) -> "subprocess.Popen[bytes]":
        """With an environment of its own, so that no real key or setting is in reach."""
        environment = {
            "PATH": os.defpath,
            "HOME": str(self.folder),
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "SILAB_MODEL": MODEL,
            "HF_HUB_CACHE": HF_HUB_CACHE,
            "EDSL_FETCH_TOKEN_PRICES": "False",
            "EDSL_MAX_CONCURRENT_TASKS": "64",
        }
        with (self.folder / "log").open("w") as log:
            return subprocess.Popen(list(map(str, command)), cwd=self.folder, env=environment, stdout=log, stderr=log)

    def measure(self, command: Sequence[object]) -> Cost:
        began = time.perf_counter()
        process = self.start(command)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{(self.folder / 'log').read_text()[-2000:]}")
        return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def billed_calls(self) -> int:
        with urlopen(f"{self.url}/ledger") as reply:
            return int(json.load(reply)["usage"].get("output_tokens", 0)) // 20  # each scripted reply is 20 tokens


@contextmanager
def scripted(*flags: object) -> Iterator[Server]:
    command = [sys.executable, "-m", "tests.scripted", "--forget", *map(str, flags)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            with tempfile.TemporaryDirectory() as folder:
                yield Server(process.stdout.readline().strip(), Path(folder))
        finally:
            process.kill()


def audit(trials: int, out: object, *flags: object) -> list[object]:
    """The dictator game, which has one trial a subject."""
    run = ["--n", trials, "--concurrency", 64, "--yes", "--out", out]
    return [*SILAB, "audit", "--protocols", "dictator_game", *run, *flags]
