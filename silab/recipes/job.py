"""From a user's settings to a job: a run's spec with the content that it needs."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated

from silab.base.errors import InputError
from silab.base.files import validate
from silab.base.marks import Dollars, InChat, Word
from silab.base.paths import user_path
from silab.base.seeds import digest
from silab.base.settings import setting
from silab.designs.questionnaires.loading import Loaded
from silab.journal.records import Content, Limits, RunSpec, Sampling
from silab.models.registry import PASTE, provider_of, resolve_address, resolve_name, resolve_sampling
from silab.prompts.rules import Elicitation
from silab.recipes.base import Recipe
from silab.recipes.kinds import recipe_of
from silab.runner.room import FORECAST_TOKENS

MOST_TRIALS = 5_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The run flags.

    Parameters
    ----------
    model
        anthropic/ID (or haiku, sonnet, opus), openai/ID, claude-code/ID or local/ID. Default: SILAB_MODEL, or else
        the free local model. A forecast, a review and a draft default to paste, which goes through any chat.
    base_url
        The address of the model's server.
    elicit
        How an answer is taken: sample, logprobs, distribution or, in an audit, forecast. Default: logprobs for local/,
        or else sample.
    temperature
        For models that take one.
    effort
        How much the model thinks, such as low, medium or high.
    max_tokens
        The longest reply, thinking included.
    seed
        Fixes the choice of personas, the order of options and silab's own draws.
    concurrency
        The most calls in flight.
    max_cost
        A hard cap on the run's cost, in dollars.
    price
        Dollars a million tokens, in and out, for a model whose price silab does not know.
    batch
        Use Anthropic's Message Batches: half price, and up to a day for each turn.
    """

    model: Annotated[str | None, InChat(Word)] = None
    base_url: str | None = None
    elicit: Annotated[str | None, InChat(Word)] = None
    temperature: Annotated[float | None, InChat(float | None)] = None
    effort: Annotated[str | None, InChat(Word)] = None
    max_tokens: Annotated[int | None, InChat(int | None)] = None
    seed: Annotated[int, InChat(int, 0)] = 0
    concurrency: int | None = None
    max_cost: Annotated[float | None, InChat(Dollars)] = None
    price: tuple[float, float] | None = None
    batch: bool = False

    def sampling(self) -> Sampling:
        model = resolve_name(self.model)
        return resolve_sampling(
            model,
            resolve_address(model, self.base_url),
            elicit=self.elicit,
            temperature=self.temperature,
            effort=self.effort,
            max_tokens=self.max_tokens,
        )

    def of_a_whole(self, elicit: Elicitation, verb: str) -> Sampling:
        """For work that needs a capable model. With none named, the prompt is pasted into a chat."""
        model = resolve_name(self.model or setting("SILAB_MODEL") or PASTE)
        if elicit not in provider_of(model).capabilities.elicitations:
            raise InputError(
                f"{model} cannot {verb}: no model that fits a laptop has shown skill at it. Name a large model with"
                " --model, or use --model paste with any chat."
            )
        if self.elicit not in (None, elicit):
            raise InputError(f"A {verb} has its own way of asking. Leave out --elicit.")
        tokens = FORECAST_TOKENS if self.max_tokens is None else self.max_tokens
        return replace(self, model=model, elicit=elicit, max_tokens=tokens).sampling()

    def limits(self) -> Limits:
        given = {name: getattr(self, name) for name in Limits.model_fields if name != "model_name"}
        address = resolve_address(resolve_name(self.model), self.base_url)
        return validate(Limits, {**given, "base_url": address, "model_name": self.model}, "Run settings")


@dataclass(frozen=True)
class Job:
    spec: RunSpec
    content: Content
    # The user's own content, as "folder" or "folder/file", with its name on disk: not its path, since folders move.
    # A change to it refuses a resume. A change to bundled content, as in an upgrade, leaves a run on its own copy.
    own: dict[str, str] = field(default_factory=dict)
    design: Loaded | None = None  # the user's questionnaire, as it was read
    defaulted: frozenset[str] = frozenset()  # settings that the command left out, and silab chose to suit the run
    revisable: tuple[str, ...] = ()  # folders that shape no trial. A resume takes the new ones, and pays nothing.
    folder: Path | None = None  # where it is stored, if that is not under its name
    outdated: str | None = None  # why it may only resume a forecast that has an earlier prompt

    @cached_property
    def recipe(self) -> Recipe:
        recipe = recipe_of(self.spec.kind)(self.spec, self.content)
        if not recipe.keeps_plan and not 0 < recipe.size <= MOST_TRIALS:
            raise InputError(f"This run would have {recipe.size:,} trials. It must have 1 to {MOST_TRIALS:,}.")
        return recipe

    @property
    def name(self) -> str:
        """The default folder's name. It leaves out n, so that a larger n adds to the same run."""
        spec = self.spec.model_dump(mode="json", exclude={"n"}, exclude_defaults=True)
        return f"{self.spec.kind}-{digest(spec, self.own)[:8]}"

    def default_out(self) -> Path:
        return self.folder or runs_folder() / self.name


def is_own(file: str, own: Collection[str]) -> bool:
    return file in own or file.partition("/")[0] in own


def runs_folder() -> Path:
    return user_path(setting("SILAB_RUNS") or "runs")
