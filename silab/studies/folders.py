"""The run folders of a study. A folder is known by its settings and content, wherever it lies, and is never moved."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

from silab.api.folder import SCORES_FILE
from silab.base.files import Record, read_record
from silab.base.seeds import digest
from silab.journal.manifest import MANIFEST_FILE, read_manifest
from silab.journal.records import RunSpec
from silab.journal.store import JOURNAL_FILE, open_journal
from silab.migrate import QUESTIONS, has_earlier_design, stored_job
from silab.recipes.job import Job, is_own

IDENTITY_FILE = "identity.json"


class Identity(Record):
    format: int = 1
    settings: str
    content: dict[str, str]  # a hash of each file, or of each whole folder that has many
    own: tuple[str, ...]  # the content that is the user's, and not silab's
    number: int = 0  # the order in which the study's folders were made

    def differences(self, other: "Identity") -> set[str]:
        return {name for name in {*self.content, *other.content} if self.content.get(name) != other.content.get(name)}

    def own_differences(self, other: "Identity") -> set[str]:
        return {name for name in self.differences(other) if is_own(name, (*self.own, *other.own))}

    def matches(self, other: "Identity") -> bool:
        """Bundled content may differ, or an upgrade would buy every answer again."""
        return self.settings == other.settings and not self.own_differences(other)


def content_hashes(job: Job) -> dict[str, str]:
    hashes = {}
    for folder, files in job.content.items():
        if folder == "pack":
            hashes[folder] = digest(dict(files))
        else:
            hashes |= {f"{folder}/{name}": digest(text) for name, text in files.items()}
    return hashes


@dataclass(frozen=True)
class RunFolder:
    path: Path
    identity: Identity

    @property
    def started(self) -> bool:
        return (self.path / JOURNAL_FILE).is_file() and (self.path / MANIFEST_FILE).is_file()

    @property
    def complete(self) -> bool:
        return self.started and (self.path / SCORES_FILE).is_file() and read_manifest(self.path).state == "finished"

    @property
    def trials(self) -> int:
        return read_manifest(self.path).trials

    @cached_property
    def spec(self) -> RunSpec | None:
        return read_manifest(self.path).spec if self.started else None

    def has_other_files_than(self, job: Job, identity: Identity) -> bool:
        """Whether the user's own files have changed, and not only the way in which silab stores them."""
        changed = {name.partition("/")[0] for name in self.identity.own_differences(identity)}
        if changed != {QUESTIONS} or not self.started:
            return bool(changed)
        with open_journal(self.path) as journal:
            return not has_earlier_design(job.design, journal.content())

    def create(self) -> None:
        if not (self.path / IDENTITY_FILE).exists():
            self.path.mkdir(parents=True, exist_ok=True)
            self.identity.write(self.path / IDENTITY_FILE)


def read_folder(path: Path) -> RunFolder | None:
    """None if it is gone, or no study made it."""
    file = path / IDENTITY_FILE
    return RunFolder(path, read_record(Identity, file)) if file.is_file() else None


class RunFolders:
    def __init__(self, root: Path) -> None:
        self._root = root
        files = root.glob(f"*/*/*/seed_*/run*/{IDENTITY_FILE}")
        found = (folder for file in files if (folder := read_folder(file.parent)))
        self._by_settings: defaultdict[str, list[RunFolder]] = defaultdict(list)
        self._last = 0
        self._found = sorted(found, key=lambda folder: folder.identity.number)
        for folder in self._found:
            self._by_settings[folder.identity.settings].append(folder)
            self._last = folder.identity.number

    def has(self, identity: Identity) -> bool:
        return any(folder.identity.matches(identity) for folder in self._by_settings[identity.settings])

    def of_earlier_release(self, job: Job, model_name: str | None) -> tuple[Job, Identity] | None:
        """The newest run that an earlier release began for this job, as its folder knows it."""
        for folder in reversed(self._found):
            if folder.spec is None or folder.spec.seed != job.spec.seed:
                continue
            stored = stored_job(job, folder.path, model_name, at_any_port=True)
            if stored and stored.spec == folder.spec:
                return stored, folder.identity
        return None

    def allot(self, identity: Identity, place: Path, *, force: bool) -> RunFolder:
        """The newest folder of that run, or else a new one under `place`. Nothing is written.

        Even `force` resumes an unfinished folder, unless it holds an older copy of bundled content.
        """
        known = self._by_settings[identity.settings]
        newest = next((folder for folder in reversed(known) if folder.identity.matches(identity)), None)
        if newest and not (force and (newest.complete or (newest.started and newest.identity.differences(identity)))):
            return newest
        paths = (self._root / place / (f"run_{number}" if number > 1 else "run") for number in count(1))
        self._last += 1
        path = next(path for path in paths if not path.exists())
        known.append(RunFolder(path, identity.model_copy(update={"number": self._last})))
        return known[-1]
