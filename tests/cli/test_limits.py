"""Input past a stated limit is refused by a process that has little memory and CPU time to spend on it."""

import gzip
import json
import os
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

CAPS = "ulimit -v 1500000 -t 60"  # kilobytes, and seconds of CPU
MEGABYTE = b"0" * 1_000_000


def large(path):
    with path.open("wb") as stream:
        stream.truncate(2_000_000_000)


def gzipped(path):
    path.write_bytes(gzip.compress(MEGABYTE) * 5000)


def zipped(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.csv", "w") as one,
    ):
        for _ in range(501):
            one.write(MEGABYTE)


def aliases(path):
    levels = [f"l{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 10)}]" for level in range(1, 12)]
    path.write_text("\n".join(["l0: &l0 word", *levels]))


def nested(path):
    path.write_text("[" * 1_000_000 + "]" * 1_000_000)


def seeds(path):
    about = {"name": "s", "scenarios": "neighborhood_forum", "run_defaults": {"seed_repeats": 10**12}}
    path.write_text(json.dumps({"schema_version": 1, "study": about, "hypotheses": {"h": {"conditions": {"c": {}}}}}))


@pytest.mark.parametrize(
    ("write", "command", "said"),
    [
        (large, "score a.csv", "500 MB"),
        (gzipped, "score a.csv.gz", "500 MB"),
        (zipped, "score a.zip", "500 MB"),
        (aliases, "protocols check a.yaml", "aliases"),
        (nested, "protocols check a.yaml", "64"),
        (nested, "score a.json", "64"),
        (seeds, "study plan study.yaml", "seed_repeats"),
        (None, "audit --n 1000000000000", "5,000,000"),
    ],
)
def test_it_is_refused_within_the_caps(tmp_path, write, command, said):
    if write:
        write(tmp_path / command.split()[-1])
    done = subprocess.run(
        ["bash", "-c", f'{CAPS} && exec "$@"', "bash", sys.executable, "-m", "silab", *command.split()],
        cwd=tmp_path,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    assert said in done.stderr
