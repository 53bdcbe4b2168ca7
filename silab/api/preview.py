"""What a run would do and cost. It is shown before every run, and is all that `--dry-run` does."""

from dataclasses import dataclass, replace
from ipaddress import ip_address
from itertools import islice
from pathlib import Path

from silab.api import folder
from silab.base.errors import InputError
from silab.designs.unfilled import unfilled_warnings
from silab.display.formats import cost_range
from silab.journal.records import Limits, RunSpec, Trial
from silab.journal.store import JOURNAL_FILE, Journal, open_journal
from silab.migrate import resumable
from silab.models.base import Batching
from silab.models.paste.files import MOST_PROMPTS
from silab.models.prices import Price, find_price
from silab.models.registry import PASTE, provider_of
from silab.recipes.job import Job
from silab.runner.budget import require_price
from silab.runner.estimate import WorkEstimate, estimate

SAMPLE_TRIALS = 600
# A paid run above any of these asks first, unless it has a cap.
ASK_ABOVE_DOLLARS = 25
ASK_ABOVE_CALLS = 10_000
ASK_ABOVE_UNPRICED_CALLS = 1_000


@dataclass(frozen=True)
class Preview:
    spec: RunSpec
    limits: Limits
    out: Path
    trials: int
    to_ask: WorkEstimate
    price: Price | None
    examples: list[Trial]
    warnings: list[str]  # about what subjects would be sent

    @property
    def free(self) -> bool:
        return provider_of(self.spec.sampling.model).capabilities.free

    @property
    def by_hand(self) -> bool:
        return self.spec.sampling.provider == PASTE

    @property
    def needs_consent(self) -> bool:
        if self.free or self.limits.max_cost is not None:
            return False
        if self.to_ask.likely_cost is not None:
            return self.to_ask.likely_cost > ASK_ABOVE_DOLLARS or self.to_ask.calls > ASK_ABOVE_CALLS
        own_machine = _is_loopback(self.spec.sampling.host)
        return self.to_ask.calls > (ASK_ABOVE_CALLS if own_machine else ASK_ABOVE_UNPRICED_CALLS)

    def lines(self) -> list[str]:
        sampling, to_ask = self.spec.sampling, self.to_ask
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        if self.by_hand:
            prompts = f"{self.trials:,} {'prompt' if self.trials == 1 else 'prompts'}"
            return [f"Model: a chat of your choice, by paste ({prompts}, at no cost)", *warnings]
        done = f", {self.trials - to_ask.trials:,} already answered" if to_ask.trials < self.trials else ""
        lines = [
            f"Model: {sampling.model}{sampling.at_host} ({sampling.elicit}; {', '.join(self.spec.strategies)})",
            f"Size: {self.trials:,} trials (n = {self.spec.n:,}){done}; about {to_ask.calls:,} calls to make",
        ]
        if to_ask.trials:
            lines.append(f"Cost: {self._cost()}")
        return [*lines, f"Folder: {self.out}", *warnings]

    def _cost(self) -> str:
        if self.free:
            return "nothing; the model runs on this machine"
        least, most = self.to_ask.output_tokens
        tokens = f"about {self.to_ask.input_tokens:,} tokens in, and {least:,} to {most:,} out"
        if self.to_ask.cost is None:
            return f"price unknown (give --price IN OUT); {tokens}"
        return f"{cost_range(*self.to_ask.cost)}; {tokens}"


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_limits(spec: RunSpec, limits: Limits) -> Price | None:
    """Refuse limits that the model cannot keep, and return its price."""
    provider = provider_of(spec.sampling.model)
    if limits.batch and not isinstance(provider(spec.sampling, limits.base_url), Batching):
        raise InputError(f"{spec.sampling.model} has no batches. Leave out --batch.")
    if (limits.concurrency or 1) > (most := provider.capabilities.most_concurrency):
        raise InputError(f"{spec.sampling.model} takes a --concurrency of at most {most}.")
    price = find_price(spec.sampling, limits.price)
    require_price(spec.sampling, limits, price)
    return price


def preview_of(job: Job, limits: Limits, out: Path, journal: Journal | None, trials: int | None = None) -> Preview:
    """`trials` is the number that a stored run has, where that is known better than its recipe can estimate."""
    planned = size_and_price(job, limits, out, journal, trials)
    return replace(planned, warnings=[*planned.warnings, *job.recipe.warnings()])


def size_and_price(job: Job, limits: Limits, out: Path, journal: Journal | None, trials: int | None = None) -> Preview:
    """Without what the recipe itself warns of, or refuses."""
    recipe, price = job.recipe, check_limits(job.spec, limits)
    statuses = journal.statuses() if journal else {}
    settled = sum(count for status, count in statuses.items() if status not in ("pending", "error"))
    answered = {} if journal else recipe.answered_before(out)
    settled += len(answered)
    first_round = journal.pending(0) if journal and recipe.keeps_plan else recipe.driver.first_round(recipe.sittings())
    sample = list(islice(first_round, 0 if recipe.cohort else SAMPLE_TRIALS))
    typical = recipe.typical([trial for trial in sample if trial.id not in answered])
    if job.spec.sampling.provider == PASTE and (trials or recipe.size) > MOST_PROMPTS:
        raise InputError(
            f"This takes {trials or recipe.size:,} prompts, and a paste at most {MOST_PROMPTS}. Keep only the main"
            " questions and conditions, or name a model with --model."
        )
    to_ask = estimate(
        typical, max(0, (size := trials or recipe.size) - settled), job.spec.sampling, price, batch=limits.batch
    )
    warnings = [*unfilled_warnings(job.content), *recipe.language_warnings()]
    examples = [] if recipe.keeps_plan else recipe.examples(sample)
    return Preview(job.spec, limits, out, size, to_ask, price, examples, warnings)


def preview(job: Job, limits: Limits, out: Path | None = None) -> Preview:
    """Calls no model and writes nothing."""
    job = resumable(job, out, limits.model_name)
    out = out or job.default_out()
    if (out / JOURNAL_FILE).exists():
        with open_journal(out) as journal:
            if folder.has_paid_work(journal):
                job, manifest = folder.resume(job, journal, out)
                return preview_of(job, limits, out, journal, manifest.trials)
    return preview_of(job, limits, out, None)
