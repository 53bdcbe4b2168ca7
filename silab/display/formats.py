"""Numbers as text. One that the data cannot give is a dash."""

from collections.abc import Callable, Sequence

NONE = "-"


def figure(value: float | None, form: str = ".2f", times: float = 1) -> str:
    """In a form that `format` takes."""
    return NONE if value is None else format(value * times, form)


def number(value: float, sign: str = "") -> str:
    """Three significant digits, or all of a whole part, and no exponent."""
    decimals = 3
    for whole_digits, smallest in enumerate((1, 10, 100), start=1):
        if abs(value) >= smallest:
            decimals = 3 - whole_digits
    return f"{value:{sign}z,.{decimals}f}"


def compact(value: float | None) -> str:
    """At most three significant digits, or all of a whole part: 2, not 2.00."""
    return figure(value, ",.0f" if abs(value or 0) >= 1000 else ".3g")


def estimate(value: float | None, *, share: bool = False, signed: bool = False) -> str:
    """A mean or a share. A signed one is a difference, which for shares is in points."""
    sign = "+" if signed else ""
    if share and value is not None:
        return f"{value * 100:{sign}.1f}" + (" points" if signed else "%")
    if value and abs(value) < 1e-4:  # which would get an exponent
        return f"{value:{sign}z.6f}"
    return figure(value, f"{sign}.2g" if value and abs(value) < 0.1 else f"{sign},.2f")


def span(ends: Sequence[float] | None, form: str | Callable[[float], str] = ".2f", between: str = " to ") -> str:
    """An interval, with each end in a form that `format` takes, or as a function gives it."""
    return between.join(format(end, form) if isinstance(form, str) else form(end) for end in ends or ()) or NONE


def interval_text(ends: Sequence[float] | None, *, share: bool = False) -> str:
    """Of a mean, a share, or a difference between two."""
    return span(ends, lambda end: estimate(end, share=share).rstrip("%"))


def p_value(p: float | None) -> str:
    return "<.001" if p is not None and p < 0.001 else figure(p, ".3f").removeprefix("0")


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 0.1 or amount == 0 else f"${amount:.6f}".rstrip("0")


def cost_range(least: float, most: float) -> str:
    return f"from {dollars(least)} with no thinking to {dollars(most)} if every call uses all of --max-tokens"
