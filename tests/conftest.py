import io
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from silab.api.interrupts import STOP_SIGNALS
from silab.base.garbage import collect_seldom
from silab.cli.main import run

ROOT = Path(__file__).resolve().parents[1]
LONGEST_FILES = (
    "test_wheels.py",
    "test_install.py",
    "models/local/test_model.py",
    "models/test_contract.py",
    "server/test_node_clients.py",
    "scripts/test_build_bundle.py",
    "studies/test_cluster.py",
    "server/test_runs.py",
    "studies/test_stopping.py",
)

# A shell starts background jobs with Ctrl-C ignored, and the tests of Ctrl-C would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

collect_seldom()
# Many tests start Python afresh, and each would otherwise compile every library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# Tests run side by side, and idle numerical threads spin. Set before numpy loads, here and in every process started.
for library in ("OPENBLAS", "OMP", "RAYON", "CANDLE"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

settings.register_profile("silab", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("silab")


def pytest_addoption(parser):
    parser.addoption("--rewrite-snapshots", action="store_true", help="write tests/released/snapshots again")


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no worker is left with one while the others are idle."""
    places = {ROOT / "tests" / name: place for place, name in enumerate(LONGEST_FILES)}
    items.sort(key=lambda item: places.get(item.path, len(places)))


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch, tmp_path):
    """No test may pick up a real key, address, setting or bank."""
    for name in list(os.environ):
        if name.startswith(("SILAB_", "ANTHROPIC_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SILAB_HOME", str(tmp_path / "silab-home"))


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party research data is not beside this checkout")
    return folder


@pytest.fixture
def handling():
    """Stop signals at their defaults, even under `nohup`. `handling(number, handler)` sets one for this test."""
    before = {number: signal.signal(number, signal.SIG_DFL) for number in STOP_SIGNALS}
    yield signal.signal
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.fixture
def blank_pngs(monkeypatch):
    """A figure's PNG is slow to draw, and says what its SVG says."""
    from PIL import Image

    Image.new("RGB", (1, 1)).save(blank := io.BytesIO(), "PNG")
    monkeypatch.setattr("silab.display.drawing.Figure.png", lambda figure: blank.getvalue())


@dataclass
class Finished:
    code: int
    out: str
    err: str


@pytest.fixture
def silab(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder: `silab("protocols", "list").out`."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        code = run([str(argument) for argument in arguments])
        return Finished(code, *capsys.readouterr())

    return command


@pytest.fixture
def claude(monkeypatch, no_outside_settings):
    """A scripted Messages API on loopback, with its key set. `claude.flags` points a command at it."""
    from tests.scripted import KEY, ScriptedClaude

    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setattr("silab.runner.pace.FIRST_WAIT", 0.0001)
    with ScriptedClaude() as server:
        yield server
