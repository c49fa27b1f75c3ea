"""Arithmetic on rounded values, which must not pass their errors off as digits."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real, calculate
from probtree.model.expressions import Quantity, asks_probability

_RELATIVE_ERROR = Fraction(1, 10**13)  # of one rounded measure


def checked_value(quantity: Quantity, value: Real, measures: Mapping[Quantity, Real]) -> Real:
    """The quantity's value if 6 digits survive the measures' errors; 0 if it is nothing but those errors."""
    exact = {measure: Fraction(part) for measure, part in measures.items()}
    error = Fraction(0)
    for measure, part in exact.items():
        if isinstance(measures[measure], float) and measure != quantity:
            is_probability = asks_probability(measure)
            size = min(part, 1000 * (1 - part)) if is_probability else part  # see `rounded`
            moved = {**exact, measure: part - size * _RELATIVE_ERROR}
            error += abs(Fraction(calculate(quantity, moved.__getitem__)) - Fraction(value))
    if error * 10**6 <= abs(Fraction(value)):
        return value
    if abs(Fraction(value)) <= error <= max(map(abs, exact.values())) / 10**9:
        return Fraction(0)
    raise ProbtreeError(
        "this cannot be worked out to 6 significant digits: its terms nearly cancel",
        hint="ask for the difference as one query, such as P(a < x < b)",
    )


def are_equal(one: Real, other: Real) -> bool:
    """Rounded values are equal if they agree to 9 digits, counted from 1 where they are near it."""
    gap = abs(Fraction(one) - Fraction(other))
    is_rounded = isinstance(one, float) or isinstance(other, float)
    size = min(abs(Fraction(one)), abs(1 - Fraction(one)) or Fraction(1))
    return gap <= size / 10**9 if is_rounded else gap == 0
