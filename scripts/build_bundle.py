"""Build silab.mcpb for Claude Desktop: `python scripts/build_bundle.py [FILE]`, with the `mcpb` tool on PATH."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from silab import __version__

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ">=3.11,<3.15"  # the pinned versions have wheels for these, and uv would otherwise fetch the newest


def stage(folder: Path) -> None:
    """The source and content, with a pyproject.toml from which the client's uv installs only the dependencies."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    for name in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("server.py", *project["license-files"]):
        shutil.copy(ROOT / name, folder / name)

    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [pin for line in lines if (pin := line.partition("#")[0].strip())]
    needs = {key: project[key] for key in ("name", "dependencies")} | {
        "version": __version__,
        "requires-python": PYTHONS,
    }
    tables = {"project": needs, "tool.uv": {"package": False, "constraint-dependencies": pins}}
    # Text, lists of text and booleans are spelt alike in JSON and TOML.
    toml = [
        line
        for table, values in tables.items()
        for line in (f"[{table}]", *(f"{key} = {json.dumps(value)}" for key, value in values.items()), "")
    ]
    (folder / "pyproject.toml").write_text("\n".join(toml), encoding="utf-8")

    manifest = json.loads((ROOT / "bundle" / "manifest.json").read_text(encoding="utf-8"))
    manifest |= {"version": __version__, "description": project["description"], "license": project["license"]}
    # Claude Desktop reads this as a semver range, which has no commas.
    manifest["compatibility"] = {"runtimes": {"python": PYTHONS.replace(",", " ")}}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def main(out: str = "dist/silab.mcpb") -> int | str:
    mcpb = shutil.which("mcpb")
    if mcpb is None:
        return "The bundle is packed by the mcpb tool. Install it with: npm install --global @anthropic-ai/mcpb"
    with tempfile.TemporaryDirectory() as folder:
        stage(Path(folder))
        # `pack` validates the manifest first.
        return subprocess.run([mcpb, "pack", folder, str(Path(out).absolute())], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
