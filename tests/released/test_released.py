"""What silab sends and stores for one run of each kind, and runs as the release of format 1 stored them.

A snapshot changes only where a result was wrong. Write them with `--rewrite-snapshots`, and say why in the commit.
"""

import csv
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from silab import Run, __version__
from silab.base.seeds import digest
from tests.released.cases import CASES, HERE, arguments, run_folders, steady, unpack

LONG_PART = 200  # characters; a longer system prompt or list of tools is written once
every_case = pytest.mark.parametrize("name", CASES)


@pytest.fixture
def snapshot(request, claude, tmp_path):
    def compare(file, text, *, may_write=True):
        text = text.replace(str(tmp_path), ".").replace(claude.url, "URL").replace(f'"{__version__}"', "VERSION")
        text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.+]+", "TIME", text)
        text = re.sub(r"-?\d+\.\d{9,}(e-?\d+)?", lambda long: f"{round(float(long[0]), 10) + 0.0:.7g}", text)
        text = "".join(f"{line.rstrip()}\n" for line in text.splitlines())
        path = HERE / "snapshots" / file
        if may_write and request.config.getoption("--rewrite-snapshots"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="")
        assert text == path.read_text(encoding="utf-8")

    claude.script = steady
    return compare


def query(folder, sql):
    with closing(sqlite3.connect(folder / "journal.sqlite")) as journal:
        return journal.execute(sql).fetchall()


def trial_keys(case):
    return "\n".join(
        " ".join(map(str, [folder.as_posix(), *trial]))
        for folder in run_folders(case)
        for trial in query(folder, "SELECT round, key, id, seed, labels FROM trials ORDER BY seq")
    )


def requests_sent(server):
    parts = {}

    def short(part):
        text = json.dumps(part)
        return part if len(text) < LONG_PART else parts.setdefault(text, f"part {digest(text)[:8]}")

    bodies = [
        {name: part if name == "messages" else short(part) for name, part in sorted(request.body.items())}
        for request in server.requests
    ]
    return "\n".join([*sorted(map(json.dumps, bodies)), *sorted(f"{name}: {text}" for text, name in parts.items())])


def results_json(case):
    summary = Path(case.results, "generated/organized/summary.json")
    return (summary if summary.exists() else Path(case.results, "scores.json")).read_text(encoding="utf-8")


def answers(folder):
    kept = ("trial_id", "status", "answer", "value", "text", "skill", "modules")
    return [[row[name] for name in kept] for row in Run(folder).rows()]


@every_case
def test_a_new_run_sends_and_stores_the_same(silab, claude, snapshot, tmp_path, name):
    unpack("new", tmp_path)
    done = silab(*arguments(case := CASES[name], claude))
    snapshot(f"{name}/requests.txt", requests_sent(claude))
    snapshot(f"{name}/trials.txt", trial_keys(case))
    snapshot(f"{name}/results.json", results_json(case))
    assert done.code == case.status


@every_case
def test_a_finished_run_opens_whole_and_buys_nothing(silab, claude, snapshot, tmp_path, name):
    unpack("finished", tmp_path)
    folders = run_folders(case := CASES[name])
    for folder in folders:
        stored = list(csv.DictReader((folder / "responses.csv").read_text(encoding="utf-8").splitlines()))
        exported = list(csv.DictReader(silab("export", folder).out.splitlines()))
        assert len(stored) == Run(folder).manifest.trials
        assert [{column: row[column] for column in stored[0]} for row in exported] == stored
    data = []
    for view in case.views:
        done = silab(*view.replace("RUN", folders[0].as_posix()).replace("URL", f"--base-url {claude.url}").split())
        assert (done.code, bool(done.out)) == (0, True), view
        if "--json" in view or view.startswith("export"):  # the terminal's wording is free to change
            data.append(f"$ silab {view}\n{done.out}")
    if data:
        snapshot(f"{name}/views.txt", "\n".join(data))
    assert silab(*arguments(case, claude)).code == case.status
    assert claude.requests == []
    assert silab("report", folders[0]).code == 0


@every_case
def test_a_cut_off_run_resumes_without_buying_a_turn_again(silab, claude, snapshot, tmp_path, name):
    unpack("cut_off", tmp_path)
    case = CASES[name]
    finished = sorted(path.parent for path in Path(".stored/finished", case.results).rglob("journal.sqlite"))
    needed, paid = (
        sum(query(folder, "SELECT count(*) FROM turns")[0][0] for folder in folders)
        for folders in (finished, run_folders(case))
    )
    assert 0.4 * needed < paid < 0.7 * needed
    assert all(Run(folder).summary for folder in run_folders(case))

    assert silab(*arguments(case, claude)).code == case.status
    assert len(claude.requests) == needed - paid
    assert list(map(answers, run_folders(case))) == list(map(answers, finished))
    snapshot(f"{name}/trials.txt", trial_keys(case), may_write=False)
