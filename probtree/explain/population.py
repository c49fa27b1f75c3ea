"""The population in which probabilities become natural frequencies."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

_POWERS: list[int] = [10**power for power in range(1, 19)]
_LARGEST_UNROUND = 10**6


def population_for(shares: Iterable[Fraction]) -> int:
    """The smallest power of ten in which every share is a whole count; else, as for dice, the smallest number.

    Where that is too large to be of help, a power of ten that leaves no group empty.
    """
    present = [share for share in shares if share]
    least = 1
    for denominator in {share.denominator for share in present}:
        least = min(lcm(least, denominator), _POWERS[-1] + 1)
    if whole := next((power for power in _POWERS if power % least == 0), None):
        return whole
    if least <= _LARGEST_UNROUND:
        return least
    rarest = min(present)
    return next((power for power in _POWERS[2:] if power * rarest >= 1), _POWERS[-1])
