from types import SimpleNamespace

import httpx2
import huggingface_hub
import pytest

from silab.base.errors import InputError
from silab.models.local import engine, memory
from silab.models.local.mistral import BLOCK_TOKENS, CacheLedger
from silab.models.local.weights import stored_bytes

GB = 10**9


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """64 GB, of which 20 are free. `machine(cgroups, files)` puts this process into control groups."""
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64 * GB, available=20 * GB))
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")

    def confine(own, files):
        for name, content in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return confine


def test_without_control_groups_it_is_what_the_machine_has_free(machine):
    assert memory.available_bytes() == 20 * GB


@pytest.mark.parametrize(("own", "group"), [("0::/", ""), ("0::/job/step", "job/")], ids=["docker", "slurm"])
def test_a_limit_on_this_group_or_one_above_counts_and_cached_files_do_not(machine, own, group):
    files = {"memory.max": 4 * GB, "memory.current": 3 * GB, "memory.stat": f"anon {GB}\ninactive_file {2 * GB}"}
    machine(own, {"job/step/memory.max": "max", **{group + name: value for name, value in files.items()}})
    assert memory.available_bytes() == 3 * GB


@pytest.mark.parametrize(("limit", "free"), [(4 * GB, 2 * GB), (2**63 - 4096, 20 * GB)])
def test_so_does_one_of_the_older_kind(machine, limit, free):
    files = {"limit_in_bytes": limit, "usage_in_bytes": 3 * GB, "stat": f"total_active_file {GB}"}
    machine("5:cpu,cpuacct:/\n4:memory:/docker/abc", {f"memory/memory.{name}": value for name, value in files.items()})
    assert memory.available_bytes() == free


def test_only_a_small_model_is_held_in_single_precision(machine):
    assert [memory.fit("a/b", size * GB).widened for size in (1, 6)] == [True, False]


def test_a_model_that_cannot_fit_is_refused_before_it_is_downloaded(machine, monkeypatch):
    names = ("model-1-of-2.safetensors", "model-2-of-2.safetensors", "consolidated.safetensors")
    files = [huggingface_hub.RepoFile(path=name, size=15 * GB, oid="") for name in names]
    monkeypatch.setattr(huggingface_hub, "list_repo_tree", lambda model_id: files)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_: pytest.fail("It was downloaded."))
    monkeypatch.setattr(engine, "import_ctranslate2", lambda: None)
    with pytest.raises(InputError, match=r"needs 30\.9 GB of memory, and 20\.0 GB is free"):
        engine.Engine("owner/huge")


@pytest.mark.parametrize(
    ("status", "told"), [(401, "Check the spelling"), (503, "Could not download owner/name: .*503")]
)
def test_a_size_that_the_hub_does_not_give_names_the_cause(status, told, monkeypatch):
    def listing(*_, **__):
        request = httpx2.Request("GET", "https://huggingface.co/api/models/owner/name")
        huggingface_hub.utils.hf_raise_for_status(httpx2.Response(status, request=request))

    monkeypatch.setattr(huggingface_hub, "list_repo_tree", listing)
    with pytest.raises(InputError, match=told):
        stored_bytes("owner/name")


def test_the_cache_keeps_within_what_is_spare():
    ledger, full = CacheLedger(1, spare_bytes=2 * BLOCK_TOKENS), []
    for _ in range(3):
        full.append(ledger.full_before([1]))
        ledger.add([1])
    assert full == [False, False, True]
