"""Whether a model fits in the memory that is free, and how much that leaves for its cache."""

import ctypes
import platform
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from silab.base.errors import InputError

GIGABYTE = 10**9
MOST_WIDENED = 1.5 * GIGABYTE  # smaller files are held in single precision, which is twice the size and quicker
WORKING_BYTES = 0.7 * GIGABYTE  # the engine, beside its weights and cache
LEAST_CACHE = 0.2 * GIGABYTE
CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
# By controller, for cgroups 2 and 1: the files of the limit and the use, and the prefix of the figures in memory.stat.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


@dataclass(frozen=True)
class MemoryFit:
    widened: bool
    spare_bytes: float


def fit(model_id: str, stored_bytes: int) -> MemoryFit:
    widened = stored_bytes <= MOST_WIDENED
    held, free = stored_bytes * (2 if widened else 1) + WORKING_BYTES, available_bytes()
    if held + LEAST_CACHE > free:
        raise InputError(
            f"local/{model_id} needs {(held + LEAST_CACHE) / GIGABYTE:.1f} GB of memory, and {free / GIGABYTE:.1f} GB "
            "is free. Close other programs, raise the container's limit, or choose a smaller or a hosted model."
        )
    return MemoryFit(widened, free - held)


def release_freed_memory() -> None:
    """glibc keeps what a stopped engine's threads freed, and the next engine's threads do not reuse it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def available_bytes() -> int:
    import psutil

    return min([int(psutil.virtual_memory().available), *_room_in_cgroups()])


def _room_in_cgroups() -> Iterator[int]:
    """Docker and Slurm limit a group of processes, or a group above it, and the machine's own figures ignore that."""
    for line in OWN_CGROUPS.read_text(encoding="utf-8").splitlines() if OWN_CGROUPS.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller not in _CGROUP_FILES:
            continue
        limit, use, prefix = _CGROUP_FILES[controller]
        own = Path(path.lstrip("/"))
        for group in (CGROUPS / controller / name for name in (own, *own.parents)):
            if (group / limit).exists() and (most := (group / limit).read_text().strip()) != "max":
                figures = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                # Files that were merely read count as used, but give way.
                files = sum(int(figures.get(f"{prefix}{name}_file", 0)) for name in ("active", "inactive"))
                yield int(most) - int((group / use).read_text()) + files
