import json
import subprocess
import sys

import pytest

import silab as package
from silab import InputError, Run, audit


async def test_audit_works_inside_a_running_event_loop(claude, tmp_path):
    run = audit(model="haiku", base_url=claude.url, protocols="dictator_game", n=4, out=tmp_path / "run")

    assert run.summary == json.loads((run.path / "scores.json").read_text()) == Run(run.path).summary
    assert list(run.to_pandas()["value"]) == [row["value"] for row in run.rows()]
    assert len(run.to_pandas()) == 4


def test_a_run_from_a_newer_silab_is_refused(claude, tmp_path):
    run = audit(model="haiku", base_url=claude.url, protocols="dictator_game", n=2, out=tmp_path)
    manifest = run.path / "manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 2}))
    with pytest.raises(InputError, match="Upgrade silab"):
        Run(run.path)


def test_every_public_name_loads():
    assert all(callable(getattr(package, name)) for name in package.__all__)


def test_importing_silab_and_scoring_loads_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); import silab, silab.scoring; silab.assess;"
        "print({name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "{'silab'}"
