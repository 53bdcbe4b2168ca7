import runpy
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "build_protocols.py"


def test_writes_the_same_data_set_as_the_command(silab, tmp_path, monkeypatch):
    exported = silab("protocols", "export").out
    monkeypatch.setattr(sys, "argv", [str(SCRIPT), "--out", "new/flat.jsonl"])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    assert (tmp_path / "new" / "flat.jsonl").read_text() == exported
    assert len(exported.splitlines()) == 22
