"""Build silab.mcpb for Claude Desktop: `python scripts/build_bundle.py [FILE [URL]]`, with the `mcpb` tool on PATH.

Given the URL of the GitHub release file that it will be, this also writes the MCP registry's server.json beside it.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from silab import __version__

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ">=3.11,<3.15"  # the pinned versions have wheels for these, and uv would otherwise fetch the newest
RELEASE = re.compile(r"https://github\.com/(?P<owner>[\w-]+)/[\w.-]+/releases/download/.+\.mcpb")


def stage(folder: Path) -> None:
    """The source and content, with a pyproject.toml from which the client's uv installs only the dependencies."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    for name in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("server.py", *project["license-files"]):
        shutil.copy(ROOT / name, folder / name)
    shutil.copy(ROOT / "plugin" / ".claude-plugin" / "icon.png", folder)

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


def registry_entry(bundle: Path, release: re.Match[str]) -> dict[str, object]:
    entry: dict[str, object] = json.loads((ROOT / "bundle" / "server.json").read_text(encoding="utf-8"))
    checksum = hashlib.sha256(bundle.read_bytes()).hexdigest()
    package = {"registryType": "mcpb", "identifier": release[0], "fileSha256": checksum, "transport": {"type": "stdio"}}
    name = str(entry["name"]).replace("OWNER", release["owner"])
    return entry | {"name": name, "version": __version__, "packages": [package]}


def main(out: str = "dist/silab.mcpb", url: str = "") -> int | str:
    release = RELEASE.fullmatch(url)
    if url and not release:
        return "The URL is that of a release's file: https://github.com/OWNER/REPO/releases/download/TAG/silab.mcpb"
    mcpb = shutil.which("mcpb")
    if mcpb is None:
        return "The bundle is packed by the mcpb tool. Install it with: npm install --global @anthropic-ai/mcpb"
    with tempfile.TemporaryDirectory() as folder:
        stage(Path(folder))
        # `pack` validates the manifest first.
        status = subprocess.run([mcpb, "pack", folder, str(Path(out).absolute())], check=False).returncode
    if release and not status:
        entry = json.dumps(registry_entry(Path(out), release), indent=2)
        Path(out).with_name("server.json").write_text(f"{entry}\n", encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
