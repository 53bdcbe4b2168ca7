"""The files under `generated/`, SUMMARY.md and the notebook, all rebuilt from the records."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from silab.base.files import write_atomic
from silab.base.seeds import digest
from silab.journal.manifest import now
from silab.populations.making.writing import yaml_text
from silab.studies import report
from silab.studies.definition import Study
from silab.studies.notebook import notebook_text, sections
from silab.studies.records import GENERATED, RunRecord
from silab.studies.results import StudyResults

ORGANIZED = f"{GENERATED}/organized"


def write_outputs(study: Study, results: StudyResults) -> list[str]:
    """Returns what the user should be told."""
    definition = json.loads(study.definition.model_dump_json(exclude_unset=True))
    about = {**study.definition.study.model_dump(mode="json", exclude={"run_defaults"}), "study_id": study.id}
    about |= {"scenarios": list(study.definition.study.scenario_names), "hypotheses": list(study.definition.hypotheses)}
    records = [record.model_dump(mode="json") for record in results.records]
    made = {"schema_version": 1, "generated_at": now()}
    brief = [{name: record[name] for name in ("run_id", "status", "run_dir")} for record in records]
    _write(study.folder / GENERATED / "study_index.json", {**made, "study": about, "records": records})
    _write(study.folder / GENERATED / "study_enriched.yaml", {**definition, "generated": {**made, "records": brief}})

    root = study.folder / ORGANIZED
    if root.exists():
        shutil.rmtree(root)
    _write(root / "study_summary.yaml", about)
    _write(root / "summary.json", results.summary)
    charted, texts = sections(study, results)
    _write(root / "notebook.json", {"format": 1, "headlines": charted, **texts})
    for name, hypothesis in study.definition.hypotheses.items():
        said = hypothesis.model_dump(mode="json", exclude={"conditions", "overrides"})
        contrasts = results.summary["contrasts"].get(name, [])
        whole = {"id": name, **said, "conditions": sorted(hypothesis.conditions), "contrasts": contrasts}
        _write(root / name / "hypothesis.yaml", whole)
        _write(root / name / "runs.json", results.runs_json(name))
    for record in results.records:
        _organize(study, record)

    title = f"# {report.escaped(about['name'])}\n\n{report.escaped(about['question'] or '')}".strip()
    summary = "\n\n".join([title, *(texts[name] for name in ("overview", "comparison", "takeaways"))]) + "\n"
    files = {"SUMMARY.md": summary, "notebook.ipynb": notebook_text(title, texts)}
    edited = [name for name, text in files.items() if not _write_unless_edited(study, name, text)]
    return [f"{name} has been edited, so it is kept. A fresh one is in {GENERATED}/." for name in edited]


def _write(path: Path, data: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(data, indent=2, allow_nan=False) + "\n"
    path.write_text(text if path.suffix == ".json" else yaml_text(json.loads(text)), encoding="utf-8")


def _organize(study: Study, record: RunRecord) -> None:
    folder = study.folder / ORGANIZED / record.hypothesis / record.condition / record.scenario / f"seed_{record.seed}"
    _write(folder / "config.yaml", record.model_dump(include={"run_id", "run_dir", "resolved_overrides", "settings"}))
    # Windows allows links only in developer mode. config.yaml names the folder anyway.
    with suppress(OSError, ValueError):
        (folder / "run").symlink_to(os.path.relpath(study.folder / record.run_dir, folder), target_is_directory=True)
    for number, evaluation in enumerate(record.evaluations):
        if not evaluation.error:
            copy = folder / "eval" / evaluation.id / Path(evaluation.path).name
            copy.parent.mkdir(parents=True)
            for target in (copy, folder / "eval.json")[: 1 if number else 2]:
                shutil.copyfile(study.folder / evaluation.path, target)


def _write_unless_edited(study: Study, name: str, text: str) -> bool:
    path, mark = study.folder / name, study.folder / GENERATED / f".{name}.hash"
    ours = {digest(text.encode().hex()), mark.read_text(encoding="ascii") if mark.is_file() else None}
    if path.exists() and digest(path.read_bytes().hex()) not in ours:
        write_atomic(study.folder / GENERATED / name, text)
        return False
    write_atomic(path, text)
    write_atomic(mark, digest(text.encode().hex()))
    return True
