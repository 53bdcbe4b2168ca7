"""Claiming a run folder: start it, resume it, or refuse with the difference named."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from silab.base.errors import InputError
from silab.base.files import write_atomic
from silab.base.seeds import digest
from silab.designs.questionnaires.loading import PLAN, Loaded
from silab.journal.in_flight import InFlight
from silab.journal.manifest import MANIFEST_FILE, Manifest, differences, read_manifest, settings_of
from silab.journal.store import JOURNAL_FILE, Journal, open_journal
from silab.models.registry import model_for
from silab.recipes.job import Job, is_own

LOCK_FILE = "run.lock"
RESPONSES_FILE = "responses.csv"
SCORES_FILE = "scores.json"
REPORT_FILE = "report.html"
BROUGHT_FILE = "brought.qsf"  # for `silab field`. It has its owner's ids and notes, so it is no part of what is shared.
DERIVED_FILES = (RESPONSES_FILE, SCORES_FILE, REPORT_FILE)
MOST_FILES_NAMED = 3
EARLIER_PLAN = "An earlier silab began this run, so it keeps the effects that it had. A new --out follows the plan."
REVISED = "The scales, checks or plan of analysis were added or changed after answers had been collected."
CAN_GROW = "Only a larger n can be added to a run."
CANNOT_GROW = "A forecast never changes, since it may have been registered."
LOCK_WAIT = 0.5  # outlasts another process that only looks


@contextmanager
def locked(out: Path) -> Iterator[Journal]:
    """The folder's journal, for one writer. The system frees the lock if the process dies."""
    if not (out / JOURNAL_FILE).exists():
        for name in (MANIFEST_FILE, *DERIVED_FILES):
            if (out / name).exists():
                raise InputError(f"{out} holds a {name} but no {JOURNAL_FILE}. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK_FILE).acquire(timeout=LOCK_WAIT)
    except Timeout:
        raise InputError(f"{out}: another process is working on this run. Wait for it, or stop it.") from None
    with lock, open_journal(out) as journal:
        yield journal


def is_locked(out: Path, name: str = LOCK_FILE) -> bool:
    try:
        with FileLock(out / name, timeout=0):
            return False
    except Timeout:
        return True


def has_paid_work(journal: Journal) -> bool:
    """Lost replies are nothing to resume. Their holds outlast a new start, so they stay counted."""
    return bool(journal.has_replies() or InFlight(journal).open_batches())


def resume(job: Job, journal: Journal, out: Path) -> tuple[Job, Manifest]:
    """The job as the run's own copy of its content defines it."""
    manifest = read_manifest(out)
    before, after = settings_of(manifest.spec), settings_of(job.spec)
    changes = list(differences({**before, "n": max(manifest.spec.n, job.spec.n)}, after))
    changed = _changed_files(job, journal)
    changed_folders = {name.partition("/")[0] for name in changed}
    revised = {name: job.content.get(name, {}) for name in job.revisable if name in changed_folders}
    changed = [name for name in changed if name.partition("/")[0] not in revised]
    own = [name for name in changed if is_own(name, job.own)]
    if own and not changes:
        changes.append(f"{_some(own)} changed")
    if changes:
        raise InputError(
            f"{out} holds a different run: {'; '.join(changes)}. {CAN_GROW if job.recipe.grows else CANNOT_GROW}"
            " Repeat its settings to resume it, or give a new --out."
        )
    resumed = Job(job.spec, {**journal.content(), **revised}, job.own, revisable=tuple(revised))
    notes = resumed.recipe.all_notes()
    if revised or REVISED in manifest.notes:
        notes.append(REVISED)
    if PLAN in changed_folders:
        notes.append(EARLIER_PLAN)
    if changed := [name for name in changed if name.partition("/")[0] != PLAN]:
        notes.append(f"{_some(changed)} changed after this run began. It keeps its own copy; a new --out uses the new.")
    state = manifest.state if job.spec.n == manifest.spec.n else "running"
    trials = manifest.trials if state == "finished" or resumed.recipe.keeps_plan else resumed.recipe.size
    update = {"spec": job.spec, "trials": trials, "notes": tuple(notes), "state": state}
    return resumed, manifest.model_copy(update=update)


def start(job: Job, journal: Journal, out: Path, base_url: str | None) -> Manifest:
    """Begin a run, over any earlier attempt that never got a reply."""
    sampling, sent = job.spec.sampling, _sent(job, base_url)
    if sampling.temperature is not None and "temperature" not in sent:
        raise InputError(f"{sampling.model} ignores a temperature. Leave out --temperature.")
    journal.reset(job.content)
    recipe = job.recipe
    if answered := recipe.answered_before(out):
        journal.plan(0, recipe.driver.first_round(recipe.sittings()))
        for trial_id, outcome in answered.items():
            journal.record(trial_id, (), outcome)
    return recipe.manifest().model_copy(update={"sent": sent, "content": _hashes(journal)})


def revise(resumed: Job, journal: Journal, manifest: Manifest) -> Manifest:
    """Store what a resumed job has in place of the run's own copy."""
    if not resumed.revisable:
        return manifest
    journal.revise({name: resumed.content[name] for name in resumed.revisable})
    return manifest.model_copy(update={"content": _hashes(journal)})


def keep_brought(design: Loaded | None, out: Path) -> None:
    if design and design.qsf and not (out / BROUGHT_FILE).exists():
        write_atomic(out / BROUGHT_FILE, json.dumps(design.qsf))


def _hashes(journal: Journal) -> dict[str, str]:
    return {folder: digest(files) for folder, files in journal.content_digests().items()}


def reopen(job: Job, manifest: Manifest, out: Path, base_url: str | None) -> Manifest:
    """Mark a run as going on. What was derived from it so far would be stale."""
    for name in DERIVED_FILES:
        (out / name).unlink(missing_ok=True)
    drift = dict.fromkeys([*manifest.sent_later, *differences(manifest.sent, _sent(job, base_url))])
    return manifest.model_copy(update={"state": "running", "stopped": None, "sent_later": tuple(drift)})


def _sent(job: Job, base_url: str | None) -> dict[str, object]:
    return model_for(job.spec.sampling, base_url, job.recipe.language).sent


def _changed_files(job: Job, journal: Journal) -> list[str]:
    kept = journal.content_digests()
    changed = []
    taken_out: dict[str, dict[str, str]] = {folder: {} for folder in kept if folder in (*job.own, *job.revisable)}
    for folder, texts in {**taken_out, **job.content}.items():
        before, after = kept.get(folder, {}), {name: digest(text) for name, text in texts.items()}
        changed += [f"{folder}/{name}" for name in {**before, **after} if before.get(name) != after.get(name)]
    return changed


def _some(names: list[str]) -> str:
    rest = len(names) - MOST_FILES_NAMED
    return ", ".join(names[:MOST_FILES_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
