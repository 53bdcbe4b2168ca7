"""The files that show what happened in a forum."""

import json
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

from silab.analyses.forum.measures import history_of
from silab.base.files import write_atomic
from silab.designs.scenarios import ForumSetup
from silab.display.blocks import plain
from silab.journal.answers import Answers
from silab.sittings.board import Act

CHECKPOINT_FORMAT = 1
CHECKPOINTS = "checkpoints"
TRANSCRIPT_FILE = "transcript.txt"


def write_forum_files(run: Path, stage: ForumSetup, answers: Answers, every: int | None) -> None:
    """The transcript, and a checkpoint each `every` steps.

    The last checkpoint holds the whole run. The others hold what is new, or their size would grow with its square.
    """
    history, last = history_of(stage, answers), stage.steps
    acts = [*history.opening, *history.acts]
    write_atomic(run / TRANSCRIPT_FILE, "".join(map(_line, acts)))
    folder = run / CHECKPOINTS
    if folder.exists():
        shutil.rmtree(folder)
    if not every:
        return
    folder.mkdir()
    probes = [response.exported() for response in history.answers]
    kept = ("step", "subject_id", "question_id", "status", "answer", "value")
    probe_rows = [{key: row[key] for key in kept} for row in probes]
    parts = {"actions": [vars(act) for act in acts], "probes": probe_rows}
    checkpoints: defaultdict[int, dict[str, list[Any]]] = defaultdict(lambda: {name: [] for name in parts})
    for name, items in parts.items():
        for item in items:
            checkpoints[min(last, every * max(1, -(-item["step"] // every)))][name].append(item)
    for step, held in {**checkpoints, last: parts}.items():
        first = 0 if step in (every, last) else step - every + 1
        text = json.dumps({"format": CHECKPOINT_FORMAT, "first_step": first, "step": step, **held})
        (folder / f"step_{step:0{len(str(last))}}.json").write_text(text, encoding="utf-8")


def _line(act: Act) -> str:
    number = f" [{act.id}]" if act.id else ""
    target = f" -> [{act.target}] {act.target_author}" if act.target else ""
    text = f": {' '.join(act.text.split())}" if act.text else ""
    return plain(f"Step {act.step}{number} {act.author}, {act.action}{target}{text}\n")
