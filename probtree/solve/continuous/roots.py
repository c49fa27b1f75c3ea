"""Bisection. Importing scipy.optimize for it would take longer than all the rest of a query."""

from __future__ import annotations

from collections.abc import Callable


def bisect(is_past: Callable[[float], object], low: float, high: float, precision: float = 0.0) -> float:
    """The first value from which the test holds, to the last bit or to a relative precision."""
    low, high = float(low), float(high)
    for _ in range(200):
        middle = (low + high) / 2
        if not low < middle < high or high - low <= precision * abs(middle):
            break
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return high
