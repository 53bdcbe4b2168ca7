"""`silab install` and `silab doctor`, in a home folder of the test's own."""

import json
import socket
import stat
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from silab.base.errors import InputError
from silab.server.clients import checks
from silab.server.clients.configs import config_path
from tests.scripted import KEY

OTHERS = {"theme": "dünkel", "mcpServers": {"other": {"command": "x", "env": {"TOKEN": "t"}}}, "n": 1.5}
DESKTOP = "Claude/claude_desktop_config.json"
MSIX = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "my home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def config(home):
    path = home / ".cursor" / "mcp.json"
    path.parent.mkdir()
    path.write_text(json.dumps(OTHERS))
    return path


@pytest.fixture
def no_server(monkeypatch):
    """Spares the seconds that each start takes."""
    monkeypatch.setattr(checks, "_server", lambda entry, remedy: "not started")


def entry(path):
    return json.loads(path.read_text())["mcpServers"]["silab"]


def put(path, **fields):
    path.write_text(json.dumps({"mcpServers": {"silab": fields}}))


@pytest.mark.parametrize(
    ("client", "system", "there", "expected"),
    [
        ("cursor", "win32", [], ".cursor/mcp.json"),
        ("claude-code", "darwin", [], ".claude.json"),
        ("claude-desktop", "darwin", [], f"Library/Application Support/{DESKTOP}"),
        ("claude-desktop", "linux", [], f".config/{DESKTOP}"),
        ("claude-desktop", "win32", [], f"AppData/Roaming/{DESKTOP}"),
        (
            "claude-desktop",
            "win32",
            ["AppData/Roaming/Claude", f"{MSIX}/LocalCache/Roaming/Claude"],
            f"{MSIX}/LocalCache/Roaming/{DESKTOP}",
        ),
        ("claude-desktop", "win32", [MSIX], f"{MSIX}/LocalCache/Roaming/{DESKTOP}"),
        ("claude-desktop", "win32", [MSIX, "AppData/Roaming/Claude"], f"AppData/Roaming/{DESKTOP}"),
    ],
)
def test_locations(home, client, system, there, expected):
    for folder in there:
        (home / folder).mkdir(parents=True)
    assert config_path(client, system) == home / expected


def test_moved_and_ambiguous_locations(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "local"))
    assert config_path("claude-code") == home / "work" / ".claude.json"
    folders = [home / f"local/Packages/Claude_{name}/LocalCache/Roaming/Claude" for name in "ab"]
    for folder in folders:
        folder.mkdir(parents=True)
    with pytest.raises(InputError, match="--config"):
        config_path("claude-desktop", "win32")
    (folders[1] / "claude_desktop_config.json").touch()
    assert config_path("claude-desktop", "win32").parent == folders[1]


async def test_the_entry_starts_from_the_root_with_no_path(silab, home):
    assert silab("install", "claude-code", "--allow-runs", "--runs", "mine", "--max-cost", "$2").code == 0
    written = entry(home / ".claude.json")
    env = {**written["env"], "PATH": "", "SILAB_MODEL": "${user_config.model}"}
    async with Client(
        StdioServerParameters(command=written["command"], args=written["args"], env=env, cwd="/")
    ) as chat:
        listed = (await chat.call_tool("get_run")).structured_content
    assert (listed["folder"], listed["budget"]["cap"]) == (str(Path.cwd() / "mine"), 2)
    assert listed["default_model"].startswith("local/")


