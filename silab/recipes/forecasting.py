"""What every recipe that asks a forecaster shares."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from silab.bank.related import Related
from silab.bank.store import SERVER
from silab.base.errors import InputError
from silab.base.files import validate
from silab.base.seeds import digest
from silab.designs.model import Design
from silab.journal.manifest import Manifest, read_manifest
from silab.journal.records import Content, RunSpec, Sampling
from silab.journal.store import JOURNAL_FILE
from silab.languages.language import LANGUAGE, kept_languages
from silab.models.registry import PASTE, resolve_address
from silab.recipes.job import Job, Settings, runs_folder
from silab.recipes.options import worded
from silab.sittings.forecast_wording import Wording, prompt_files
from silab.sittings.forecaster import Forecaster
from silab.sittings.stages import Stage

FORECAST = "forecast"
RELATED, RELATED_FILE = "related", "related.json"
MOST_REPEATS = 100


def forecasting(settings: Settings) -> Sampling:
    return settings.of_a_whole("forecast", FORECAST)


def server_setting(sampling: Sampling, base_url: str | None) -> dict[str, str]:
    """Two servers on one host may give one name to two models. A path may hold a secret, so it is a digest."""
    if not (address := resolve_address(sampling.model, base_url)):
        return {}
    parts = urlsplit(address)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    path = parts.path.strip("/")
    return {SERVER: f"port {port}, path {digest(path)[:8]}" if path else f"port {port}"}


def require_named_model(sampling: Sampling) -> None:
    if sampling.provider == PASTE:
        raise InputError("A bank calibrates one named model, and a paste names none. Name it with --model.")


def prompt_version(related: Related | None = None) -> str:
    """That of the English prompt, whose calibration its translations share."""
    return Wording(prompt_files()).version + (f"+{related.version}" if related else "")


def has_earlier_prompt(spec: RunSpec) -> bool:
    """Such a run's trials were all planned when it began. They are asked as stored, and no more can be added."""
    return str(spec.params.get("prompt", prompt_version())).partition("+")[0] != prompt_version()


def _readable(folder: Path) -> Manifest | None:
    try:
        return read_manifest(folder)
    except InputError:
        return None


def runs_beside(out: Path) -> Iterator[tuple[Path, Manifest]]:
    """The other runs in this run's parent folder, and in the one where runs go by default."""
    parents = dict.fromkeys(parent.resolve() for parent in (out.parent, runs_folder()))
    for path in (path for parent in parents for path in sorted(parent.glob(f"*/{JOURNAL_FILE}"))):
        if path.parent != out.resolve() and (manifest := _readable(path.parent)):
            yield path.parent, manifest


def forecast_job(
    kind: str,
    sampling: Sampling,
    seed: int,
    repeats: int,
    params: Mapping[str, object],
    content: Content,
    own: dict[str, str],
    language: str | None = None,
) -> Job:
    """Its n is the number of repeats."""
    if not 1 <= repeats <= MOST_REPEATS:
        raise InputError(f"A forecast is repeated 1 to {MOST_REPEATS} times, not {repeats:,}.")
    fields = {"kind": kind, "sampling": sampling, "strategies": ["none"], "seed": seed, "n": repeats, "pack": "none"}
    rulebook, spoken, kept = worded(language)
    spec = validate(RunSpec, {**fields, "params": {"prompt": prompt_version(), **params, **spoken}}, "Run settings")
    wording = {"rules": rulebook.rule_files, FORECAST: prompt_files(rulebook.language)}
    return Job(spec, {**wording, **kept, **content}, own)


def related_content(shown: Sequence[Mapping[str, str]]) -> Content:
    """For each design, the text that goes beside each question."""
    return {RELATED: {RELATED_FILE: json.dumps(shown)}} if shown else {}


def forecasters(
    spec: RunSpec, content: Content, designs: Sequence[Design], stages_of: Callable[[Design], list[Stage]]
) -> list[Forecaster]:
    """Each in its design's own language, or else in the run's."""
    says = {code: Wording(prompt_files(language), language) for code, language in kept_languages(content).items()}
    usual = says.get(spec.params.get(LANGUAGE, "")) or Wording(content[FORECAST])
    shown = json.loads(content[RELATED][RELATED_FILE]) if RELATED in content else [None] * len(designs)
    return [
        Forecaster(design, stages_of(design), says.get(design.language, usual), spec.seed, beside=texts)
        for design, texts in zip(designs, shown, strict=True)
    ]
