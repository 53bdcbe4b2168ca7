"""silab works when installed away from its checkout, and `make audit`'s model really answers."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from silab import Run
from tests.conftest import ROOT
from tests.forecasts import passes_check

pytestmark = pytest.mark.slow

TEN_DICTATORS = [0, 5, 0, 2, 5, 1, 10, 0, 5, 3]


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """Of an environment that the routes share, since compiling the dependencies takes most of the time."""
    folder = tmp_path_factory.mktemp("env")
    venv.create(folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def install(source, scripts):
    command = [sys.executable, "-m", "uv", "pip", "install", "-q", "--python", scripts / "python"]
    command += ["--exact", "--reinstall-package", "silab"]  # nothing of the other route's silab stays
    subprocess.run([*command, "--constraint", ROOT / "constraints.txt", source], check=True)


def test_an_install_from_git_has_every_committed_file(scripts):
    install(f"git+{ROOT.as_uri()}", scripts)

    folders = ["silab", "protocols", "personas", "rules", "skills", "languages", "scenarios"]
    listing = ["git", "ls-tree", "-r", "-z", "--name-only", "HEAD", *folders]
    committed = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").rstrip("\0").split("\0")
    (package,) = scripts.parent.glob("[Ll]ib/**/site-packages/silab")
    places = [package.parent / name if name.startswith("silab/") else package / "_bundled" / name for name in committed]
    assert [place for place in places if not place.is_file()] == []
    assert "dictator_game" in subprocess.check_output([scripts / "silab", "protocols", "list"], cwd=scripts, text=True)


async def test_an_installed_wheel_runs_its_commands_and_serves(scripts, claude, tmp_path):
    subprocess.run([sys.executable, "-m", "uv", "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    install(*tmp_path.glob("*.whl"), scripts)

    claude.script = passes_check
    command = [scripts / "silab", "audit", *claude.flags, "--n", "2", "--strategy", "full_framework", "--json"]
    scores = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert len([score for score in scores["protocols"] if score["overall"] is not None]) == 17

    def silab(*arguments):
        return json.loads(
            subprocess.check_output([scripts / "silab", *arguments, *claude.flags, "--json"], cwd=tmp_path)
        )

    qsf = ROOT / "examples" / "library.qsf"
    assert silab("check", qsf)["runs"]
    assert silab("pilot", qsf, "--n", "2", "--answer", "consent=Yes")["factors"] == {"fine": ["10 cents", "2 dollars"]}
    assert silab("forecast", ROOT / "examples" / "delay.yaml", "--language", "de")["effects"][0]["interval"]

    async with Client(StdioServerParameters(command=str(scripts / "silab"), args=["serve"], cwd=tmp_path)) as client:
        arguments = {"protocol_id": "dictator_game", "responses": {"single": TEN_DICTATORS}}
        assert (await client.call_tool("score_population", arguments)).structured_content["overall"] == 89.4


def test_with_no_model_named_the_local_one_answers_and_is_scored(tmp_path):
    command = ["audit", "--protocols", "dictator_game", "--n", "2", "--json"]
    printed = subprocess.check_output([sys.executable, "-m", "silab", *command], cwd=tmp_path)

    run = Run(next(Path(tmp_path, "runs").iterdir()))
    assert json.loads(printed) == run.summary
    assert run.summary["suite"]["overall"] is not None
    assert [row["status"] for row in run.rows()] == ["ok", "ok"]
    assert run.manifest.cost == 0
