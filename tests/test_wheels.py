"""The dependencies resolve to wheels, so nobody needs a compiler. This asks the package index."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.slow

HAS_LOCAL_MODEL = {
    "x86_64-manylinux_2_28": True,
    "aarch64-manylinux_2_28": True,
    "x86_64-unknown-linux-musl": False,
    "x86_64-pc-windows-msvc": True,
    "aarch64-pc-windows-msvc": False,
    "x86_64-apple-darwin": False,
    "aarch64-apple-darwin": True,
}


def resolve(platform, python):
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--constraint", "constraints.txt"]
    command += ["--system-certs", "--only-binary", ":all:", "--python-platform", platform, "--python-version", python]
    command += ["--excludes", "no-musl-wheels.txt"] * ("musl" in platform)
    env = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{platform}, Python {python}: {done.stderr}"
    for library in ("ctranslate2", "mistralrs"):
        assert (f"{library}==" in done.stdout) == HAS_LOCAL_MODEL[platform], platform


def test_every_dependency_has_a_wheel_for_the_oldest_and_the_newest_python():
    with ThreadPoolExecutor(14) as pool:  # each mostly waits for the index
        list(pool.map(lambda pair: resolve(*pair), product(HAS_LOCAL_MODEL, ("3.11", "3.14"))))
