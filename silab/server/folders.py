"""The folders whose files a chat may name. The server's owner chooses them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from silab.api.background.owner import DEFAULT_RUNS
from silab.base.errors import InputError
from silab.base.files import parse_yaml
from silab.base.paths import user_path
from silab.base.settings import setting


def _runs_folder(named: Path | None) -> Path:
    return user_path(named or setting("SILAB_RUNS") or DEFAULT_RUNS).resolve()


@dataclass(frozen=True)
class Folders:
    allowed: tuple[Path, ...] = ()
    named_runs: Path | None = None

    @classmethod
    def of(cls, named: Sequence[str | Path] | None, runs: Path | None) -> Self:
        """Those named, or else SILAB_FOLDERS, and always the runs' folder."""
        folders = named or filter(None, (setting("SILAB_FOLDERS") or "").split(os.pathsep))
        return cls((*(user_path(folder).resolve() for folder in folders), _runs_folder(runs)), _runs_folder(runs))

    @property
    def runs(self) -> Path:
        """Where a chat's forecasts are stored."""
        return _runs_folder(self.named_runs)

    def find(self, name: str) -> Path:
        """A full path, or one from any of the folders. Links are followed first, and outside nothing is looked at."""
        tried = (
            []
            if "\0" in name
            else [Path(os.path.realpath(folder / user_path(name.strip()))) for folder in self.allowed]
        )
        inside = [path for path in tried if any(map(path.is_relative_to, self.allowed))]
        if found := next(filter(os.path.exists, inside), None):
            return found
        cause, listed = "is not in" if inside else "is outside", ", ".join(map(str, self.allowed)) or "none"
        raise InputError(
            f"{name[:200]!r} {cause} the folders that this server may read: {listed}. Have the user put it there, or"
            " allow its folder with `silab install CLIENT --folders DIR` and restart the client."
        )

    def design(self, given: object) -> Path | Mapping[str, object]:
        """A questionnaire's own text, or the name of its file."""
        from silab.designs.questionnaires.loading import NAMED

        text = str(given).strip()
        if not text:
            raise InputError("The design is empty. Send it as JSON or YAML, or give its file's name.")
        if "\n" not in text and text[0] not in "{[" and not text.startswith("questions:"):
            return self.find(text)
        data = parse_yaml(text, "design")
        if not isinstance(data, dict | list):
            raise InputError(
                "The design is prose. Write it as JSON or YAML with `questions`, as check_design describes."
            )
        if isinstance(data, list):
            return {"questions": data}
        if isinstance(data.get(NAMED), str):  # a plan, which names its questionnaire
            return {**data, NAMED: self.find(data[NAMED])}
        return data
