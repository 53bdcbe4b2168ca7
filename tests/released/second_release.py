"""What 4063ac6 stored, finished and cut off: `python -m tests.released.second_release RELEASE_CHECKOUT` made it.

The answers are scripted. The archive is never written again.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conftest import ROOT
from tests.forecasts import OFFER, reads_the_lever, write_toplines
from tests.released.cases import HERE
from tests.scripted import KEY, Fault, ScriptedClaude, subject

ARCHIVE = HERE / "second_release"
OPEN_QUESTION = 'questions: [{id: why, text: "Why did you come?", free_text: true}]\n'
CODEBOOK = "codes: {price: It names the price., habit: It names a habit.}\n"

# By the folder that each writes, in the order in which they were run. The numbers are the calls before a cut.
COMMANDS = {
    "forecast": ("forecast apology.yaml", 2),
    "bank": ("bank run mine --repeats 1", 6),
    "calibrated": ("forecast offer.yaml --bank mine", 2),
    "audit": ("audit --elicit forecast --protocols dictator_game risky_choice_framing --n 2", 2),
    "qsf": ("pilot library.qsf --n 6", 7),
    "open": ("pilot open.yaml --n 6", None),
    "coding": ("code open --question why --codebook codebook.yaml", 3),
}


def command(name, server):
    return [*COMMANDS[name][0].split(), "--out", name, *server.flags, "--concurrency", "1"]


def unpack(state, folder):
    """Inputs, runs and the `silab-home` folder, as they were left "finished" or "cut_off"."""
    shutil.unpack_archive(ARCHIVE.with_suffix(".tar.xz"), stored := folder / ".stored", filter="data")
    shutil.copytree(stored / state, folder, dirs_exist_ok=True)


def _run(release, folder, arguments):
    home = str(folder / "silab-home")
    environment = {**os.environ, "PYTHONPATH": str(release), "ANTHROPIC_API_KEY": KEY, "SILAB_HOME": home}
    done = subprocess.run([sys.executable, "-m", "silab", *arguments], cwd=folder, env=environment, capture_output=True)
    return done.returncode


def _carry_out(release, folder, name, most_calls):

    def script(request):
        if most_calls is not None and len(server.requests) > most_calls:
            raise Fault(402, "Your credit balance is too low.")
        return reads_the_lever(request) if "A lever at" in request.prompt else subject(request)

    with ScriptedClaude(script) as server:
        assert (_run(release, folder, command(name, server)) == 0) == (most_calls is None), name


def store(release):
    with tempfile.TemporaryDirectory() as temporary:
        for state in ("finished", "cut_off"):
            (folder := Path(temporary, state)).mkdir()
            shutil.copy(HERE / "inputs" / "apology.yaml", folder)
            shutil.copy(ROOT / "examples" / "library.qsf", folder)
            for name, text in {"offer.yaml": OFFER, "open.yaml": OPEN_QUESTION, "codebook.yaml": CODEBOOK}.items():
                (folder / name).write_text(text)
            assert _run(release, folder, ["bank", "add", "mine", write_toplines(folder / "toplines.csv").name]) == 0
            for name, (_, most_calls) in COMMANDS.items():
                _carry_out(release, folder, name, most_calls if state == "cut_off" else None)
        for page in Path(temporary).rglob("report.html"):  # large, and written again from the journal
            page.unlink()
        shutil.make_archive(str(ARCHIVE), "xztar", temporary)


if __name__ == "__main__":
    store(Path(sys.argv[1]).resolve())
