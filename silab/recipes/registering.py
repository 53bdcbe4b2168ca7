"""A finished forecast's digest. It covers the settings, content, prompts, replies, date and figures."""

from datetime import UTC, datetime
from pathlib import Path

from silab.base.errors import InputError
from silab.base.seeds import digest
from silab.evidence.base import Registered
from silab.journal.manifest import Manifest
from silab.journal.records import Content
from silab.journal.store import Journal

REGISTERED, FIGURES_FILE, DIGEST_FILE = "registered", "figures.json", "digest.txt"  # in a run's content


def registered_in(content: Content) -> Registered | None:
    files = content.get(REGISTERED)
    return Registered(files[FIGURES_FILE], files[DIGEST_FILE]) if files else None


def register(manifest: Manifest, journal: Journal, figures: str) -> None:
    journal.revise({REGISTERED: {FIGURES_FILE: figures, DIGEST_FILE: _digest(manifest, journal, figures)}})


def _digest(manifest: Manifest, journal: Journal, figures: str) -> str:
    content = {folder: dict(files) for folder, files in journal.content().items() if folder != REGISTERED}
    settings = manifest.spec.model_dump(mode="json", exclude_defaults=True)
    return digest(settings, content, journal.asked_and_answered(), manifest.started, manifest.ended, figures)


def require_unchanged(folder: Path, manifest: Manifest, journal: Journal) -> None:
    registered = registered_in(journal.content())
    if registered and _digest(manifest, journal, registered.figures) != registered.digest:
        raise _changed(folder)


def require_former_unchanged(folder: Path, manifest: Manifest, journal: Journal) -> None:
    """The digest of format 1 has only the manifest's hashes of the content, and no date."""
    hashes = {
        name: digest({file: digest(text) for file, text in files.items()}) for name, files in journal.content().items()
    }
    last_reply = journal.last_reply_at()
    backdated = (
        manifest.state == "finished"
        and manifest.ended
        and last_reply
        and datetime.fromisoformat(manifest.ended) < datetime.fromisoformat(last_reply).replace(tzinfo=UTC)
    )
    if hashes != manifest.content or backdated:
        raise _changed(folder)


def _changed(folder: Path) -> InputError:
    return InputError(
        f"{folder} was changed after the forecast was made, so it is no longer the one that its digest stands for."
        " Restore it from a copy, or make a new forecast in another --out."
    )