def test_all_else_is_kept_and_backed_up(silab, config, home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("SILAB_ALLOW_RUNS", "true")
    before = config.read_bytes()
    assert "are off" in silab("install", "cursor").out
    assert "already" in silab("install", "cursor").out
    after = json.loads(config.read_text())
    assert after["mcpServers"].pop("silab")["env"] == {"SILAB_RUNS": str(home / "silab-runs")}
    assert after == OTHERS
    silab("install", "cursor", "--allow-runs")
    first, _ = sorted(config.parent.glob("*backup*"))
    assert first.read_bytes() == before


def test_a_key_is_announced_private_and_kept(silab, config, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    done = silab("install", "cursor", "--allow-runs", "--model", "haiku", "--max-cost", 5, "--key-from-env")
    first = entry(config)["env"]
    again = silab("install", "cursor", "--max-cost", 7)
    assert "key was written" in done.out
    assert "key stays" in again.out
    assert KEY not in done.out + again.out
    assert entry(config)["env"] == {**first, "SILAB_MAX_COST": "7", "ANTHROPIC_API_KEY": KEY}
    assert {stat.S_IMODE(file.stat().st_mode) for file in config.parent.iterdir()} == {0o600}
    silab("install", "cursor", "--key", "", "--no-runs")
    assert "ANTHROPIC_API_KEY" not in entry(config)["env"]
    assert entry(config)["env"]["SILAB_ALLOW_RUNS"] == "false"


def test_an_address_does_not_pass_to_another_provider(silab, config):
    address = "http://me:secret@127.0.0.1:8080/v1"
    first = silab("install", "cursor", "--model", "openai/llama", "--base-url", address)
    assert "go to http://127.0.0.1:8080/v1" in first.out
    assert silab("install", "cursor", "--model", "openai/other").code == 0
    before = config.read_text()
    for model in ("haiku", "local", ""):
        refused = silab("install", "cursor", "--model", model, "--key", KEY)
        assert (refused.code, "Give --base-url again" in refused.err, config.read_text()) == (2, True, before)
    assert "secret" not in first.out + refused.err
    assert silab("install", "cursor", "--model", "haiku", "--base-url", address).code == 0
    assert "go to" not in silab("install", "cursor", "--model", "gpt-4o", "--base-url", "").out
    assert "SILAB_BASE_URL" not in entry(config)["env"]


def test_an_entry_written_by_hand_keeps_its_settings(silab, config):
    arguments = ["serve", "--allow-runs", "--max-cost=9", "--pack", "anes", "--transport", "stdio"]
    put(config, command="/old/silab", args=arguments, env={"HF_HOME": "/models"}, timeout=5)
    assert silab("install", "cursor", "--max-cost", 1).code == 0
    new = entry(config)
    assert (new["command"], new["args"][-3:], new["timeout"]) == (sys.executable, ["serve", "--transport", "stdio"], 5)
    kept = {"HF_HOME": "/models", "SILAB_ALLOW_RUNS": "true", "SILAB_MAX_COST": "1", "SILAB_PACK": "anes"}
    assert new["env"].items() >= kept.items()


@pytest.mark.parametrize("saved", [b"", b"\xef\xbb\xbf{}\r\n", "{}".encode("utf-16"), b'{"mcpServers": null}'])
def test_configs_as_editors_save_them(silab, tmp_path, saved):
    (real := tmp_path / "real.json").write_bytes(saved)
    (link := tmp_path / "link.json").symlink_to(real)
    assert silab("install", "claude-desktop", "--config", link).code == 0
    assert entry(real)["command"] == sys.executable


@pytest.mark.parametrize(
    ("saved", "flags", "says"),
    [
        ('{"KEY": "secret",}', [], "not valid JSON"),
        ("// note\n{}", [], "line 1"),
        ("[]", [], "must each be an object"),
        ('{"mcpServers": []}', [], "must each be an object"),
        ('{"mcpServers": {"silab": {"env": "x"}}}', [], "must each be an object"),
        ('{"mcpServers": {"silab": {"url": "http://127.0.0.1:8000/mcp"}}}', [], "remote server"),
        ('{"mcpServers": {"silab": {"args": ["serve", "--persona", "anes_001"]}}}', ["--allow-runs"], "--persona"),
        ('{"mcpServers": {"silab": {"env": {"SILAB_PRICE": "0 0"}}}}', ["--model", "opus"], "earlier model"),
        ("{}", ["--runs", "~nobodyx/runs"], "no home folder"),
        ("{}", ["--model", "local/~nobodyx/model"], "no home folder"),
        ("{}", ["--config", "~nobodyx/mcp.json"], "no home folder"),
        ("{}", ["--max-cost", "lots"], "must be dollars"),
        ("{}", ["--model", "hiaku"], "Unknown model"),
        ("{}", ["--pack", "nowhere"], "No pack"),
        ("{}", ["--model", "haiku", "--base-url", "nowhere"], "must look like"),
        ("{}", ["--key-from-env"], "found no ANTHROPIC_API_KEY"),
    ],
)
def test_a_refusal_leaves_the_config_alone(silab, config, saved, flags, says):
    config.write_text(saved)
    done = silab("install", "cursor", *flags)
    assert (done.code, config.read_text(), list(config.parent.iterdir())) == (2, saved, [config])
    assert says in done.err
    assert "secret" not in done.err


def test_doctor_starts_the_server_and_each_entry(silab, config, claude, home):
    paid = ["--allow-runs", "--model", "haiku", "--base-url", claude.url, "--max-cost", 3, "--key", KEY]
    silab("install", "cursor", *paid)
    put(home / ".claude.json", command="silab", args=["serve"])
    done = silab("doctor")
    found = {line[5:].partition(":")[0]: line for line in done.out.splitlines()}
    assert "listed 18 tools" in found["server"]
    assert "listed 23 tools" in found["cursor"]
    assert "$3.00 is left" in found["cursor runs"]
    assert [name for name, line in found.items() if line.startswith("FAIL")] == ["claude-code"]
    assert "no program's full path. Run `silab install claude-code` again" in found["claude-code"]
    assert (done.code, claude.requests, KEY in done.out) == (1, [], False)


def test_doctor_gives_the_servers_own_complaint():
    broken = {"command": sys.executable, "args": ["-m", "silab", "serve"], "env": {"SILAB_PACK": "/gone"}}
    with pytest.raises(InputError, match="No pack at '/gone'"):
        checks._server(broken, "")


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({}, None),
        ({"ANTHROPIC_API_KEY": "${env:ANTHROPIC_API_KEY}"}, None),
        ({"ANTHROPIC_API_KEY": ""}, "--model or --key"),  # though the terminal has one
        ({"SILAB_MAX_COST": ""}, "--max-cost DOLLARS"),
        ({"SILAB_MODEL": "anthropic/own"}, "--price"),
        ({"SILAB_RUNS": __file__}, "--runs"),
        ({"SILAB_MODEL": f"local/{Path(__file__).parent}"}, "lacks config.json"),
    ],
)
@pytest.mark.usefixtures("no_server")
def test_doctor_gives_the_remedy(silab, config, claude, changes, says):
    env = {"SILAB_ALLOW_RUNS": "1", "SILAB_MODEL": "haiku", "SILAB_MAX_COST": "1", "ANTHROPIC_API_KEY": KEY}
    put(config, command="x", env={**env, "SILAB_BASE_URL": claude.url, **changes})
    done = silab("doctor", "--config", config)
    failures = [line for line in done.out.splitlines() if line.startswith("FAIL")]
    assert (done.code, [says in line for line in failures]) == ((1, [True]) if says else (0, []))


@pytest.mark.usefixtures("no_server")
def test_doctor_notices_a_server_that_is_down_and_a_broken_config(silab, config, monkeypatch):
    config.write_text("{")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SILAB_MODEL", "haiku")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        out = silab("doctor").out
    assert "FAIL model: Nothing answers" in out
    assert f"FAIL cursor: {config}" in out
