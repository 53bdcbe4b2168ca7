"""A released name, command, flag or tool goes only with an upgrade step in the changelog."""

import subprocess
import sys

from tests.released.cases import HERE
from tests.released.interface import interface

RETIRED = {"silab survey --questions", "silab.survey questions", "tool start_run questions"}
MOVED = ("silab.content.reader", "silab.questions.reader")


def test_all_that_was_released_is_still_there():
    released = (HERE / "interface_1.txt").read_text(encoding="utf-8").replace(*MOVED).splitlines()

    assert len(released) > 400
    assert set(released) - interface() == RETIRED


def test_the_worker_starts_under_the_name_that_stored_jobs_use(tmp_path):
    done = subprocess.run([sys.executable, "-m", "silab.api.background", tmp_path], capture_output=True, text=True)

    assert done.returncode == 1
    assert str(tmp_path) in done.stderr  # it looked for its order there
    assert "Traceback" not in done.stderr
