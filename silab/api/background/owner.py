"""What the server's owner allows. Nothing that a chat sends can change it."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from silab.base.errors import InputError
from silab.base.paths import user_path
from silab.base.settings import setting
from silab.models.registry import DEFAULT_MODEL, resolve_name

if TYPE_CHECKING:
    from silab.recipes.job import Settings

DEFAULT_RUNS = "~/silab-runs"  # desktop clients start a server in a folder such as /
SWITCH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Owner:
    runs: Path
    cap: float | None  # dollars, for all runs that chats start in `runs`
    model: str
    pack: str | None = None
    base_url: str | None = None
    price: tuple[float, float] | None = None  # of `model` alone

    def settings(self, asked: "Settings") -> "Settings":
        """A chat's settings with the owner's model, address and price."""
        model = resolve_name(asked.model or self.model)
        provider, own_provider = model.partition("/")[0], self.model.partition("/")[0]
        if provider == "local":
            if model not in (self.model, DEFAULT_MODEL):
                allowed = " or ".join(
                    sorted({DEFAULT_MODEL, self.model} if own_provider == "local" else {DEFAULT_MODEL})
                )
                raise InputError(f"From a chat, a local model can only be {allowed}. The owner sets SILAB_MODEL.")
            return replace(asked, model=model)
        # One address serves one provider, or naming a model would send another provider's key there.
        served = "anthropic" if own_provider == "local" else own_provider
        if self.base_url and provider != served:
            raise InputError(
                f"This server's address is for {served}/ models, so it cannot run {model}. The owner sets SILAB_MODEL."
            )
        return replace(asked, model=model, base_url=self.base_url, price=self.price if model == self.model else None)


def runs_allowed() -> bool:
    word = setting("SILAB_ALLOW_RUNS") or "false"
    if word.lower() not in SWITCH:
        raise InputError(f"SILAB_ALLOW_RUNS must be true or false, not {word!r}.")
    return SWITCH[word.lower()]


def read_owner(
    *, runs: Path | None = None, max_cost: float | None = None, pack: str | None = None, base_url: str | None = None
) -> Owner:
    """Each setting that is not given comes from the environment."""
    cap, price = setting("SILAB_MAX_COST") if max_cost is None else max_cost, setting("SILAB_PRICE")
    return Owner(
        runs=user_path(runs or setting("SILAB_RUNS") or DEFAULT_RUNS).absolute(),
        cap=None if cap is None else read_dollars(cap, "The spending cap (--max-cost or SILAB_MAX_COST)"),
        model=resolve_name(None),
        pack=pack or setting("SILAB_PACK"),
        base_url=base_url or setting("SILAB_BASE_URL"),
        price=_read_price(price) if price else None,
    )


def read_dollars(given: str | float, what: str) -> float:
    try:
        amount = float(str(given).removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise InputError(f"{what} must be dollars, such as 5 or 2.50, not {given!r}.")
    return amount


def _read_price(text: str) -> tuple[float, float]:
    parts = text.split()
    if len(parts) != 2:
        raise InputError(f"SILAB_PRICE must be dollars a million tokens, in and out, such as '1 5', not {text!r}.")
    return read_dollars(parts[0], "SILAB_PRICE"), read_dollars(parts[1], "SILAB_PRICE")
