"""The errors that cuelab raises, and the checks that many functions share."""

from collections.abc import Iterable
from numbers import Integral


class DataError(ValueError):
    """Trials that cannot be used. The message names the cause and the fix."""


def listed(names: Iterable[object], most: int = 20) -> str:
    """Names for a message, cut short when there are many."""
    shown = [str(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def check_choice(what: str, value: object, allowed: Iterable[object]) -> None:
    allowed = list(allowed)
    if value not in allowed:
        raise ValueError(f"There is no {what} {value!r}. Choose from: {listed(allowed)}.")


def check_count(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
